/**
 * Makes a variable of each part of a private struct, array or coordinate vector that is indexed only by constants. A
 * driver does that too, but only after our own passes, which follow constants and ranges through scalars alone.
 */
import { variablesIn } from '../../ir/analysis/variables';
import { assign, declare, load, read, temporary, variablePlace } from '../../ir/build';
import { constantExpression, constantValue } from '../../ir/fold';
import { bottomUp, mapFunctions, rewrite } from '../../ir/rewrite';
import type { Expression, FunctionDefinition, Place, Statement, Variable } from '../../ir/tree';
import { isInteger, laneCount, sizeOf, type Type, type VectorType } from '../../ir/types';
import { mapOperands, visit } from '../../ir/walk';
import type { Lowering } from '../lowering';
import { partsOf } from '../passes/nodes';

const MOST_BYTES = 256;
/** Of structs and arrays inside each other. */
const MOST_LEVELS = 3;
/** A copy of a whole struct or array becomes one for each part. This limits those of one function, at each level. */
const MOST_COPIES = 4000;
const LANE_BY_LANE = ['min', 'max', 'clamp'];

function maySplit(type: Type): boolean {
  if (type.kind === 'vector') return isInteger(type) && sizeOf(type.element) === 4 && type.length <= 4;
  const isAggregate = type.kind === 'array' || (type.kind === 'struct' && !type.isUnion);
  return isAggregate && sizeOf(type) > 0 && sizeOf(type) <= MOST_BYTES;
}

function placesIn(base: Place): Place[] {
  const { type, space, span } = base;
  if (type.kind !== 'vector') return partsOf(base).map(([place]) => place);
  return Array.from({ length: type.length }, (_, lane) => {
    return { kind: 'lanes', base, lanes: [lane], type: type.element, space, span };
  });
}

/** Which part of its base a place is, or -1. */
function positionOf(place: Extract<Place, { base: Place }>): number {
  const { type } = place.base;
  if (place.kind === 'member') return type.kind === 'struct' ? type.members.indexOf(place.member) : -1;
  if (place.kind === 'lanes' && place.lanes.length > 1) return -1;
  const at = Number(place.kind === 'lanes' ? place.lanes[0] : (constantValue(place.index) ?? -1));
  return 'length' in type && at >= 0 && at < type.length ? at : -1;
}

function splittable(body: Statement[], isMemory: Lowering['isMemory']): Variable[] {
  const [declared, taken, kept] = [new Set<Variable>(), new Set<Variable>(), new Set<Variable>()];
  const copies = new Map<Variable, number>();
  const copy = (place: Place): unknown =>
    place.kind === 'variable' &&
    place.type.kind !== 'vector' &&
    maySplit(place.type) &&
    copies.set(place.variable, copiesOf(place.variable) + partsOf(place).length);
  const copiesOf = (variable: Variable): number => copies.get(variable) ?? 0;
  visit(body, {
    expression: (node) => node.kind === 'load' && copy(node.place),
    statement(node) {
      if (node.kind === 'declare') declared.add(node.variable);
      if (node.kind === 'declare') copy(variablePlace(node.variable, node.span));
      if (node.kind === 'store') copy(node.place);
      if ('result' in node && node.result) kept.add(node.result);
    },
    place(place) {
      if ('base' in place && place.base.kind === 'variable')
        (positionOf(place) < 0 ? kept : taken).add(place.base.variable);
    },
  });
  const gains = (variable: Variable): boolean => variable.type.kind !== 'vector' || taken.has(variable);
  let total = 0;
  return [...declared]
    .filter((each) => maySplit(each.type) && gains(each) && !kept.has(each) && !isMemory(each))
    .sort((a, b) => copiesOf(a) - copiesOf(b))
    .filter((each) => (total += copiesOf(each)) <= MOST_COPIES);
}

/** Nothing where taking it apart would repeat work. */
function partAt(value: Expression, at: number, type: Type): Expression | undefined {
  const { span } = value;
  if (value.kind === 'zero' || (value.kind === 'compose' && value.type.kind === 'array' && at >= value.parts.length))
    return type.kind === 'scalar'
      ? constantExpression(type, constantValue({ kind: 'zero', type, span })!, span)
      : { kind: 'zero', type, span };
  if (value.kind === 'compose') {
    if (value.type.kind !== 'vector') return value.parts[at];
    return value.parts.every((part) => part.type.kind === 'scalar') ? value.parts[at % value.parts.length] : undefined;
  }
  if (value.kind === 'swizzle' && value.lanes[at] < laneCount(value.vector.type as VectorType))
    return partAt(value.vector, value.lanes[at], type);
  const isByLane = value.kind === 'binary' || (value.kind === 'builtin' && LANE_BY_LANE.includes(value.name));
  if (!isByLane || type.kind !== 'scalar') return undefined;
  const operands = value.operands.map((operand) => partAt(operand, at, type));
  return operands.every((operand) => operand !== undefined) ? { ...value, type, operands } : undefined;
}

/** `wholes` receives the variables that hold a value on its way to the parts. */
function split(body: Statement[], variables: Variable[], wholes: Set<Variable>): Statement[] {
  const partsBy = new Map(
    variables.map((whole) => {
      const nameOf = (place: Place, at: number): string =>
        `${whole.name}_${place.kind === 'member' ? place.member.name : place.kind === 'lanes' ? 'xyzw'[at] : at}`;
      const places = placesIn(variablePlace(whole, whole.span));
      return [whole, places.map((place, at): Variable => ({ ...whole, name: nameOf(place, at), type: place.type }))];
    }),
  );
  const partsAt = (place: Place): Variable[] | undefined =>
    place.kind === 'variable' ? partsBy.get(place.variable) : undefined;
  const mapper = bottomUp({
    place: (place) =>
      'base' in place && partsAt(place.base)
        ? variablePlace(partsAt(place.base)![positionOf(place)], place.span)
        : place,
    expression(node) {
      const parts = node.kind === 'load' && partsAt(node.place)?.map((part) => read(part, node.span));
      return parts ? { kind: 'compose', type: node.type, parts, span: node.span } : node;
    },
  });
  return rewrite(body, (original) => {
    const node = mapOperands(original, mapper);
    const parts = node.kind === 'declare' ? partsBy.get(node.variable) : node.kind === 'store' && partsAt(node.place);
    if (!parts) return node;
    const value = node.kind === 'store' ? node.value : (node as Statement & { kind: 'declare' }).initial;
    if (!value) return parts.map((part) => declare(part));
    const set = (values: Expression[]): Statement[] =>
      parts.map((part, at) =>
        node.kind === 'store' ? assign(part, values[at], node.span) : declare(part, values[at]),
      );
    const values = parts.map((part, at) => partAt(value, at, part.type));
    // A part must not read one that is already set.
    const isSafe = (each: Expression | undefined, at: number): each is Expression =>
      each !== undefined && !parts.slice(0, at).some((earlier) => variablesIn(each).has(earlier));
    if (values.every(isSafe)) return set(values);
    const whole = temporary('whole', value.type, node.span);
    wholes.add(whole);
    return [declare(whole, value), ...set(placesIn(variablePlace(whole, node.span)).map(load))];
  });
}

/** Gives the same kernel where there is nothing to split. */
export function splitIntoScalars(kernel: FunctionDefinition, { isMemory }: Lowering): FunctionDefinition {
  let hasSplit = false;
  const result = mapFunctions(kernel, (definition) => {
    const wholes = new Set<Variable>();
    let { body } = definition;
    for (let level = 0; level < MOST_LEVELS; level++) {
      const variables = splittable(body, isMemory).filter((variable) => !wholes.has(variable));
      if (variables.length === 0) break;
      [body, hasSplit] = [split(body, variables, wholes), true];
    }
    return { ...definition, body };
  });
  return hasSplit ? result : kernel;
}
