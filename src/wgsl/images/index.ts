/**
 * `read_image` and `write_image` in WGSL. An image is plain bytes in a storage buffer, since WebGPU's textures lack
 * most of OpenCL's formats, its border colour and unnormalised coordinates.
 */
import { CHANNEL_FORMATS, extentOf, IMAGE_SHAPES } from '../../ir/images';
import { SAMPLER_BITS } from '../../ir/launch';
import type { ExpressionOf, StatementOf } from '../../ir/tree';
import { isFloating, type NumericType } from '../../ir/types';
import { atom, call, primary, type Code } from '../code';
import type { Library } from '../library/library';
import { numericTypeText } from '../numeric';
import { colorType, defineRoutine, loadPixelRoutine, storePixelRoutine } from './pixels';
import type { ImageAccess, ImageSite } from './pixels';

export { pixelType } from './pixels';
export type { ImageAccess };

const AXES = ['x', 'y', 'z'];

/** Every kind of coordinate as three lanes, of which the unused ones are zero. */
function threeLanes({ kind }: ImageAccess, coordinate: Code, vectorType: 'vec3i' | 'vec3f'): Code {
  const { dimensions, isArray } = IMAGE_SHAPES[kind];
  const unused = 3 - dimensions - Number(isArray);
  if (unused === 0) return atom(`${primary(coordinate)}.xyz`);
  return call(vectorType, coordinate, ...new Array<Code>(unused).fill(atom('0')));
}

/** A pixel's three indices, from one function for the sampled axes and one for an array's layer. */
function pixelAt(
  { kind, layout }: ImageAccess,
  sampled: (axis: string, size: number) => string,
  layer: (axis: string, size: number) => string,
): string {
  const { dimensions, isArray } = IMAGE_SHAPES[kind];
  const indices = extentOf(layout).map((size, axis) => {
    if (axis < dimensions) return sampled(AXES[axis], size);
    return isArray && axis === dimensions ? layer(AXES[axis], size) : '0';
  });
  return `vec3i(${indices.join(', ')})`;
}

function fetchRoutine(site: ImageSite): string {
  return defineRoutine(site, 'fetch', `(mode: u32, at: vec3i) -> ${colorType(site.image)}`, () => {
    const pixel = pixelAt(
      site.image,
      (axis, size) => `cl_sampler_address(at.${axis}, ${size}, mode)`,
      (axis, size) => `clamp(at.${axis}, 0, ${size - 1})`,
    );
    return [`return ${loadPixelRoutine(site)}(mode, ${pixel});`];
  });
}

function sampleRoutine(site: ImageSite): string {
  const { image } = site;
  const axes = AXES.slice(0, IMAGE_SHAPES[image.kind].dimensions);
  const extent = extentOf(image.layout);
  const loadAt = (index: (axis: string) => string): string => {
    const pixel = pixelAt(image, index, (axis, size) => `cl_sampler_layer(at.${axis}, ${size})`);
    return `${loadPixelRoutine(site)}(mode, ${pixel})`;
  };
  return defineRoutine(site, 'sample', `(mode: u32, at: vec3f) -> ${colorType(image)}`, () => {
    const nearest = `return ${loadAt((axis) => `${axis}.first`)};`;
    const canFilter = CHANNEL_FORMATS[image.layout.channelType].color === 'float';
    const mode = canFilter ? 'mode' : `mode & ~${SAMPLER_BITS.FILTER_LINEAR}u`;
    const taps = axes.map((axis, index) => `let ${axis} = cl_sampler_taps(at.${axis}, ${extent[index]}, ${mode});`);
    if (!canFilter) return [...taps, nearest];
    const isFar = (axis: string): string => `(corner & ${1 << axes.indexOf(axis)}u) != 0u`;
    const weights = axes.map((axis) => `select(1.0 - ${axis}.weight, ${axis}.weight, ${isFar(axis)})`);
    return [
      ...taps,
      `if (mode & ${SAMPLER_BITS.FILTER_LINEAR}u) == 0u { // CLK_FILTER_NEAREST`,
      `  ${nearest}`,
      '}',
      'var color = vec4f();',
      `for (var corner = 0u; corner < ${2 ** axes.length}u; corner++) {`,
      `  let weight = ${weights.join(' * ')};`,
      `  let pixel = ${loadAt((axis) => `select(${axis}.first, ${axis}.second, ${isFar(axis)})`)};`,
      '  color = select(color, color + weight * pixel, weight > 0.0);',
      '}',
      'return color;',
    ];
  });
}

/** Colours of the wrong type for the image are undefined in OpenCL, and are converted here. */
const convertColor = (color: Code, from: string, to: string): Code => (from === to ? color : call(to, color));

export function emitImageRead(
  image: ImageAccess,
  node: ExpressionOf<'imageRead'>,
  sampler: Code | undefined,
  coordinate: Code,
  library: Library,
): Code {
  const site = { image, library, span: node.span };
  const mode = sampler ?? atom(`${SAMPLER_BITS.ADDRESS_NONE}u`);
  const color = isFloating(node.coordinate.type)
    ? call(sampleRoutine(site), mode, threeLanes(image, coordinate, 'vec3f'))
    : call(fetchRoutine(site), mode, threeLanes(image, coordinate, 'vec3i'));
  return convertColor(color, colorType(image), numericTypeText(node.type));
}

/** A call. Writes outside the image are dropped. */
export function emitImageWrite(
  image: ImageAccess,
  node: StatementOf<'imageWrite'>,
  coordinate: Code,
  color: Code,
  library: Library,
): Code {
  const converted = convertColor(color, numericTypeText(node.color.type as NumericType), colorType(image));
  return call(
    storePixelRoutine({ image, library, span: node.span }),
    threeLanes(image, coordinate, 'vec3i'),
    converted,
  );
}
