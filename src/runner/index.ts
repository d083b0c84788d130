/** A pad in, an outcome out, on either engine. The page, the command line and the library all come through here. */
export { padForCase } from './cases';
export { compareOutcomes, scalarsOf } from './conclude';
export { differenceText } from './expectations';
export { diagnosticOf } from './faults';
export { framesOf, type Frame, type FrameOptions } from './frames';
export { runOnGpu, shadersOf, type GpuRunOptions } from './gpu';
export type * from './outcome';
export {
  compilePad,
  inspectPad,
  planLaunches,
  planPad,
  type Inspection,
  type Planned,
  type PrepareOptions,
} from './prepare';
export { runOnSimulator, type SimulatorRunOptions } from './simulator';
export { timeOnGpu, type GpuTiming, type TimingOptions } from './timing';
