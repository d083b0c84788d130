/** What must be known about a kernel and its callees before any code is written for them. */
import { functionsOf } from '../../ir/analysis/calls';
import { variableIn, variableOf } from '../../ir/analysis/variables';
import type { Expression, Fences, FunctionDefinition, Place, Statement, Variable } from '../../ir/tree';
import type { PointerType, Type } from '../../ir/types';
import { outermostPlace, someStatement, visit, visiting } from '../../ir/walk';
import { boundingMember } from '../machine/places';
import type { Part } from '../machine/sites';
import { hasParts, UsedParts } from './usedParts';
import { isAggregate } from './values';

export interface Mode {
  isChecked: boolean;
  /** Implies checked. */
  isObserved?: boolean;
  /** Stores before which a work-item lets the others run. */
  pausesAt?: (statement: Statement) => boolean;
}

/** A variable, the value that a function returns, or any value that comes out of memory. */
type Holder = Variable | FunctionDefinition | 'memory';

export interface KernelFacts {
  /** Callees first. */
  functions: FunctionDefinition[];
  /** Private variables that need an address. The rest become WebAssembly locals. */
  inMemory: Set<Variable>;
  /** Pointers to private memory that are followed as they stand, as in `*p` and `p->x`. */
  followed: Set<Variable>;
  /** The private variables whose address is taken. */
  addressedIn: Map<FunctionDefinition, Set<Variable>>;
  assigned: Set<Variable>;
  /** Declared without a value. */
  declaredUnset: Set<Holder>;
  /** Those that may hold a value nobody wrote. Only they carry a taint. */
  mayBeUnset: Set<Holder>;
  usedPartsOf: (holder: Variable | FunctionDefinition) => Part[] | undefined;
  mayWriteThrough: (parameter: Variable) => boolean;
  /** Whether a work-item can be suspended within the statements. */
  suspends: (body: Statement[]) => boolean;
  /** The fences that every barrier has. */
  commonFences: Fences;
  hasCollectives: boolean;
  /** Whether some pointer is bounded by a struct's member. An observer is shown whole regions. */
  hasMemberPointers: boolean;
  hasFineOrder: boolean;
}

/** Ignores the order of statements, so it errs only towards "may". */
class FlowGraph {
  private readonly edges = new Map<Holder, Holder[]>();

  add(from: Holder, to: Holder): void {
    const targets = this.edges.get(from);
    if (targets) targets.push(to);
    else this.edges.set(from, [to]);
  }

  reachableFrom(starts: Holder[]): Set<Holder> {
    const reached = new Set(starts);
    for (const holder of reached) this.edges.get(holder)?.forEach((next) => reached.add(next));
    return reached;
  }
}

const mayHoldPointer = (type: Type): boolean => type.kind === 'pointer' || type.kind === 'image';

/** How variables are named. */
class Mentions {
  readonly inMemory = new Set<Variable>();
  readonly followed = new Set<Variable>();
  readonly addressedIn = new Map<FunctionDefinition, Set<Variable>>();
  hasMemberPointers = false;

  constructor(private readonly areAllInMemory: boolean) {}

  addFunction(definition: FunctionDefinition): void {
    const addressed = new Set<Variable>();
    this.addressedIn.set(definition, addressed);
    definition.parameters.forEach((parameter) => this.addDeclaration(parameter));
    visit(definition.body, {
      statement: (node) => node.kind === 'declare' && this.addDeclaration(node.variable),
      expression: (node) => node.kind === 'address' && this.addAddress(node.place, addressed),
      place: (place) => this.addPlace(place),
    });
  }

  private addDeclaration(variable: Variable): void {
    if (this.areAllInMemory || isAggregate(variable.type)) this.inMemory.add(variable);
  }

  private addAddress(place: Place, addressed: Set<Variable>): void {
    const variable = variableOf(place);
    if (variable) this.inMemory.add(variable);
    if (variable?.space === 'private') addressed.add(variable);
    this.hasMemberPointers ||= Boolean(boundingMember(place));
  }

  private addPlace(place: Place): void {
    const variable = (place.kind === 'element' || place.space !== 'private') && variableOf(place);
    if (variable) this.inMemory.add(variable);
    const pointer = place.kind === 'deref' && place.space === 'private' && variableIn(place.pointer);
    if (pointer) this.followed.add(pointer);
  }
}

/** Follows values forwards, for taints, and pointers backwards, from the writes to the parameters that they use. */
class Flows {
  readonly assigned = new Set<Variable>();
  readonly values = new FlowGraph();
  readonly unsetAtFirst: Holder[] = ['memory'];
  readonly pointers = new FlowGraph();
  readonly writtenThrough: Holder[] = [];

  constructor(private readonly inMemory: Set<Variable>) {}

  addFunction(definition: FunctionDefinition): void {
    visit(definition.body, { statement: (statement) => this.addStatement(statement, definition) });
  }

  private addStatement(statement: Statement, definition: FunctionDefinition): void {
    switch (statement.kind) {
      case 'declare':
        if (statement.initial) this.flow(statement.initial, statement.variable);
        else if (!statement.variable.isTemporary) this.unsetAtFirst.push(statement.variable);
        return;
      case 'store': {
        const root = outermostPlace(statement.place);
        if (root.kind === 'deref') return this.writeThrough(root.pointer);
        this.assigned.add(root.variable);
        return this.flow(statement.value, root.variable);
      }
      case 'call':
        statement.args.forEach((argument, index) => this.flow(argument, statement.callee.parameters[index]));
        return this.receive(statement.callee, statement.result);
      case 'atomic':
        this.writeThrough(statement.pointer);
        return this.receive('memory', statement.result);
      case 'collective':
        return this.receive('memory', statement.result);
      case 'asyncCopy':
        return this.writeThrough(statement.destination);
      case 'imageWrite':
        return this.writeThrough(statement.image);
      case 'return':
        return statement.value && this.flow(statement.value, definition);
    }
  }

  private receive(source: Holder, result?: Variable): void {
    if (!result) return;
    this.assigned.add(result);
    this.values.add(source, result);
    this.pointers.add(result, source);
  }

  private holderOf(place: Place): Holder {
    const variable = variableOf(place);
    return variable && !this.inMemory.has(variable) ? variable : 'memory';
  }

  private flow(value: Expression, target: Holder): void {
    const expression = (node: Expression): void => {
      if (node.kind === 'load') this.values.add(this.holderOf(node.place), target);
      if (node.kind === 'imageRead') this.values.add('memory', target);
    };
    visiting({ expression }).expression(value);
    if (mayHoldPointer(value.type)) this.pointerSources(value).forEach((source) => this.pointers.add(target, source));
  }

  private writeThrough(pointer: Expression): void {
    const { type } = pointer;
    if (type.kind !== 'pointer' || type.space === 'global') this.writtenThrough.push(...this.pointerSources(pointer));
  }

  private pointerSources(pointer: Expression): Holder[] {
    switch (pointer.kind) {
      case 'load':
        return [this.holderOf(pointer.place)];
      case 'address': {
        const root = outermostPlace(pointer.place);
        return root.kind === 'deref' ? this.pointerSources(root.pointer) : [];
      }
      case 'offset':
        return this.pointerSources(pointer.pointer);
      case 'cast':
        return pointer.value.type.kind === 'pointer' ? this.pointerSources(pointer.value) : ['memory'];
      case 'conditional':
        return [...this.pointerSources(pointer.ifTrue), ...this.pointerSources(pointer.ifFalse)];
      default:
        return pointer.kind === 'zero' ? [] : ['memory'];
    }
  }
}

/** Such an atomic may be waiting for another work-item, so it lets the others run. */
export const mayBeSpunOn = (node: Statement): boolean =>
  node.kind === 'atomic' && Boolean(node.ordering && node.result);

const waitsWithoutFence = (node: Statement): boolean =>
  node.kind === 'waitEvents' || node.kind === 'collective' || mayBeSpunOn(node);

function ordersFinely(node: Statement): boolean {
  if (node.kind === 'collective') return node.operation === 'barrier';
  const ordering = 'ordering' in node && node.ordering;
  const isLocal = node.kind === 'atomic' && (node.pointer.type as PointerType).space === 'local';
  return Boolean(
    ordering &&
    (ordering.order !== 'relaxed' || (ordering.scope !== 'device' && !(isLocal && ordering.scope === 'work_group'))),
  );
}

function commonFences(functions: FunctionDefinition[]): Fences {
  const hasBarrierWithout = (fence: keyof Fences): boolean =>
    functions.some(({ body }) =>
      someStatement(body, (node) => waitsWithoutFence(node) || (node.kind === 'barrier' && !node.fences[fence])),
    );
  return { local: !hasBarrierWithout('local'), global: !hasBarrierWithout('global') };
}

export function analyse(kernel: FunctionDefinition, mode: Mode): KernelFacts {
  const functions = functionsOf(kernel);
  const mentions = new Mentions(Boolean(mode.isObserved));
  functions.forEach((definition) => mentions.addFunction(definition));
  const { inMemory, followed, addressedIn } = mentions;
  const flows = new Flows(inMemory);
  functions.forEach((definition) => flows.addFunction(definition));
  const written = flows.pointers.reachableFrom(flows.writtenThrough);

  const suspending = new Set<FunctionDefinition>();
  const suspendsAt = (node: Statement): boolean =>
    node.kind === 'call'
      ? suspending.has(node.callee)
      : node.kind === 'barrier' || waitsWithoutFence(node) || Boolean(mode.pausesAt?.(node));
  for (const definition of functions) if (someStatement(definition.body, suspendsAt)) suspending.add(definition);
  const suspends = (body: Statement[]): boolean => suspending.size > 0 && someStatement(body, suspendsAt);
  let usedParts: UsedParts | undefined;

  return {
    functions,
    inMemory,
    followed,
    addressedIn,
    assigned: flows.assigned,
    declaredUnset: new Set(flows.unsetAtFirst),
    mayBeUnset: flows.values.reachableFrom(flows.unsetAtFirst),
    usedPartsOf: (holder) => (hasParts(holder) ? (usedParts ??= new UsedParts(functions)).of(holder) : undefined),
    mayWriteThrough: (parameter) => written.has(parameter) || written.has('memory'),
    suspends,
    commonFences: commonFences([...suspending]),
    hasCollectives: [...suspending].some(({ body }) => someStatement(body, ({ kind }) => kind === 'collective')),
    hasMemberPointers: mode.isChecked && !mode.isObserved && mentions.hasMemberPointers,
    hasFineOrder: functions.some(({ body }) => someStatement(body, ordersFinely)),
  };
}
