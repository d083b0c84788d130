/** What a first visit shows. It stands alone so that the page can start without loading the other examples. */
import { type Pad, PAD_VERSION } from '../../pad/schema';
import source from './kernels/reverse.cl?raw';

export const FIRST_EXAMPLE: Pad = {
  version: PAD_VERSION,
  title: 'Reverse within a group',
  source,
  options: '-DGROUP=GROUP',
  values: { N: 128, GROUP: 32 },
  buffers: { input: { type: 'int', count: 'N', init: 'i' }, output: { type: 'int', count: 'N' } },
  launches: [{ kernel: 'reverse', global: ['N'], local: ['GROUP'], args: [{ buffer: 'input' }, { buffer: 'output' }] }],
};
