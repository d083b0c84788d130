/** Fits a launch to a shader: whether the shader serves it, and with which bindings. */
import { readValue, viewOf, writeValue } from '../ir/bytes';
import type { Size3 } from '../ir/diagnostic';
import { groupCounts, subGroupWidth, volume, type Argument, type Launch, type MemoryObject } from '../ir/launch';
import { optimise } from '../ir/passes';
import type { FunctionDefinition, Value } from '../ir/tree';
import {
  elementOf,
  FLOAT,
  INT,
  isFloating,
  isSignedInteger,
  laneCount,
  roundUp,
  sizeOf,
  UINT,
  withLanes,
  type NumericType,
} from '../ir/types';
import { workgroupsFor } from './passes/geometry';
import type { Binding, Field, Shader, Slot, Template } from './shader';

/** The steps that a work-item may take: about half a second of waiting for memory on a weak GPU. */
export const DEFAULT_STEP_LIMIT = 2 ** 20;

/** A sub-buffer starts at a multiple of this many bytes. */
export const ORIGIN_UNIT = 128;

/** The largest binding that every adapter allows. */
export const LARGEST_SCRATCH = 2 ** 27;

/** In a scratch buffer, the words of so many work-items alternate, so that neighbours' accesses coalesce. */
export const SCRATCH_ROW = 64;

export const scratchShares = (launch: Launch, space: 'private' | 'local'): number =>
  space === 'local' ? volume(groupCounts(launch)) : roundUp(volume(launch.globalSize), SCRATCH_ROW);

export interface DispatchOptions {
  /** How many steps a work-item may take in loops that are not known to be short. */
  stepLimit?: number;
  /** Some of the launch's groups, numbered with x fastest. The shader must be `sliceable`. */
  groups?: { first: number; count: number };
}

export type Dispatch = Pick<Shader, 'bindings' | 'workgroupCount'>;

/** Whether a shader serves another launch of its kernel. */
export function fits({ template }: Pick<Shader, 'template'>, launch: Launch): boolean {
  const { hasLinearGroups, mostInRow } = template.geometry;
  return (
    shapeOf(launch, template) === template.shape &&
    (hasLinearGroups || groupCounts(launch).every((count) => count <= mostInRow)) &&
    template.slots.every(
      (slot) => slot.kind !== 'scratch' || slot.size * scratchShares(launch, slot.space) <= LARGEST_SCRATCH,
    ) &&
    template.assumptions.every(({ field, lane, min, max }) => {
      const value = [launchValue(field, launch)].flat()[lane] as number;
      return value >= min && value <= max;
    })
  );
}

/** The bindings and workgroups for a launch that the shader `fits`. */
export function bind({ template }: Pick<Shader, 'template'>, launch: Launch, options: DispatchOptions = {}): Dispatch {
  const { stepLimit = template.stepLimit, groups = { first: 0, count: volume(groupCounts(launch)) } } = options;
  if (options.groups && !template.geometry.isSliceable) throw new Error('The shader is not sliceable.');
  const workgroupCount = workgroupsFor(template.geometry, launch, groups.count);
  const dispatched = {
    firstGroup: groups.first,
    endGroup: groups.first + groups.count,
    rowLength: workgroupCount[0],
    stepLimit: Math.min(Math.ceil(stepLimit), 2 ** 32 - 1),
  };
  const valueOf = (field: Field): Value =>
    field.source in dispatched ? dispatched[field.source as keyof typeof dispatched] : launchValue(field, launch);
  const bindings = template.slots.map((slot): Binding => {
    if (slot.kind === 'memory') return memoryBinding(slot, launch);
    if (slot.kind === 'scratch')
      return {
        kind: 'packed',
        parts: [],
        constants: [],
        writable: true,
        size: slot.size * scratchShares(launch, slot.space),
      };
    return slot.kind === 'uniform' ? { kind: 'uniform', bytes: uniformBytes(slot.fields, valueOf) } : slot;
  });
  return { bindings, workgroupCount };
}

export const wholeBuffer = (buffer: MemoryObject): MemoryObject => buffer.parent?.buffer ?? buffer;

/** A shader is plain data, so it knows its kernel by a number. */
const kernelNumbers = new WeakMap<FunctionDefinition, number>();
let lastNumber = 0;

function numberOf(kernel: FunctionDefinition): number {
  if (!kernelNumbers.has(kernel)) kernelNumbers.set(kernel, ++lastNumber);
  return kernelNumbers.get(kernel)!;
}

/** All of a launch that is written into a shader's code, as text. */
export function shapeOf(launch: Launch, { isTuned, fixedSizes }: Pick<Template, 'isTuned' | 'fixedSizes'>): string {
  const wholes = launch.args.map((arg) => arg.kind === 'buffer' && arg.buffer && wholeBuffer(arg.buffer));
  const argumentShape = (arg: Argument, index: number): unknown => {
    if (arg.kind === 'local') return arg.size;
    if (arg.kind === 'value') return isTuned ? arg.bytes.join() : 0;
    if (!arg.buffer) return null;
    const { image, parent } = arg.buffer;
    return [
      wholes.indexOf(wholes[index]),
      fixedSizes.includes(index) && wholeBuffer(arg.buffer).size,
      parent && (isTuned || image ? parent.origin : true),
      image,
    ];
  };
  const range = isTuned ? [launch.globalSize, launch.globalOffset] : launch.globalOffset.map(Boolean);
  return JSON.stringify([
    numberOf(optimise(launch)),
    launch.workDim,
    launch.localSize,
    launch.localSize.map((size, dimension) => launch.globalSize[dimension] % size === 0),
    subGroupWidth(launch),
    range,
    launch.args.map(argumentShape),
  ]);
}

/** The value of a field that is the same in every dispatch of the launch. */
export function launchValue({ source, argument = 0, type }: Field, launch: Launch): Value {
  const arg = launch.args[argument];
  switch (source) {
    case 'argument':
      return readValue(viewOf((arg as Argument & { kind: 'value' }).bytes), 0, type);
    case 'origin':
      return (arg as Argument & { kind: 'buffer' }).buffer!.parent!.origin / ORIGIN_UNIT;
    case 'globalSize':
    case 'globalOffset':
      return launch[source] satisfies Size3;
    case 'groupCounts':
      return groupCounts(launch);
    default:
      return sizeOf(type) > 4 ? 0n : 0;
  }
}

/** Numbers narrower than WGSL's are held at 32 bits. */
function heldAs(type: NumericType): NumericType {
  if (sizeOf(elementOf(type)) >= 4) return type;
  return withLanes(isFloating(type) ? FLOAT : isSignedInteger(type) ? INT : UINT, laneCount(type));
}

/** The bytes of a struct that has these fields, followed by a zero word. */
function uniformBytes(fields: Field[], valueOf: (field: Field) => Value): Uint8Array {
  const bytes = new Uint8Array((fields.length + 1) * 16);
  const view = viewOf(bytes);
  let end = 0;
  for (const field of fields) {
    const type = heldAs(field.type);
    const offset = roundUp(end, sizeOf(type));
    writeValue(view, offset, type, valueOf(field));
    end = offset + sizeOf(elementOf(type)) * laneCount(type);
  }
  return bytes;
}

function memoryBinding(slot: Slot & { kind: 'memory' }, launch: Launch): Binding {
  const { contents, writable, isUniform, elementSize } = slot;
  const parts: { buffer: MemoryObject; offset: number }[] = [];
  const constants: { bytes: Uint8Array; offset: number }[] = [];
  let end = 1;
  for (const { source, offset } of contents) {
    const content = typeof source === 'number' ? launch.args[source] : ({ kind: 'value', bytes: source } as const);
    if (content.kind === 'buffer') parts.push({ buffer: wholeBuffer(content.buffer!), offset });
    if (content.kind === 'value') constants.push({ bytes: padded(content.bytes), offset });
    end = Math.max(end, offset + (content.kind === 'value' ? content.bytes.length : parts.at(-1)!.buffer.size));
  }
  const size = roundUp(roundUp(end, elementSize), isUniform ? 16 : 4);
  if (contents.length === 1 && parts.length === 1)
    return { kind: 'buffer', buffer: parts[0].buffer, writable, isUniform, size };
  if (parts.length > 0 || writable) return { kind: 'packed', parts, constants, writable, size };
  const bytes = new Uint8Array(size);
  for (const constant of constants) bytes.set(constant.bytes, constant.offset);
  return { kind: 'constants', bytes, isUniform };
}

function padded(bytes: Uint8Array): Uint8Array {
  const whole = new Uint8Array(roundUp(bytes.length, 4));
  whole.set(bytes);
  return whole;
}
