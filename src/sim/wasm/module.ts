/** Turns functions into a module that exports the last of them. It imports a memory, and the functions that they call. */
import { fail } from '../../ir/diagnostic';
import { grouped } from '../../ir/words';
import { Bytes } from './bytes';
import { COLUMNS, Local, OPCODES, typeCode } from './code';
import type { Callee, Code, Kind, Label, Signature, Value } from './code';
import { flatten, livesOf, type Life, type Token } from './lives';

/** Its imports come from the module `''`, and are named `0` for the memory, and from `1` on for these. */
export interface Assembly {
  module: WebAssembly.Module;
  imports: Signature[];
}

/** Both are a little under what every engine allows a function. */
const MAX_LOCALS = 40_000;
const MAX_BYTES = 7_000_000;
/** No token takes more bytes, which a store to the state does. */
const TOKEN_BYTES = 20;

const [GET, SET, CALL, FIRST_LOAD, FIRST_STORE] = [0x20, 0x21, 0x10, 0x28, 0x36];
/** After the locals of a function that keeps a state: its address, and a value of each column on its way there. */
const STATE_KINDS: Kind[] = ['int', 'int', 'long', 'float', 'double'];

export function refuse(limit: string): never {
  fail('limit', `This kernel is too long for the simulator, whose limit is ${limit}.`);
}

export class ModuleWriter {
  /** The bytes behind `state` that are in use. */
  stateSize = 0;
  private readonly imports: Signature[] = [];
  private readonly signatures: Signature[] = [];
  private readonly code = new Bytes();
  /** The module's own functions are numbered after its imports, so calls of them are filled in last. */
  private readonly calls: { gap: number; callee: number }[] = [];

  /** `state` is the address at which the running work-item keeps what outlasts a suspension. */
  constructor(private readonly state: Value) {}

  /** Gives the offset of eight more bytes of state. */
  keep(): number {
    return (this.stateSize += 8) - 8;
  }

  /** Gives the number by which later functions call it. */
  add(parameters: Local[], result: Kind | undefined, body: Code): number {
    const { code, stateSize } = this;
    const tokens = flatten(body);
    const lives = livesOf(parameters, tokens);
    const kinds = this.house(parameters.length, lives);
    const stateLocal = parameters.length + kinds.length;
    const hasState = this.stateSize > stateSize;
    if (hasState) kinds.push(...STATE_KINDS);
    code.reserve(2 * kinds.length + 2 * TOKEN_BYTES);
    const size = code.gap();
    code.unsigned(kinds.length);
    for (let index = 0; index < kinds.length; index++) this.instruction(1, typeCode(kinds[index]));
    if (hasState) this.preset(stateLocal, this.state);
    for (const { local, home } of lives) if (local.preset) this.preset(home, local.preset);
    this.encode(tokens, stateLocal);
    code.byte(OPCODES.end);
    if (code.close(size) > MAX_BYTES) refuse(`${grouped(MAX_BYTES)} bytes of code for a function`);
    return this.signatures.push({ parameters: parameters.map(({ kind }) => kind), result }) - 1;
  }

  finish(): Assembly {
    const { imports, signatures, code } = this;
    const types = imports.concat(signatures);
    const bytes = new Bytes();
    for (const { gap, callee } of this.calls) code.fill(gap, imports.length + callee);
    bytes.reserve(types.reduce((sum, { parameters }) => sum + parameters.length + 32, 100 + code.length));
    const section = (id: number, count: number, write: (index: number) => void): void => {
      bytes.byte(id);
      const size = bytes.gap();
      bytes.unsigned(count);
      for (let index = 0; index < count; index++) write(index);
      bytes.close(size);
    };
    const list = <Item>(items: ArrayLike<Item>, byteOf: (item: Item) => number): void => {
      bytes.unsigned(items.length);
      for (let index = 0; index < items.length; index++) bytes.byte(byteOf(items[index]));
    };
    bytes.all([0, 0x61, 0x73, 0x6d, 1, 0, 0, 0]);
    section(1, types.length, (index) => {
      const { parameters, result } = types[index];
      bytes.byte(0x60);
      list(parameters, typeCode);
      list(result ? [result] : [], typeCode);
    });
    section(2, imports.length + 1, (index) => {
      bytes.byte(0);
      list(String(index), (digit) => digit.charCodeAt(0));
      if (index === 0) return bytes.all([2, 0, 0]);
      bytes.byte(0);
      bytes.unsigned(index - 1);
    });
    section(3, signatures.length, (index) => bytes.unsigned(imports.length + index));
    section(7, 1, () => {
      list('run', (letter) => letter.charCodeAt(0));
      bytes.byte(0);
      bytes.unsigned(types.length - 1);
    });
    section(10, signatures.length, (index) => index === 0 && bytes.all(code.written));
    return { module: new WebAssembly.Module(bytes.written), imports };
  }

  private instruction(opcode: number, operand: number): void {
    this.code.byte(opcode);
    this.code.unsigned(operand);
  }

  private preset(index: number, value: Value): void {
    this.encode(flatten(value.code), -1);
    this.instruction(SET, index);
  }

  private encode(tokens: Token[], stateLocal: number): void {
    const { code } = this;
    const labels: (Label | undefined)[] = [];
    for (let position = 0; position < tokens.length; position++) {
      const token = tokens[position];
      if (position % 1024 === 0) code.reserve(TOKEN_BYTES * Math.min(1025, tokens.length + 1 - position));
      if (typeof token === 'number') {
        if (token < 0) code.unsigned(-token);
        else code.byte(token);
      } else if (token instanceof Local) this.use(token, GET, stateLocal);
      else if (token.role === 'set') this.use(token.subject as Local, SET, stateLocal);
      else if (token.role === 'open') {
        labels.push(token.subject as Label);
        code.byte(token.opcode);
      } else if (token.role === 'end') {
        labels.pop();
        code.byte(OPCODES.end);
      } else if (token.role === 'jump')
        this.instruction(token.opcode, labels.length - 1 - labels.lastIndexOf(token.subject as Label));
      else if (token.role === 'call') this.call(token.subject as Callee);
    }
  }

  private use(local: Local, opcode: number, stateLocal: number): void {
    const { home, isInState } = local.life as Life;
    if (!isInState) return this.instruction(opcode, home);
    const column = COLUMNS[local.kind];
    if (opcode === SET) this.instruction(SET, stateLocal + 1 + column);
    this.instruction(GET, stateLocal);
    if (opcode === SET) this.instruction(GET, stateLocal + 1 + column);
    this.instruction((opcode === SET ? FIRST_STORE : FIRST_LOAD) + column, 0);
    this.code.unsigned(home);
  }

  private call(callee: Callee): void {
    const { code, imports } = this;
    code.byte(CALL);
    if (typeof callee === 'number') this.calls.push({ gap: code.gap(), callee });
    else code.unsigned(imports.includes(callee) ? imports.indexOf(callee) : imports.push(callee) - 1);
  }

  /** Locals whose lives do not overlap share an index, since an engine's work grows with their number. */
  private house(parameters: number, lives: Life[]): Kind[] {
    const kinds: Kind[] = [];
    const free: number[][] = [[], [], [], []];
    const housed: Life[] = [];
    lives.forEach((life, index) => {
      if (index < parameters) life.home = index;
      else if (life.local.preset) life.home = parameters + kinds.push(life.local.kind) - 1;
      else if (life.last.suspensions > life.suspensionsBefore && !life.local.isFleeting) {
        life.home = this.keep();
        life.isInState = true;
      } else housed.push(life);
    });
    const byEnd = housed.toSorted((a, b) => a.last.position - b.last.position);
    for (let index = 0, ended = 0; index < housed.length; index++) {
      const life = housed[index];
      for (; byEnd[ended].last.position < life.first; ended++)
        free[COLUMNS[byEnd[ended].local.kind]].push(byEnd[ended].home);
      life.home = free[COLUMNS[life.local.kind]].pop() ?? parameters + kinds.push(life.local.kind) - 1;
    }
    if (kinds.length > MAX_LOCALS) refuse(`${grouped(MAX_LOCALS)} private scalars at once`);
    return kinds;
  }
}
