/** Collects the WebAssembly for one kernel. */
import type { FunctionDefinition, Place, Program, Statement, Variable } from '../../ir/tree';
import { isNumeric, sizeOf, type Type } from '../../ir/types';
import { grouped } from '../../ir/words';
import type { KernelLayout } from '../machine/layout';
import type { Machine } from '../machine/machine';
import type { Monitor } from '../machine/monitor';
import type { Observation } from '../machine/observation';
import type { Region } from '../machine/region';
import { SITE_RECORD } from '../machine/registers';
import { MAX_SITES, type Barrier, type Site } from '../machine/sites';
import { recordOffset } from '../machine/tables';
import { Local, select, set, when, type Code, type Kind, type Value } from '../wasm/code';
import { ModuleWriter, refuse } from '../wasm/module';
import { apply, compare } from '../wasm/numbers';
import type { Location } from './access';
import type { KernelFacts, Mode } from './analysis';
import { Bridge, type Operand } from './bridge';
import type { InlineBuiltins } from './builtins';
import { callRoutine } from './routines';
import type { RunLane } from './runs';
import { addCount, CLEAN, loadRegister, register, zeroOf, type Lanes } from './values';

export interface Fragment<T> {
  code: Code;
  steps: number;
  result: T;
  /** The first and last of the stops in it. */
  stops?: [number, number];
}

/** A function that has been written. It takes and gives its values in cells. */
export interface Callable {
  index: number;
  parameters: Map<Variable, number[]>;
  results: number[];
  /** For one that can stop: the cell for the path of its call, and where a work-item's state says how to go on. */
  pathCell: number;
  stopAt: number;
}

type SiteDescription = Pick<Site, 'kind' | 'space' | 'span' | 'type'> & Partial<Site>;

const MAX_LINES = 1_000_000;

export class Emitter {
  readonly module = new ModuleWriter(loadRegister('state'));
  readonly bridge: Bridge;
  readonly sites: Site[] = [];
  readonly barriers: Barrier[] = [];
  readonly exits: Statement[] = [];
  readonly callables = new Map<FunctionDefinition, Callable>();
  readonly builtins: InlineBuiltins = {};
  /** The places that are about to be written, and are part of a run. */
  readonly runs = new Map<Place, RunLane>();
  /** What the code since the start of the current fragment costs to run. */
  steps = 0;
  /** The variables of the current function that are not in memory. */
  registers = new Map<Variable, Lanes>();
  definition!: FunctionDefinition;
  /** Where the frame says that the function is running, if a pointer could outlive its variables. */
  lifeFlag?: number;
  statement?: Statement;
  /** The place that the statement being written stores to, so that `x[i] += y` works out `i` once. */
  storeTarget?: Location;
  /** Whether the expression being written helps to choose a cell. */
  isForAddress = false;
  /**
   * A work-item that waits returns from its functions, and later calls them again. Each then skips ahead to the stop at
   * which it left. This holds that stop's number on the way there, and otherwise 0. Stops count from 1.
   */
  readonly resumeAt = new Local('int', true);
  stopCount = 0;
  /** Whether a work-item may go on while others of its group still wait. */
  mayPause = false;
  /** For each parameter that points to a private variable: the address of all that it points to, or 0 if that is not allowed. */
  readonly targets = new Map<Variable, Value>();
  /** Counts how often the code runs that is being written. */
  private counter: number | undefined = undefined;
  private lines: Code[] = [];
  private lineCount = 0;
  private lastNumber = 0;

  constructor(
    readonly mode: Mode,
    readonly facts: KernelFacts,
    readonly layout: KernelLayout,
    readonly program: Program,
    readonly machine: Machine,
  ) {
    this.bridge = new Bridge(machine, this.sites);
  }

  /** Only for checked code. */
  get monitor(): Monitor {
    return this.machine.monitor!;
  }

  line(code: Code, steps = 0): void {
    if (++this.lineCount > MAX_LINES) refuse(`${grouped(MAX_LINES)} operations`);
    this.lines.push(code);
    this.steps += steps;
  }

  /** The cell that counts how often this point is passed. */
  counterHere(): number {
    if (this.counter === undefined) this.lines.push(addCount((this.counter = this.bridge.takeCell())));
    return this.counter;
  }

  /** What follows may run more or less often than the code so far. */
  fork(): void {
    this.counter = undefined;
  }

  /** Numbers rise through the source. */
  nextNumber(): number {
    return ++this.lastNumber;
  }

  /** Evaluates the value here, once. */
  temporary(value: Value, steps = 1): Value {
    const local = value.constant === undefined ? new Local(value.kind) : undefined;
    this.line(local ? set(local, value) : [], steps);
    return local ?? value;
  }

  /** Charges for a value that is evaluated where it is used. */
  inPlace(value: Value): Value {
    this.line([], 1);
    return value;
  }

  /** Calls JavaScript here, for results that are the lanes of the type. */
  fetch(type: Type, callee: (...args: never[]) => unknown, operands: Operand[], steps: number): Value[] {
    const kinds = zeroOf(type).slots.map(({ kind }) => kind);
    const { code, results } = this.bridge.throughCells(callee, operands, kinds);
    this.line(code, steps);
    return results.map((result) => this.temporary(result, 0));
  }

  /** As `callRoutine`, for a `write` that emits lines and gives the result. */
  shared(
    name: string,
    args: Value[],
    result: Kind | undefined,
    write: (...parameters: Value[]) => Value | void,
  ): Value {
    return callRoutine(name, args, result, (...parameters) => {
      const body = this.fragment(() => write(...parameters));
      return [body.code, body.result?.code ?? []];
    });
  }

  /** Tells the observer, if there is one. */
  show(event: (observation: Observation, ...args: number[]) => void, operands: Value[] = []): void {
    const { machine } = this;
    const tell = (...args: number[]): void => event(machine.observation!, ...args);
    if (this.mode.isObserved) this.line(this.bridge.run(tell, operands));
  }

  /** Keeps apart what `write` emits, so that the caller can place it. */
  fragment<T>(write: () => T): Fragment<T> {
    const { lines, steps, stopCount } = this;
    this.lines = [];
    this.steps = 0;
    this.fork();
    const result = write();
    this.fork();
    const stops: Fragment<T>['stops'] = this.stopCount > stopCount ? [stopCount + 1, this.stopCount] : undefined;
    const fragment = { code: this.lines, steps: this.steps, result, stops };
    this.lines = lines;
    this.steps = steps;
    return fragment;
  }

  /** Adds code that holds these fragments. */
  place(fragments: Fragment<unknown>[], code: Code, steps = 0): void {
    const first = fragments.find(({ stops }) => stops)?.stops?.[0];
    if (first) this.skipTo(first);
    this.line(code, steps);
  }

  /** The code so far is skipped on the way to this stop or a later one. */
  skipTo(stop: number): void {
    this.lines = [when(compare(this.resumeAt, '<', stop), this.lines)];
    this.fork();
  }

  /** New locals for a value of the type. Slots that never vary in this kernel stay constants. */
  localsFor(type: Type, hasTaints: boolean): Lanes {
    const { slots, taints } = zeroOf(type);
    const varying = isNumeric(type) || this.facts.hasMemberPointers ? slots.length : 2;
    return {
      slots: slots.map((slot, index) => (index < varying ? new Local(slot.kind) : slot)),
      taints: taints.map(() => (hasTaints && this.mode.isChecked ? new Local('int') : CLEAN)),
    };
  }

  register(variable: Variable): Lanes {
    if (!this.registers.has(variable)) {
      this.registers.set(variable, this.localsFor(variable.type, this.facts.mayBeUnset.has(variable)));
    }
    return this.registers.get(variable)!;
  }

  /** The first of the taints that is set. */
  anyTaint(taints: Value[]): Value {
    const distinct = taints.filter((taint, index) => taint !== CLEAN && taints.indexOf(taint) === index);
    if (distinct.length < 2) return distinct.length > 0 ? distinct[0] : CLEAN;
    return this.temporary(
      distinct.reduceRight((rest, taint) => select(taint, taint, rest)),
      0,
    );
  }

  recordOf(region: Region): Value {
    return apply(register('tables'), '+', recordOffset(region));
  }

  site(description: SiteDescription): Site {
    if (this.sites.length === MAX_SITES) refuse(`${grouped(MAX_SITES)} memory accesses`);
    const site: Site = {
      id: this.sites.length,
      cell: description.cell ?? this.bridge.takeCell(SITE_RECORD.bytes),
      counter: description.counter ?? this.bridge.takeCell(),
      kind: description.kind,
      space: description.space,
      span: description.span,
      type: description.type,
      size: description.size ?? sizeOf(description.type),
      alignmentMask: description.alignmentMask ?? 0,
      place: description.place,
      statement: this.statement,
      usedParts: description.usedParts,
      isForAddress: this.isForAddress,
      samplesLeft: 0,
    };
    this.sites.push(site);
    return site;
  }
}

export const partsOf = ({ slots, taints }: Lanes): Value[] => slots.concat(taints);

/** Copies a value's lanes to the locals of another. */
export function assignments(target: Lanes, value: Lanes): Code {
  const sources = partsOf(value);
  return partsOf(target).map((local, index) => (local instanceof Local ? set(local, sources[index]) : []));
}
