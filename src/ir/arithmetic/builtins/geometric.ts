/** OpenCL's geometric functions. They are computed in double and rounded once. */
import type { ExpressionOf } from '../../tree';
import { copysign, exponentOf, ldexp } from '../floats';
import { operandElement, type Implementation } from '../lanes';

type Vector = number[];
type Geometric = (a: Vector, b: Vector) => number | Vector;

function dot(a: Vector, b: Vector): number {
  let sum = a[0] * b[0];
  for (let lane = 1; lane < a.length; lane++) sum += a[lane] * b[lane];
  return sum;
}

function cross(a: Vector, b: Vector): Vector {
  const product = [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
  if (a.length === 4) product.push(0);
  return product;
}

/** Whether a sum of squares has neither overflowed nor lost digits to underflow. */
const isWellScaled = (sum: number): boolean => sum > 2 ** -900 && sum < Infinity;

function length(vector: Vector): number {
  const sum = dot(vector, vector);
  return isWellScaled(sum) ? Math.sqrt(sum) : Math.hypot(...vector);
}

const distance = (a: Vector, b: Vector): number => length(a.map((lane, index) => lane - b[index]));

function normalize(vector: Vector): Vector {
  const sum = dot(vector, vector);
  if (isWellScaled(sum) || Number.isNaN(sum)) {
    const norm = Math.sqrt(sum);
    return vector.map((lane) => lane / norm);
  }
  const largest = Math.max(...vector.map(Math.abs));
  if (largest === 0) return vector;
  if (largest === Infinity) return normalize(vector.map((lane) => copysign(Number.isFinite(lane) ? 0 : 1, lane)));
  return normalize(vector.map((lane) => ldexp(lane, -exponentOf(largest))));
}

const GEOMETRIC: Record<string, Geometric> = { dot, cross, length, distance, normalize };

export function geometricBuiltin(call: ExpressionOf<'builtin'>): Implementation | undefined {
  const exact = GEOMETRIC[call.name.replace(/^fast_/, '')];
  if (!exact) return undefined;
  const round = operandElement(call) === 'double' ? Number : Math.fround;
  if (call.operands[0].type.kind === 'scalar') {
    return (a, b) => round([exact([a as number], [b as number])].flat()[0]);
  }
  if (call.type.kind === 'scalar') return (a, b) => round(exact(a as Vector, b as Vector) as number);
  return (a, b) => (exact(a as Vector, b as Vector) as Vector).map((lane) => round(lane));
}
