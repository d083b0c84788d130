/** The `launch` uniform: the values that the host gives a launch and that are not folded into its code. */
import { writeValue } from '../../ir/bytes';
import type { Span } from '../../ir/diagnostic';
import type { Value, Variable } from '../../ir/tree';
import {
  elementOf,
  INT,
  isSignedInteger,
  laneCount,
  roundUp,
  sizeOf,
  UINT,
  withLanes,
  type NumericType,
} from '../../ir/types';

/** Integers narrower than WGSL's are held at 32 bits. */
function heldAs(type: NumericType): NumericType {
  if (sizeOf(elementOf(type)) >= 4) return type;
  return withLanes(isSignedInteger(type) ? INT : UINT, laneCount(type));
}

export class Uniforms {
  /** Code reads a field as a variable that is never assigned. */
  readonly values = new Map<Variable, Value>();

  add(name: string, type: NumericType, value: Value, span: Span): Variable {
    const variable: Variable = { name, type, space: 'constant', span };
    this.values.set(variable, value);
    return variable;
  }

  /** The bytes of a struct that has these fields, followed by a zero word. */
  bytes(fields: Variable[]): Uint8Array {
    const bytes = new Uint8Array((fields.length + 1) * 16);
    const view = new DataView(bytes.buffer);
    let end = 0;
    for (const field of fields) {
      const type = heldAs(field.type as NumericType);
      const offset = roundUp(end, sizeOf(type));
      writeValue(view, offset, type, this.values.get(field)!);
      end = offset + sizeOf(elementOf(type)) * laneCount(type);
    }
    return bytes;
  }
}
