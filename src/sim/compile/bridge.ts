/** Calls from compiled code to JavaScript. No text of the user's gets into the code. */
import { variableOf } from '../../ir/analysis/variables';
import type { PlaceOf, Scalar } from '../../ir/tree';
import { HOST, type Entry, type Pure } from '../machine/core';
import type { Machine } from '../machine/machine';
import { ARRIVALS } from '../machine/registers';
import type { Site } from '../machine/sites';
import { after, call, discard, type Code, type Kind, type Value } from '../wasm/code';
import { convert, int, isWide, literal } from '../wasm/numbers';
import { Exchange, KINDS } from './exchange';
import { callRoutine } from './routines';
import { readCell, writeCell } from './values';

/** JavaScript gets a number or a bigint, a list, or the `Region` that a pointer with these slots is bounded by. */
export type Operand = Value | Operand[] | { regionOf: Value[] };

/** The operands decide the types of its parameters. */
type Callee = (...args: never[]) => unknown;

const MAX_ARGUMENTS = HOST.parameters.length - 1;
/** The entries that every kernel has, which routines may therefore call. Each takes a site's id. */
export const STANDING = { access: 0, sample: 1, readTaint: 2, variableTaint: 3 };

/** Goes through a routine that converts the arguments, which keeps each call short. */
export function callEntry(entry: number, args: Value[], result?: Kind): Value {
  const name = args.reduce((digits, { kind }) => 8 * digits + KINDS[kind] + 1, result ? KINDS[result] + 1 : 7);
  return callRoutine(name, [int(entry)].concat(args), result, (...given) => {
    const passed = HOST.parameters.map((kind, index) => convert(given[index] ?? literal(kind, 0), kind));
    const answer: Value = { kind: 'double', code: call(HOST, passed) };
    return result ? convert(answer, result).code : discard(answer);
  });
}

/** For a function of numbers that the name tells. An engine calls `Math.sin` and its kin as it does an instruction. */
export function callPure(name: string, callee: Callee, args: Value[], result: Kind): Value {
  return callRoutine(`${name} ${args.map(({ kind }) => kind)} ${result}`, args, result, (...given) => {
    const pure: Pure = { parameters: given.map(() => 'double'), result: 'double', callee };
    const passed = given.map((value) => convert(value, 'double'));
    return convert({ kind: 'double', code: call(pure, passed) }, result).code;
  });
}

const isPlain = (operand: Operand): operand is Value => 'kind' in operand && !isWide(operand.kind);

export class Bridge {
  /** Of the cells that have been given out. */
  cellsEnd = ARRIVALS.bytes;
  readonly members: (PlaceOf<'member'> | undefined)[] = [undefined];
  readonly entries: Entry[] = [];

  constructor(
    private readonly machine: Machine,
    sites: Site[],
  ) {
    const { monitor, tables } = machine;
    this.entries[STANDING.access] = (record, offset, id) => monitor!.access(tables.regionAt(record), offset, sites[id]);
    this.entries[STANDING.sample] = (record, offset, id) => monitor!.sample(tables.regionAt(record), offset, sites[id]);
    this.entries[STANDING.readTaint] = (record, address, size, id) =>
      monitor!.readTaint(tables.regionAt(record), address, size, sites[id]);
    this.entries[STANDING.variableTaint] = (lane, id) =>
      monitor!.variableTaint(variableOf(sites[id].place!)!, lane, sites[id]);
  }

  takeCell(bytes = 8): number {
    return (this.cellsEnd += bytes) - bytes;
  }

  run(callee: Callee, operands: Operand[] = []): Code {
    const isDirect = operands.length <= MAX_ARGUMENTS && operands.every(isPlain);
    return isDirect ? this.direct(callee, operands).code : this.throughCells(callee, operands, []).code;
  }

  /** A float that is passed or returned directly goes as a double, in which a signalling NaN turns quiet. */
  ask(kind: Kind, callee: Callee, operands: Operand[] = []): Value {
    if (operands.length <= MAX_ARGUMENTS && operands.every(isPlain) && !isWide(kind))
      return this.direct(callee, operands, kind);
    const { code, results } = this.throughCells(callee, operands, [kind]);
    return after(code, results[0]);
  }

  /**
   * The callee returns a list or one scalar, and must not keep the lists that it is given. The results hold until the
   * code runs again.
   */
  throughCells(callee: Callee, operands: Operand[], kinds: Kind[]): { code: Code; results: Value[] } {
    const stores: Code[] = [];
    const exchange = new Exchange(this.machine, this.members, callee as (...args: unknown[]) => Scalar | Scalar[]);
    const gather = (list: unknown[], operand: Operand, index: number): void => {
      if (Array.isArray(operand) || 'regionOf' in operand) {
        const inner: unknown[] = [];
        const parts = Array.isArray(operand) ? operand : [0, 2, 3].map((slot) => operand.regionOf[slot]);
        parts.forEach((part, position) => gather(inner, part, position));
        list[index] = inner;
        if (parts !== operand) exchange.pointers.push({ list, index, slots: inner as number[] });
      } else if (operand.constant === undefined) {
        const cell = this.takeCell();
        stores.push(writeCell(cell, operand));
        exchange.inputs.push({ list, index, cell, kind: KINDS[operand.kind] });
        list[index] = 0;
      } else list[index] = operand.constant;
    };
    operands.forEach((operand, index) => gather(exchange.args, operand, index));
    const results = kinds.map((kind) => {
      const cell = this.takeCell();
      exchange.outputs.push({ cell, kind: KINDS[kind] });
      return readCell(cell, kind);
    });
    return { code: [stores, this.direct(() => exchange.run(), []).code], results };
  }

  private direct(callee: Callee, args: Value[], result?: Kind): Value {
    return callEntry(this.entries.push(callee as Entry) - 1, args, result);
  }
}
