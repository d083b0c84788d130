/**
 * Functions that are the same for every kernel. Each is written once and kept, so a new kernel need not write it again,
 * and finds it already optimised by the engine.
 */
import type { Routine } from '../machine/core';
import { call, Local, type Code, type Kind, type Value } from '../wasm/code';
import { ModuleWriter } from '../wasm/module';
import { loadRegister } from './values';

/** There is one for each size of struct, so their number has no other bound. */
const MOST_KEPT = 512;

const routines = new Map<string | number, Routine>();

/** `write` gives the body when the name is first met. It must depend on nothing that the name does not tell. */
export function callRoutine(
  name: string | number,
  args: Value[],
  result: Kind | undefined,
  write: (...parameters: Value[]) => Code,
): Value {
  let routine = routines.get(name);
  if (!routine) {
    const parameters = args.map(({ kind }) => kind);
    const locals = parameters.map((kind) => new Local(kind));
    const writer = new ModuleWriter(loadRegister('state'));
    writer.add(locals, result, write(...locals));
    if (routines.size >= MOST_KEPT) routines.clear();
    routines.set(name, (routine = { parameters, result, ...writer.finish() }));
  }
  return { kind: result ?? 'int', code: call(routine, args) };
}
