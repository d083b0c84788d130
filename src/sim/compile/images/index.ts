/** Code for `read_image`, `write_image` and the queries, as section 8 of OpenCL 1.2 defines them. */
import { colorMismatch, IMAGE_SHAPES, imageProperty, pixelSize } from '../../../ir/images';
import { SAMPLER_BITS } from '../../../ir/launch';
import type { Expression, ExpressionOf, StatementOf } from '../../../ir/tree';
import { elementOf, type ImageType, type NumericType } from '../../../ir/types';
import { COLOR_ELEMENTS } from '../../machine/images';
import { IMAGE_RECORD } from '../../machine/registers';
import { Local, select, set, when, type Value } from '../../wasm/code';
import { allOf, anyOf, apply, compare, convert, isReal, literal, unary, ZERO } from '../../wasm/numbers';
import type { Emitter } from '../emitter';
import { emitExpression, emitForAddress, requireSet } from '../expressions';
import { CLEAN, clean, kindOf, readCell, writeCell, type Lanes } from '../values';
import { emitPixelRead, emitPixelWrite, fround, imageField, type ImageCall } from './pixels';
import { addressed, addresses, clamped, inPixels } from './sampling';

const STEPS = { read: 60, write: 60, query: 20 };

/** The pixel to read along one axis, and how much of the next to blend in. */
interface Taps {
  first: Value;
  second?: { index: Value; weight: Value };
}

const shapeOf = (image: Expression): (typeof IMAGE_SHAPES)['image2d_t'] => IMAGE_SHAPES[(image.type as ImageType).name];
const newColor = (): Local[] => [0, 1, 2, 3].map(() => new Local('double'));

export function emitImageQuery(emitter: Emitter, query: ExpressionOf<'imageQuery'>): Lanes {
  const { tables } = emitter.machine;
  const [image] = emitExpression(emitter, query.image).slots;
  const answer = (record: number): number => {
    const layout = tables.regionAt(record).buffer?.image;
    return layout ? imageProperty(layout, (query.image.type as ImageType).name, query.property) : 0;
  };
  const kind = kindOf(query.type as NumericType);
  const axis = ['width', 'height', 'depth'].indexOf(query.property);
  const value =
    axis < 0 ? emitter.bridge.ask(kind, answer, [image]) : convert(imageField(image, IMAGE_RECORD.extent, axis), kind);
  return clean([emitter.temporary(value, STEPS.query)]);
}

/** Emits the access, which is skipped where there is no image. */
function withImage(emitter: Emitter, call: ImageCall, steps: number, emit: () => void): void {
  const { bridge, machine } = emitter;
  const { site, record } = call;
  const open = (image: number): void => {
    const layout = machine.tables.regionAt(image).buffer!.image!;
    const mismatch = colorMismatch(layout, site.type as NumericType, site.kind as 'read' | 'write');
    site.size = pixelSize(layout);
    if (mismatch) machine.monitor?.mismatchColor(site.span, mismatch);
  };
  const last = bridge.takeCell();
  const color = COLOR_ELEMENTS.indexOf(elementOf(site.type as NumericType).name);
  const isOther = [
    compare(readCell(last, 'int'), '!=', record),
    compare(imageField(record, IMAGE_RECORD.color), '!=', color),
  ];
  const opening = when(anyOf(isOther), [writeCell(last, record), bridge.run(open, [record])]);
  emitter.line(when(imageField(record, IMAGE_RECORD.pixelSize), [opening, emitter.fragment(emit).code]), steps);
}

function tapsAlong(emitter: Emitter, record: Value, coordinate: Value, axis: number, sampler: Value): Taps {
  const size = imageField(record, IMAGE_RECORD.extent, axis);
  if (!isReal(coordinate.kind)) return { first: emitter.temporary(addressed(emitter, coordinate, size, sampler)) };
  const position = emitter.temporary(inPixels(emitter, coordinate, size, sampler));
  const isFloat = compare(imageField(record, IMAGE_RECORD.color), '==', COLOR_ELEMENTS.indexOf('float'));
  const isLinear = allOf([isFloat, compare(apply(sampler, '&', SAMPLER_BITS.FILTER_LINEAR), '!=', 0)]);
  const from = emitter.temporary(select(isLinear, fround(apply(position, '-', 0.5)), unary('floor', position)));
  const index = emitter.temporary(convert(unary('floor', from), 'int'));
  const weight = emitter.temporary(apply(from, '-', convert(index, 'double')));
  return {
    first: emitter.temporary(addressed(emitter, index, size, sampler)),
    second: { index: emitter.temporary(addressed(emitter, apply(index, '+', 1), size, sampler)), weight },
  };
}

/** A read without a sampler has no addressing mode. */
export function emitImageRead(emitter: Emitter, node: ExpressionOf<'imageRead'>): Lanes {
  const [image, coordinate] = [node.image, node.coordinate].map((operand) => emitForAddress(emitter, operand));
  const given = node.sampler ? emitForAddress(emitter, node.sampler) : clean([ZERO]);
  requireSet(emitter, [coordinate, given], 'index', node.span);
  const [[record], sampler] = [image.slots, convert(given.slots[0], 'int')];
  const call = { record, site: emitter.site({ kind: 'read', space: 'global', span: node.span, type: node.type }) };
  const [result, taint, mustBeInside] = [newColor(), new Local('int'), addresses(sampler, SAMPLER_BITS.ADDRESS_NONE)];

  /** Reads the second pixel only if it has any weight, so a read at a pixel's centre touches no other. */
  function blend(taps: Taps[], outer: Value[], color: Local[]): void {
    if (taps.length === 0) return emitPixelRead(emitter, call, outer, { color, taint, mustBeInside });
    const [inner, { first, second }, far] = [taps.slice(0, -1), taps.at(-1)!, newColor()];
    blend(inner, [first, ...outer], color);
    if (!second) return;
    const { index, weight } = second;
    const { code } = emitter.fragment(() => blend(inner, [index, ...outer], far));
    const rest = apply(literal('double', 1), '-', weight);
    const mixed = color.map((near, lane) =>
      set(near, fround(apply(apply(rest, '*', near), '+', apply(weight, '*', far[lane])))),
    );
    emitter.line(when(compare(weight, '!=', 0), [code, mixed]));
  }

  emitter.line([result.map((lane) => set(lane, literal('double', 0))), set(taint, ZERO)]);
  withImage(emitter, call, STEPS.read, () => {
    const { dimensions, isArray } = shapeOf(node.image);
    const lanes = coordinate.slots;
    const taps = lanes.slice(0, dimensions).map((lane, axis) => tapsAlong(emitter, record, lane, axis, sampler));
    if (!isArray) return blend(taps, [], result);
    const layer = lanes[dimensions];
    const whole = emitter.temporary(isReal(layer.kind) ? convert(unary('rint', layer), 'int') : layer);
    blend(taps, [emitter.temporary(clamped(whole, imageField(record, IMAGE_RECORD.extent, dimensions)))], result);
  });
  const kind = kindOf(node.type as NumericType);
  const slots = result.map((lane) => emitter.temporary(convert(isReal(kind) ? lane : convert(lane, 'long'), kind)));
  return { slots, taints: slots.map(() => (emitter.mode.isChecked ? taint : CLEAN)) };
}

export function emitImageWrite(emitter: Emitter, node: StatementOf<'imageWrite'>): void {
  const [image, coordinate] = [node.image, node.coordinate].map((operand) => emitForAddress(emitter, operand));
  const { slots, taints } = emitExpression(emitter, node.color);
  requireSet(emitter, [coordinate], 'index', node.span);
  const site = emitter.site({ kind: 'write', space: 'global', span: node.span, type: node.color.type });
  const [call, { dimensions, isArray }] = [{ record: image.slots[0], site }, shapeOf(node.image)];
  const pixel = coordinate.slots.slice(0, dimensions + Number(isArray));
  withImage(emitter, call, STEPS.write, () => emitPixelWrite(emitter, call, pixel, slots, taints));
}
