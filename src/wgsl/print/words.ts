/** Loads and stores of any type in a storage that WGSL sees only as 32-bit words. */
import { elementOf, isNumeric, isSignedInteger, INT, laneCount, sizeOf } from '../../ir/types';
import type { NumericType, ScalarType, StructType, Type } from '../../ir/types';
import { atom, call, type Code } from '../code';
import type { Library } from '../library/library';
import { unionAsArray } from '../memory/layout';
import type { Words } from '../memory/storage';
import { numericTypeText } from '../numeric';
import { bitsOfHalf, halfFromBits } from '../numeric/half';
import type { Types } from './types';

/** Up to four bytes that are moved at once. */
type ChunkSize = 1 | 2 | 4;

export function routine(signature: string, lines: string[], comment?: string): string {
  return [...(comment ? [`// ${comment}`] : []), `fn ${signature} {`, ...lines.map((line) => `  ${line}`), '}'].join(
    '\n',
  );
}

export function bitcast(text: string, from: string, to: string): string {
  return from === to ? text : `bitcast<${to}>(${text})`;
}

const hex = (value: number): string => `0x${value.toString(16)}u`;
const maskOf = (size: number): string => hex(2 ** (8 * size) - 1);

export class WordAccess {
  readonly wordType: string;

  constructor(
    /** The storage's name. */
    readonly name: string,
    /** The word with this index, as something to assign. */
    readonly word: (index: string) => string,
    readonly form: Words,
    private readonly isShared: boolean,
    private readonly types: Types,
    private readonly library: Library,
  ) {
    this.wordType = numericTypeText(form.word);
  }

  /** Whether a value of the type is exactly the word at its index. Otherwise the index must be a `u32`. */
  isOneWord(type: Type): boolean {
    return (
      this.form.granule === 4 &&
      type.kind !== 'vector' &&
      type.kind !== 'struct' &&
      type.kind !== 'array' &&
      sizeOf(type) === 4
    );
  }

  load(type: Type, at: string): Code {
    if (this.isOneWord(type)) return atom(bitcast(this.read(at), this.wordType, this.types.text(type)));
    const name = `cl_load_${this.types.tag(type)}_from_${this.name}`;
    const signature = `${name}(at: u32) -> ${this.types.text(type)}`;
    return call(
      this.library.define(name, () => routine(signature, this.loadLines(type))),
      atom(at),
    );
  }

  /** A statement, without its semicolon. */
  store(type: Type, at: string, value: string): string {
    if (this.isOneWord(type)) return this.write(at, bitcast(value, this.types.text(type), this.wordType));
    const name = `cl_store_${this.types.tag(type)}_in_${this.name}`;
    this.library.define(name, () =>
      routine(`${name}(at: u32, value: ${this.types.text(type)})`, this.storeLines(type)),
    );
    return `${name}(${at}, ${value})`;
  }

  /** The index of the word that holds a granule. */
  wordIndex(at: string): string {
    return this.form.granule === 4 ? at : `${/^\w+$/.test(at) ? at : `(${at})`} >> 2u`;
  }

  read(index: string): string {
    return this.form.isAtomic ? `atomicLoad(&${this.word(index)})` : this.word(index);
  }

  private write(index: string, value: string): string {
    return this.form.isAtomic ? `atomicStore(&${this.word(index)}, ${value})` : `${this.word(index)} = ${value}`;
  }

  private after(bytes: number): string {
    return bytes === 0 ? 'at' : `at + ${bytes / this.form.granule}u`;
  }

  private eachElement(length: number, element: Type, line: (at: string) => string): string {
    return `for (var i = 0u; i < ${length}u; i++) { ${line(`at + i * ${sizeOf(element) / this.form.granule}u`)}; }`;
  }

  private members(type: StructType): { type: Type; at: string; name: string }[] {
    return type.members.map((member) => ({
      type: member.type,
      at: this.after(member.offset),
      name: this.types.memberName(type, member),
    }));
  }

  private loadLines(type: Type): string[] {
    if (type.kind === 'struct' && type.isUnion) return this.loadLines(unionAsArray(type));
    if (type.kind === 'struct') {
      const members = this.members(type).map((member) => this.load(member.type, member.at).text);
      return [`return ${this.types.text(type)}(${members.join(', ')});`];
    }
    if (type.kind !== 'array') return this.loadNumber(isNumeric(type) ? type : INT);
    const fill = this.eachElement(type.length, type.element, (at) => `value[i] = ${this.load(type.element, at).text}`);
    return [`var value: ${this.types.text(type)};`, fill, 'return value;'];
  }

  private storeLines(type: Type): string[] {
    if (type.kind === 'struct' && type.isUnion) return this.storeLines(unionAsArray(type));
    if (type.kind === 'struct')
      return this.members(type).map(({ type, at, name }) => `${this.store(type, at, `value.${name}`)};`);
    if (isNumeric(type)) return this.storeNumber(type);
    if (type.kind !== 'array') {
      const highWord = sizeOf(type) > 4 ? [`${this.store(INT, this.after(4), '0i')};`] : [];
      return [...this.storeNumber(INT), ...highWord];
    }
    return [this.eachElement(type.length, type.element, (at) => this.store(type.element, at, 'value[i]'))];
  }

  private loadNumber(type: NumericType): string[] {
    const element = elementOf(type);
    const [laneSize, chunkSize] = [sizeOf(element), Math.min(4, sizeOf(type)) as ChunkSize];
    const chunks = new Map<number, string>();
    const lanes = Array.from({ length: laneCount(type) }, (_, lane) => {
      const offset = lane * laneSize;
      if (this.isOneWord(element)) return this.load(element, this.after(offset)).text;
      if (laneSize === 8)
        return `vec2u(${this.loadBits(this.after(offset), 4)}, ${this.loadBits(this.after(offset + 4), 4)})`;
      const start = offset - (offset % chunkSize);
      chunks.set(start, `let bits${start} = ${this.loadBits(this.after(start), chunkSize)};`);
      return this.fromBits(element, `bits${start}`, offset - start, chunkSize);
    });
    return [
      ...chunks.values(),
      `return ${type.kind === 'vector' ? `${numericTypeText(type)}(${lanes.join(', ')})` : lanes[0]};`,
    ];
  }

  private fromBits(type: ScalarType, bits: string, byte: number, chunkSize: ChunkSize): string {
    const size = sizeOf(type);
    if (size === 4) return bitcast(bits, 'u32', numericTypeText(type));
    if (isSignedInteger(type)) return `bitcast<i32>(${bits} << ${32 - 8 * (byte + size)}u) >> ${32 - 8 * size}u`;
    const field = size === chunkSize ? bits : `(${bits} >> ${8 * byte}u) & ${maskOf(size)}`;
    if (type.name === 'half') return halfFromBits(atom(field), this.library).text;
    return type.name === 'bool' ? `${field} != 0u` : field;
  }

  private toBits(type: ScalarType, value: string, byte: number): string {
    if (type.name === 'bool') return `u32(${value})`;
    const bits =
      type.name === 'half' ? bitsOfHalf(atom(value), this.library).text : bitcast(value, numericTypeText(type), 'u32');
    const field = isSignedInteger(type) && sizeOf(type) < 4 ? `(${bits} & ${maskOf(sizeOf(type))})` : bits;
    return byte === 0 ? field : `(${field} << ${8 * byte}u)`;
  }

  private storeNumber(type: NumericType): string[] {
    const element = elementOf(type);
    const [laneSize, chunkSize] = [sizeOf(element), Math.min(4, sizeOf(type)) as ChunkSize];
    const lanes = Array.from({ length: laneCount(type) }, (_, lane) =>
      type.kind === 'vector' ? `value[${lane}]` : 'value',
    );
    if (this.isOneWord(element))
      return lanes.map((lane, index) => `${this.store(element, this.after(4 * index), lane)};`);
    const chunks: string[][] = laneSize === 8 ? lanes.flatMap((lane) => [[`${lane}.x`], [`${lane}.y`]]) : [];
    for (let first = 0; laneSize < 8 && first < lanes.length; first += chunkSize / laneSize) {
      chunks.push(
        lanes
          .slice(first, first + chunkSize / laneSize)
          .map((lane, index) => this.toBits(element, lane, index * laneSize)),
      );
    }
    return chunks.map(
      (parts, index) => `${this.storeBits(this.after(index * chunkSize), parts.join(' | '), chunkSize)};`,
    );
  }

  /** A `u32`, of which the bytes past `size` are zero. */
  private loadBits(at: string, size: ChunkSize): string {
    if (this.form.isUnaligned && size > 1) {
      const bytes = Array.from(
        { length: size },
        (_, byte) => `(${this.loadBits(`${at} + ${byte}u`, 1)} << ${8 * byte}u)`,
      );
      return `(${bytes.join(' | ')})`;
    }
    const word = bitcast(this.read(this.wordIndex(at)), this.wordType, 'u32');
    return size === 4 ? word : `((${word} >> (((${at}) & 3u) * 8u)) & ${maskOf(size)})`;
  }

  /** A statement, without its semicolon. The bytes of `bits` past `size` must be zero. */
  private storeBits(at: string, bits: string, size: ChunkSize): string {
    if (size === 4 && !this.form.isUnaligned)
      return this.write(this.wordIndex(at), bitcast(bits, 'u32', this.wordType));
    const name = `cl_set_${size}_bytes_of_${this.name}`;
    const comment = 'WGSL stores only whole words.';
    this.library.define(name, () => routine(`${name}(at: u32, bits: u32)`, this.setBytes(size), comment));
    return `${name}(${at}, ${bits})`;
  }

  private setBytes(size: ChunkSize): string[] {
    if (this.form.isUnaligned && size > 1) {
      const each = `for (var i = 0u; i < ${size}u; i++) { ${this.storeBits('at + i', '(bits >> (8u * i)) & 0xffu', 1)}; }`;
      return size < 4 ? [each] : [`if ((at & 3u) == 0u) { ${this.write('at >> 2u', 'bits')}; return; }`, each];
    }
    const index = 'at >> 2u';
    const lines = ['let shift = (at & 3u) * 8u;', `let old = ${this.read(index)};`];
    if (!this.isShared)
      return [...lines, `${this.write(index, `(old & ~(${maskOf(size)} << shift)) | (bits << shift)`)};`];
    return [
      ...lines,
      '// Other work-items may be storing the other bytes, so only the bits that change are touched.',
      `let cleared = old & ((bits ^ ${maskOf(size)}) << shift);`,
      'let raised = ~old & (bits << shift);',
      `if (cleared != 0u) { atomicAnd(&${this.word(index)}, ~cleared); }`,
      `if (raised != 0u) { atomicOr(&${this.word(index)}, raised); }`,
    ];
  }
}
