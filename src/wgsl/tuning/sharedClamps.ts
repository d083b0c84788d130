/**
 * WGSL clamps each index into a fixed array, which costs two instructions and hides that neighbours are neighbours. An
 * index that we clamp to its own range needs no other clamp, and those that lie a constant apart then share one.
 */
import { variableOf } from '../../ir/analysis/variables';
import { convert } from '../../ir/build';
import { fold } from '../../ir/fold';
import { bottomUp, rewriteFunctions } from '../../ir/rewrite';
import type { Expression, FunctionDefinition, Place, PlaceOf } from '../../ir/tree';
import { sizeOf, UINT } from '../../ir/types';
import { mapExpression, mapOperands, mapPlace, type Mapper } from '../../ir/walk';
import type { Lowering } from '../lowering';
import type { Memory } from '../memory';
import { hasFixedLength } from '../memory/storage';
import { arithmetic, uint } from '../passes/nodes';

/** Of the WGSL array that the index goes into, if it is fixed. */
function lengthAt(place: PlaceOf<'element'>, memory: Memory): number | undefined {
  const { base, type } = place;
  const storage = base.kind === 'variable' ? memory.storageOf(base.variable) : undefined;
  if (base.type.kind !== 'array' || (storage && !hasFixedLength(storage))) return undefined;
  const form = memory.storageOf(variableOf(place)!)?.form;
  const isOneWord = form?.kind === 'words' && form.granule === 4 && type.kind === 'scalar' && sizeOf(type) === 4;
  return form?.kind !== 'words' || isOneWord ? base.type.length : undefined;
}

export function shareClamps(shared: FunctionDefinition, lowering: Lowering): FunctionDefinition {
  // Ranges go by node, and the copies of a loop's turn have the same ones.
  const fresh = bottomUp({ expression: (node) => ({ ...node }) });
  const kernel = rewriteFunctions(shared, (node) => mapOperands(node, fresh));
  const ranges = lowering.rangesOf(kernel);
  const clamped = (original: Place, place: Place): Place => {
    if (original.kind !== 'element' || place.kind !== 'element' || place.index.kind === 'constant') return place;
    const [length, range] = [lengthAt(original, lowering.memory), ranges.of(original.index)];
    const [low, high] = [Number(range.low), Number(range.high)];
    if (!length || low < 0 || high >= length || high - low === length - 1) return place;
    const { span } = place.index;
    const past = arithmetic('-', fold(convert(place.index, UINT)), uint(low, span));
    const within: Expression = {
      kind: 'builtin',
      name: 'min',
      type: UINT,
      operands: [past, uint(high - low, span)],
      span,
    };
    return { ...place, index: arithmetic('+', within, uint(low, span)) };
  };
  const mapper: Mapper = {
    expression: (node) => mapExpression(node, mapper),
    place: (place) => clamped(place, mapPlace(place, mapper)),
  };
  return rewriteFunctions(kernel, (node) => mapOperands(node, mapper));
}
