/** `read_image` and `write_image` on an image's bytes, as section 8 of OpenCL 1.2 defines them. */
import { scalarOf } from '../arithmetic/conversions';
import { rint } from '../arithmetic/floats';
import { clampTo } from '../arithmetic/integers';
import { SAMPLER_BITS, type ImageLayout } from '../launch';
import type { ExpressionOf, Value } from '../tree';
import { elementOf, type ImageName, type NumericType } from '../types';
import { extentOf, IMAGE_SHAPES } from './formats';
import { Pixels } from './pixels';
import { addressed, addressingOf, onePixel, tapsAlong, type Taps } from './sampling';

export { CHANNEL_FORMATS, CHANNEL_LANES, colorMismatch, imageProperty, pixelSize } from './formats';

export interface Image {
  kind: ImageName;
  layout: ImageLayout;
  bytes: Uint8Array;
}

export interface PixelListener {
  /** Called before the pixel at this offset is read or written. */
  touched(byteOffset: number): void;
  /** A write outside the image, or a read outside it with no addressing mode: both are undefined in OpenCL. */
  outOfRange(pixel: number[]): void;
}

/** Making these takes longer than a read does, so they are kept for as long as the memory that they view. */
const opened = new WeakMap<ArrayBufferLike, Pixels[]>();

function pixelsOf({ layout, bytes }: Image): Pixels {
  const known = opened.get(bytes.buffer) ?? [];
  const found = known.find((pixels) => pixels.layout === layout && pixels.view.byteOffset === bytes.byteOffset);
  if (found) return found;
  const pixels = new Pixels(layout, bytes);
  opened.set(bytes.buffer, [...known, pixels]);
  return pixels;
}

const laneOf = (coordinate: Value, axis: number): number =>
  (Array.isArray(coordinate) ? coordinate[axis] : coordinate) as number;

/** Without the lanes that the kind of image does not use. */
function usedLanes(kind: ImageName, coordinate: Value): number[] {
  const { dimensions, isArray } = IMAGE_SHAPES[kind];
  return Array.isArray(coordinate)
    ? (coordinate.slice(0, dimensions + Number(isArray)) as number[])
    : [coordinate as number];
}

function tapsByAxis({ kind, layout }: Image, coordinate: Value, isFloat: boolean, sampler: number): Taps[] {
  const { dimensions, isArray } = IMAGE_SHAPES[kind];
  return extentOf(layout).map((size, axis) => {
    if (axis >= dimensions + Number(isArray)) return onePixel(0);
    const position = laneOf(coordinate, axis);
    if (axis === dimensions) return onePixel(clampTo(rint(position) || 0, 0, size - 1));
    return isFloat ? tapsAlong(position, size, sampler) : onePixel(addressed(position, size, sampler));
  });
}

/** Calls `read` for the second pixel only if it has any weight, so a read at a pixel's centre touches no other. */
function blend({ first, second, weight }: Taps, read: (index: number) => number[]): number[] {
  const color = read(first);
  if (weight === 0) return color;
  const far = read(second);
  for (let lane = 0; lane < 4; lane++) color[lane] = Math.fround((1 - weight) * color[lane] + weight * far[lane]);
  return color;
}

/** A read without a sampler has no addressing mode. Outside the image that gives the border colour. */
export function readImage(
  image: Image,
  node: ExpressionOf<'imageRead'>,
  sampler: number | undefined,
  coordinate: Value,
  listener?: PixelListener,
): number[] {
  const pixels = pixelsOf(image);
  const [stored, wanted] = [pixels.format.color, elementOf(node.type).name];
  const mode = (sampler ?? 0) & (stored === 'float' ? -1 : ~SAMPLER_BITS.FILTER_LINEAR);
  const isFloat = elementOf(node.coordinate.type as NumericType).name === 'float';
  const taps = tapsByAxis(image, coordinate, isFloat, mode);
  const readPixel = (x: number, y: number, z: number): number[] => {
    const offset = pixels.offsetOf(x, y, z);
    if (offset !== undefined) listener?.touched(offset);
    else if (addressingOf(mode) === SAMPLER_BITS.ADDRESS_NONE) listener?.outOfRange(usedLanes(image.kind, [x, y, z]));
    return pixels.read(offset);
  };
  const color = blend(taps[2], (z) => blend(taps[1], (y) => blend(taps[0], (x) => readPixel(x, y, z))));
  return wanted === stored ? color : color.map((lane) => scalarOf(wanted, lane) as number);
}

/** A write outside the image is dropped. */
export function writeImage(image: Image, coordinate: Value, color: Value, listener?: PixelListener): void {
  const pixels = pixelsOf(image);
  const pixel = usedLanes(image.kind, coordinate);
  const offset = pixels.offsetOf(pixel[0], pixel[1], pixel[2]);
  if (offset === undefined) return listener?.outOfRange(pixel);
  listener?.touched(offset);
  pixels.write(offset, color as number[]);
}
