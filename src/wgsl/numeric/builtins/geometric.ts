/** `dot`, `cross`, `length`, `distance`, `normalize` and their fast forms. */
import { elementOf, laneCount, withLanes } from '../../../ir/types';
import { atom, call, type Code } from '../../code';
import { emitBinary } from '../operators';
import {
  constantOperand,
  floatingRoutineName,
  fromLanes,
  generated,
  lanesOf,
  typed,
  wgsl,
  type Emitter,
  type Site,
} from '../site';
import { is64Bit } from '../types';
import { Composer } from './compose';

/** Calls a routine of geometric.wgsl, which takes four lanes. */
function onFourLanes(name: string, givesVector: boolean, whole: Site): Code {
  const { library } = whole;
  const element = elementOf(whole.type);
  const [four, length] = [withLanes(element, 4), laneCount(whole.operands[0].type)];
  const target = library.use(floatingRoutineName(name, element));
  if (length === 4) return call(target, ...whole.operands);
  return generated(name, `Applies ${name} to four lanes, padding with zeros.`, whole, ({ type, operands }) => {
    const zeros = Array<Code>(4 - length).fill(constantOperand(element, 0, library));
    const result = call(target, ...operands.map((operand) => fromLanes(four, [...lanesOf(operand), ...zeros])));
    if (!givesVector) return result;
    const kept = lanesOf(typed(atom('result'), four)).slice(0, length);
    return [`let result = ${result.text};`, `return ${fromLanes(type, kept).text};`];
  });
}

const dotOfDoubles: Emitter = (site) =>
  generated('dot', 'The dot product of doubles.', site, ({ operands, library }) => {
    const build = new Composer(library);
    const [left, right] = operands.map(lanesOf);
    return left
      .map((lane, at) => build.binary(lane, '*', right[at]))
      .reduce((sum, term) => build.binary(sum, '+', term));
  });

const length =
  (isFast: boolean): Emitter =>
  (site) => {
    if (is64Bit(site.type)) return onFourLanes('length', false, site);
    if (site.operands[0].type.kind === 'scalar') return wgsl('abs')(site);
    return isFast || site.library.fastMath ? wgsl('length')(site) : onFourLanes('length', false, site);
  };

const distance =
  (isFast: boolean): Emitter =>
  (site) => {
    const [from, to] = site.operands;
    return length(isFast)({ ...site, operands: [new Composer(site.library).binary(from, '-', to)] });
  };

const normalize =
  (isFast: boolean): Emitter =>
  (site) => {
    const takesFastForm = (isFast || site.library.fastMath) && !is64Bit(site.type);
    return onFourLanes(takesFastForm ? 'fast_normalize' : 'normalize', true, site);
  };

export const GEOMETRIC: Record<string, Emitter | undefined> = {
  dot(site) {
    if (site.operands[0].type.kind === 'scalar') return emitBinary('*', site);
    return is64Bit(site.type) ? dotOfDoubles(site) : wgsl('dot')(site);
  },
  cross: (site) =>
    laneCount(site.type) === 3 && !is64Bit(site.type) ? wgsl('cross')(site) : onFourLanes('cross', true, site),
  length: length(false),
  distance: distance(false),
  normalize: normalize(false),
  fast_length: length(true),
  fast_distance: distance(true),
  fast_normalize: normalize(true),
};
