import type { ComponentProps, ReactNode } from 'react';

/** A value that is its own label, or the two apart. */
export type Choice<Value extends string> = Value | { value: Value; label: string };

export function labelled<Value extends string>(choice: Choice<Value>): { value: Value; label: string } {
  return typeof choice === 'string' ? { value: choice, label: choice } : choice;
}

interface SelectProps<Value extends string> extends Omit<ComponentProps<'select'>, 'onChange'> {
  value: Value;
  choices: readonly Choice<Value>[];
  onChange: (value: Value) => void;
}

export function Select<Value extends string>({ choices, onChange, ...rest }: SelectProps<Value>): ReactNode {
  return (
    <select className="input" onChange={(event) => onChange(event.target.value as Value)} {...rest}>
      {choices.map(labelled).map(({ value, label }) => (
        <option key={value} value={value}>
          {label}
        </option>
      ))}
    </select>
  );
}
