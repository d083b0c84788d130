/** An operation being printed, and the routines that are generated to print it. */
import type { Scalar } from '../../ir/tree';
import { elementOf, laneCount, type NumericType } from '../../ir/types';
import { atom, call, primary, type Code } from '../code';
import type { Library } from '../library/library';
import { emitConstant, emitLanes } from './constants';
import { is64Bit, isNative, isNativeVector, numericTypeText, plainName } from './types';

export interface Operand extends Code {
  type: NumericType;
  /** The lanes of a constant. */
  values?: Scalar[];
  /** The scalar that fills every lane. */
  spread?: Code;
  /** The `bool`s that a test's integer result was made from. */
  condition?: Code;
}

export interface Site {
  /** Of the result. */
  type: NumericType;
  operands: Operand[];
  library: Library;
}

export type Emitter = (site: Site) => Code;

export const typed = ({ text, operator }: Code, type: NumericType): Operand => ({ text, operator, type });

export function constantOperand(type: NumericType, value: Scalar, library: Library): Operand {
  const values = Array<Scalar>(laneCount(type)).fill(value);
  const spread = isNativeVector(type) ? emitConstant(elementOf(type), value, library) : undefined;
  return { ...emitLanes(type, [value], library), type, values, spread };
}

export function laneOf(operand: Operand, index: number | string): Operand {
  if (operand.type.kind === 'scalar') return operand;
  const isNamed = typeof index === 'number' && isNativeVector(operand.type);
  return typed(atom(primary(operand) + (isNamed ? `.${'xyzw'[index]}` : `[${index}]`)), operand.type.element);
}

export function lanesOf(operand: Operand): Operand[] {
  return Array.from({ length: laneCount(operand.type) }, (_, index) => laneOf(operand, index));
}

export function fromLanes(type: NumericType, lanes: Code[]): Code {
  return type.kind === 'scalar' ? lanes[0] : call(numericTypeText(type), ...lanes);
}

export const floatingRoutineName = (name: string, type: NumericType): string =>
  is64Bit(type) ? `cl_double_${name}` : `cl_${name}`;

/** Calls a routine of the `.wgsl` files with the site's operands. */
export const routine =
  (name: string): Emitter =>
  ({ library, operands }) =>
    call(library.use(library.fastest(name)), ...operands);

/** Calls one of WGSL's own functions with the site's operands. */
export const wgsl =
  (name: string): Emitter =>
  ({ operands }) =>
    call(name, ...operands);

/**
 * Calls a generated routine, whose body may mention each operand many times. The operands' types complete its name.
 * The body is an expression or a list of statements.
 */
export function generated(name: string, comment: string, site: Site, body: (site: Site) => Code | string[]): Code {
  const types = new Set(site.operands.map((operand) => plainName(operand.type)));
  const fullName = ['cl', name, ...types].join('_');
  site.library.define(fullName, () => {
    const operands = site.operands.map((operand, index) => typed(atom('abc'[index]), operand.type));
    const parameters = operands.map((operand) => `${operand.text}: ${numericTypeText(operand.type)}`);
    const result = body({ ...site, operands });
    const statements = Array.isArray(result) ? result : [`return ${result.text};`];
    const heading = `fn ${fullName}(${parameters.join(', ')}) -> ${numericTypeText(site.type)} {`;
    return [`// ${comment}`, heading, ...statements.map((line) => `  ${line}`), '}'].join('\n');
  });
  return call(fullName, ...site.operands);
}

/** Applies an emitter that knows only scalars to each lane. */
export function laneByLane(name: string, site: Site, emit: Emitter): Code {
  if (site.type.kind === 'scalar') return emit(site);
  return generated(`${name}_each`, `Applies ${name} to each lane.`, site, ({ type, operands, library }) => {
    const lane = (index: number | string): Code =>
      emit({ type: elementOf(type), operands: operands.map((operand) => laneOf(operand, index)), library });
    // Drivers inline every call, so a loop around a routine compiles many times faster than its lanes written out.
    const isShort = isNativeVector(type) && operands.every((operand) => isNative(operand.type));
    if (isShort || !lane(0).text.includes('cl_')) {
      const lanes = Array.from({ length: laneCount(type) }, (_, index) => lane(index));
      return fromLanes(type, lanes);
    }
    return [
      `var result = ${numericTypeText(type)}();`,
      `for (var i = 0; i < ${laneCount(type)}; i++) { result[i] = ${lane('i').text}; }`,
      'return result;',
    ];
  });
}

/** Applies an emitter that knows scalars and WGSL's own vectors. */
export function componentwise(name: string, site: Site, emit: Emitter): Code {
  const isWhole = isNative(site.type) && site.operands.every((operand) => isNative(operand.type));
  return isWhole ? emit(site) : laneByLane(name, site, emit);
}

/** WGSL checks constant operands when it creates the shader, even in dead code. It does not look into a call. */
export function atRunTime(operand: Operand, library: Library): Operand {
  const site = { type: operand.type, operands: [operand], library };
  const comment = 'Hides a constant that WGSL would reject here.';
  return typed(
    generated('at_run_time', comment, site, ({ operands }) => operands[0]),
    operand.type,
  );
}
