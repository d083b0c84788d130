import type { PadBuffer, PadLaunch } from '../../pad/schema';
import { buffers, example, type ExampleGroup, float, int, roundedUp } from './example';

export const PICTURE: PadBuffer = {
  type: 'uchar4',
  count: 'WIDTH * HEIGHT',
  view: { kind: 'picture', width: 'WIDTH' },
};

const IMAGE: PadBuffer = {
  type: 'uchar4',
  image: { width: 'WIDTH', height: 'HEIGHT', channelOrder: 'RGBA', channelType: 'UNORM_INT8' },
};

/** A striped sun over a chequered sea: sharp edges in every direction. */
const SUNSET =
  'i / WIDTH > HEIGHT * 2 / 3 ? ((i % WIDTH / 16 + i / WIDTH / 8) % 2 ? (uchar4)(20, 30, 90, 255) : (uchar4)(60, 190, 220, 255))' +
  ' : hypot(i % WIDTH - WIDTH * 0.5f, i / WIDTH - HEIGHT * 0.42f) < HEIGHT * 0.31f && i / WIDTH % 12 < 9 ? (uchar4)(255, 220, 90, 255)' +
  ' : (uchar4)(60 + 280 * (i / WIDTH) / HEIGHT, 30 + 90 * (i / WIDTH) / HEIGHT, 120, 255)';

const EACH_PIXEL: Pick<PadLaunch, 'global' | 'local'> = { global: ['WIDTH', 'HEIGHT'], local: [32, 4] };
const ANY_SIZE: Pick<PadLaunch, 'global' | 'local'> = {
  global: [roundedUp('WIDTH', 32), roundedUp('HEIGHT', 4)],
  local: [32, 4],
};

const blurPass = (input: string, output: string, direction: number[]): PadLaunch => ({
  kernel: 'blur',
  ...ANY_SIZE,
  args: [...buffers(input, output), int('WIDTH'), int('HEIGHT'), int('RADIUS'), { type: 'int2', value: direction }],
});

export const PICTURES: ExampleGroup = {
  title: 'Pictures',
  examples: [
    example('mandelbrot', 'Mandelbrot set', 'The fractal, with smooth colours.', {
      values: { WIDTH: 640, HEIGHT: 400 },
      buffers: { picture: PICTURE },
      launches: [
        {
          kernel: 'mandelbrot',
          ...EACH_PIXEL,
          args: [...buffers('picture'), { type: 'float2', value: [-0.65, 0] }, float(3.8), int(120)],
        },
      ],
    }),
    example('newton', 'Newton’s fractal', 'Which root does Newton’s method find?', {
      values: { WIDTH: 640, HEIGHT: 400 },
      buffers: { picture: PICTURE },
      launches: [{ kernel: 'newton', ...EACH_PIXEL, args: [...buffers('picture'), float(4)] }],
    }),
    example('blur', 'Blur a photo', 'A Gaussian image blur in two passes. Try your own picture.', {
      values: { WIDTH: 384, HEIGHT: 240, RADIUS: 8 },
      buffers: { photo: { ...PICTURE, init: SUNSET }, across: PICTURE, blurred: PICTURE },
      launches: [blurPass('photo', 'across', [1, 0]), blurPass('across', 'blurred', [0, 1])],
    }),
    example('edges', 'Edges of a photo', 'The Sobel filter, with image2d_t and a sampler.', {
      values: { WIDTH: 256, HEIGHT: 160 },
      buffers: { photo: { ...IMAGE, init: SUNSET }, edges: IMAGE },
      launches: [{ kernel: 'sobel', ...ANY_SIZE, args: buffers('photo', 'edges') }],
    }),
    example('ray-tracer', 'Ray tracer', 'Spheres, shadows and reflections from __constant data.', {
      values: { WIDTH: 640, HEIGHT: 400 },
      buffers: { picture: PICTURE },
      launches: [{ kernel: 'render', ...EACH_PIXEL, args: buffers('picture') }],
    }),
  ],
};
