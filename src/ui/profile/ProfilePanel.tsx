import { Pin, PinOff, Square, Timer } from 'lucide-react';
import { type ReactNode, useEffect } from 'react';
import type { Outcome } from '../../runner/outcome';
import { Button, EmptyState, Prose } from '../controls';
import { type Run, runPad, sameExperiment, useStore } from '../store';
import { figuresOf } from './figures';
import { GpuTime } from './GpuTime';
import { LineTraffic } from './LineTraffic';
import { LocalSizeSweep } from './LocalSizeSweep';
import { isQuick, measure, pin, stopMeasuring, useMeasurements } from './measurements';
import { PinnedComparison } from './PinnedComparison';
import './profile.css';

const launched = (outcome: Outcome | undefined): Outcome | undefined =>
  outcome?.launches.length && outcome.buffers ? outcome : undefined;

function Profile({ run, outcome }: { run: Run; outcome: Outcome }): ReactNode {
  const { pad, sim, status } = run;
  const gpu = launched(run.gpu);
  const device = useStore((state) => state.device);
  const isStale = useStore((state) => !sameExperiment(state.pad, pad));
  const { latest, pinned, isBusy } = useMeasurements();
  const measurement = latest && sameExperiment(latest.pad, pad) ? latest : undefined;
  const timing = measurement && 'timing' in measurement ? measurement.timing : undefined;
  const present = figuresOf(pad, outcome, sim?.simulation, timing?.medianMs);

  // After the simulator, which would compete for the processor.
  const isDue = !measurement && status === 'finished';
  useEffect(() => {
    if (isDue && gpu && isQuick(gpu)) void measure(pad, gpu);
  }, [isDue, pad, gpu]);

  function time(): ReactNode {
    if (device.status !== 'ready') return <p className="muted">Timing needs WebGPU. The counts below do not.</p>;
    if (timing)
      return <GpuTime timing={timing} launches={outcome.launches} isSoftware={device.description.isSoftware} />;
    const text =
      measurement && 'error' in measurement
        ? measurement.error
        : 'Measure warms the kernels up, then times several runs.';
    return (
      <p className="muted">
        <Prose text={isBusy ? 'Measuring…' : text} />
      </p>
    );
  }

  return (
    <div className="profile" role="region" aria-label="Profile of the last run" tabIndex={0} aria-busy={isBusy}>
      <section>
        <header>
          <h3>GPU time {isStale && <span className="badge warning">Edited since this run</span>}</h3>
          {isBusy && (
            <Button small icon={Square} onClick={stopMeasuring}>
              Stop measuring
            </Button>
          )}
          {gpu && (
            <Button small icon={Timer} disabled={isBusy} onClick={() => measure(pad, gpu)}>
              Measure
            </Button>
          )}
          <Button small icon={Pin} disabled={status === 'running' || isBusy} onClick={() => pin(present)}>
            Pin this run
          </Button>
        </header>
        {time()}
      </section>
      {pinned && (
        <section>
          <header>
            <h3>Against the pinned run</h3>
            <Button small variant="quiet" icon={PinOff} onClick={() => pin(undefined)}>
              Unpin
            </Button>
          </header>
          <PinnedComparison pinned={pinned} present={present} />
        </section>
      )}
      {sim?.simulation && <LineTraffic pad={pad} simulation={sim.simulation} diagnostics={sim.diagnostics} />}
      {!sim && status === 'running' && <p className="muted">The simulator is counting memory accesses…</p>}
      {gpu && <LocalSizeSweep pad={pad} outcome={gpu} />}
    </div>
  );
}

export function ProfilePanel(): ReactNode {
  const run = useStore((state) => state.run);
  const outcome = launched(run?.gpu) ?? launched(run?.sim);
  if (run && outcome) return <Profile run={run} outcome={outcome} />;
  if (run?.status === 'running') return <EmptyState>Running…</EmptyState>;
  return (
    <EmptyState>
      {run?.status === 'finished'
        ? 'The launches did not run. Problems says why.'
        : 'Times and counts appear here after a run.'}
      <Button onClick={() => void runPad()}>Run now</Button>
    </EmptyState>
  );
}
