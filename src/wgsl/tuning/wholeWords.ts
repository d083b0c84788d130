/**
 * Moves bytes and shorts a word at a time, where their place in the word is known. Neighbouring loads then share one,
 * and stores that fill a word, as those of `vstore4` do, need no atomics to spare the other bytes. In the same way, a
 * buffer or local array whose words are moved in fours or pairs becomes one of vectors, which drivers do not find
 * for themselves.
 */
import { functionsOf } from '../../ir/analysis/calls';
import { assignedIn, mentionedIn, variableOf } from '../../ir/analysis/variables';
import { convert, variablePlace } from '../../ir/build';
import { fold } from '../../ir/fold';
import { bottomUp, mapFunctions, rewriteFunctions } from '../../ir/rewrite';
import type { FunctionDefinition, Place, Variable } from '../../ir/tree';
import { sizeOf, UINT, withLanes, type ArrayType } from '../../ir/types';
import { mapOperands, visit } from '../../ir/walk';
import type { Lowering } from '../lowering';
import type { Memory } from '../memory';
import { fillsWords } from '../memory/layout';
import type { Storage, Words } from '../memory/storage';
import { arithmetic, uint } from '../passes/nodes';
import { holdsBytes, lanesIn, WordJoiner } from './wordJoiner';

function asVectors({ variable, form, bases }: Storage, lanes: number): Variable | undefined {
  const isBuffer = [...bases.keys()].every((root) => root.isBuffer && !root.image);
  const isLocalArray = variable.space === 'local' && variable.type.kind === 'array';
  if (!(isBuffer || isLocalArray) || form.kind !== 'typed' || form.cell.kind !== 'scalar' || sizeOf(form.cell) !== 4)
    return undefined;
  const length = Math.ceil((variable.type as ArrayType).length / lanes);
  return { ...variable, type: { kind: 'array', element: withLanes(form.cell, lanes), length } };
}

export function joinWords(kernel: FunctionDefinition, lowering: Lowering): FunctionDefinition {
  const { memory } = lowering;
  const widened = new Map<Storage, Variable>();
  for (const storage of memory.storages) {
    const wide = asVectors(storage, 4);
    if (wide) widened.set(storage, wide);
  }
  const shared = new Set<Storage>();
  const attempt = (): FunctionDefinition =>
    widened.size > 0 || memory.storages.some(holdsBytes)
      ? mapFunctions(kernel, (definition) => ({
          ...definition,
          body: new WordJoiner(lowering, widened, shared).run(definition.body),
        }))
      : kernel;
  let joined = attempt();
  // A buffer has one type, and WGSL may write a whole vector to store one lane.
  for (const nextLanes of [2, undefined]) {
    const statements = functionsOf(joined).flatMap(({ body }) => body);
    const [stored, left] = [assignedIn(statements), mentionedIn(statements)];
    const narrow = [...widened.keys()].filter(
      (storage) => stored.has(storage.variable) || (left.has(storage.variable) && !shared.has(storage)),
    );
    if (narrow.length === 0) break;
    for (const storage of narrow) {
      shared.delete(storage);
      if (nextLanes) widened.set(storage, asVectors(storage, nextLanes)!);
      else widened.delete(storage);
    }
    joined = attempt();
  }
  const inLanes = bottomUp({ place: (place) => laneOf(place, widened.get(memory.storageOf(variableOf(place)!)!)) });
  if (widened.size > 0) joined = rewriteFunctions(joined, (node) => mapOperands(node, inLanes));
  widened.forEach((variable, storage) => memory.retype(storage, variable));
  dropNeedlessAtomics(joined, memory);
  return joined;
}

/** A number of a buffer that is now `wide`, where its lane is not known. */
function laneOf(place: Place, wide: Variable | undefined): Place {
  if (!wide || place.kind !== 'element' || variableOf(place) === wide) return place;
  const [{ span }, index] = [place, fold(convert(place.index, UINT))];
  const [base, type] = [variablePlace(wide, span), (wide.type as ArrayType).element];
  const vector = { ...place, base, type, index: arithmetic('/', index, uint(lanesIn(wide), span)) };
  return { ...place, base: vector, index: arithmetic('%', index, uint(lanesIn(wide), span)) };
}

/** A driver keeps atomic stores in order with the loads around them. */
function dropNeedlessAtomics(kernel: FunctionDefinition, memory: Memory): void {
  const needing = new Set<Storage | undefined>();
  const need = (place: Place): unknown => needing.add(memory.storageOf(variableOf(place)!));
  for (const { body } of functionsOf(kernel)) {
    visit(body, {
      expression: (node) => node.kind === 'address' && need(node.place),
      statement: (node) => node.kind === 'store' && !fillsWords(node.place.type) && need(node.place),
    });
  }
  for (const storage of memory.storages) {
    const hasImage = [...storage.bases.keys()].some((root) => root.image);
    if (holdsBytes(storage) && !needing.has(storage) && !hasImage) (storage.form as Words).isAtomic = false;
  }
}
