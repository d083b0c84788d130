/** What the WGSL back end hands to the WebGPU engine and to the page. */
import type { Diagnostic, Size3, Span } from '../ir/diagnostic';
import type { MemoryObject } from '../ir/launch';
import type { Type } from '../ir/types';

/** The WebGPU limits that shape a shader. */
export const DEFAULT_LIMITS = {
  maxComputeInvocationsPerWorkgroup: 256,
  maxComputeWorkgroupSizeX: 256,
  maxComputeWorkgroupSizeY: 256,
  maxComputeWorkgroupSizeZ: 64,
  maxComputeWorkgroupsPerDimension: 65535,
  maxComputeWorkgroupStorageSize: 16384,
  maxStorageBuffersPerShaderStage: 8,
};

export type ShaderLimits = typeof DEFAULT_LIMITS;

export interface ShaderOptions {
  limits: ShaderLimits;
  /** Folds the launch's sizes and values in and unrolls loops. Faster, harder to read, and good for one launch only. */
  tuned?: boolean;
  /** How many loop turns a work-item may take in loops that are not known to end. */
  stepLimit?: number;
  /** The driver runs on the CPU, and needs simple control flow to compile in good time. */
  isForSoftware?: boolean;
}

/** All are in group 0, numbered by their position in the list. */
export type Binding =
  /** The buffer must be allocated with at least `size` bytes; bind exactly that many. */
  | { kind: 'buffer'; buffer: MemoryObject; writable: boolean; size: number }
  /**
   * Several buffers in one binding: copy them in before the dispatch and, if writable, back after it. `constants` are
   * written at their offsets too.
   */
  | {
      kind: 'packed';
      parts: { buffer: MemoryObject; offset: number }[];
      constants: { bytes: Uint8Array; offset: number }[];
      writable: boolean;
      size: number;
    }
  | { kind: 'uniform'; bytes: Uint8Array }
  /** Read-only storage. */
  | { kind: 'constants'; bytes: Uint8Array }
  /** Read-write storage. Zero it before the dispatch, and give it to `readStatus` afterwards. */
  | { kind: 'status'; size: number };

/** A literal string, or a value. A pointer into constant memory comes with that memory, for `%s`. */
export type PrintfArgument = string | { type: Type; strings?: { bytes: Uint8Array; address: number }[] };

/** A statement that can report through the status buffer. */
export type Reporter =
  | { kind: 'printf'; span: Span; format: string; args: PrintfArgument[] }
  | { kind: 'loop'; span: Span; stepLimit: number };

export interface Shader {
  wgsl: string;
  entryPoint: string;
  bindings: Binding[];
  /** For `dispatchWorkgroups`. */
  workgroupCount: Size3;
  /** For each line of `wgsl`, the source that it came from. */
  sourceMap: (Span | undefined)[];
  /** Explanations of lines, counted from 1, whose mapping is not obvious. */
  notes: { line: number; text: string }[];
  reporters: Reporter[];
  /** Warnings and hints. Errors are thrown as `DiagnosticError`. */
  diagnostics: Diagnostic[];
}
