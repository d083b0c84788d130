/** The scalars that make up one element of a buffer, or one argument. */
import { sizeOf, UINT, type ScalarType, type Type } from '../ir/types';
import { checkLimit, PAD_LIMITS } from './limits';

export interface Field {
  /** What follows the element's name in C: empty, `.x` or `.position.y`. */
  path: string;
  offset: number;
  type: ScalarType;
}

const laneName = (lane: number, length: number): string => (length <= 4 ? 'xyzw'[lane] : `s${lane.toString(16)}`);

/** In order and without padding. A union is its first member. */
export function fieldsOf(whole: Type): Field[] {
  const fields: Field[] = [];
  const add = (type: Type, path: string, offset: number): void => {
    switch (type.kind) {
      case 'scalar':
        fields.push({ path, offset, type });
        return checkLimit('The number of scalars in one element', fields.length, PAD_LIMITS.elementScalars);
      case 'vector':
        for (let lane = 0; lane < type.length; lane++) {
          add(type.element, `${path}.${laneName(lane, type.length)}`, offset + lane * sizeOf(type.element));
        }
        return;
      case 'array':
        if (sizeOf(type) === 0) return;
        for (let index = 0; index < type.length; index++) {
          add(type.element, `${path}[${index}]`, offset + index * sizeOf(type.element));
        }
        return;
      case 'struct':
        if (type.size === 0) return;
        for (const member of type.members.slice(0, type.isUnion ? 1 : undefined)) {
          add(member.type, `${path}.${member.name}`, offset + member.offset);
        }
        return;
      default:
        // A pointer inside a struct is only a number to the host.
        return add(UINT, path, offset);
    }
  };
  add(whole, '', 0);
  return fields;
}
