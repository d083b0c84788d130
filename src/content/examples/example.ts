/** What an example is, and shorthands for writing its pad. */
import { type Amount, type Pad, PAD_VERSION, type PadArgument } from '../../pad/schema';

export interface Example {
  /** The name of its file in `kernels/`. */
  id: string;
  title: string;
  summary: string;
  pad: Pad;
}

export interface ExampleGroup {
  title: string;
  examples: Example[];
}

const SOURCES = import.meta.glob<string>('./kernels/*.cl', { query: '?raw', import: 'default', eager: true });

export function example(id: string, title: string, summary: string, setup: Omit<Pad, 'version' | 'source'>): Example {
  return { id, title, summary, pad: { version: PAD_VERSION, title, source: SOURCES[`./kernels/${id}.cl`], ...setup } };
}

export const buffers = (...names: string[]): PadArgument[] => names.map((buffer) => ({ buffer }));
export const int = (value: Amount): PadArgument => ({ type: 'int', value });
export const float = (value: Amount): PadArgument => ({ type: 'float', value });
export const localPerItem = (elements = 1): PadArgument => ({ local: elements, unit: 'per-item' });
export const roundedUp = (size: string, multiple: number): string =>
  `(${size} + ${multiple - 1}) / ${multiple} * ${multiple}`;
