import type { PadBuffer } from '../../pad/schema';
import { buffers, example, type ExampleGroup, float, int, localPerItem } from './example';
import { PICTURE } from './pictures';

const grid = (type: string): PadBuffer => ({
  type,
  count: 'WIDTH * HEIGHT',
  view: { kind: 'heatmap', width: 'WIDTH' },
});
const PLATE = { type: 'float', count: 'N * N', view: { kind: 'heatmap', width: 'N' } } as const;

/** A product of sines keeps its shape as heat spreads, and shrinks by a known factor in each step. */
const mode = (waves: number): string =>
  `sinpi(${waves}.0f * (i % N + 1) / (N + 1)) * sinpi(${waves}.0f * (i / N + 1) / (N + 1))`;
const decay = (waves: number): string => `pown(1 - 0.8f * (1 - cospi(${waves}.0f / (N + 1))), STEPS)`;

export const SIMULATIONS: ExampleGroup = {
  title: 'Simulations',
  examples: [
    example('life', 'Game of Life', 'A cellular automaton, animated by ping-pong between two buffers.', {
      values: { WIDTH: 96, HEIGHT: 60, STEPS: 120 },
      buffers: {
        board: { ...grid('uchar'), init: { random: { seed: 7, min: 0, max: 1 } } },
        next: grid('uchar'),
      },
      launches: [
        {
          kernel: 'generation',
          global: ['WIDTH', 'HEIGHT'],
          local: [32, 4],
          args: buffers('board', 'next'),
          repeat: 'STEPS',
          swap: [['board', 'next']],
        },
      ],
    }),
    example('heat', 'Heat in a plate', 'An animated stencil, checked against the exact solution.', {
      values: { N: 64, STEPS: 120 },
      buffers: { plate: { ...PLATE, init: `${mode(1)} + ${mode(7)}` }, next: PLATE },
      launches: [
        {
          kernel: 'conduct',
          global: ['N', 'N'],
          local: [32, 4],
          args: [...buffers('plate', 'next'), float(0.2)],
          repeat: 'STEPS',
          swap: [['plate', 'next']],
        },
      ],
      expect: { buffers: { plate: `${decay(1)} * ${mode(1)} + ${decay(7)} * ${mode(7)}` }, tolerance: 1e-3 },
    }),
    example('reaction-diffusion', 'Reaction–diffusion', 'Two chemicals grow into an animated maze.', {
      values: { WIDTH: 128, HEIGHT: 80, STEPS: 600 },
      buffers: {
        dish: {
          ...grid('float2'),
          init: 'sin(i % WIDTH * 0.23f + i / WIDTH * 0.11f) + sin(i / WIDTH * 0.29f - i % WIDTH * i % 7 * 0.02f) + sin(i % WIDTH * 0.13f) > 2.1f ? (float2)(0.3f, 0.5f) : (float2)(0, 1)',
        },
        next: grid('float2'),
      },
      launches: [
        {
          kernel: 'react',
          global: ['WIDTH', 'HEIGHT'],
          local: [32, 4],
          args: [...buffers('dish', 'next'), float(0.03), float(0.057)],
          repeat: 'STEPS',
          swap: [['dish', 'next']],
        },
      ],
    }),
    example('n-body', 'N-body galaxies', 'Gravity between all pairs of stars, animated. Four kernels in sequence.', {
      values: { N: 384, STEPS: 120, WIDTH: 480, HEIGHT: 300 },
      buffers: {
        stars: { type: 'float4', count: 'N' },
        next: { type: 'float4', count: 'N' },
        glow: { type: 'int2', count: 'WIDTH * HEIGHT', init: '0' },
        sky: PICTURE,
      },
      launches: [
        { kernel: 'place', global: ['N'], args: buffers('stars') },
        {
          kernel: 'move',
          global: ['N'],
          local: [64],
          args: [...buffers('stars', 'next'), float(0.03), localPerItem()],
          repeat: 'STEPS',
          swap: [['stars', 'next']],
        },
        { kernel: 'shine', global: ['N'], args: [...buffers('stars', 'glow'), int('WIDTH'), int('HEIGHT')] },
        { kernel: 'develop', global: ['WIDTH * HEIGHT'], args: buffers('glow', 'sky') },
      ],
    }),
  ],
};
