import { Play, Square } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { Button } from '../controls';
import { runPad, sameExperiment, stopRun, useStore, type PageState } from '../store';

/** Most runs end sooner, and a Stop that flashed by would only catch double clicks. */
const STOP_DELAY_MILLISECONDS = 400;

function runState({ pad, run }: PageState): string {
  if (!run) return 'idle';
  return run.status === 'running' || sameExperiment(run.pad, pad) ? run.status : 'stale';
}

export function RunButton(): ReactNode {
  const state = useStore(runState);
  const [isLong, setLong] = useState(false);
  useEffect(() => {
    if (state !== 'running') return;
    const timer = setTimeout(() => setLong(true), STOP_DELAY_MILLISECONDS);
    return () => {
      clearTimeout(timer);
      setLong(false);
    };
  }, [state]);

  const canStop = isLong && state === 'running';
  return (
    <Button
      variant="primary"
      className="run-button"
      icon={canStop ? Square : Play}
      title={canStop ? undefined : 'Run on the GPU and check in the simulator (Ctrl+Enter)'}
      aria-keyshortcuts="Control+Enter"
      data-run-state={state}
      onClick={() => (canStop ? stopRun() : runPad())}
    >
      {canStop ? 'Stop' : 'Run'}
    </Button>
  );
}
