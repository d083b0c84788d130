/** The shapes of the closures that compute operations. */
import type { Operation, Scalar, Value } from '../tree';
import { elementOf, type NumericType, type ScalarName } from '../types';

export type Implementation = (...operands: Value[]) => Value;
export type LaneImplementation = (...lanes: Scalar[]) => Scalar;

export type NumberFunction = (a: number, b: number, c: number) => number;
export type BigIntFunction = (a: bigint, b: bigint, c: bigint) => bigint;
/** A function of lanes whose types, number or bigint, follow from the operation that it was chosen for. */
export type LaneFunction = (a: never, b: never, c: never) => Scalar;
export type LanePredicate = (a: never, b: never) => boolean;

export const isLong = (name: ScalarName): boolean => name === 'long' || name === 'ulong';

export const operandElement = (operation: Operation, index = 0): ScalarName =>
  elementOf(operation.operands[index].type as NumericType).name;

/** OpenCL's answer to a test: 1 in a scalar, and all bits set in a lane of a vector. */
export function answering(test: LanePredicate, result: NumericType): LaneFunction {
  if (result.kind === 'scalar') return (a, b) => (test(a, b) ? 1 : 0);
  if (isLong(result.element.name)) return (a, b) => (test(a, b) ? -1n : 0n);
  return (a, b) => (test(a, b) ? -1 : 0);
}
