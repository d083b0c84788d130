/** What the WGSL back end hands to the WebGPU engine and to the page. */
import type { Diagnostic, Size3, Span } from '../ir/diagnostic';
import type { MemoryObject } from '../ir/launch';
import type { NumericType, Type } from '../ir/types';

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

/** Past this `size`, a software driver compiles for over five seconds, and its time and memory grow ever faster. */
export const LARGEST_FOR_SOFTWARE = 20_000;
/** A larger shader takes a GPU's driver seconds to build, so a trial leaves it out. */
export const LARGEST_COARSENED = 40_000;

/** What a device with WebGPU's `subgroups` says of their width. */
export interface SubGroupSupport {
  narrowest: number;
  widest: number;
  /** A shader can ask for one. */
  canPin: boolean;
}

/** One of the tuned forms of a launch. */
export interface Tuning {
  /** Scales how far a loop may grow by being written out. At 0, loops are left to the driver. */
  unrolling: number;
  /** Above 1, each workgroup runs several groups in turn. */
  groupsPerWorkgroup: number;
  /** Above 1, each invocation runs so many work-items in step, where the launch lends itself. */
  coarsening: number;
  /** The dimension in which those are neighbours. Left out, they lie far apart, unless their bytes make words. */
  neighboursIn?: number;
  /** Small read-only buffers that a group reads in step are bound as uniform ones. */
  hasUniformBuffers?: boolean;
  /** Private arrays that are indexed at run time lie in workgroup memory. */
  hasWorkgroupArrays?: boolean;
}

export interface ShaderOptions {
  limits: ShaderLimits;
  /** Without it, collectives go through workgroup memory. */
  subGroups?: SubGroupSupport;
  /** The most bytes in a uniform buffer, where WGSL can lay one out as it does storage. */
  uniformBufferSize?: number;
  /** Folds the launch's sizes and values in and unrolls loops. Faster, harder to read, and good for one launch only. */
  tuned?: boolean;
  /** Left out, a tuned shader takes the form that suits most kernels. */
  tuning?: Tuning;
  /** The step limit of dispatches that name none. */
  stepLimit?: number;
  /** Lets `bind` dispatch a range of the launch's groups. */
  sliceable?: boolean;
  /** The driver runs on the CPU, and needs simple control flow to compile in good time. */
  isForSoftware?: boolean;
}

/** All are in group 0, numbered by their position in the list. */
export type Binding =
  /** The buffer must be allocated with at least `size` bytes; bind exactly that many. */
  | { kind: 'buffer'; buffer: MemoryObject; writable: boolean; isUniform?: boolean; size: number }
  /**
   * Several buffers in one binding: copy them in before the dispatch and, if writable, back after it. `constants` are
   * written at their offsets too. With neither, it is scratch memory whose contents do not matter.
   */
  | {
      kind: 'packed';
      parts: { buffer: MemoryObject; offset: number }[];
      constants: { bytes: Uint8Array; offset: number }[];
      writable: boolean;
      size: number;
    }
  | { kind: 'uniform'; bytes: Uint8Array }
  /** Read-only. */
  | { kind: 'constants'; bytes: Uint8Array; isUniform?: boolean }
  /** Read-write storage. Zero it before the dispatch, and give it to `readStatus` afterwards. */
  | { kind: 'status'; size: number };

/** A literal string, or a value. A pointer into constant memory comes with that memory, for `%s`. */
export type PrintfArgument = string | { type: Type; strings?: { bytes: Uint8Array; address: number }[] };

/** A statement that can report through the status buffer. */
export type Reporter =
  { kind: 'printf'; span: Span; format: string; args: PrintfArgument[] } | { kind: 'loop'; span: Span };

/** A member of the `launch` uniform. */
export interface Field {
  type: NumericType;
  source:
    | 'argument'
    /** Of a sub-buffer argument, in `ORIGIN_UNIT`s. */
    | 'origin'
    | 'globalSize'
    | 'globalOffset'
    | 'groupCounts'
    | 'firstGroup'
    | 'endGroup'
    | 'rowLength'
    | 'stepLimit'
    | 'zero';
  argument?: number;
}

/** Bounds on one lane of a field, which the code relies on. */
export interface Assumption {
  field: Field;
  lane: number;
  min: number;
  max: number;
}

/** How to make a binding for any launch. */
export type Slot =
  | {
      kind: 'memory';
      /** Each is an argument's number, or the bytes of a `__constant` variable. */
      contents: { source: number | Uint8Array; offset: number }[];
      writable: boolean;
      isUniform?: boolean;
      elementSize: number;
    }
  /** Memory that WGSL has no room for: `size` bytes for each work-item, or for each group. */
  | { kind: 'scratch'; space: 'private' | 'local'; size: number }
  | { kind: 'uniform'; fields: Field[] }
  | { kind: 'status'; size: number };

/** Which work-items an invocation runs in step: `items` of one group, `stride` apart along a dimension. */
export interface Coarsening {
  items: number;
  dimension: number;
  stride: number;
  /** How many groups lie side by side in a workgroup, along that dimension. Several only if they share nothing. */
  groups: number;
}

/** How an NDRange is laid onto WebGPU's workgroups and invocations. */
export interface Geometry {
  workgroupSize: Size3;
  /** The work-items are numbered along x: the group's shape does not fit, varies, or is cut into sub-groups. */
  hasLinearItems: boolean;
  /** Set where the device's sub-groups are the kernel's. */
  subGroups?: { width: number; isPinned: boolean };
  /** Above 1, each invocation runs several work-items in turn between barriers. */
  itemsPerInvocation: number;
  /** The groups are not dispatched in their own shape, but numbered through x and y. */
  hasLinearGroups: boolean;
  /** Above 1, each workgroup runs several groups one after another. */
  groupsPerWorkgroup: number;
  coarsening?: Coarsening;
  isSliceable: boolean;
  /** The adapter's limit on workgroups in one dimension. */
  mostInRow: number;
}

/** What `fits` and `bind` need to know of a shader. */
export interface Template {
  isTuned: boolean;
  /** The arguments whose buffer's size is written into the code. */
  fixedSizes: number[];
  shape: string;
  assumptions: Assumption[];
  slots: Slot[];
  geometry: Geometry;
  stepLimit: number;
}

export interface Shader {
  wgsl: string;
  entryPoint: string;
  /** For the launch that it was made for. They name no sub-buffer, only its parent. */
  bindings: Binding[];
  /** For `dispatchWorkgroups`. */
  workgroupCount: Size3;
  /** For each line of `wgsl`, the source that it came from. */
  sourceMap: (Span | undefined)[];
  /** Explanations of lines, counted from 1, whose mapping is not obvious. */
  notes: { line: number; text: string }[];
  reporters: Reporter[];
  template: Template;
  /** The work that it is for a driver's compiler, in plain operations with every call written out. */
  size: number;
  /** Warnings and hints. Errors are thrown as `DiagnosticError`. */
  diagnostics: Diagnostic[];
}
