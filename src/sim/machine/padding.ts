/** The bytes of a type that hold no value, and so need never be written. */
import { sizeOf, type Type } from '../../ir/types';

/** For a union, `members` says whether the byte must be unused by every member, or just by any one. */
export function isPadding(type: Type, offset: number, members: 'every' | 'any'): boolean {
  if (type.kind === 'array') return isPadding(type.element, offset % sizeOf(type.element), members);
  if (type.kind === 'vector') return offset >= type.length * sizeOf(type.element);
  if (type.kind !== 'struct') return false;
  return type.members[type.isUnion && members === 'any' ? 'some' : 'every']((member) => {
    const inner = offset - member.offset;
    return inner < 0 || inner >= sizeOf(member.type) || isPadding(member.type, inner, members);
  });
}

const masks = new WeakMap<Type, Uint8Array>();

/** For each byte, 0 if any member leaves it unused, and otherwise 255. */
export function valueMask(type: Type): Uint8Array {
  let mask = masks.get(type);
  if (!mask)
    masks.set(type, (mask = new Uint8Array(sizeOf(type)).map((_, at) => (isPadding(type, at, 'any') ? 0 : 255))));
  return mask;
}
