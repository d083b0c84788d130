/** What goes into the front end and what comes out. */
import type { Diagnostic } from '../ir/diagnostic';
import type { Program } from '../ir/tree';

export interface CompileInput {
  source: string;
  /** What `clBuildProgram` takes. */
  options?: string;
  /** The text of a header, by its normalised path relative to the source. `-I` folders are already joined in. */
  readHeader?: (path: string) => string | undefined;
}

export interface Compilation {
  /** Absent where any diagnostic is an error. */
  program?: Program;
  diagnostics: Diagnostic[];
}
