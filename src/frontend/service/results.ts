/** What the editor services give back: plain data on offsets, which can cross to and from a worker. */

export interface Hover {
  /** The word that it describes, in the file that was asked about. */
  start: number;
  end: number;
  /** A declaration in OpenCL C. */
  code: string;
  /** Plain text, in which `backticks` mark code. */
  help?: string;
}

export type CompletionKind = 'variable' | 'function' | 'member' | 'type' | 'constant' | 'macro' | 'keyword';

export interface Completion {
  label: string;
  kind: CompletionKind;
  /** Its type or signature. */
  detail?: string;
  help?: string;
}

export interface Signature {
  label: string;
  /** Each is a part of `label`, in order. */
  parameters: string[];
  help?: string;
}

export interface SignatureHelp {
  signatures: Signature[];
  activeSignature: number;
  activeParameter: number;
}
