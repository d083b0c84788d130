/** The `unset` bytes and taints of a struct or array that is copied while parts of it are unwritten. */
import { BYTE } from '../machine/heap';
import { REGION_RECORD, RING, SCRATCH_SIZE, SITE_RECORD, UNSET_READ, UNSET_READ_STEPS } from '../machine/registers';
import { block, jumpIf, load, Local, loop, select, set, store, when, type Code, type Value } from '../wasm/code';
import { anyOf, apply, compare, int, not, unsigned, ZERO } from '../wasm/numbers';
import type { Access } from './access';
import { takeFuel } from './fuel';
import { callRoutine } from './routines';
import { loadRegister, register } from './values';

const [NEVER_WRITTEN, TAINTED] = [BYTE.neverWritten * 0x01010101, BYTE.tainted * 0x01010101];

/** As `UnsetReads.add`. */
function addRead(taint: Local, ring: Value, site: Value, record: Value, offset: Value): Code {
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
    store('int', read, UNSET_READ.details, apply(loadRegister('item'), '<<', 2)),
    takeFuel(UNSET_READ_STEPS),
    set(taint, apply(apply(apply(slot, '<<', 16), '|', load('int', site, SITE_RECORD.id)), '+', 1)),
  ];
}

/**
 * As `UnsetChecker.copy` into local or private memory, while the bytes of each word are alike. Says how far that was,
 * which is 0 until the monitor has given the site a ring.
 */
export function copyMarks(to: Access, from: Access): Value {
  const { size, space, cell } = from.site;
  const args = [to.address, from.address, int(size), from.location.record, apply(register('tables'), '+', cell)];
  return callRoutine(`marks ${space === 'private'}`, args, 'int', (target, source, count, record, site) => {
    const [at, ring, unset, taints, start, marks, taint] = Array.from({ length: 7 }, () => new Local('int'));
    const [stop, again] = [{}, {}];
    const wordOf = (address: Value, distance: Value): Value => apply(apply(address, '+', at), '+', distance);
    const isStray = [target, source].map((address) => compare(unsigned(address), '<', SCRATCH_SIZE));
    const base = load('int', record, REGION_RECORD.base);
    const keep = [
      jumpIf(compare(marks, '!=', TAINTED), stop),
      set(taint, load('int', wordOf(source, taints))),
      jumpIf(not(taint), stop),
    ];
    const follow = [
      when(compare(marks, '==', NEVER_WRITTEN), addRead(taint, ring, site, record, apply(start, '+', at)), keep),
      store('int', wordOf(target, taints), 0, taint),
      set(marks, int(TAINTED)),
    ];
    const words = loop(again, [
      set(marks, apply(load('int', wordOf(source, unset)), '&', load('int', apply(ring, '+', at), RING.mask))),
      when(marks, follow),
      store('int', wordOf(target, unset), 0, marks),
      set(at, apply(at, '+', 4)),
      jumpIf(compare(at, '<', count), again),
    ]);
    return [
      set(at, ZERO),
      set(ring, load('int', site, SITE_RECORD.ring)),
      block(stop, [
        jumpIf(anyOf([not(ring), ...isStray, apply(anyOf([target, source, count]), '&', 3)]), stop),
        set(unset, loadRegister('unset')),
        set(taints, load('int', ring, RING.taints)),
        set(start, apply(source, '-', space === 'private' ? apply(base, '+', loadRegister('frame')) : base)),
        words,
      ]),
      at,
    ];
  });
}
