/** Times the shaders of `by-hand/`, which show how near to native WebGPU can come. Each serves one large pad. */
import { basename } from 'node:path';
import { openDawn } from '../src/cli/dawn';
import { mayBeWritten } from '../src/export/model';
import { Batch } from '../src/gpu/batch';
import { Connection } from '../src/gpu/connection';
import { DeviceMemory } from '../src/gpu/memory';
import { logOf, type ReadyPad } from '../src/pad/commands';
import { median } from '../src/runner/timing';
import { launchesIn } from '../src/runtime/commands';
import { generateShader } from '../src/wgsl';
import type { Results } from './native';

const SHADERS = import.meta.glob<string>('./by-hand/*.wgsl', { query: '?raw', import: 'default', eager: true });

export const shaderByHand = (padPath: string): string | undefined =>
  SHADERS[`./by-hand/${basename(padPath, '.large.json')}.wgsl`];

/** The shader has the bindings and workgroups of the usual tuned form. */
export async function timeByHand(
  wgsl: string,
  ready: ReadyPad,
  runs: { warmUp: number; samples: number },
): Promise<Results & { ms: number }> {
  const connection = await Connection.open(await openDawn());
  const memory = new DeviceMemory(connection);
  const [launch] = launchesIn(logOf(ready));
  const shader = {
    ...generateShader(launch.program, launch, { limits: connection.description.limits, tuned: true }),
    wgsl,
    entryPoint: 'main',
  };
  const dispatch = { ...shader, shader, pipeline: await connection.pipelines.of(shader) };
  const buffers = ready.buffers.map((buffer) => ({ ...buffer, bytes: new Uint8Array(buffer.size) }));
  const reads = ready.buffers.map(
    (buffer, at) => ({ kind: 'read', buffer, offset: 0, size: buffer.size, into: buffers[at].bytes }) as const,
  );
  for (const buffer of ready.buffers) memory.transfer({ kind: 'allocate', buffer });
  const times: number[] = [];
  while (times.length < runs.warmUp + runs.samples) {
    for (const buffer of ready.buffers.filter((each) => times.length === 0 || mayBeWritten(each, [launch])))
      memory.transfer({
        kind: 'write',
        buffer,
        offset: 0,
        bytes: ready.contents.get(buffer) ?? new Uint8Array(buffer.size),
      });
    if (!connection.description.isSoftware) await connection.clocks.raise();
    const [{ ms }] = await new Batch(connection, memory, [dispatch], reads).results();
    times.push(ms!);
  }
  connection.close();
  return { buffers, ms: median(times.slice(runs.warmUp)) };
}
