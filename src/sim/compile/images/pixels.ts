/** Code for one pixel of an image whose layout is known only from its record. Each is checked like any other memory. */
import { DEFAULT_COLOR } from '../../../ir/images';
import { sizeOf } from '../../../ir/types';
import { STORAGE } from '../../machine/images';
import { FAULTED } from '../../machine/monitor';
import { IMAGE_RECORD, REGION_RECORD, REGISTERS } from '../../machine/registers';
import type { Site } from '../../machine/sites';
import { after, choose, leave, load, select, set, store, when } from '../../wasm/code';
import type { Code, Local, Value } from '../../wasm/code';
import { allOf, apply, compare, convert, int, literal, unary, unsigned, ZERO } from '../../wasm/numbers';
import { WIDTHS } from '../access';
import type { Emitter } from '../emitter';
import { decodeHalf, encodeHalf } from '../halves';
import { roundedInto } from '../inline';
import { quietAddress } from '../quiet';
import { addCount, loadRegister, register } from '../values';

type Storage = (typeof STORAGE)[number];

const PIXEL_SIZES = [4, 16, 1, 2, 8];
const LANES = [0, 1, 2, 3];

const setColor = (lane: number, value: Value): Code => store('double', ZERO, REGISTERS.color + 8 * lane, value);
const mayBeNormalised = (name: Storage): boolean => /char|short/.test(name);

export const fround = (value: Value): Value => convert(convert(value, 'float'), 'double');

/** One call of `read_image` or `write_image`. Its `site.size` follows the image that it is given. */
export interface ImageCall {
  site: Site;
  record: Value;
}

export const imageField = (record: Value, offset: number, index = 0): Value => load('int', record, offset + 4 * index);

function byStorage(record: Value, write: (name: Storage) => Code): Code {
  return STORAGE.map((name, index) =>
    when(compare(imageField(record, IMAGE_RECORD.storage), '==', index), write(name)),
  );
}

/** Leaves the colour of the pixel at an address in the register `color`. */
function decode(emitter: Emitter, image: Value, at: Value): Code {
  return emitter.shared('decode', [image, at], undefined, (record, address) => {
    const scale = emitter.temporary(convert(imageField(record, IMAGE_RECORD.scale), 'float'));
    const setLanes = (stored: (from: Value) => Value): Code => [
      LANES.map((lane) => {
        const offset = imageField(record, IMAGE_RECORD.readOffsets, lane);
        const value = convert(stored(apply(address, '+', offset)), 'double');
        return setColor(lane, choose(compare(offset, '<', 0), literal('double', DEFAULT_COLOR[lane]), value));
      }),
      leave(),
    ];
    const read = (name: Storage): Code => {
      if (name === 'half') return setLanes((from) => decodeHalf(emitter, load('ushort', from)));
      const whole = setLanes((from) => load(name, from));
      if (!mayBeNormalised(name)) return whole;
      const share = (from: Value): Value => apply(convert(load(name, from), 'float'), '/', scale);
      const normalised = setLanes((from) => (name.startsWith('u') ? share(from) : apply(share(from), 'max', -1)));
      return when(compare(scale, '!=', 0), normalised, whole);
    };
    emitter.line(byStorage(record, read));
  }).code;
}

/** Also marks the pixel as written. */
function encode(emitter: Emitter, image: Value, at: Value, lanes: Value[]): Code {
  const { isChecked } = emitter.mode;
  const args = [image, at, ...lanes.map((lane) => convert(lane, 'double'))];
  return emitter.shared(`encode ${isChecked}`, args, undefined, (record, address, ...color) => {
    const scale = imageField(record, IMAGE_RECORD.scale);
    const stored = (name: Storage, value: Value): Value => {
      if (name === 'half') return encodeHalf(emitter, value);
      if (name === 'float') return convert(value, name);
      const scaled = choose(scale, fround(apply(value, '*', convert(scale, 'double'))), value);
      return roundedInto(emitter, unary('rint', scaled), name);
    };
    const writeLane = (name: Storage, lane: number): Code => {
      const offset = imageField(record, IMAGE_RECORD.writeOffsets, lane);
      const [channel, width] = [apply(address, '+', offset), WIDTHS[sizeOf({ kind: 'scalar', name })]];
      const { code, result } = emitter.fragment(() => stored(name, color[lane]));
      return when(compare(offset, '>=', 0), [
        code,
        store(name === 'float' ? name : width, channel, 0, result),
        isChecked ? store(width, apply(channel, '+', register('unset')), 0, ZERO) : [],
      ]);
    };
    emitter.line(byStorage(record, (name) => [LANES.map((lane) => writeLane(name, lane)), leave()]));
  }).code;
}

const isInside = (record: Value, pixel: Value[]): Value =>
  allOf(pixel.map((index, axis) => compare(unsigned(index), '<', imageField(record, IMAGE_RECORD.extent, axis))));

/** Gives the offset of a pixel that is inside the image, and its address. */
function emitAccess(emitter: Emitter, { site, record }: ImageCall, pixel: Value[]): [Value, Value] {
  const { mode, bridge, monitor, machine } = emitter;
  const size = imageField(record, IMAGE_RECORD.pixelSize);
  const index = pixel.reduceRight((outer, inner, axis) =>
    apply(apply(outer, '*', imageField(record, IMAGE_RECORD.extent, axis)), '+', inner),
  );
  const offset = emitter.temporary(convert(apply(index, '*', size), 'double'));
  const tell = (image: number, at: number): number => monitor.access(machine.tables.regionAt(image), at, site);
  let address = apply(load('int', record, REGION_RECORD.base), '+', convert(offset, 'int'));
  if (mode.isObserved) address = bridge.ask('int', tell, [record, offset]);
  else if (mode.isChecked) {
    const siteRecord = apply(register('tables'), '+', site.cell);
    const ofSize = (bytes: number): Value =>
      quietAddress({ ...site, size: bytes }, site.kind as 'read' | 'write', record, offset, siteRecord);
    address = PIXEL_SIZES.reduceRight((other, bytes) => choose(compare(size, '==', bytes), ofSize(bytes), other), ZERO);
  }
  if (mode.isChecked) emitter.line(addCount(site.counter));
  return [offset, emitter.temporary(address)];
}

function stray({ bridge, monitor, machine }: Emitter, { site, record }: ImageCall, pixel: Value[]): Code {
  const tell = (image: number, ...indices: number[]): void =>
    monitor.strayPixel(machine.tables.regionAt(image), site, indices.slice(0, pixel.length));
  return [addCount(site.counter), bridge.run(tell, [record, ...pixel])];
}

function show(emitter: Emitter, event: 'load' | 'store', { site, record }: ImageCall, operands: Value[]): void {
  const { tables } = emitter.machine;
  emitter.show(
    (observation, image, offset, at, taint) => observation[event](tables.regionAt(image), offset, at, site, taint),
    [record, ...operands],
  );
}

/** A pixel lies within one aligned `long`, or fills two. */
function hasUnsetBytes(record: Value, address: Value): Value {
  const [size, marks] = [imageField(record, IMAGE_RECORD.pixelSize), apply(address, '+', register('unset'))];
  const bitsIn = (bytes: Value): Value => convert(apply(bytes, '<<', 3), 'long');
  const word = apply(load('ulong', apply(marks, '&', -8)), '>>', bitsIn(apply(address, '&', 7)));
  const own = apply(word, '<<', bitsIn(apply(int(8), '-', size)));
  return compare(choose(compare(size, '>', 8), apply(word, '|', load('ulong', marks, 8)), own), '!=', 0);
}

/** Sets the lanes of `color`, and `taint` if it is still 0. Outside the image the colour is the border's. */
export function emitPixelRead(
  emitter: Emitter,
  call: ImageCall,
  pixel: Value[],
  { color, taint, mustBeInside }: { color: Local[]; taint: Local; mustBeInside: Value },
): void {
  const { bridge, monitor, machine, mode } = emitter;
  const { site, record } = call;
  const border = color.map((local, lane) => {
    const isAbsent = compare(imageField(record, IMAGE_RECORD.readOffsets, lane), '<', 0);
    const zero = literal('double', 0);
    return set(local, DEFAULT_COLOR[lane] ? select(isAbsent, literal('double', DEFAULT_COLOR[lane]), zero) : zero);
  });
  const inside = emitter.fragment(() => {
    const [offset, address] = emitAccess(emitter, call, pixel);
    emitter.line(decode(emitter, record, address));
    emitter.line(color.map((local, lane) => set(local, load('double', ZERO, REGISTERS.color + 8 * lane))));
    if (!mode.isChecked) return;
    const trace = (image: number, at: number): number =>
      monitor.readTaint(machine.tables.regionAt(image), at, site.size, site);
    const found = emitter.temporary(
      choose(hasUnsetBytes(record, address), bridge.ask('int', trace, [record, address]), ZERO),
    );
    emitter.line(set(taint, select(taint, taint, found)));
    show(emitter, 'load', call, [offset, address, found]);
  });
  const report = mode.isChecked ? when(mustBeInside, set(taint, after(stray(emitter, call, pixel), int(FAULTED)))) : [];
  emitter.line(when(isInside(record, pixel), inside.code, [report, border]));
}

/** A write outside the image is dropped. */
export function emitPixelWrite(
  emitter: Emitter,
  call: ImageCall,
  pixel: Value[],
  color: Value[],
  taints: Value[],
): void {
  const { bridge, monitor, mode } = emitter;
  const { site, record } = call;
  const offsets = color.map((_, lane) => imageField(record, IMAGE_RECORD.writeOffsets, lane));
  const isStored = offsets.map((offset) => compare(offset, '>=', 0));
  const inside = emitter.fragment(() => {
    const [offset, address] = emitAccess(emitter, call, pixel);
    emitter.line(encode(emitter, record, address, color));
    if (!mode.isChecked) return;
    const taint = emitter.anyTaint(taints.map((each, lane) => emitter.temporary(select(isStored[lane], each, ZERO))));
    const mark = (at: number, found: number): void => monitor.writeTaint(at, site.size, found, site);
    const finish = bridge.run(() => monitor.finishWrite());
    emitter.line([when(taint, bridge.run(mark, [address, taint])), when(loadRegister('isWriteWatched'), finish)]);
    show(emitter, 'store', call, [offset, address, taint]);
  });
  emitter.line(when(isInside(record, pixel), inside.code, mode.isChecked ? stray(emitter, call, pixel) : []));
}
