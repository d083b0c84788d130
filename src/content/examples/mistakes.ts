/** These pads expect no diagnostic, so that mending one leaves nothing to report. */
import { buffers, example, type ExampleGroup, int, roundedUp } from './example';

export const MISTAKES: ExampleGroup = {
  title: 'Find the mistake',
  examples: [
    example('missing-barrier', 'A missing barrier', 'A data race that often gives the right answer.', {
      buffers: { input: { type: 'int', count: 64, init: 'i' }, output: { type: 'int', count: 64 } },
      launches: [{ kernel: 'rotate_left', global: [64], local: [32], args: buffers('input', 'output') }],
    }),
    example('lost-updates', 'Lost updates', 'A race on one counter, which needs an atomic.', {
      buffers: { numbers: { type: 'int', count: 1024, init: 'i' }, count: { type: 'int', count: 1, init: '0' } },
      launches: [{ kernel: 'count_even', global: [1024], local: [64], args: buffers('numbers', 'count') }],
    }),
    example('unset-counter', 'A counter that nobody cleared', 'Uninitialised __local memory.', {
      buffers: { numbers: { type: 'int', count: 256, init: 'i % 4 - 1' }, counts: { type: 'int', count: 4 } },
      launches: [{ kernel: 'count_positive', global: [256], local: [64], args: buffers('numbers', 'counts') }],
    }),
    example('off-by-one', 'Off by one', 'A read out of bounds that no GPU reports.', {
      values: { N: 64 },
      buffers: { samples: { type: 'float', count: 'N', init: 'i * i' }, steps: { type: 'float', count: 'N' } },
      launches: [{ kernel: 'differences', global: ['N'], args: [...buffers('samples', 'steps'), int('N')] }],
    }),
    example('early-return', 'A return before a barrier', 'Barrier divergence from an innocent bounds check.', {
      values: { N: 100 },
      buffers: { input: { type: 'int', count: 'N', init: 'i * 3' }, output: { type: 'int', count: 'N' } },
      launches: [
        {
          kernel: 'subtract_first',
          global: [roundedUp('N', 32)],
          local: [32],
          args: [...buffers('input', 'output'), int('N')],
        },
      ],
    }),
  ],
};
