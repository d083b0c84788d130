/** Surveys how a kernel uses each root, which decides the form that the root takes in WGSL. */
import { gcd, knownFactor } from '../../ir/analysis/alignment';
import { temporary, variablePlace } from '../../ir/build';
import type { Expression, Place } from '../../ir/tree';
import { arrayShape, sameType, sizeOf, type PointerType, type Type } from '../../ir/types';
import { outermostPlace, visit, visiting, type Visitor } from '../../ir/walk';
import { pixelType } from '../images';
import { fillsWords, isPacked } from './layout';
import type { Instance, PointsTo } from './pointsTo';
import { isUnionMember, type Root } from './roots';

export type Trait =
  | 'accessed'
  | 'written'
  | 'addressed'
  | 'atomic'
  /** Seen through a union. */
  | 'punned'
  | 'packed'
  | 'storesLanes'
  | 'storesPartWords'
  | 'accessesPartWords';

export interface Usage {
  traits: Set<Trait>;
  /** What it is seen as an array of. */
  cells: Type[];
  /** Pointers into it move in multiples of this many bytes; 0 if they never move. */
  stride: number;
  /** The same, counting factors that their indices are known to have. */
  alignment: number;
}

export interface Survey {
  usageOf: (roots: Root[]) => Usage;
  /** Roots that one pointer can lead into. They must share a WGSL variable. */
  companions: Root[][];
}

/** The place and those that it is part of. */
const pathOf = (place: Place): Place[] => ('base' in place ? [place, ...pathOf(place.base)] : [place]);

function merge(into: Usage, from: Partial<Usage>): Usage {
  from.traits?.forEach((trait) => into.traits.add(trait));
  for (const cell of from.cells ?? []) if (!into.cells.some((known) => sameType(known, cell))) into.cells.push(cell);
  into.stride = gcd(into.stride, from.stride ?? 0);
  into.alignment = gcd(into.alignment, from.alignment ?? 0);
  return into;
}

const unused = (): Usage => ({ traits: new Set(), cells: [], stride: 0, alignment: 0 });

function traits(conditions: Partial<Record<Trait, boolean>>): Set<Trait> {
  return new Set((Object.keys(conditions) as Trait[]).filter((trait) => conditions[trait]));
}

function accessOf(place: Place, isStore: boolean): Partial<Usage> {
  const path = pathOf(place);
  const cell = arrayShape(outermostPlace(place).type).cell;
  return {
    cells: [cell],
    traits: traits({
      accessed: true,
      written: isStore,
      punned: path.some(isUnionMember),
      packed: isPacked(cell),
      storesLanes: isStore && 'base' in place && place.base.type.kind === 'vector',
      storesPartWords: isStore && !fillsWords(place.type),
      accessesPartWords: !fillsWords(place.type),
    }),
  };
}

function moveBy(size: number, index: Expression): Partial<Usage> {
  if (index.kind !== 'constant') return { stride: size, alignment: size * knownFactor(index) };
  const distance = size * Math.abs(Number(index.value));
  return { stride: distance, alignment: distance };
}

function addressOf(place: Place): Usage {
  const usage = unused();
  for (const part of pathOf(place)) {
    const offset = part.kind === 'member' ? part.member.offset : part.kind === 'lanes' ? sizeOf(part.type) : 0;
    merge(
      usage,
      part.kind === 'element' ? moveBy(sizeOf(part.type), part.index) : { stride: offset, alignment: offset },
    );
    merge(usage, { traits: traits({ addressed: true, packed: part.kind === 'member' && isPacked(part.base.type) }) });
  }
  return usage;
}

export function surveyUsage(pointsTo: PointsTo, roots: Root[]): Survey {
  const usages = new Map(roots.map((root) => [root, unused()]));
  const companions = roots.flatMap((root) => (root.within ? [[root.within.root, root]] : []));
  const record = (targets: Root[], usage: Partial<Usage>): void => {
    if (targets.length > 1) companions.push(targets);
    for (const root of targets) merge(usages.get(root)!, usage);
  };

  const visitor = (instance: Instance): Visitor => {
    const through = (pointer: Expression, usage: Partial<Usage>): void =>
      record(pointsTo.rootsOf(pointer, instance), usage);
    const at = (place: Place, usage: Partial<Usage>): void => record(pointsTo.rootsOfPlace(place, instance), usage);
    const inPixels = (image: Expression, isStore: boolean): void => {
      const [root] = pointsTo.rootsOf(image, instance);
      const pixel = variablePlace(temporary('pixel', pixelType(root.image!), image.span), image.span);
      through(image, accessOf(pixel, isStore));
      through(image, addressOf(pixel));
    };
    const targetSize = (pointer: Expression): number => sizeOf((pointer.type as PointerType).target);
    return {
      expression(node) {
        if (node.type.kind === 'pointer')
          through(node, node.kind === 'cast' && node.value.type.kind !== 'pointer' ? { stride: 1, alignment: 1 } : {});
        if (node.kind === 'load' && node.type.kind !== 'image') at(node.place, accessOf(node.place, false));
        if (node.kind === 'address') at(node.place, addressOf(node.place));
        if (node.kind === 'offset') through(node, moveBy(targetSize(node), node.index));
        if (node.kind === 'difference') through(node.left, { stride: targetSize(node.left) });
        if (node.kind === 'imageRead') inPixels(node.image, false);
      },
      statement(node) {
        if (node.kind === 'store') at(node.place, accessOf(node.place, true));
        if (node.kind === 'imageWrite') inPixels(node.image, true);
        if (node.kind !== 'atomic') return;
        through(node.pointer, {
          cells: [(node.pointer.type as PointerType).target],
          traits: traits({ accessed: true, written: true, atomic: true }),
        });
      },
    };
  };

  for (const instance of pointsTo.instances()) visit(instance.definition.body, visitor(instance));
  for (const { initial } of roots) if (initial) visiting(visitor(pointsTo.entry)).expression(initial);
  return { companions, usageOf: (group) => group.reduce((total, root) => merge(total, usages.get(root)!), unused()) };
}
