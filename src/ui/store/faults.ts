import { diagnosticOf } from '../../runner/faults';
import { WorkerStopped } from '../workers/stoppableWorker';
import { notify } from './notices';

export function reportFault(error: unknown): void {
  if (!(error instanceof WorkerStopped)) notify('error', diagnosticOf(error).message);
}
