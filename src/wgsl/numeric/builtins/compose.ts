/** Typed building blocks, for built-ins that are written once in terms of other operations. */
import type { BinaryOperator } from '../../../ir/tree';
import type { NumericType } from '../../../ir/types';
import type { Library } from '../../library/library';
import { emitConvert } from '../conversions';
import { emitBinary } from '../operators';
import { emitReinterpret } from '../reinterpret';
import { constantOperand, typed, type Emitter, type Operand } from '../site';
import { plainName } from '../types';

export class Composer {
  constructor(private readonly library: Library) {}

  /** An emitter whose result has its first operand's type. */
  apply(emit: Emitter, ...operands: Operand[]): Operand {
    const { type } = operands[0];
    return typed(emit({ type, operands, library: this.library }), type);
  }

  binary(left: Operand, operator: BinaryOperator, right: Operand | number): Operand {
    const other = typeof right === 'number' ? constantOperand(left.type, right, this.library) : right;
    return this.apply((site) => emitBinary(operator, site), left, other);
  }

  convert(value: Operand, type: NumericType, saturate = false): Operand {
    return typed(emitConvert({ saturate }, { type, operands: [value], library: this.library }), type);
  }

  reinterpret(value: Operand, type: NumericType): Operand {
    if (plainName(type) === plainName(value.type)) return value;
    return typed(emitReinterpret({ type, operands: [value], library: this.library }), type);
  }
}
