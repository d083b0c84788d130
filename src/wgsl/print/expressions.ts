/** Prints the expressions and places of one function. */
import { variableOf } from '../../ir/analysis/variables';
import { convert } from '../../ir/build';
import { fold } from '../../ir/fold';
import {
  isOperation,
  type Expression,
  type ExpressionOf,
  type Operation,
  type Place,
  type PlaceOf,
  type Variable,
} from '../../ir/tree';
import { laneCount, sizeOf, UINT, type ImageType, type NumericType, type Type, type VectorType } from '../../ir/types';
import { atom, call, infix, primary, type Code } from '../code';
import { emitImageRead, pixelType, type ImageAccess } from '../images';
import { elementSize } from '../memory/storage';
import { emitConstant, emitOperation, fuseMultiplyAdd, isNativeVector } from '../numeric';
import { atRunTime, typed } from '../numeric/site';
import type { ModuleContext } from './context';
import { routine, type WordAccess } from './words';

const laneText = (vector: Type, lane: number): string => (isNativeVector(vector) ? `.${'xyzw'[lane]}` : `[${lane}]`);

export class ExpressionPrinter {
  /** A variable's name, or the call that stands in for a temporary. */
  readonly locals = new Map<Variable, string>();

  constructor(private readonly context: ModuleContext) {}

  print(node: Expression): Code {
    if (isOperation(node)) return this.operation(node);
    const { types, library } = this.context;
    switch (node.kind) {
      case 'constant':
        return emitConstant(node.type, node.value, library);
      case 'zero':
        return call(types.text(node.type));
      case 'load': {
        const untyped = this.untyped(node.place);
        return untyped ? untyped.words.load(node.type, untyped.at) : atom(this.place(node.place));
      }
      case 'logical':
        return infix(this.print(node.left), node.operator, this.print(node.right));
      case 'conditional':
        return call('select', this.print(node.ifFalse), this.print(node.ifTrue), this.print(node.condition));
      case 'compose':
        return node.type.kind === 'vector' ? this.vector(node.type, node.parts) : this.aggregate(node);
      case 'swizzle':
        return this.swizzle(node);
      case 'imageRead': {
        const sampler = node.sampler && this.print(node.sampler);
        return emitImageRead(this.image(node.image), node, sampler, this.print(node.coordinate), library);
      }
      default:
        throw new Error(`An expression of kind ${node.kind} was not lowered.`);
    }
  }

  place(node: Place): string {
    switch (node.kind) {
      case 'variable': {
        const text = this.locals.get(node.variable) ?? this.context.globalText(node.variable);
        if (!text) throw new Error(`${node.variable.name} is used where it is not declared.`);
        return text;
      }
      case 'member':
        return `${this.place(node.base)}.${this.context.types.memberName(node.base.type, node.member)}`;
      case 'lanes':
        return this.place(node.base) + laneText(node.base.type, node.lanes[0]);
      case 'element':
        return `${this.place(node.base)}[${this.index(node.index, node.base.type)}]`;
      case 'deref':
        throw new Error('A pointer was not lowered.');
    }
  }

  /** How to reach a place in a storage of words. */
  untyped(place: Place, isUnsigned = false): { words: WordAccess; at: string } | undefined {
    const storage = this.context.lowered.memory.storageOf(variableOf(place)!);
    const words = storage && this.context.wordsOf(storage);
    if (!words) return undefined;
    const { index, base } = place as PlaceOf<'element'>;
    if (words.isOneWord(place.type) && !isUnsigned) return { words, at: this.index(index, base.type) };
    const unsigned = fold(convert(index, UINT));
    return { words, at: words.form.granule === 4 ? this.index(unsigned, base.type) : this.print(unsigned).text };
  }

  image(node: Expression): ImageAccess {
    const [{ storageNames }, { memory }] = [this.context, this.context.lowered];
    const variable = variableOf((node as ExpressionOf<'load'>).place)!;
    const [root, storage] = [memory.roots.get(variable)!, memory.storageOf(variable)!];
    const [name, words, type] = [storageNames.get(storage)!, this.context.wordsOf(storage), pixelType(root.image!)];
    const [step, base] = [sizeOf(type), storage.bases.get(root)!].map((bytes) => bytes / elementSize(storage.form));
    const at = (pixel: string): string => `${pixel}${step > 1 ? ` * ${step}u` : ''}${base > 0 ? ` + ${base}u` : ''}`;
    return {
      name: storage.bases.size === 1 ? name : `${name}_${[...storage.bases.keys()].indexOf(root)}`,
      kind: (node.type as ImageType).name,
      layout: root.image!,
      load: (pixel) => words?.load(type, at(pixel)).text ?? `${name}[${at(pixel)}]`,
      store: (pixel, bits) => words?.store(type, at(pixel), bits) ?? `${name}[${at(pixel)}] = ${bits}`,
    };
  }

  /** WGSL refuses a constant index that is out of range, even where it never runs. */
  private index(index: Expression, container: Type): string {
    const length = 'length' in container ? container.length : 1;
    if (index.kind !== 'constant') return this.print(index).text;
    if (index.value >= 0 && index.value < length) return String(index.value);
    return atRunTime(typed(this.print(index), index.type), this.context.library).text;
  }

  private operation(original: Operation): Code {
    const folded = fold(original);
    if (!isOperation(folded)) return this.print(folded);
    const node = fuseMultiplyAdd(folded);
    const operands = node.operands.map((operand) => this.print(operand));
    return emitOperation(node, operands, this.context.library);
  }

  private aggregate({ type, parts }: ExpressionOf<'compose'>): Code {
    const { types, library } = this.context;
    const printed = parts.map((part) => this.print(part));
    if (type.kind !== 'array' || parts.length === type.length) return call(types.text(type), ...printed);
    const name = `cl_${types.tag(type)}_from_${parts.length}`;
    const given: Type = { ...type, length: parts.length };
    const lines = [
      `var whole = ${types.text(type)}();`,
      `for (var i = 0; i < ${parts.length}; i++) { whole[i] = first[i]; }`,
      'return whole;',
    ];
    library.define(name, () =>
      routine(`${name}(first: ${types.text(given)}) -> ${types.text(type)}`, lines, 'The rest are zero.'),
    );
    return call(name, call(types.text(given), ...printed));
  }

  private vector(type: VectorType, parts: Expression[]): Code {
    const printed = parts.map((part) => this.print(part));
    const isSpread = parts.length === 1 && parts[0].type.kind === 'scalar';
    if (isNativeVector(type) || parts.length === type.length) return call(this.context.types.text(type), ...printed);
    const lanes = parts.flatMap(({ type: part }, index) => {
      if (part.kind !== 'vector') return new Array<string>(isSpread ? type.length : 1).fill(`part${index}`);
      return Array.from({ length: part.length }, (_, lane) => `part${index}${laneText(part, lane)}`);
    });
    const name = `cl_${this.context.types.tag(type)}_from_${parts.map((part) => laneCount(part.type as NumericType)).join('_')}`;
    return this.gather(name, type, parts, lanes, printed);
  }

  private swizzle({ type, vector, lanes }: ExpressionOf<'swizzle'>): Code {
    const printed = this.print(vector);
    if (lanes.length === 1) return atom(primary(printed) + laneText(vector.type, lanes[0]));
    if (isNativeVector(vector.type) && isNativeVector(type))
      return atom(`${primary(printed)}.${lanes.map((lane) => 'xyzw'[lane]).join('')}`);
    const name = `cl_${this.context.types.tag(vector.type)}_s${lanes.map((lane) => lane.toString(16)).join('')}`;
    return this.gather(
      name,
      type,
      [vector],
      lanes.map((lane) => `part0${laneText(vector.type, lane)}`),
      [printed],
    );
  }

  /** A routine that builds a vector from the lanes of its arguments, so that each is evaluated once. */
  private gather(name: string, type: Type, parts: Expression[], lanes: string[], printed: Code[]): Code {
    const { types, library } = this.context;
    const parameters = parts.map((part, index) => `part${index}: ${types.text(part.type)}`);
    const signature = `${name}(${parameters.join(', ')}) -> ${types.text(type)}`;
    return call(
      library.define(name, () => routine(signature, [`return ${types.text(type)}(${lanes.join(', ')});`])),
      ...printed,
    );
  }
}
