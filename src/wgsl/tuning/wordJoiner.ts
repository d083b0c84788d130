/** Finds, in one function, the loads that can share a word or a vector, and the stores that together fill one. */
import { holdsBarrier } from '../../ir/analysis/calls';
import { jumpsOutOf } from '../../ir/analysis/jumps';
import { unblocked } from '../../ir/analysis/loops';
import { assignedIn, mentionedIn, variableOf } from '../../ir/analysis/variables';
import { assign, convert, declare, load, read, store, temporary, variablePlace } from '../../ir/build';
import { fold } from '../../ir/fold';
import { bottomUp } from '../../ir/rewrite';
import type { Expression, Place, PlaceOf, Statement, StatementOf, Variable } from '../../ir/tree';
import {
  isInteger,
  laneCount,
  sameType,
  sizeOf,
  UINT,
  withLanes,
  type ArrayType,
  type ScalarType,
  type VectorType,
} from '../../ir/types';
import { mapBodies, mapOperands, someStatement } from '../../ir/walk';
import type { Lowering } from '../lowering';
import type { Storage } from '../memory/storage';
import { arithmetic, uint } from '../passes/nodes';
import { isAligned, Sums } from './sums';

/** A lane of what is moved at once, which is called a word even where it is a vector of them. */
interface Part {
  storage: Storage;
  word: Place;
  lane: number;
  /** Equal for words that lie a known distance apart. */
  origin: string;
  offset: number;
  /** Whether `word` is four neighbouring bytes of read-only memory that may lie across two words. */
  isLoose: boolean;
}

interface Loaded {
  part: Part;
  variable: Variable;
  /** A loose word pays only for two lanes. This makes the first load use it. */
  share?: () => void;
  /** The memory may have changed since. */
  isStale?: boolean;
}

/** The stores so far to parts of one word, by lane. Each is alone in a block, whose body `join` replaces. */
interface Run {
  first: Part;
  stores: Map<number, StatementOf<'block'>>;
}

/** Those that cannot show memory to others, or reach it without naming it. */
const QUIET = ['declare', 'store', 'if', 'loop', 'switch', 'block', 'break', 'continue'];

const isSameWord = (a: Part, b: Part): boolean =>
  a.storage === b.storage && a.origin === b.origin && a.offset === b.offset && sameType(a.word.type, b.word.type);

export class WordJoiner {
  private readonly sums: Sums;
  /** Those whose stores could still be put off until here. */
  private runs: Run[] = [];
  /** Words, with the variables in scope that hold them. */
  private readonly loaded: Loaded[] = [];
  private readonly parts: Variable[] = [];

  /** `widened` has the buffers to be moved in vectors, each with the variable that stands for it as such. */
  constructor(
    private readonly lowering: Lowering,
    private readonly widened: Map<Storage, Variable>,
    /** Receives those of which a load serves several lanes. */
    private readonly shared: Set<Storage>,
  ) {
    this.sums = new Sums(lowering.isVolatile);
  }

  run(body: Statement[]): Statement[] {
    const joined = this.body(body);
    return [...this.parts.map((part) => declare(part)), ...joined];
  }

  private body(statements: Statement[]): Statement[] {
    const [result, inScope] = [[] as Statement[], this.loaded.length];
    const loads = bottomUp({ expression: (node) => this.fromWord(node, result) });
    // Out of their blocks, the turns of a loop can share a word.
    for (const node of holdsBarrier(statements) ? statements : unblocked(statements)) {
      const done = this.statement(node.kind === 'loop' ? node : mapOperands(node, loads));
      result.push(done);
    }
    this.loaded.length = inScope;
    return result;
  }

  private statement(node: Statement): Statement {
    if (node.kind === 'block') return mapBodies(node, (body) => this.body(body));
    if (node.kind === 'store' || node.kind === 'declare') {
      const result = node.kind === 'store' ? this.store(node) : node;
      this.sums.pass(node);
      return result;
    }
    this.outdate(({ variable }) => this.lowering.isVolatile(variable));
    const kept = this.runsPast(node);
    const changed = assignedIn([node]);
    const atHead = node.kind === 'loop' ? this.sums.atHeadOf(node) : undefined;
    let arms = 0;
    const mapped = mapBodies(node, (body) => {
      if (atHead || arms++ > 0) this.sums.forget(changed);
      if (node.kind === 'loop' && body === node.body) this.sums.assume(atHead!);
      this.runs = [];
      return this.body(body);
    });
    this.sums.forget(changed);
    this.runs = kept;
    return mapped;
  }

  private outdate(mayChange: (storage: Storage) => boolean): void {
    for (const loaded of this.loaded) loaded.isStale ||= mayChange(loaded.part.storage);
  }

  private runsPast(node: Statement): Run[] {
    if (this.runs.length === 0 || jumpsOutOf([node]).size > 0) return [];
    if (someStatement([node], ({ kind }) => !QUIET.includes(kind))) return [];
    const reached = new Set([...mentionedIn([node])].map((variable) => this.lowering.memory.storageOf(variable)));
    return this.runs.filter(({ first }) => !reached.has(first.storage));
  }

  /** Gives up the runs that an access to the place could tell from their stores. */
  private access(place: Place): Part | undefined {
    const storage = this.lowering.memory.storageOf(variableOf(place)!);
    const part = storage && this.partAt(place, storage);
    this.runs = this.runs.filter(({ first, stores }) => {
      if (first.storage !== storage) return true;
      if (part?.origin !== first.origin) return false;
      return isSameWord(part, first) ? !stores.has(part.lane) : part.offset !== first.offset;
    });
    return part;
  }

  private store(node: StatementOf<'store'>): Statement {
    const [part, stored] = [this.access(node.place), this.lowering.memory.storageOf(variableOf(node.place)!)];
    if (stored) this.outdate((storage) => storage === stored);
    if (!part) return node;
    const block: Statement = { kind: 'block', body: [node], span: node.span };
    const run = this.runs.find(({ first }) => isSameWord(first, part)) ?? { first: part, stores: new Map() };
    run.stores.set(part.lane, block);
    this.runs = this.runs.filter((other) => other !== run);
    if (run.stores.size < laneCount(part.word.type as VectorType)) this.runs.push(run);
    else this.join(run, part);
    return block;
  }

  /** Each store goes to a variable, and one store of them all follows the last. */
  private join({ stores }: Run, { word, lane: last }: Part): void {
    const { type, span } = word;
    const parts = Array.from({ length: stores.size }, (_, lane) => {
      const block = stores.get(lane)!;
      const { value } = block.body[0] as StatementOf<'store'>;
      const variable = temporary('part', value.type, value.span);
      this.parts.push(variable);
      block.body = [assign(variable, value)];
      return read(variable);
    });
    stores.get(last)!.body.push(store(word, { kind: 'compose', type, parts, span }));
  }

  private fromWord(node: Expression, before: Statement[]): Expression {
    const part = node.kind === 'load' && this.access(node.place);
    if (!part) return node;
    const { type, span } = node;
    const laneOf = (vector: Expression): Expression => {
      return { kind: 'swizzle', type: type as ScalarType, vector, lanes: [part.lane], span };
    };
    if (this.lowering.isVolatile(part.storage.variable) && !this.widened.has(part.storage))
      return laneOf(load(part.word));
    const known = this.loaded.find((other) => !other.isStale && isSameWord(other.part, part));
    if (known) {
      if (known.part.lane === part.lane && known.share) return node;
      if (known.part.lane !== part.lane) this.shared.add(part.storage);
      known.share?.();
      delete known.share;
      return laneOf(read(known.variable, span));
    }
    const variable = temporary('word', part.word.type, span);
    if (!part.isLoose) {
      before.push(declare(variable, load(part.word)));
      this.loaded.push({ part, variable });
      return laneOf(read(variable, span));
    }
    const [first, block] = [{ ...node }, { kind: 'block' as const, body: [] as Statement[], span }];
    const share = (): void => {
      this.parts.push(variable);
      block.body.push(assign(variable, looseWord(part)));
      Object.assign(first, laneOf(read(variable, span)));
    };
    before.push(block);
    this.loaded.push({ part, variable, share });
    return first;
  }

  private partAt(place: Place, storage: Storage): Part | undefined {
    const [{ type, span }, wide] = [place, this.widened.get(storage)];
    if (place.kind !== 'element' || type.kind !== 'scalar' || type.name === 'bool') return undefined;
    if (!wide && !(isInteger(type) && sizeOf(type) < 4 && holdsBytes(storage))) return undefined;
    // The index counts the bytes of words, or else the words of vectors.
    const [sum, size, count] = [this.sums.of(place.index), wide ? 1 : sizeOf(type), wide ? lanesIn(wide) : 4];
    const within = sum.constant & (count - 1);
    const isLoose = !isAligned(sum, count);
    if (within % size !== 0 || (isLoose && (wide || this.lowering.isVolatile(storage.variable)))) return undefined;
    const index = arithmetic('-', fold(convert(place.index, UINT)), uint(within, span));
    const whole = { ...place, index, type: withLanes(type, count / size) };
    const word = wide
      ? { ...whole, base: variablePlace(wide, span), index: arithmetic('/', index, uint(count, span)) }
      : whole;
    return { storage, word, lane: within / size, origin: String(sum.terms), offset: sum.constant - within, isLoose };
  }
}

/** Four bytes, from the two words that they lie in. Past the ends of the buffer it gives bytes that nothing uses. */
function looseWord({ word, offset }: Part): Expression {
  const { index, type, span } = word as PlaceOf<'element'>;
  // Counted from their origin, the words of a stencil share their shifts.
  const origin = arithmetic('-', index, uint(offset, span));
  const [low, high] = [0, 4].map((next) => {
    const start = arithmetic('+', arithmetic('&', origin, uint(2 ** 32 - 4, span)), uint(offset + next, span));
    return load({ ...(word as PlaceOf<'element'>), type: UINT, index: start });
  });
  const shift = arithmetic('*', arithmetic('&', origin, uint(3, span)), uint(8, span));
  const raised = arithmetic('<<', arithmetic('<<', high, uint(1, span)), arithmetic('-', uint(31, span), shift));
  const operands = [arithmetic('|', arithmetic('>>', low, shift), raised)];
  return { kind: 'reinterpret', type: type as VectorType, operands: operands as [Expression], span };
}

export const holdsBytes = ({ form }: Storage): boolean =>
  form.kind === 'words' && form.granule === 1 && !form.isUnaligned;

export const lanesIn = ({ type }: Variable): number => laneCount((type as ArrayType).element as VectorType);
