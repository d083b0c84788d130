/**
 * The math and common built-ins. Each takes the first of: WGSL's own function, where that meets OpenCL's accuracy; a
 * routine for its type; the routine on `cl_wide`.
 */
import type { Rounding } from '../../../ir/tree';
import { elementOf, isFloating, laneCount } from '../../../ir/types';
import { call, infix, prefix, type Code } from '../../code';
import { halfFromBits, roundToHalfBits } from '../half';
import { fromWide, toWide } from '../conversions';
import { emitBinary } from '../operators';
import {
  componentwise,
  constantOperand,
  floatingRoutineName,
  generated,
  laneByLane,
  routine,
  typed,
  wgsl,
  type Emitter,
  type Operand,
  type Site,
} from '../site';
import { is64Bit, isNativeVector, numericTypeText } from '../types';
import { safeEdges } from './clamp';
import { Composer } from './compose';

/** Beyond this, repeated multiplication is less accurate than `pow` must be. */
const LARGEST_MULTIPLIED_POWER = 8;

type Emitters = Record<string, Emitter | undefined>;

const sameName = (...names: string[]): Emitters => Object.fromEntries(names.map((name) => [name, wgsl(name)]));

const reciprocal = (x: Operand, { library }: Site): Operand =>
  new Composer(library).binary(constantOperand(x.type, 1, library), '/', x);

const scaled =
  (factor: number, emit: Emitter = ({ operands }) => operands[0]): Emitter =>
  (site) =>
    new Composer(site.library).binary(typed(emit(site), site.type), '*', factor);

/** For floats and WGSL vectors of them. */
const ACCURATE: Emitters = {
  ...sameName('ceil', 'floor', 'trunc', 'sqrt', 'mix'),
  // Some drivers round the constant in WGSL's own badly.
  degrees: scaled(180 / Math.PI),
  radians: scaled(Math.PI / 180),
  fabs: wgsl('abs'),
  // Unlike `fmin` and `fmax`, these are undefined for NaN in OpenCL too.
  ...sameName('min', 'max'),
  mad: wgsl('fma'),
  rint: wgsl('round'),
  rsqrt: wgsl('inverseSqrt'),
  // WGSL's step gives 0 for NaN, and OpenCL's 1.
  step: ({ type, operands: [edge, x] }) => call(numericTypeText(type), prefix('!', infix(x, '<', edge))),
  smoothstep: (site) => call('smoothstep', ...safeEdges(site.operands[0], site.operands[1], site), site.operands[2]),
};

/** For `native_` and `half_` functions and fast math. */
const APPROXIMATE: Emitters = {
  ...sameName('sin', 'cos', 'tan', 'asin', 'acos', 'atan', 'exp', 'exp2', 'log', 'log2', 'fma'),
  fmin: wgsl('min'),
  fmax: wgsl('max'),
  clamp: (site) => call('clamp', site.operands[0], ...safeEdges(site.operands[1], site.operands[2], site)),
  powr: wgsl('pow'),
  exp10: (site) => call('exp2', scaled(Math.log2(10))(site)),
  log10: scaled(Math.log10(2), wgsl('log2')),
  divide: (site) => emitBinary('/', site),
  recip: (site) => reciprocal(site.operands[0], site),
};

function inSoftware(name: string, site: Site): Code {
  return generated(name, `Computes ${name} with integer arithmetic.`, site, ({ type, operands, library }) => {
    const wide = operands.map((operand) => (isFloating(operand.type) ? toWide(operand, library) : operand));
    const result = call(library.use(`cl_wide_${name}`), ...wide);
    return isFloating(type) ? fromWide(result, type, 'rte', library) : result;
  });
}

function emitLane(name: string, site: Site): Code {
  if (name === 'decode_half') return halfFromBits(site.operands[0], site.library);
  if (name.startsWith('encode_half_'))
    return roundToHalfBits(site.operands[0], name.slice(-3) as Rounding, site.library);
  if (name === 'nan') return routine(is64Bit(site.type) ? 'cl_double_nan' : 'cl_nan_with_code')(site);
  const [a, b, c] = site.operands;
  const { type } = a;
  if (name === 'mad') {
    const build = new Composer(site.library);
    return build.binary(build.binary(a, '*', b), '+', c);
  }
  if (name === 'pow' && site.library.fastMath && !is64Bit(type)) return routine('cl_fast_pow')(site);
  const own = floatingRoutineName(name === 'min' || name === 'max' ? `f${name}` : name, type);
  return site.library.offers(own) ? routine(own)(site) : inSoftware(name, site);
}

/** The exponent of `pow` or `pown`, if it is one small whole constant. */
function smallExponent({ type, operands: [, exponent] }: Site): number | undefined {
  const [first, ...others] = exponent.values?.map(Number) ?? [];
  // The reciprocal of an overflow would lose a double's denormal results.
  if (first < 0 && is64Bit(type)) return undefined;
  const isSmall = Number.isInteger(first) && first !== 0 && Math.abs(first) <= LARGEST_MULTIPLIED_POWER;
  return isSmall && others.every((other) => other === first) ? first : undefined;
}

function multiplyOut(exponent: number, whole: Site): Code {
  const [base] = whole.operands;
  if (exponent === 1) return base;
  const name = exponent < 0 ? `inverse_power${-exponent}` : `power${exponent}`;
  return generated(name, `a to the power ${exponent}.`, { ...whole, operands: [base] }, (site) => {
    const build = new Composer(site.library);
    const factors = Array<Operand>(Math.abs(exponent)).fill(site.operands[0]);
    const product = factors.reduce((partial, factor) => build.binary(partial, '*', factor));
    return exponent < 0 ? reciprocal(product, site) : product;
  });
}

/** The lanes are a loop, because a driver that does not fuse inlines the long routine at every call. */
function vectorFma(site: Site): Code {
  return generated('fma', 'a * b + c in each lane, rounded once.', site, ({ type }) => [
    'if (cl_has_fma()) { return fma(a, b, c); }',
    'var result = c;',
    `for (var i = 0; i < ${laneCount(type)}; i++) { result[i] = cl_fma_in_integers(a[i], b[i], c[i]); }`,
    'return result;',
  ]);
}

export function emitMath(fullName: string, site: Site): Code {
  const shortName = fullName.replace(/^(native|half)_/, '');
  const name = shortName === 'remquo' ? 'remainder' : shortName;
  const exponent = name === 'pow' || name === 'pown' ? smallExponent(site) : undefined;
  if (exponent !== undefined) return multiplyOut(exponent, site);

  const mayApproximate = shortName !== fullName || site.library.fastMath;
  const direct = ACCURATE[name] ?? (mayApproximate ? APPROXIMATE[name] : undefined);
  if (direct && elementOf(site.type).name === 'float') return componentwise(fullName, site, direct);
  if (name === 'fma' && isNativeVector(site.type)) return vectorFma(site);
  return laneByLane(name, site, (lane) => emitLane(name, lane));
}
