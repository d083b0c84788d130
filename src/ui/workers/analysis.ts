import type { AnalysisApi } from './analysis.worker';
import { type StoppableWorker, stoppableWorker } from './stoppableWorker';

/** Each panel has its own, so that stopping one leaves the others' work alone. */
export const analysisWorker = (): StoppableWorker<AnalysisApi> =>
  stoppableWorker(() => new Worker(new URL('./analysis.worker.ts', import.meta.url), { type: 'module' }));
