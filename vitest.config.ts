import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 180_000,
    // The default leaves a core idle, which doubles the run on a machine with two.
    maxWorkers: availableParallelism(),
  },
});
