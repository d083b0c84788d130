/** Removes pointers from a kernel, and says where everything that they led to now lives. */
import { functionsOf } from '../../ir/analysis/calls';
import { variableOf } from '../../ir/analysis/variables';
import { constantBytes } from '../../ir/bytes';
import { foldDeep } from '../../ir/fold';
import type { Expression, ExpressionOf, FunctionDefinition, Place, Variable } from '../../ir/tree';
import { arrayShape, sizeOf, type Type } from '../../ir/types';
import { someStatement } from '../../ir/walk';
import { isWideAtomic } from '../atomics/wide';
import { LARGEST_SCRATCH, scratchShares } from '../bind';
import type { Lowering } from '../lowering';
import type { Slot } from '../shader';
import { PointerLowering, type LoweringContext } from './pointers';
import { PointsTo, type Instance } from './pointsTo';
import { PRIVATE_BYTES } from './privateBudget';
import type { Root, Roots } from './roots';
import { chooseStorages, type Storage } from './storage';
import { inWords, isNarrow, valueInTable } from './tables';
import { surveyUsage } from './usage';

/** Whether a binding must be kept for the status buffer. */
const mayReport = (kernel: FunctionDefinition): boolean =>
  functionsOf(kernel).some(({ body }) =>
    someStatement(body, (node) => node.kind === 'loop' || node.kind === 'printf' || isWideAtomic(node)),
  );

export class Memory {
  readonly kernel: FunctionDefinition;
  readonly roots: Roots;
  /** Those that the kernel accesses. */
  storages: Storage[];
  private readonly byVariable = new Map<Variable, Storage>();
  private readonly tables = new Map<Root, Uint8Array>();
  private showsAddresses = false;
  private readonly context: LoweringContext;

  constructor(kernel: FunctionDefinition, lowering: Lowering) {
    const { roots, options, geometry, launch, itemNumber, groupNumber, reservedWorkgroupBytes = 0 } = lowering;
    this.roots = roots;
    const pointsTo = new PointsTo(kernel, roots);
    const storages = chooseStorages(roots.all(), surveyUsage(pointsTo, roots.all()), {
      bindings:
        options.limits.maxStorageBuffersPerShaderStage -
        Number(mayReport(kernel)) -
        [itemNumber, groupNumber].filter(Boolean).length,
      workgroupBytes: options.limits.maxComputeWorkgroupStorageSize - reservedWorkgroupBytes,
      privateBytes: itemNumber ? PRIVATE_BYTES / geometry.itemsPerInvocation : Infinity,
      isLocalFlat: geometry.coarsening?.dimension === 0 && geometry.coarsening.stride === 1,
      spilledBytes: {
        private: LARGEST_SCRATCH / scratchShares(launch, 'private'),
        local: groupNumber ? LARGEST_SCRATCH / scratchShares(launch, 'local') : 0,
      },
    });
    for (const storage of storages) {
      this.byVariable.set(storage.variable, storage);
      for (const root of storage.bases.keys()) this.byVariable.set(root.variable, storage);
    }
    this.storages = storages.filter((storage) => storage.isAccessed);

    const lowered = new Map<Instance, FunctionDefinition>();
    this.context = {
      roots,
      pointsTo,
      storageOf: (root) => this.byVariable.get(root.variable)!,
      bytesOf: (root) => this.bytesOf(root),
      onAddress: () => (this.showsAddresses = true),
      lowered: (instance) => lowered.get(instance)!,
    };
    for (const instance of pointsTo.instances())
      lowered.set(instance, new PointerLowering(this.context, instance).lower());
    this.kernel = lowered.get(pointsTo.entry)!;
  }

  /** For a storage's own variable, or that of a root in it, such as an image. */
  storageOf(variable: Variable): Storage | undefined {
    return this.byVariable.get(variable);
  }

  /** Makes a typed storage an array of another cell, once the tree names it only by the new variable. */
  retype(storage: Storage, variable: Variable): void {
    storage.variable = variable;
    storage.form = { kind: 'typed', cell: arrayShape(variable.type).cell };
    this.byVariable.set(variable, storage);
  }

  /** Gives a private array, which may be a storage, a new home of another type. */
  moveToWorkgroup(old: Variable, type: Type): Variable {
    const variable: Variable = { ...old, space: 'local', type };
    const traits = { isAccessed: true, isWritten: true, isSpilled: false };
    const storage: Storage = {
      variable,
      bases: new Map(),
      size: sizeOf(type),
      form: { kind: 'declared' },
      unit: 1,
      address: 0,
      ...traits,
    };
    this.storages = [...this.storages.filter((other) => other.variable !== old), storage];
    this.byVariable.set(variable, storage);
    return variable;
  }

  /** Whether it holds the same throughout the launch: a uniform, or a buffer that nothing writes. */
  isReadOnly(variable: Variable): boolean {
    return variable.space === 'constant' && !this.storageOf(variable)?.isWritten;
  }

  /** What a load gives, if the place is a known one in a `__constant` table. */
  constantAt(place: Place): Expression | undefined {
    const storage = this.storageOf(variableOf(place)!);
    return storage && valueInTable(place, storage, (root) => this.bytesOf(root));
  }

  slotOf({ bases, variable: { type }, form, isWritten: writable, isUniform }: Storage): Slot {
    const { cell } = arrayShape(type);
    const tableOf = (root: Root): Uint8Array =>
      form.kind !== 'words' && isNarrow(cell) ? inWords(this.bytesOf(root)!, cell) : this.bytesOf(root)!;
    const contents = [...bases].flatMap(([root, offset]) =>
      root.within ? [] : { source: root.argument ?? tableOf(root), offset },
    );
    const isBuffer = [...bases.keys()].some((root) => root.isBuffer);
    const elementSize = Math.max(1, sizeOf(isBuffer && type.kind === 'array' ? type.element : type));
    return { kind: 'memory', contents, writable, isUniform, elementSize };
  }

  /** The arguments whose buffer's size decides where something else lies. */
  fixedSizes(): number[] {
    const isFixed = ({ variable }: Root): boolean => {
      const { bases, isUniform = false } = this.storageOf(variable)!;
      return this.showsAddresses || bases.size > 1 || isUniform;
    };
    return this.roots.all().flatMap((root) => (root.isBuffer && isFixed(root) ? root.argument! : []));
  }

  private bytesOf(root: Root): Uint8Array | undefined {
    if (root.initial && !this.tables.has(root)) {
      const lowering = new PointerLowering(this.context, this.context.pointsTo.entry);
      const encode = (pointer: Expression): number =>
        Number((foldDeep(lowering.stored(pointer)) as ExpressionOf<'constant'>).value) >>> 0;
      this.tables.set(root, constantBytes(root.initial, encode));
    }
    return this.tables.get(root);
  }
}
