import { Dices } from 'lucide-react';
import type { ReactNode } from 'react';
import type { BufferContents } from '../../pad/schema';
import { Button, Field, TextField } from '../controls';

export type RandomContents = Extract<BufferContents, { random: unknown }>;

interface RandomFormProps {
  contents: RandomContents;
  isFloating: boolean;
  onChange: (contents: RandomContents) => void;
}

export function RandomForm({ contents: { random }, isFloating, onChange }: RandomFormProps): ReactNode {
  const { seed, min = 0, max = isFloating ? 1 : 99 } = random;

  function numberField(label: string, key: keyof typeof random, value: number): ReactNode {
    const take = (text: string): string | void => {
      const number = text.trim() ? Number(text) : NaN;
      if (!Number.isFinite(number)) return 'Not a number';
      if (key === 'seed' && !Number.isInteger(number)) return 'Not a whole number';
      onChange({ random: { ...random, [key]: number } });
    };
    return (
      <Field label={label}>
        <TextField size={6} value={String(value)} onChange={take} />
      </Field>
    );
  }

  return (
    <>
      <div className="contents-row">
        {numberField('From', 'min', min)}
        {numberField('To', 'max', max)}
        {numberField('Seed', 'seed', seed)}
        <Button small icon={Dices} onClick={() => onChange({ random: { ...random, seed: seed + 1 } })}>
          Next seed
        </Button>
      </div>
      <p className="muted">
        Evenly spread, {isFloating ? 'short of the upper end' : 'both ends included'}. One seed gives the same values
        everywhere.
      </p>
    </>
  );
}
