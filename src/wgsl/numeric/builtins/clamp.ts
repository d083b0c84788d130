/** Built-ins with two edges, which WGSL rejects when they are constants in the wrong order. */
import { call, type Code } from '../../code';
import { atRunTime, componentwise, type Emitter, type Operand, type Site } from '../site';
import { is64Bit } from '../types';

/** The edges, with the upper one hidden from WGSL's check unless they are in order. */
export function safeEdges(low: Operand, high: Operand, { library }: Site): Operand[] {
  const { values } = high;
  const areInOrder = !values || !low.values || low.values.every((value, lane) => value < values[lane]);
  return [low, areInOrder ? high : atRunTime(high, library)];
}

export function emitClamp(whole: Site, for64Bits: Emitter): Code {
  return componentwise('clamp', whole, (site) => {
    const [x, low, high] = site.operands;
    return is64Bit(site.type) ? for64Bits(site) : call('clamp', x, ...safeEdges(low, high, site));
  });
}
