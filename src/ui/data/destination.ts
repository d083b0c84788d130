/** Where edited data goes: what a buffer starts with, or what it is expected to end with. */
import { DiagnosticError } from '../../ir/diagnostic';
import { numericTypeNamed } from '../../ir/types';
import { resolveValues } from '../../pad/amounts';
import { layOutBuffer } from '../../pad/buffers';
import type { BufferLayout } from '../../pad/layout';
import { type BufferContents, named, type Pad, type PadBuffer } from '../../pad/schema';
import type { PageState } from '../store';

export interface Destination {
  name: string;
  part: 'init' | 'expect';
}

export const contentsAt = (pad: Pad, { name, part }: Destination): BufferContents | undefined =>
  part === 'init' ? named(pad.buffers, name)?.init : named(pad.expect?.buffers, name);

export function withBuffer(pad: Pad, name: string, change: Partial<PadBuffer>): Pad {
  const buffer = named(pad.buffers, name);
  return buffer ? { ...pad, buffers: { ...pad.buffers, [name]: { ...buffer, ...change } } } : pad;
}

export function withContents(pad: Pad, { name, part }: Destination, contents: BufferContents | undefined): Pad {
  if (part === 'init') return withBuffer(pad, name, { init: contents });
  const buffers = { ...pad.expect?.buffers, [name]: contents! };
  if (contents === undefined) delete buffers[name];
  return { ...pad, expect: { ...pad.expect, buffers } };
}

/** Or why there is none. Only a struct needs the source to build. */
export function layoutOf(
  { pad, inspection }: Pick<PageState, 'pad' | 'inspection'>,
  name: string,
): BufferLayout | string {
  const buffer = named(pad.buffers, name);
  if (!buffer) return `The pad no longer has a buffer \`${name}\`.`;
  const type = numericTypeNamed(buffer.type) ?? inspection?.buffers.find((each) => each.name === name)?.type;
  try {
    return layOutBuffer(name, buffer, { values: resolveValues(pad), typeNamed: () => type });
  } catch (error) {
    if (error instanceof DiagnosticError) return error.message;
    throw error;
  }
}
