/** The library in Node, where WebGPU comes from Dawn. */
import { padRunner, type RunPad } from '../runner/library';
import { openDawn } from './dawn';

export { compile } from '../runner/library';

export const runPad: RunPad = padRunner(openDawn);
