/** Code for expressions of every type but arrays and structs. */
import { constant } from '../../ir/build';
import type { Span } from '../../ir/diagnostic';
import { isOperation, type Expression, type ExpressionOf } from '../../ir/tree';
import { BOOL, isNumeric, laneCount, sameType, sizeOf, type NumericType } from '../../ir/types';
import type { Use } from '../machine/monitor';
import { RANGE_SLOTS, REGISTERS } from '../machine/registers';
import { choose, load, when, type Value } from '../wasm/code';
import { apply, compare, convert, isWide, literal, reinterpret } from '../wasm/numbers';
import { emitImageQuery, emitImageRead } from './images';
import { assignments, type Emitter } from './emitter';
import { emitOperation, readsOnce } from './operations';
import { emitAddress, emitLoad } from './places';
import { addressOf, movedOffset, pointerAt, relate } from './pointers';
import { noteLoads } from './runs';
import { CLEAN, clean, joinLanes, kindOf, pickLanes, pointerTo, register, zeroOf, type Lanes } from './values';

const SIZE_QUERIES = ['get_global_size', 'get_local_size', 'get_enqueued_local_size', 'get_num_groups'];

function emitWorkItem(emitter: Emitter, { query, dimension }: ExpressionOf<'workItem'>): Lanes {
  const { slots, taints } = emitExpression(emitter, dimension);
  const axis = convert(slots[0], 'uint');
  const at = axis.constant === undefined ? apply(axis, '<<', 2) : literal('uint', 4 * Number(axis.constant));
  const localId = load('uint', apply(apply(register('item'), '*', 12), '+', at), REGISTERS.localIds);
  let answer = query === 'get_local_id' ? localId : load('uint', at, REGISTERS.range + 4 * RANGE_SLOTS[query]);
  if (query === 'get_global_id') answer = apply(answer, '+', localId);
  if (!(Number(axis.constant) < 3))
    answer = choose(compare(axis, '<', 3), answer, literal('uint', Number(SIZE_QUERIES.includes(query))));
  return { slots: [emitter.temporary(answer)], taints };
}

/** An unset condition taints the result instead of being reported, since the result may never be used. */
function emitChoice(emitter: Emitter, condition: Expression, ifTrue: Expression, ifFalse: Expression): Lanes {
  const { slots, taints } = emitExpression(emitter, condition);
  const { bridge, monitor } = emitter;
  const tell = (taint: number): void => monitor.chooseByTaint(taint);
  if (taints[0] !== CLEAN) emitter.line(when(taints[0], bridge.run(tell, taints)));
  const arms = [ifTrue, ifFalse].map((arm) => emitter.fragment(() => emitExpression(emitter, arm)));
  const hasTaints = arms.some((arm) => arm.result.taints.some((taint) => taint !== CLEAN));
  const result = emitter.localsFor(ifTrue.type, hasTaints);
  const [first, second] = arms.map((arm) => [arm.code, assignments(result, arm.result)]);
  emitter.line(when(slots[0], first, second), Math.max(arms[0].steps, arms[1].steps));
  return { slots: result.slots, taints: result.taints.map((taint) => emitter.anyTaint([taints[0], taint])) };
}

function emitCast(emitter: Emitter, { type, value }: ExpressionOf<'cast'>): Lanes {
  const operand = emitExpression(emitter, value);
  const { slots, taints } = operand;
  if (type.kind !== 'pointer')
    return { slots: [convert(addressOf(emitter, operand, 10), kindOf(type as NumericType))], taints };
  if (value.type.kind !== 'pointer') return pointerAt(emitter, slots[0], taints[0], type.space);
  // Another type may mean more than the member, as in `(float4 *)&p.x`.
  return sameType(type.target, value.type.target) ? operand : pointerTo(slots[0], slots[1], taints[0]);
}

function emitVector(emitter: Emitter, { type, parts }: ExpressionOf<'compose'>): Lanes {
  noteLoads(emitter, parts);
  const joined = joinLanes(parts.map((part) => emitExpression(emitter, part)));
  if (!isNumeric(type) || joined.slots.length > 1) return joined;
  return pickLanes(joined, new Array<number>(laneCount(type)).fill(0), type);
}

function emitSwizzle(emitter: Emitter, { vector, lanes, type, span }: ExpressionOf<'swizzle'>): Lanes {
  if (vector.kind !== 'load' || vector.place.kind === 'lanes') {
    return pickLanes(emitExpression(emitter, vector), lanes, type);
  }
  // Only the lanes named are read, so that the others may race or be unset.
  return emitLoad(emitter, { kind: 'lanes', base: vector.place, lanes, type, space: vector.place.space, span });
}

/** Reports the values if nobody wrote them. */
export function requireSet(emitter: Emitter, values: Lanes[], use: Use, span: Span): void {
  const taint = emitter.anyTaint(values.flatMap((value) => value.taints));
  const { bridge, monitor } = emitter;
  const tell = (found: number): void => monitor.useTaint(found, use, span);
  if (taint === CLEAN) return;
  emitter.line(when(taint, bridge.run(tell, [taint])));
  emitter.fork();
}

/** An index as wide as an address wraps, so it counts as signed. */
export function emitIndex(emitter: Emitter, index: Expression): Lanes {
  const { slots, taints } = emitExpression(emitter, index);
  if (isWide(slots[0].kind)) return { slots: [reinterpret(slots[0], 'long')], taints };
  return { slots: emitter.program.addressBits === 64 ? slots : [reinterpret(slots[0], 'int')], taints };
}

export function emitForAddress(
  emitter: Emitter,
  expression: Expression,
  emit: (emitter: Emitter, node: Expression) => Lanes = emitExpression,
): Lanes {
  const before = emitter.isForAddress;
  emitter.isForAddress = true;
  const value = emit(emitter, expression);
  emitter.isForAddress = before;
  return value;
}

function emitOffset(emitter: Emitter, node: ExpressionOf<'offset'>): Lanes {
  const pointer = emitExpression(emitter, node.pointer);
  const index = emitIndex(emitter, node.index);
  const offset = movedOffset(emitter, pointer.slots[1], index.slots[0], sizeOf(node.type.target));
  return { slots: pointer.slots.with(1, offset), taints: [emitter.anyTaint([...pointer.taints, ...index.taints])] };
}

/** `isReadOnce` promises that each slot of the result is used once, and within this statement. */
export function emitExpression(emitter: Emitter, node: Expression, isReadOnce = false): Lanes {
  if (isOperation(node)) {
    const operands: Lanes[] = [];
    for (const operand of node.operands) operands.push(emitExpression(emitter, operand, readsOnce(node)));
    return emitOperation(emitter, node, operands, isReadOnce);
  }
  switch (node.kind) {
    case 'constant':
      return clean([literal(kindOf(node.type), node.value)]);
    case 'zero':
      return zeroOf(node.type);
    case 'load':
      return emitLoad(emitter, node.place);
    case 'address':
      return emitAddress(emitter, node.place);
    case 'offset':
      return emitOffset(emitter, node);
    case 'difference':
    case 'comparePointers': {
      const pointers = [node.left, node.right].map((operand) => emitExpression(emitter, operand));
      const taint = emitter.anyTaint(pointers.flatMap(({ taints }) => taints));
      return { slots: [emitter.temporary(relate(node, pointers))], taints: [taint] };
    }
    case 'cast':
      return emitCast(emitter, node);
    case 'logical':
      return node.operator === '&&'
        ? emitChoice(emitter, node.left, node.right, constant(BOOL, 0, node.span))
        : emitChoice(emitter, node.left, constant(BOOL, 1, node.span), node.right);
    case 'conditional':
      return emitChoice(emitter, node.condition, node.ifTrue, node.ifFalse);
    case 'compose':
      return emitVector(emitter, node);
    case 'swizzle':
      return emitSwizzle(emitter, node);
    case 'workItem':
      return emitWorkItem(emitter, node);
    case 'imageRead':
      return emitImageRead(emitter, node);
    case 'imageQuery':
      return emitImageQuery(emitter, node);
  }
}

/** The value of a condition or a switch, which is reported if nobody wrote it. */
export function emitDecision(emitter: Emitter, expression: Expression): Value {
  const value = emitExpression(emitter, expression);
  requireSet(emitter, [value], 'branch', expression.span);
  return value.slots[0];
}
