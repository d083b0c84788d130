/** Routines that load and store one pixel of one image, written for its size and format. */
import { load, variablePlace } from '../../ir/build';
import type { Span } from '../../ir/diagnostic';
import { CHANNEL_FORMATS, CHANNEL_LANES, channelSize, DEFAULT_COLOR, extentOf, pixelSize } from '../../ir/images';
import type { ImageLayout } from '../../ir/launch';
import type { Expression } from '../../ir/tree';
import {
  FLOAT,
  laneCount,
  scalar,
  UINT,
  withLanes,
  type ImageName,
  type NumericType,
  type ScalarType,
} from '../../ir/types';
import { INTEGER_RANGES, isIntegerName } from '../../ir/arithmetic/integers';
import { atom } from '../code';
import type { Library } from '../library/library';
import { emitOperation, numericTypeText } from '../numeric';

/** How the shader reaches the bytes of one image. */
export interface ImageAccess {
  /** A WGSL identifier that no other image has. */
  name: string;
  kind: ImageName;
  layout: ImageLayout;
  /** The bits of the pixel with this number, as its `pixelType`. */
  load(pixel: string): string;
  /** A statement, without its semicolon. */
  store(pixel: string, bits: string): string;
}

/** What generating a routine for an image needs. */
export interface ImageSite {
  image: ImageAccess;
  library: Library;
  span: Span;
}

const COLOR_TYPES = { float: 'vec4f', int: 'vec4i', uint: 'vec4u' };
const WORD_SIZE = 4;
const HALF_BITS = scalar('ushort');

export const colorType = ({ layout }: ImageAccess): string => COLOR_TYPES[CHANNEL_FORMATS[layout.channelType].color];

/** What a pixel is moved as. */
export function pixelType(layout: ImageLayout): NumericType {
  const size = pixelSize(layout);
  return size < WORD_SIZE ? scalar(size === 1 ? 'uchar' : 'ushort') : withLanes(UINT, size / WORD_SIZE);
}

/** Defines `cl_<job>_<image>`, given its signature and the lines of its body. */
export function defineRoutine(
  { image, library }: ImageSite,
  job: string,
  signature: string,
  body: () => string[],
): string {
  const name = `cl_image_${job}_${image.name}`;
  return library.define(name, () => [`fn ${name}${signature} {`, ...body().map((line) => `  ${line}`), '}'].join('\n'));
}

function callHalfBuiltin(
  { library, span }: ImageSite,
  name: string,
  from: ScalarType,
  to: ScalarType,
  text: string,
): string {
  const operand: Expression = load(variablePlace({ name: 'channel', type: from, space: 'private', span }, span));
  return emitOperation({ kind: 'builtin', name, type: to, operands: [operand], span }, [atom(text)], library).text;
}

/** Local names start with `cl_` wherever they could otherwise hide the user's buffer. */
function locate(layout: ImageLayout): { isInside: string; pixel: string } {
  return {
    isInside: `all(vec3u(cl_at) < vec3u(${extentOf(layout).join(', ')}))`,
    pixel: `u32((cl_at.z * ${layout.height} + cl_at.y) * ${layout.width} + cl_at.x)`,
  };
}

/** Which word of a pixel holds a channel, and its bits there. */
function channelField(layout: ImageLayout, channel: number): { word: number; shift: number; bits: number } {
  const size = channelSize(layout);
  return { word: Math.floor((channel * size) / WORD_SIZE), shift: ((channel * size) % WORD_SIZE) * 8, bits: size * 8 };
}

function decodeChannel(site: ImageSite, channel: number): string {
  const { layout } = site.image;
  const { storedAs, scale } = CHANNEL_FORMATS[layout.channelType];
  const { word, shift, bits } = channelField(layout, channel);
  const held = pixelType(layout).kind === 'vector' ? `cl_bits.${'xyzw'[word]}` : 'cl_bits';
  if (storedAs === 'float') return `bitcast<f32>(${held})`;
  const isSigned = isIntegerName(storedAs) && INTEGER_RANGES[storedAs].isSigned;
  const whole = isSigned ? `bitcast<i32>(${held})` : held;
  const stored = bits === 32 ? whole : `extractBits(${whole}, ${shift}u, ${bits}u)`;
  if (storedAs === 'half') return callHalfBuiltin(site, 'decode_half', HALF_BITS, FLOAT, stored);
  if (!scale) return stored;
  return isSigned ? `max(f32(${stored}) / ${scale}.0, -1.0)` : `f32(${stored}) / ${scale}.0`;
}

/** `(cl_mode: u32, cl_at: vec3i) -> colour`, which is the border colour outside the image. With no branch, loads overlap. */
export function loadPixelRoutine(site: ImageSite): string {
  const { image } = site;
  const { layout } = image;
  return defineRoutine(site, 'load', `(cl_mode: u32, cl_at: vec3i) -> ${colorType(image)}`, () => {
    const { isInside, pixel } = locate(layout);
    const channels = CHANNEL_LANES[layout.channelOrder];
    const lanes = DEFAULT_COLOR.map((absent, lane) => {
      const channel = channels.findIndex((given) => given.includes(lane));
      return channel < 0 ? absent : decodeChannel(site, channel);
    });
    return [
      `let cl_is_inside = cl_sampler_stays_inside(cl_mode) | ${isInside};`,
      `let cl_bits = select(${numericTypeText(pixelType(layout))}(), ${image.load(pixel)}, cl_is_inside);`,
      `return ${colorType(image)}(`,
      ...lanes.map((lane) => `  ${lane},`),
      ');',
    ];
  });
}

/** The channel's bits, zero-extended. */
function encodeChannel(site: ImageSite, lane: number): string {
  const { storedAs, scale } = CHANNEL_FORMATS[site.image.layout.channelType];
  const value = `cl_color.${'rgba'[lane]}`;
  if (storedAs === 'half') return callHalfBuiltin(site, 'encode_half_rte', FLOAT, HALF_BITS, value);
  if (!isIntegerName(storedAs) || INTEGER_RANGES[storedAs].bits === 32) return `bitcast<u32>(${value})`;
  const { min, max, bits } = INTEGER_RANGES[storedAs];
  const whole = scale ? `${site.library.use('cl_saturate_to_int')}(round(${value} * ${scale}.0))` : value;
  return `(bitcast<u32>(clamp(${whole}, ${min}, ${max})) & 0x${'f'.repeat(bits / 4)}u)`;
}

/** `(cl_at: vec3i, cl_color)`, which does nothing outside the image. */
export function storePixelRoutine(site: ImageSite): string {
  const { image } = site;
  const { layout } = image;
  return defineRoutine(site, 'store', `(cl_at: vec3i, cl_color: ${colorType(image)})`, () => {
    const { isInside, pixel } = locate(layout);
    const words = Array.from({ length: laneCount(pixelType(layout)) }, (): string[] => []);
    CHANNEL_LANES[layout.channelOrder].forEach(([lane], channel) => {
      const { word, shift } = channelField(layout, channel);
      words[word].push(shift === 0 ? encodeChannel(site, lane) : `(${encodeChannel(site, lane)} << ${shift}u)`);
    });
    return [
      `let cl_bits = ${numericTypeText(pixelType(layout))}(`,
      ...words.map((fields) => `  ${fields.join(' | ')},`),
      ');',
      `if ${isInside} { ${image.store(pixel, 'cl_bits')}; }`,
    ];
  });
}
