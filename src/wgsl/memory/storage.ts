/**
 * Gives every root a home in a module-scope WGSL variable, called a storage. A pointer is then an integer that counts
 * its storage's units, and the storage is known at each access. Roots that one pointer can lead into share a storage.
 */
import { gcd } from '../../ir/analysis/alignment';
import { fail, type Span } from '../../ir/diagnostic';
import type { Variable } from '../../ir/tree';
import { arrayShape, roundUp, sameType, sizeOf, UINT, type ScalarType, type Type } from '../../ir/types';
import { matchesOpenCl, scalarsOf, wgslLayout } from './layout';
import type { Root } from './roots';
import { isNarrow } from './tables';
import type { Survey, Usage } from './usage';

/** Untyped memory. An access is an `element` whose index counts granules and whose type is what is moved. */
export interface Words {
  kind: 'words';
  word: ScalarType;
  /** 1 where anything smaller than a word is accessed. */
  granule: 1 | 4;
  isAtomic: boolean;
  /** Values may straddle words, and are moved byte by byte. */
  isUnaligned: boolean;
}

export type Form =
  /** One variable whose address is never taken, with the type that it was declared with. */
  | { kind: 'declared' }
  /** A flat array of the one type that all accesses agree on. */
  | { kind: 'typed'; cell: Type }
  | Words;

export interface Storage {
  /** Stands for it in the lowered tree. The space `constant` means any binding. */
  variable: Variable;
  /** Where each root starts, in bytes. */
  bases: Map<Root, number>;
  size: number;
  form: Form;
  /** How many bytes one step of a pointer is. It divides the size of an element. */
  unit: number;
  /** What a pointer to its start becomes as an integer. */
  address: number;
  isAccessed: boolean;
  isWritten: boolean;
  /** Private or local memory that lives in a buffer, which has room for every work-item or group of the launch. */
  isSpilled: boolean;
  /** Read-only memory that is bound as a uniform buffer. */
  isUniform?: boolean;
}

export interface StorageLimits {
  bindings: number;
  workgroupBytes: number;
  /** For each work-item. */
  privateBytes: number;
  /** For each work-item or group. */
  spilledBytes: Record<'private' | 'local', number>;
  /** Local arrays lose their rows, so that they can become arrays of vectors. */
  isLocalFlat: boolean;
}

/** Which address spaces are short of room, and the roots that have moved to each buffer. */
interface Economy {
  compact: Variable['space'][];
  spilled?: Root[][];
}

export const elementSize = (form: Form): number =>
  form.kind === 'words' ? form.granule : form.kind === 'typed' ? sizeOf(form.cell) : 1;

/** A buffer's length is left to its binding, so that one shader serves every size. A uniform one must state it. */
export const hasFixedLength = ({ bases, isSpilled, isUniform }: Storage): boolean =>
  isUniform || (!isSpilled && ![...bases.keys()].some((root) => root.isBuffer));

export function checkWorkgroupBytes(needed: number, limit: number, span: Span): void {
  if (needed <= limit) return;
  fail(
    'CL_OUT_OF_RESOURCES',
    `On WebGPU this kernel needs ${needed} bytes of local memory for each group, padding included. This device has ${limit}.`,
    span,
  );
}

export function chooseStorages(roots: Root[], survey: Survey, limits: StorageLimits): Storage[] {
  const groups = withinBindings(groupCompanions(roots, survey.companions), survey, limits.bindings);
  const usageOf = (group: Root[]): Usage => {
    const [usage, { space, type }] = [survey.usageOf(group), group[0].variable];
    if (limits.isLocalFlat && space === 'local' && type.kind === 'array') usage.traits.add('addressed');
    return usage;
  };
  const layOut = (economy: Economy): Storage[] => {
    let address = 4096;
    const { spilled = [] } = economy;
    const kept = [...groups.filter(([root]) => !spilled.flat().includes(root)), ...spilled];
    return kept.map((group) => {
      const storage = storageFor(group, usageOf(group), address, economy);
      address += roundUp(storage.size + 1, 4096);
      return storage;
    });
  };
  // A char is fastest with a word to itself, so such types are packed only when space runs out.
  const roomy = layOut({ compact: [] });
  const compact: Economy['compact'] = [];
  if (workgroupBytes(roomy) > limits.workgroupBytes) compact.push('local');
  if (privateBytes(roomy) > limits.privateBytes) compact.push('private');
  if (compact.length === 0) return roomy;
  const packed = layOut({ compact });
  const overflows = {
    private: privateOverflow(packed, limits.privateBytes),
    local: localOverflow(packed, limits.workgroupBytes),
  };
  // Where a buffer would be too large, the variables stay: most browsers allow more private memory than WGSL promises.
  const spilled = (['private', 'local'] as const)
    .filter((space) => overflows[space].length > 0)
    .filter((space) => layOut({ compact, spilled: [overflows[space]] }).at(-1)!.size <= limits.spilledBytes[space])
    .map((space) => overflows[space]);
  return spilled.length === 0 ? packed : layOut({ compact, spilled });
}

const wgslBytes = ({ variable }: Storage): number => wgslLayout(variable.type).size;

/** From the smallest to the largest. */
const keptIn = (space: Variable['space'], storages: Storage[]): Storage[] =>
  storages
    .filter(({ variable, isAccessed, isSpilled }) => variable.space === space && isAccessed && !isSpilled)
    .sort((a, b) => wgslBytes(a) - wgslBytes(b));

const privateBytes = (storages: Storage[]): number =>
  keptIn('private', storages).reduce((total, storage) => total + wgslBytes(storage), 0);

/** WebGPU rounds each workgroup variable up to 16 bytes. */
export const workgroupBytes = (storages: Storage[]): number =>
  keptIn('local', storages).reduce((total, storage) => total + roundUp(wgslBytes(storage), 16), 0);

/** The roots of the largest private storages, without which the rest fit. */
function privateOverflow(storages: Storage[], limit: number): Root[] {
  const kept = keptIn('private', storages);
  const roots: Root[] = [];
  while (privateBytes(kept) > limit) roots.push(...kept.pop()!.bases.keys());
  return roots;
}

/** The same for the user's smallest local ones. Ours count on starting at zero, which a scratch buffer does not. */
function localOverflow(storages: Storage[], limit: number): Root[] {
  const movable = keptIn('local', storages).filter(({ variable }) => !variable.isTemporary);
  const moved: Storage[] = [];
  while (movable.length > 0 && workgroupBytes(storages) - workgroupBytes(moved) > limit) moved.push(movable.shift()!);
  return moved.flatMap(({ bases }) => [...bases.keys()]);
}

function groupCompanions(roots: Root[], companions: Root[][]): Root[][] {
  const groups = new Map(roots.map((root) => [root, [root]]));
  for (const together of companions) {
    const joined = new Set(together.map((root) => groups.get(root)!));
    if (joined.size === 1) continue;
    const group = [...joined].flat().sort((a, b) => roots.indexOf(a) - roots.indexOf(b));
    for (const root of group) groups.set(root, group);
  }
  return [...new Set(groups.values())];
}

const bytesIn = (group: Root[]): number => group.reduce((total, root) => total + sizeOf(root.variable.type), 0);

/** Joins the smallest buffers, which are the cheapest to copy, keeping the read-only ones apart. */
function withinBindings(groups: Root[][], survey: Survey, limit: number): Root[][] {
  const bound = groups.filter(
    (group) => group[0].variable.space === 'constant' && survey.usageOf(group).traits.has('accessed'),
  );
  if (bound.length <= limit) return groups;
  bound.sort((a, b) => bytesIn(a) - bytesIn(b));
  const shared = new Map<boolean, Root[]>();
  let count = bound.length;
  const joined = new Set<Root[]>();
  for (const group of bound) {
    if (count <= limit) break;
    const isWritten = survey.usageOf(group).traits.has('written');
    if (shared.has(isWritten)) count--;
    shared.set(isWritten, [...(shared.get(isWritten) ?? []), ...group]);
    joined.add(group);
  }
  return [...groups.filter((group) => !joined.has(group)), ...shared.values()];
}

function chooseForm(group: Root[], { traits, cells, alignment }: Usage, { compact, spilled }: Economy): Form {
  const { space, type } = group[0].variable;
  const isShared = space !== 'private';
  const [cell] = cells;
  const isNarrowTable =
    group.length === 1 && group[0].initial && cell && isNarrow(cell) && sameType(cell, arrayShape(type).cell);
  const hasHostLayout =
    (space === 'constant' && !isNarrowTable) ||
    compact.includes(space) ||
    (space === 'local' && !traits.has('storesPartWords'));
  const isOneType =
    cells.length === 1 &&
    !spilled?.includes(group) &&
    !traits.has('atomic') &&
    !traits.has('punned') &&
    // WGSL may write a whole vector to store one lane, which would undo another work-item's store.
    !(isShared && traits.has('storesLanes')) &&
    (!hasHostLayout || matchesOpenCl(cell));
  if (isOneType && group.length === 1 && !traits.has('addressed') && sizeOf(type) > 0) return { kind: 'declared' };
  if (isOneType && sizeOf(cell) > 0 && alignment % sizeOf(cell) === 0) return { kind: 'typed', cell };

  const isUnaligned = traits.has('packed');
  const isBytes = isUnaligned || traits.has('accessesPartWords');
  const storesPartWords = traits.has('storesPartWords') || (isUnaligned && traits.has('written'));
  const isAtomic = traits.has('atomic') || (isShared && storesPartWords);
  const [first, ...others] = cells.flatMap(scalarsOf);
  const isUniform = first && !isBytes && !traits.has('punned') && others.every(({ name }) => name === first.name);
  const word = isUniform && (first.name === 'int' || (first.name === 'float' && !isAtomic)) ? first : UINT;
  return { kind: 'words', word, granule: isBytes ? 1 : 4, isAtomic, isUnaligned };
}

function storageFor(group: Root[], usage: Usage, address: number, economy: Economy): Storage {
  const form = chooseForm(group, usage, economy);
  const step = elementSize(form);
  const bases = new Map<Root, number>();
  let size = 0;
  for (const root of group) {
    const { within } = root;
    const base = within ? bases.get(within.root)! + within.origin : roundUp(size, (step * 16) / gcd(step, 16));
    bases.set(root, base);
    if (!within) size = base + sizeOf(root.variable.type);
  }

  const { variable } = group[0];
  const element =
    form.kind === 'words' ? form.word : form.kind === 'typed' ? form.cell : arrayShape(variable.type).cell;
  const length = Math.max(1, Math.ceil(size / sizeOf(element)));
  const isLone = form.kind === 'declared' || (length === 1 && variable.type.kind !== 'array');
  const type: Type = form.kind === 'declared' ? variable.type : isLone ? element : { kind: 'array', element, length };
  const name = group.length > 3 ? 'shared_memory' : [...new Set(group.map((root) => root.variable.name))].join('_');
  return {
    variable: { ...variable, name, type },
    bases,
    size,
    form,
    unit: gcd(usage.stride, step),
    address,
    isAccessed: usage.traits.has('accessed'),
    isWritten: usage.traits.has('written'),
    isSpilled: economy.spilled?.includes(group) ?? false,
  };
}
