/** One pixel of an image as a colour. */
import { conversion } from '../arithmetic/conversions';
import { readScalar, writeScalar } from '../bytes';
import type { ImageLayout } from '../launch';
import { CHANNEL_FORMATS, CHANNEL_LANES, channelSize, DEFAULT_COLOR, pixelSize } from './formats';

/** Undefined outside the image. */
export function pixelOffset(layout: ImageLayout, [x, y = 0, z = 0]: number[]): number | undefined {
  const { width, height, depth } = layout;
  const isInside = x >= 0 && x < width && y >= 0 && y < height && z >= 0 && z < depth;
  return isInside ? ((z * height + y) * width + x) * pixelSize(layout) : undefined;
}

/** Without an offset, the border colour. */
export function readPixel(view: DataView, offset: number | undefined, layout: ImageLayout): number[] {
  const { storedAs, scale } = CHANNEL_FORMATS[layout.channelType];
  const size = channelSize(layout);
  const color = DEFAULT_COLOR.slice();
  CHANNEL_LANES[layout.channelOrder].forEach((lanes, channel) => {
    const stored = offset === undefined ? 0 : (readScalar(view, offset + channel * size, storedAs) as number);
    for (const lane of lanes) color[lane] = scale ? Math.max(Math.fround(stored / scale), -1) : stored;
  });
  return color;
}

export function writePixel(view: DataView, offset: number, layout: ImageLayout, color: number[]): void {
  const { storedAs, scale = 1 } = CHANNEL_FORMATS[layout.channelType];
  const size = channelSize(layout);
  const narrow = conversion('double', storedAs, { saturate: true, rounding: 'rte' });
  CHANNEL_LANES[layout.channelOrder].forEach(([lane], channel) => {
    const scaled = scale === 1 ? color[lane] : Math.fround(color[lane] * scale);
    writeScalar(view, offset + channel * size, storedAs, narrow(scaled as never));
  });
}
