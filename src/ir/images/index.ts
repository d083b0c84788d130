/** `read_image` and `write_image` on an image's bytes, as section 8 of OpenCL 1.2 defines them. */
import { conversion } from '../arithmetic/conversions';
import { rint } from '../arithmetic/floats';
import { clampTo } from '../arithmetic/integers';
import { viewOf } from '../bytes';
import { SAMPLER_BITS, type ImageLayout } from '../launch';
import type { ExpressionOf, Value } from '../tree';
import { elementOf, isFloating, type ImageName } from '../types';
import { CHANNEL_FORMATS, extentOf, IMAGE_SHAPES } from './formats';
import { pixelOffset, readPixel, writePixel } from './pixels';
import { addressed, addressingOf, tapsAlong, type Tap } from './sampling';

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

/** Without the unused last lane of a 3D coordinate. */
function axesOf(kind: ImageName, coordinate: Value): number[] {
  const { dimensions, isArray } = IMAGE_SHAPES[kind];
  return Array.isArray(coordinate)
    ? (coordinate.slice(0, dimensions + Number(isArray)) as number[])
    : [coordinate as number];
}

function tapsByAxis({ kind, layout }: Image, axes: number[], isFloat: boolean, sampler: number): Tap[][] {
  const extent = extentOf(layout);
  return axes.map((coordinate, axis) => {
    const size = extent[axis];
    if (axis === IMAGE_SHAPES[kind].dimensions)
      return [{ index: clampTo(rint(coordinate) || 0, 0, size - 1), weight: 1 }];
    return isFloat
      ? tapsAlong(coordinate, size, sampler)
      : [{ index: addressed(coordinate, size, sampler), weight: 1 }];
  });
}

/** A read without a sampler has no addressing mode. Outside the image that gives the border colour. */
export function readImage(
  image: Image,
  node: ExpressionOf<'imageRead'>,
  sampler: number | undefined,
  coordinate: Value,
  listener?: PixelListener,
): number[] {
  const { layout } = image;
  const [stored, wanted] = [CHANNEL_FORMATS[layout.channelType].color, elementOf(node.type).name];
  const mode = (sampler ?? 0) & (stored === 'float' ? -1 : ~SAMPLER_BITS.FILTER_LINEAR);
  const taps = tapsByAxis(image, axesOf(image.kind, coordinate), isFloating(node.coordinate.type), mode);
  const view = viewOf(image.bytes);

  const blend = (pixel: number[]): number[] => {
    if (pixel.length < taps.length) {
      const [first, second] = taps[pixel.length];
      const near = blend([...pixel, first.index]);
      if (!second) return near;
      return blend([...pixel, second.index]).map((far, lane) => first.weight * near[lane] + second.weight * far);
    }
    const offset = pixelOffset(layout, pixel);
    if (offset !== undefined) listener?.touched(offset);
    else if (addressingOf(mode) === SAMPLER_BITS.ADDRESS_NONE) listener?.outOfRange(pixel);
    return readPixel(view, offset, layout);
  };
  const convert = conversion(stored, wanted);
  return blend([]).map((lane) => convert(lane as never) as number);
}

/** A write outside the image is dropped. */
export function writeImage(image: Image, coordinate: Value, color: Value, listener?: PixelListener): void {
  const pixel = axesOf(image.kind, coordinate);
  const offset = pixelOffset(image.layout, pixel);
  if (offset === undefined) return listener?.outOfRange(pixel);
  listener?.touched(offset);
  writePixel(viewOf(image.bytes), offset, image.layout, color as number[]);
}
