/** The function that the scheduler calls: see `CompiledKernel.run`. */
import type { FunctionDefinition } from '../../ir/tree';
import { ARRIVALS } from '../machine/registers';
import { FINISHED, PAUSE } from '../machine/sites';
import { call, choose, jumpIf, load, Local, loop, set, store, when, type Code } from '../wasm/code';
import { apply, compare, int, ZERO } from '../wasm/numbers';
import type { Emitter } from './emitter';
import { register, setRegister } from './values';

export function emitRound(emitter: Emitter, kernel: FunctionDefinition): void {
  const { module, bridge, machine, layout, facts } = emitter;
  const parameters = Array.from({ length: 5 }, () => new Local('int'));
  const [item, end, step, framesStart, onlyPaused] = parameters;
  const [hasPaused, again] = [new Local('int'), {}];
  const start = [setRegister('item', item), call(emitter.callables.get(kernel)!.index)];

  function resume(): Code {
    const arrival = new Local('int');
    const barrier = load('int', arrival, ARRIVALS.barriers);
    const onPause = emitter.mode.pausesAt ? bridge.run(() => machine.onPause?.()) : [];
    const states = apply(register('tables'), '+', bridge.cellsEnd);
    const goesOn = compare(barrier, '!=', FINISHED);
    return [
      set(arrival, apply(register('tables'), '+', apply(item, '<<', 2))),
      when(emitter.mayPause ? choose(onlyPaused, compare(barrier, '==', PAUSE), goesOn) : goesOn, [
        layout.frame.end > 0 ? setRegister('frame', apply(framesStart, '+', apply(item, '*', layout.frame.end))) : [],
        setRegister('state', apply(states, '+', apply(item, '*', module.stateSize))),
        store('int', arrival, ARRIVALS.barriers, int(FINISHED)),
        start,
        emitter.mayPause ? when(compare(barrier, '==', PAUSE), [set(hasPaused, int(1)), onPause]) : [],
      ]),
    ];
  }

  // With no barrier, the work-items can share one frame.
  const turn = facts.suspends(kernel.body) ? resume() : start;
  module.add(parameters, 'int', [
    set(hasPaused, ZERO),
    setRegister('frame', framesStart),
    loop(again, [turn, set(item, apply(item, '+', step)), jumpIf(compare(item, '!=', end), again)]),
    hasPaused,
  ]);
}
