import { ChevronDown } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import { CHANNEL_ORDERS, CHANNEL_TYPES, type ChannelOrder, type ChannelType } from '../../ir/launch';
import { typeName, type Type } from '../../ir/types';
import type { Parameter } from '../../pad/arguments';
import { named, type PadBuffer, type PadImage } from '../../pad/schema';
import { Button, Field, Popover, Select, TextField } from '../controls';
import { Guarded } from '../layout/Guarded';
import { useStore } from '../store';
import { AmountField, AmountsField } from './AmountField';
import { addBuffer, changeBuffer } from './edits';

const BufferDataEditor = lazy(async () => ({ default: (await import('../data/BufferDataEditor')).BufferDataEditor }));

function contentsText({ init }: PadBuffer): string {
  if (init === undefined) return 'not written';
  if (typeof init === 'string') return `[i] = ${init}`;
  if (Array.isArray(init)) return 'listed values';
  return 'random' in init ? 'random' : 'imported data';
}

function freshBuffer(type: Type): PadBuffer {
  if (type.kind !== 'pointer') {
    return { type: 'uchar', image: { width: 64, height: 1, channelOrder: 'RGBA', channelType: 'UNORM_INT8' } };
  }
  return { type: type.target.kind === 'void' ? 'uchar' : typeName(type.target), count: 256 };
}

function ImageFormat({ name, image }: { name: string; image: PadImage }): ReactNode {
  const change = (part: Partial<PadImage>): void =>
    changeBuffer(name, { count: undefined, image: { ...image, ...part } });
  return (
    <>
      <Field label="Channels">
        <Select
          value={image.channelOrder}
          choices={Object.keys(CHANNEL_ORDERS) as ChannelOrder[]}
          onChange={(channelOrder) => change({ channelOrder })}
        />
      </Field>
      <Field label="Channel type">
        <Select
          value={image.channelType}
          choices={Object.keys(CHANNEL_TYPES) as ChannelType[]}
          onChange={(channelType) => change({ channelType })}
        />
      </Field>
    </>
  );
}

function BufferSize({ name, buffer: { count, image } }: { name: string; buffer: PadBuffer }): ReactNode {
  if (!image) {
    return (
      <AmountField label={`Count of ${name}`} amount={count} onChange={(count) => changeBuffer(name, { count })} />
    );
  }
  return (
    <AmountsField
      label={`Size of ${name}`}
      amounts={[image.width, image.height, image.depth].filter((side) => side !== undefined)}
      onChange={([width = '', height, depth]) =>
        changeBuffer(name, { count: undefined, image: { ...image, width, height, depth } })
      }
    />
  );
}

function BufferContents({ name, buffer }: { name: string; buffer: PadBuffer }): ReactNode {
  const text = contentsText(buffer);
  return (
    <Popover
      label={`Data of ${name}`}
      side="top"
      trigger={
        <Button small className="buffer-contents" aria-label={`Data of ${name}: ${text}`} title="How the host fills it">
          <span className={typeof buffer.init === 'string' ? 'mono' : 'muted'}>{text}</span>
          <ChevronDown aria-hidden />
        </Button>
      }
    >
      <div className="buffer-popover">
        <Guarded>
          <BufferDataEditor name={name} />
        </Guarded>
        <div className="launch-row">
          <Field label="Element type">
            <TextField size={10} value={buffer.type} onChange={(type) => changeBuffer(name, { type: type.trim() })} />
          </Field>
          {buffer.image && <ImageFormat name={name} image={buffer.image} />}
        </div>
      </div>
    </Popover>
  );
}

interface BufferArgumentProps {
  parameter: Parameter;
  name: string | null;
  onChange: (name: string | null) => void;
}

/** Choices that name buffers carry a prefix, since a buffer may have any name. */
const PREFIX = 'buffer:';

export function BufferArgument({ parameter, name, onChange }: BufferArgumentProps): ReactNode {
  const buffers = useStore(({ pad }) => pad.buffers);
  const buffer = name === null ? undefined : named(buffers, name);
  const names = [...Object.keys(buffers), ...(name === null || buffer ? [] : [name])];

  function choose(choice: string): void {
    if (choice === 'new') onChange(addBuffer(parameter.name, buffer ?? freshBuffer(parameter.type)));
    else onChange(choice === 'null' ? null : choice.slice(PREFIX.length));
  }

  return (
    <>
      <Select
        aria-label={`Buffer for ${parameter.name}`}
        value={name === null ? 'null' : PREFIX + name}
        choices={[
          ...names.map((label) => ({ value: PREFIX + label, label })),
          { value: 'new', label: 'New…' },
          { value: 'null', label: 'NULL' },
        ]}
        onChange={choose}
      />
      {name !== null && buffer && (
        <>
          <Field label={buffer.image ? 'pixels' : 'count'}>
            <BufferSize name={name} buffer={buffer} />
          </Field>
          <BufferContents name={name} buffer={buffer} />
        </>
      )}
    </>
  );
}
