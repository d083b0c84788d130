import { DiagnosticError, type Diagnostic } from '../../ir/diagnostic';
import { WorkerStopped } from '../workers/stoppableWorker';
import { notify } from './notices';

/** An exception as something to tell the user. */
export function diagnosticOf(error: unknown): Diagnostic {
  if (error instanceof DiagnosticError) return error.diagnostic;
  const detail = error instanceof Error ? error.message : String(error);
  return {
    code: 'internal',
    severity: 'error',
    message: `Kernelpad itself failed, not your kernel, and your source is kept. ${detail}`,
  };
}

export function reportFault(error: unknown): void {
  if (!(error instanceof WorkerStopped)) notify('error', diagnosticOf(error).message);
}
