/**
 * Routines for values that are unwritten but harmless so far, such as the spare lane of a vector or the members that a
 * function leaves out of its result. They do what `checks/uninitialized.ts` would, once it has made room for them.
 */
import { BYTE } from '../machine/heap';
import { REGION_RECORD, RING, SCRATCH_SIZE, SITE_RECORD, UNSET_READ, UNSET_READ_STEPS } from '../machine/registers';
import type { Site } from '../machine/sites';
import {
  after,
  block,
  choose,
  jumpIf,
  load,
  Local,
  loop,
  orElse,
  select,
  set,
  store,
  when,
  type Code,
  type Value,
} from '../wasm/code';
import { anyOf, apply, compare, int, not, unary, unsigned, ZERO } from '../wasm/numbers';
import type { Access } from './access';
import { callEntry, STANDING } from './bridge';
import { takeFuel } from './fuel';
import { callRoutine } from './routines';
import { loadRegister, register } from './values';

const EACH_BYTE = 0x01010101;

const recordOf = ({ cell }: Site): Value => apply(register('tables'), '+', cell);

/** As `UnsetReads.add`. */
function addRead(taint: Local, ring: Value, site: Value, record: Value, offset: Value, size = ZERO): Code {
  const [slot, read] = [new Local('int'), new Local('int')];
  const next = apply(slot, '+', 1);
  return [
    set(slot, load('int', ring, RING.next)),
    store('int', ring, RING.next, select(compare(next, '<', load('int', ring, RING.length)), next, ZERO)),
    set(read, apply(apply(ring, '+', load('int', ring, RING.reads)), '+', apply(slot, '*', UNSET_READ.bytes))),
    store('int', read, UNSET_READ.record, record),
    store('int', read, UNSET_READ.offset, offset),
    store('int', read, UNSET_READ.group, loadRegister('group')),
    store('int', read, UNSET_READ.phase, loadRegister('phase')),
    store('int', read, UNSET_READ.details, apply(apply(size, '<<', 16), '|', apply(loadRegister('item'), '<<', 2))),
    takeFuel(UNSET_READ_STEPS),
    set(taint, apply(apply(apply(slot, '<<', 16), '|', load('int', site, SITE_RECORD.id)), '+', 1)),
  ];
}

/** As `UnsetChecker.readVariable`, for lanes of `size` bytes. */
export function variableTaint(site: Site, lane: number, size: number): Value {
  return callRoutine('variable taint', [recordOf(site), int(lane), int(size)], 'int', (record, index, bytes) => {
    const [ring, taint] = [new Local('int'), new Local('int')];
    const added = after(addRead(taint, ring, record, ZERO, apply(index, '*', bytes), bytes), taint);
    const asked = callEntry(STANDING.variableTaint, [index, load('int', record, SITE_RECORD.id)], 'int');
    return [set(ring, load('int', record, SITE_RECORD.ring)), choose(ring, added, asked).code];
  });
}

/** As `UnsetChecker.read`. */
export function readTaint(...args: [record: Value, address: Value, size: Value, siteId: Value]): Value {
  return callRoutine('read taint', args, 'int', (...given) => {
    const [address, taints] = [given[1], loadRegister('taints')];
    const isTainted = compare(load('uchar', apply(address, '+', loadRegister('unset'))), '==', BYTE.tainted);
    const kept = choose(
      select(isTainted, taints, ZERO),
      load('int', apply(apply(address, '&', -4), '+', taints)),
      ZERO,
    );
    return orElse(kept, callEntry(STANDING.readTaint, given, 'int')).code;
  });
}

/** Whether the bytes of a word are each `set` or `neverWritten`, and the latter are neighbours. */
function isOneGap(marks: Value): Value {
  const filled = apply(marks, '*', 255);
  const carried = apply(filled, '+', apply(marks, '&', apply(ZERO, '-', marks)));
  return not(anyOf([apply(marks, '&', ~EACH_BYTE), apply(carried, '&', filled)]));
}

/** As `UnsetChecker.copy` into local or private memory, while each word has one taint at most. Says how far that was. */
export function copyMarks(to: Access, from: Access): Value {
  const { size, space } = from.site;
  const args = [to.address, from.address, int(size), from.location.record, recordOf(from.site)];
  return callRoutine(`marks ${space === 'private'}`, args, 'int', (target, source, count, record, site) => {
    const [at, ring, unset, taints, start, found, marks, taint] = Array.from({ length: 8 }, () => new Local('int'));
    const [stop, again] = [{}, {}];
    const wordOf = (address: Value, distance: Value): Value => apply(apply(address, '+', at), '+', distance);
    const isStray = [target, source].map((address) => compare(unsigned(address), '<', SCRATCH_SIZE));
    const base = load('int', record, REGION_RECORD.base);
    const tainted = apply(apply(marks, '&', EACH_BYTE), '*', BYTE.tainted);
    const keep = [
      jumpIf(compare(marks, '!=', tainted), stop),
      set(taint, load('int', wordOf(source, taints))),
      jumpIf(not(taint), stop),
    ];
    const offset = apply(apply(start, '+', at), '+', apply(unary('ctz', marks), '>>', 3));
    const follow = [
      when(isOneGap(found), addRead(taint, ring, site, record, offset), keep),
      store('int', wordOf(target, taints), 0, taint),
      set(marks, tainted),
    ];
    const words = loop(again, [
      set(found, load('int', wordOf(source, unset))),
      set(marks, apply(found, '&', load('int', apply(ring, '+', at), RING.mask))),
      when(marks, follow),
      store('int', wordOf(target, unset), 0, marks),
      set(at, apply(at, '+', 4)),
      jumpIf(compare(at, '<', count), again),
    ]);
    return [
      set(at, ZERO),
      set(ring, load('int', site, SITE_RECORD.ring)),
      set(taints, loadRegister('taints')),
      block(stop, [
        jumpIf(anyOf([not(ring), not(taints), ...isStray, apply(anyOf([target, source, count]), '&', 3)]), stop),
        set(unset, loadRegister('unset')),
        set(start, apply(source, '-', space === 'private' ? apply(base, '+', loadRegister('frame')) : base)),
        words,
      ]),
      at,
    ];
  });
}
