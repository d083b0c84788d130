import { DiagnosticError, type Diagnostic } from '../ir/diagnostic';

/** What to tell the user about anything thrown. Whatever is not a refusal of their input is a fault of ours. */
export function diagnosticOf(error: unknown): Diagnostic {
  if (error instanceof DiagnosticError) return error.diagnostic;
  if (error instanceof RangeError && /allocation failed/i.test(error.message)) {
    return {
      code: 'CL_OUT_OF_HOST_MEMORY',
      severity: 'error',
      message: 'There is not enough memory for these buffers.',
    };
  }
  return {
    code: 'internal',
    severity: 'error',
    message: `This is a fault in Kernelpad, not in your code: ${error instanceof Error ? error.message : String(error)}`,
    advice: 'Your pad is unchanged. Please report this, with its link or file.',
  };
}
