import { buffers, example, type ExampleGroup, float, int, roundedUp } from './example';

export const FIRST_STEPS: ExampleGroup = {
  title: 'First steps',
  examples: [
    example('vector-add', 'Add two vectors', 'The smallest useful kernel: one work-item for each element.', {
      values: { N: 1024 },
      buffers: {
        a: { type: 'float', count: 'N', init: 'i' },
        b: { type: 'float', count: 'N', init: 'i * 0.5f' },
        sum: { type: 'float', count: 'N' },
      },
      launches: [{ kernel: 'add', global: ['N'], args: buffers('a', 'b', 'sum') }],
      expect: { buffers: { sum: 'i * 1.5f' } },
    }),
    example('work-items', 'Work-items and groups', 'Global, group and local ids, shown with printf.', {
      values: { N: 128, GROUP: 32 },
      buffers: { groups: { type: 'int', count: 'N' }, places: { type: 'int', count: 'N' } },
      launches: [{ kernel: 'introduce', global: ['N'], local: ['GROUP'], args: buffers('groups', 'places') }],
      expect: { buffers: { groups: 'i / GROUP', places: 'i % GROUP' } },
    }),
    example('saxpy', 'SAXPY with a bounds check', 'A length that is no multiple of the local size.', {
      values: { N: 1000 },
      buffers: { x: { type: 'float', count: 'N', init: 'i' }, y: { type: 'float', count: 'N', init: '1' } },
      launches: [
        {
          kernel: 'saxpy',
          global: [roundedUp('N', 64)],
          local: [64],
          args: [float(2), ...buffers('x', 'y'), int('N')],
        },
      ],
      expect: { buffers: { y: '2 * i + 1' } },
    }),
    example('projectiles', 'Structs and vectors', 'Thrown balls, as a buffer of structs with float2 members.', {
      values: { N: 32 },
      buffers: {
        thrown: { type: 'float2', count: 'N', init: '(float2)(3, i + 0.5f)' },
        balls: { type: 'Ball', count: 'N' },
      },
      launches: [{ kernel: 'fly', global: ['N'], args: [...buffers('thrown', 'balls'), float(2)] }],
    }),
    example('square-wave', 'A square wave from sines', 'A Fourier series, drawn as a plot.', {
      values: { N: 1024, TERMS: 12 },
      buffers: { wave: { type: 'float', count: 'N', view: { kind: 'plot' } } },
      launches: [{ kernel: 'square_wave', global: ['N'], args: [...buffers('wave'), int('TERMS')] }],
    }),
  ],
};
