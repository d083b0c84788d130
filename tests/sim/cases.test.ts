import { expect, test } from 'vitest';
import { casesIn, errorsOf, loadCase, runPad, unmetOf } from '../support/run';
import { applyFix, faultsOf, hintsOf } from './support';

const run = (name: string) => runPad(loadCase(name), 'sim');

test.each([...casesIn('basics'), ...casesIn('reports')])('%s meets its expectations', async (name) => {
  const outcome = await run(name);
  expect(unmetOf(outcome)).toEqual([]);
  if (outcome.buffers) expect(errorsOf(outcome).length).toBeLessThanOrEqual(1);
});

test.each(casesIn('bench').filter((name) => name.endsWith('.small')))('%s is clean', async (name) => {
  const outcome = await run(name);
  expect(faultsOf(outcome)).toEqual([]);
  expect(outcome.simulation!.checked.summary).toContain('Nothing found for these inputs and this launch');
});

test('the padded tile has no bank conflict', async () => {
  expect(hintsOf(await run('basics/bank-conflict-padded'))).toEqual([]);
});

test.each([
  ['basics/bank-conflict', '32-way bank conflict on line 8'],
  ['basics/inputs-declared-local', 'Nothing fills `left` and `right`. The host cannot'],
  ['basics/local-argument-sized-like-a-handle', 'the size of a handle'],
  ['basics/tiles-missing-second-barrier', 'overwrites it on line 10 for the next turn of the loop'],
  ['reports/bounds_uchar3_over_packed', 'A `uchar3` takes 4 bytes'],
  ['reports/divergence_early_return', 'Only 18 of 32 work-items of group 1'],
  ['reports/race_across_groups', 'holds back only the work-items of one group'],
  ['reports/race_fence_for_barrier', 'lockstep'],
  ['reports/race_shared_total', 'one update is lost'],
  ['reports/uninit_local_accumulator', 'does not start as zeros'],
  ['reports/uninit_loop_counter', '`k` is declared on line 6 without a value'],
])('%s is told its cause', async (name, words) => {
  expect((await run(name)).diagnostics.map(({ message }) => message).join('\n')).toContain(words);
});

test.each([
  ['basics/tiles-missing-second-barrier', 'Add a barrier after line 14'],
  ['reports/race_fence_for_barrier', 'Replace the fence on line 12 with a barrier'],
])('%s is proved, and its fix cures it', async (name, title) => {
  const pad = loadCase(name);
  const race = (await runPad(pad, 'sim')).diagnostics.find(({ code }) => code === 'data-race')!;
  expect(race.proof!.first).not.toBe(race.proof!.second);
  expect(race.fixes![0].title).toBe(title);
  expect(errorsOf(await runPad({ ...pad, source: applyFix(pad.source, race.fixes![0]) }, 'sim'))).toEqual([]);
});

test('a __local argument sized like a handle is offered the size that it needs', async () => {
  const [{ fixes }] = (await run('basics/local-argument-sized-like-a-handle')).diagnostics;
  expect(fixes![0].launchEdits).toEqual([{ kind: 'set-local-argument', launch: 0, argument: 2, bytes: 64 }]);
});
