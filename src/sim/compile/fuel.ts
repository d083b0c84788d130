/** Code that counts steps. See `machine/steps.ts`. */
import { REGISTERS } from '../machine/registers';
import type { Loop } from '../machine/sites';
import { load, store, when, type Code } from '../wasm/code';
import { apply, compare, not, ZERO } from '../wasm/numbers';
import type { Emitter, Fragment } from './emitter';

const FUEL = load('long', ZERO, REGISTERS.fuel);

/** A work-item that only passes on its way back to a stop has paid already. */
const once = ({ resumeAt }: Emitter, { stops }: Fragment<unknown>, code: Code): Code =>
  stops ? when(not(resumeAt), code) : code;

export const takeFuel = (steps: number): Code => store('long', ZERO, REGISTERS.fuel, apply(FUEL, '-', steps));

export const charge = (emitter: Emitter, fragment: Fragment<unknown>): Code =>
  once(emitter, fragment, takeFuel(fragment.steps));

/** Charges, and refuels or ends the run where the fuel is gone. */
export function spend(emitter: Emitter, fragment: Fragment<unknown>, loop?: Loop): Code {
  const { steps } = emitter.machine;
  const refuel = emitter.bridge.run(() => steps.refuel(loop));
  return once(emitter, fragment, [takeFuel(fragment.steps), when(compare(FUEL, '<', 0), refuel)]);
}
