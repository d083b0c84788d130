import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

/** A fresh clone has no record of times, and a long file that starts last leaves the other cores idle. */
class LongestFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const rank = ({ moduleId }: TestSpecification): number =>
      ['examples', 'runner', 'builtins', 'host', 'page'].findIndex((folder) => moduleId.includes(`/tests/${folder}/`));
    return (await super.sort(files)).sort((a, b) => rank(b) - rank(a));
  }
}

export default defineConfig({
  test: {
    include: ['tests/**/*.test.ts'],
    testTimeout: 120_000,
    hookTimeout: 180_000,
    // The default leaves a core idle, which doubles the run on a machine with two.
    maxWorkers: availableParallelism(),
    // A worker keeps its modules from file to file, and with them clang, the GPU and the simulator's compiled code.
    isolate: false,
    sequence: { sequencer: LongestFirst },
    // PoCL gives the same values without its vectoriser, and builds a fifth faster.
    env: { POCL_WORK_GROUP_METHOD: 'loops' },
  },
});
