/**
 * Finds the roots that each pointer can lead into. A function is analysed once for each choice of roots that it is
 * given, and each such instance becomes a WGSL function that names its memory directly.
 */
import type { Expression, FunctionDefinition, Place, Statement, Variable } from '../../ir/tree';
import type { AddressSpace, PointerType, Type } from '../../ir/types';
import { outermostPlace, visit, visiting, type Visitor } from '../../ir/walk';
import type { Root, Roots } from './roots';

export interface Instance {
  definition: FunctionDefinition;
  targets: Map<Variable, Set<Root>>;
  returned: Set<Root>;
  callees: Map<Statement, Instance>;
}

const leadsToRoot = (type: Type): boolean => type.kind === 'pointer' || type.kind === 'image';

function setFor<Key>(sets: Map<Key, Set<Root>>, key: Key): Set<Root> {
  if (!sets.has(key)) sets.set(key, new Set());
  return sets.get(key)!;
}

export class PointsTo {
  readonly entry: Instance;
  /** Pointers held in memory or in aggregates are not followed one by one: any of them may be any other. */
  private readonly stored = new Map<AddressSpace, Set<Root>>();
  /** Likewise for pointers that became integers. */
  private readonly exposed = new Map<AddressSpace, Set<Root>>();
  private readonly known = new Map<FunctionDefinition, Map<string, Instance>>();
  private readonly numbers: Map<Root, number>;
  private hasGrown = true;

  constructor(
    kernel: FunctionDefinition,
    private readonly roots: Roots,
  ) {
    this.numbers = new Map(roots.all().map((root, index) => [root, index]));
    this.entry = this.instanceOf(kernel, []);
    for (const { initial } of roots.all()) {
      if (!initial) continue;
      this.escape(initial, this.entry);
      visiting(this.visitor(this.entry, new Set())).expression(initial);
    }
    while (this.hasGrown) {
      this.hasGrown = false;
      this.solve(this.entry, new Set());
    }
  }

  /** The instances that run, callees first. */
  instances(): Instance[] {
    const found = new Set<Instance>();
    const add = (instance: Instance): void => {
      if (found.has(instance)) return;
      instance.callees.forEach(add);
      found.add(instance);
    };
    add(this.entry);
    return [...found];
  }

  /** Empty for a pointer that is always null. */
  rootsOf(pointer: Expression, instance: Instance): Root[] {
    const { space } = pointer.type as PointerType;
    switch (pointer.kind) {
      case 'address':
        return this.rootsOfPlace(pointer.place, instance);
      case 'offset':
        return this.rootsOf(pointer.pointer, instance);
      case 'cast':
        return leadsToRoot(pointer.value.type)
          ? this.rootsOf(pointer.value, instance)
          : [...setFor(this.exposed, space)];
      case 'conditional':
        return [...new Set([...this.rootsOf(pointer.ifTrue, instance), ...this.rootsOf(pointer.ifFalse, instance)])];
      case 'load':
        if (this.roots.isRegister(pointer.place)) return [...setFor(instance.targets, pointer.place.variable)];
        return pointer.type.kind === 'image'
          ? this.rootsOfPlace(pointer.place, instance)
          : [...setFor(this.stored, space)];
      default:
        return [];
    }
  }

  /** Empty for a register, or a part of one. */
  rootsOfPlace(place: Place, instance: Instance): Root[] {
    const outermost = outermostPlace(place);
    if (outermost.kind === 'deref') return this.rootsOf(outermost.pointer, instance);
    const root = this.roots.get(outermost.variable);
    return root ? [root] : [];
  }

  private instanceOf(definition: FunctionDefinition, given: Root[][]): Instance {
    const key = given.map((roots) => roots.map((root) => this.numbers.get(root)).sort()).join(';');
    if (!this.known.has(definition)) this.known.set(definition, new Map());
    const instances = this.known.get(definition)!;
    if (!instances.has(key)) {
      const targets = new Map(given.map((roots, index) => [definition.parameters[index], new Set(roots)]));
      instances.set(key, { definition, targets, returned: new Set(), callees: new Map() });
    }
    return instances.get(key)!;
  }

  private grow(set: Set<Root>, roots: Iterable<Root>): void {
    const size = set.size;
    for (const root of roots) set.add(root);
    this.hasGrown ||= set.size > size;
  }

  private escape(value: Expression, instance: Instance, into = this.stored): void {
    if (value.type.kind === 'pointer') this.grow(setFor(into, value.type.space), this.rootsOf(value, instance));
  }

  private solve(instance: Instance, solved: Set<Instance>): void {
    if (solved.has(instance)) return;
    solved.add(instance);
    visit(instance.definition.body, this.visitor(instance, solved));
  }

  private visitor(instance: Instance, solved: Set<Instance>): Visitor {
    const flow = (value: Expression | undefined, into: () => Set<Root>): void => {
      if (value && leadsToRoot(value.type)) this.grow(into(), this.rootsOf(value, instance));
    };
    return {
      expression: (node) => {
        if (node.kind === 'compose') node.parts.forEach((part) => this.escape(part, instance));
        if (node.kind === 'cast' && node.type.kind !== 'pointer') this.escape(node.value, instance, this.exposed);
      },
      statement: (node) => {
        if (node.kind === 'declare') flow(node.initial, () => setFor(instance.targets, node.variable));
        if (node.kind === 'return') flow(node.value, () => instance.returned);
        if (node.kind === 'store') {
          const { place, value } = node;
          if (this.roots.isRegister(place)) flow(value, () => setFor(instance.targets, place.variable));
          else this.escape(value, instance);
        }
        if (node.kind !== 'call') return;
        const given = node.args.map((arg) => (leadsToRoot(arg.type) ? this.rootsOf(arg, instance) : []));
        const callee = this.instanceOf(node.callee, given);
        instance.callees.set(node, callee);
        this.solve(callee, solved);
        if (node.result && leadsToRoot(node.result.type))
          this.grow(setFor(instance.targets, node.result), callee.returned);
      },
    };
  }
}
