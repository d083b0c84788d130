/** Where cells and work-items lie in a layout, for drawing, pointing and the arrow keys. */
import { NONE } from '../../sim/trace/trace';
import type { Spot } from './grids';
import type { Block, Layout } from './layout';

export interface Point {
  x: number;
  y: number;
}

/** The point is the centre. */
export interface Place extends Point {
  block: Block;
  slot: number;
}

export function placeOfSlot(block: Block, slot: number): Place {
  const { x, y, pitch, columns } = block;
  return { block, slot, x: x + ((slot % columns) + 0.5) * pitch, y: y + (Math.floor(slot / columns) + 0.5) * pitch };
}

export function placeOf({ blocks }: Layout, { region, index }: Spot): Place | undefined {
  const block = blocks.find((candidate) => candidate.region === region);
  const slot = block?.slots.indexOf(index) ?? NONE;
  return block && slot !== NONE ? placeOfSlot(block, slot) : undefined;
}

const spotOf = ({ block, slot }: Pick<Place, 'block' | 'slot'>): Spot => ({
  region: block.region,
  index: block.slots[slot],
});

export function spotAt({ blocks }: Layout, point: Point): Spot | undefined {
  for (const block of blocks) {
    const column = Math.floor((point.x - block.x) / block.pitch);
    const row = Math.floor((point.y - block.y) / block.pitch);
    if (column < 0 || column >= block.columns || row < 0 || row >= block.rows) continue;
    const spot = spotOf({ block, slot: row * block.columns + column });
    return spot.index === NONE ? undefined : spot;
  }
  return undefined;
}

/** The nearest spot in a direction, in whichever block; with nothing to start from, the first of all. */
export function spotBeyond(layout: Layout, from: Spot | undefined, direction: Point): Spot | undefined {
  const start = from && placeOf(layout, from);
  let best: { place: Place; distance: number } | undefined;
  for (const block of layout.blocks) {
    for (const [slot, index] of block.slots.entries()) {
      if (index === NONE) continue;
      if (!start) return spotOf({ block, slot });
      const place = placeOfSlot(block, slot);
      const [dx, dy] = [place.x - start.x, place.y - start.y];
      const ahead = dx * direction.x + dy * direction.y;
      // Sideways counts for less between blocks, so that a short row is not stepped over.
      const sideways =
        Math.abs(dx * direction.y - dy * direction.x) * (direction.y && block !== start.block ? 0.05 : 4);
      if (ahead > 1 && (!best || ahead + sideways < best.distance)) best = { place, distance: ahead + sideways };
    }
  }
  return best ? spotOf(best.place) : from;
}
