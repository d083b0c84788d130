/** `shuffle` and `shuffle2`. */
import { laneCount } from '../../../ir/types';
import { atom, call, infix, type Code } from '../../code';
import { fromLanes, generated, laneOf, lanesOf, type Emitter, type Site } from '../site';
import { is64Bit } from '../types';

function pickLanes({ type, operands }: Site): Code {
  const sources = operands.slice(0, -1);
  const mask = operands[sources.length];
  const count = laneCount(sources[0].type);
  const lanes = lanesOf(mask).map((lane) => {
    const index = is64Bit(mask.type) ? atom(`${lane.text}.x`) : lane;
    const picked = sources.map((source) => laneOf(source, `${index.text} & ${count - 1}u`));
    if (picked.length === 1) return picked[0];
    return call('select', ...picked, infix(infix(index, '&', atom(`${count}u`)), '!=', atom('0u')));
  });
  return fromLanes(type, lanes);
}

export const SHUFFLES: Record<string, Emitter | undefined> = {
  shuffle: (site) => generated('shuffle', 'The lanes of a that b names.', site, pickLanes),
  shuffle2: (site) => generated('shuffle2', 'The lanes of a and b that c names.', site, pickLanes),
};
