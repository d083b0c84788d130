/** Gives each constant, argument and variable its place in the workspace, and its address. */
import { constantBytes } from '../../ir/bytes';
import { checkLimit, fail } from '../../ir/diagnostic';
import { constantValue } from '../../ir/fold';
import { volume, type Launch, type MemoryObject } from '../../ir/launch';
import type { Expression, FunctionDefinition, Place, Program, Scalar, Variable } from '../../ir/tree';
import { roundUp, scalar, sizeOf, type PointerType, type Type } from '../../ir/types';
import type { Block } from './blocks';
import type { Buffers } from './buffers';
import { ALIGNMENT, type Heap } from './heap';
import { createRegion, type Region } from './region';

const PRIVATE_ALIGNMENT = 8;
/** Addresses lie far apart, so that a pointer that has strayed as a number is still nearest to its own region. */
const GAP = 1 << 14;
const MAX_PRIVATE_BYTES = 128 << 20;

class Allocator {
  constructor(
    public end: number,
    public addressEnd: number,
  ) {}

  take(size: number, alignment = ALIGNMENT): { base: number; address: number; size: number } {
    const [base, address] = [this.end, this.addressEnd + GAP];
    this.end += roundUp(size, alignment);
    this.addressEnd = address + roundUp(size, ALIGNMENT) + GAP;
    return { base, address, size };
  }
}

function regionFor(variable: Variable, allocator: Allocator, index: number): Region {
  const { space, name, type } = variable;
  const extent = allocator.take(sizeOf(type), space === 'private' ? PRIVATE_ALIGNMENT : ALIGNMENT);
  return createRegion({ space, name, type, variable, index, ...extent });
}

/** The constants and variables of one compiled kernel. All kernels use the same workspace, one after another. */
export class KernelLayout {
  readonly shared = new Allocator(0, 0);
  readonly frame = new Allocator(0, 0);
  readonly regions = new Map<Variable, Region>();
  private readonly standIns = new Map<Variable | FunctionDefinition, Variable>();
  private readonly constants: Uint8Array;
  /** Of the workspace that the regions were last put in. */
  private base = 0;

  constructor({ constants }: Program) {
    const regions = constants.map(({ variable }) => this.regionOf(variable));
    this.constants = new Uint8Array(this.shared.end);
    constants.forEach(({ initial }, index) => {
      const bytes = constantBytes(initial, (pointer) => this.addressIn(pointer));
      this.constants.set(bytes, regions[index].base);
    });
  }

  regionOf(variable: Variable): Region {
    if (!this.regions.has(variable)) {
      const allocator = variable.space === 'private' ? this.frame : this.shared;
      this.regions.set(variable, regionFor(variable, allocator, this.regions.size));
    }
    return this.regions.get(variable)!;
  }

  /** Holds a struct that the host passes by value, until each work-item copies it. */
  argumentOf(parameter: Variable): Variable {
    return this.standIn(parameter, { ...parameter, space: 'constant', isTemporary: true });
  }

  /** Holds what a function returns. */
  resultOf(definition: FunctionDefinition): Variable {
    const { name, returnType: type, span } = definition;
    return this.standIn(definition, { name, type, span, space: 'private', isTemporary: true });
  }

  /** A byte of the frame that tells whether the variables are alive. */
  addLifeFlag(variables: Variable[]): number {
    const { base } = this.frame.take(1, PRIVATE_ALIGNMENT);
    for (const variable of variables) this.regionOf(variable).lifeFlag = base;
    return base;
  }

  /** Puts the regions in the workspace that starts at `base`, and gives the constants their values. */
  moveTo(heap: Heap, base: number): void {
    if (base !== this.base) {
      for (const region of this.regions.values()) if (region.space !== 'private') region.base += base - this.base;
      this.base = base;
    }
    heap.clear(base, this.constants.length, true);
    heap.bytes.set(this.constants, base);
  }

  private standIn(owner: Variable | FunctionDefinition, variable: Variable): Variable {
    if (!this.standIns.has(owner)) this.standIns.set(owner, variable);
    return this.standIns.get(owner)!;
  }

  /** The number that a constant pointer, or a constant index within it, stands for. */
  private addressIn(pointer: Expression): number {
    switch (pointer.kind) {
      case 'address':
        return this.addressOf(pointer.place);
      case 'offset':
        return this.addressIn(pointer.pointer) + this.addressIn(pointer.index) * sizeOf(pointer.type.target);
      case 'cast':
        return this.addressIn(pointer.value);
      default: {
        const value = pointer.kind === 'zero' ? 0 : constantValue(pointer);
        if (value === undefined) fail('unsupported', 'This initialiser is not a constant address.', pointer.span);
        return Number(BigInt.asIntN(32, BigInt(value as Scalar)));
      }
    }
  }

  private addressOf(place: Place): number {
    switch (place.kind) {
      case 'variable':
        return this.regions.get(place.variable)?.address ?? 0;
      case 'deref':
        return this.addressIn(place.pointer);
      case 'member':
        return this.addressOf(place.base) + place.member.offset;
      case 'element':
        return this.addressOf(place.base) + this.addressIn(place.index) * sizeOf(place.type);
      case 'lanes':
        return this.addressOf(place.base) + place.lanes[0] * sizeOf(place.type);
    }
  }
}

function asArray(parameter: Variable, size: number, fallback: Type = scalar('uchar')): Type {
  const element = (parameter.type as PointerType).target ?? fallback;
  return { kind: 'array', element, length: Math.floor(size / (sizeOf(element) || 1)) };
}

/** The bytes that a launch needs. With no barrier, the work-items share one frame. */
export function workspaceSize({ args, localSize }: Launch, layout: KernelLayout, suspends: boolean): number {
  const frames = layout.frame.end * (suspends ? volume(localSize) : 1);
  checkLimit('The private memory of one work-group, in bytes,', frames, MAX_PRIVATE_BYTES);
  const locals = args.reduce((sum, value) => sum + (value.kind === 'local' ? roundUp(value.size, ALIGNMENT) : 0), 0);
  return layout.shared.end + locals + frames;
}

export interface LaunchLayout {
  /** For each argument that is a buffer or `__local`. One buffer passed twice is one region. */
  arguments: (Region | undefined)[];
  regions: Region[];
  framesStart: number;
  /** The addresses from here on are left for buffers. */
  addressEnd: number;
}

export function layOutLaunch(launch: Launch, layout: KernelLayout, workspace: Block, buffers: Buffers): LaunchLayout {
  const allocator = new Allocator(workspace.base + layout.shared.end, layout.shared.addressEnd);
  const passed = new Map<MemoryObject, Region>();
  const regions = launch.args.map((value, argument) => {
    const variable = launch.kernel.parameters[argument];
    const { name } = variable;
    const index = layout.regions.size + argument;
    if (value.kind === 'local') {
      const { base, address, size } = allocator.take(value.size);
      const type = asArray(variable, size);
      return createRegion({ space: 'local', name, type, size, base, address, variable, argument, index });
    }
    if (value.kind === 'value' || !value.buffer) return undefined;
    const { buffer } = value;
    const { size } = buffer;
    const base = buffers.baseOf(buffer);
    const type = asArray(variable, size, buffer.type);
    const space = (variable.type as PointerType).space ?? 'global';
    const region =
      passed.get(buffer) ??
      createRegion({ space, name, type, size, base, address: 0, variable, buffer, argument, index });
    if (space === 'global') region.space = space;
    passed.set(buffer, region);
    return region;
  });
  return {
    arguments: regions,
    regions: [...new Set(regions.filter((region) => region !== undefined)), ...layout.regions.values()],
    framesStart: allocator.end,
    addressEnd: allocator.addressEnd,
  };
}
