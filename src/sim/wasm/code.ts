/** WebAssembly instructions as nested lists. `module.ts` numbers their locals and labels, and turns them into bytes. */
import type { Scalar } from '../../ir/tree';

/** WebAssembly's four types. An integer also knows its sign, which picks the instruction. */
export type Kind = 'int' | 'uint' | 'long' | 'ulong' | 'float' | 'double';
/** A number is one byte, unless it comes from `immediate`. */
export type Code = number | Local | Mark | readonly Code[];

export interface Value {
  readonly kind: Kind;
  readonly code: Code;
  readonly constant?: Scalar;
  /** Of an address that lies a fixed way behind another, which a load or store adds for free. */
  readonly sum?: { base: Value; offset: number };
}

/** Must be set before it is read, on every turn of the loop that it belongs to. */
export class Local implements Value {
  readonly code: Code = this;
  /** The encoder's notes on the function that it last met the local in. */
  life: object | undefined = undefined;

  constructor(
    readonly kind: Kind,
    /** Its value is not needed again after a suspension, even if it is read there. */
    readonly isFleeting = false,
    /** What each function that uses it sets it to at its start. */
    readonly preset?: Value,
  ) {}
}

export type Label = object;

export interface Signature {
  readonly parameters: Kind[];
  readonly result: Kind | undefined;
}

/** The number of one of the module's own functions, or one that it imports. */
export type Callee = number | Signature;

export class Mark {
  constructor(
    /** At a `suspension`, the function may return and come back. */
    readonly role: 'open' | 'end' | 'jump' | 'set' | 'call' | 'suspension',
    readonly subject?: Local | Label | Callee,
    readonly opcode = 0,
  ) {}
}

/** The column of each kind in the tables of instructions. */
export const COLUMNS: Record<Kind, number> = { int: 0, uint: 0, long: 1, ulong: 1, float: 2, double: 3 };
export const typeCode = (kind?: Kind): number => (kind ? 0x7f - COLUMNS[kind] : 0x40);

export const OPCODES = { block: 0x02, loop: 0x03, if: 0x04, else: 0x05, end: 0x0b, jump: 0x0c, jumpIf: 0x0d };
const END = new Mark('end');
export const SUSPENSION = new Mark('suspension');

/** An unsigned number of any size, which the encoder spells out. */
export const immediate = (value: number): number => 0 - value;

export const set = (local: Local, value: Value): Code => [value.code, new Mark('set', local)];

const structure = (opcode: number, body: Code, label?: Label, kind?: Kind): Code => [
  new Mark('open', label, opcode),
  typeCode(kind),
  body,
  END,
];

/** A jump to the label leaves a block, and repeats a loop. */
export const block = (label: Label, body: Code): Code => structure(OPCODES.block, body, label);
export const loop = (label: Label, body: Code): Code => structure(OPCODES.loop, body, label);
export const jump = (label: Label): Code => new Mark('jump', label, OPCODES.jump);
export const jumpIf = (condition: Value, label: Label): Code => [
  condition.code,
  new Mark('jump', label, OPCODES.jumpIf),
];

export function when(condition: Value, ifTrue: Code, ifFalse?: Code): Code {
  return [condition.code, structure(OPCODES.if, ifFalse ? [ifTrue, OPCODES.else, ifFalse] : ifTrue)];
}

/** Works out only the value that it chooses. */
export function choose(condition: Value, ifTrue: Value, ifFalse: Value): Value {
  const { kind } = ifTrue;
  const arms = [ifTrue.code, OPCODES.else, ifFalse.code];
  return { kind, code: [condition.code, structure(OPCODES.if, arms, undefined, kind)] };
}

/** Works out both values, and needs no jump. */
export const select = (condition: Value, ifTrue: Value, ifFalse: Value): Value => ({
  kind: ifTrue.kind,
  code: [ifTrue.code, ifFalse.code, condition.code, 0x1b],
});

/** The first unless it is 0. Only then is the second worked out. */
export function orElse(first: Value, second: Value): Value {
  const found = new Local(first.kind);
  return after(set(found, first), choose(found, found, second));
}

export const after = (first: Code, { kind, code }: Value): Value => ({ kind, code: [first, code] });
export const leave = (result?: Value): Code => [result?.code ?? [], 0x0f];
export const discard = (value: Value): Code => [value.code, 0x1a];

export const call = (callee: Callee, args: Value[] = []): Code => [
  args.map(({ code }) => code),
  new Mark('call', callee),
];

/** What one access to memory moves. */
export type Width = Kind | 'char' | 'uchar' | 'short' | 'ushort';

const ACCESSES: Record<Width, { load: number; store: number; kind: Kind }> = {
  char: { load: 0x2c, store: 0x3a, kind: 'int' },
  uchar: { load: 0x2d, store: 0x3a, kind: 'int' },
  short: { load: 0x2e, store: 0x3b, kind: 'int' },
  ushort: { load: 0x2f, store: 0x3b, kind: 'int' },
  int: { load: 0x28, store: 0x36, kind: 'int' },
  uint: { load: 0x28, store: 0x36, kind: 'uint' },
  long: { load: 0x29, store: 0x37, kind: 'long' },
  ulong: { load: 0x29, store: 0x37, kind: 'ulong' },
  float: { load: 0x2a, store: 0x38, kind: 'float' },
  double: { load: 0x2b, store: 0x39, kind: 'double' },
};

export function load(width: Width, address: Value, offset = 0): Value {
  if (address.sum) return load(width, address.sum.base, address.sum.offset + offset);
  const access = ACCESSES[width];
  return { kind: access.kind, code: [address.code, access.load, 0, immediate(offset)] };
}

export const copyBytes = (to: Value, from: Value, count: Value): Code => [
  to.code,
  from.code,
  count.code,
  0xfc,
  10,
  0,
  0,
];
export const fillBytes = (to: Value, byte: Value, count: Value): Code => [to.code, byte.code, count.code, 0xfc, 11, 0];

export function store(width: Width, address: Value, offset: number, value: Value): Code {
  if (address.sum) return store(width, address.sum.base, address.sum.offset + offset, value);
  return [address.code, value.code, ACCESSES[width].store, 0, immediate(offset)];
}
