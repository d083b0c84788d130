import { numericTypeNamed, scalar, type StructType, type Type } from '../../src/ir/types';
import { listOf } from '../../src/ui/data/storedValues';

export const typeNamed = (name: string) => numericTypeNamed(name)!;

/** `struct { char tag; float3 at; long id; }` */
export const RECORD: StructType = {
  kind: 'struct',
  name: 'Record',
  isUnion: false,
  members: [
    { name: 'tag', type: scalar('char'), offset: 0 },
    { name: 'at', type: typeNamed('float3'), offset: 16 },
    { name: 'id', type: scalar('long'), offset: 32 },
  ],
  size: 48,
  alignment: 16,
};

export const valuesOf = ({ bytes }: { bytes: Uint8Array }, type: Type) => listOf(bytes, type);

/** A version 1 file, from the text of its header. */
export function npyFile(header: string, data: ArrayBufferView) {
  const start = Buffer.from([0x93, ...Buffer.from('NUMPY'), 1, 0, header.length + 1, 0]);
  return new Uint8Array(Buffer.concat([start, Buffer.from(`${header}\n`), new Uint8Array(data.buffer)]));
}
