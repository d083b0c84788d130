import { ChevronLeft, ChevronRight, Pause, Play } from 'lucide-react';
import { useMemo, type ReactNode } from 'react';

import { isBarrierStep, lastStep } from '../../sim/trace/steps';
import type { Trace } from '../../sim/trace/trace';
import { Button, IconButton, Select } from '../controls';
import type { Finding } from './findings';
import type { Playback, Stride } from './playback';
import { whenText } from './wording';

const STRIDES: Stride[] = ['statement', 'barrier', 'breakpoint'];
const SPEEDS = [1, 2, 4, 16, 0.5];
/** More ticks than this would be one smear. */
const MOST_TICKS = 80;

interface TransportProps {
  trace: Trace;
  step: number;
  playback: Playback;
  findings: Finding[];
}

function Scrubber({ trace, step, playback, findings }: TransportProps): ReactNode {
  const last = lastStep(trace);
  const barriers = useMemo(() => [...trace.steps.kind.keys()].filter((at) => isBarrierStep(trace, at)), [trace]);
  const tick = (at: number, className: string, key: number): ReactNode => (
    <span key={key} className={className} style={{ left: `${(100 * at) / last}%` }} />
  );
  return (
    <div className="memory-scrubber">
      <div className="memory-track" aria-hidden>
        <span className="passed" style={{ width: `${(100 * step) / last}%` }} />
        {barriers.length <= MOST_TICKS && barriers.map((at) => tick(at, 'barrier', at))}
        {findings.map((finding, index) => tick(finding.step, `finding ${finding.diagnostic.severity}`, index))}
      </div>
      <input
        type="range"
        aria-label="Step"
        aria-valuetext={`${step} of ${last}, ${step === last ? 'the end' : whenText(trace, step)}`}
        max={last}
        value={step}
        onChange={({ target }) => playback.goTo(target.valueAsNumber)}
      />
    </div>
  );
}

export function Transport(props: TransportProps): ReactNode {
  const { stride, setStride, speed, setSpeed, playing, toggle, move } = props.playback;

  return (
    <div className="memory-transport">
      <div className="memory-buttons">
        <IconButton
          icon={playing === -1 ? Pause : Play}
          label={playing === -1 ? 'Pause' : 'Play backwards'}
          className="icon-only mirrored"
          onClick={() => toggle(-1)}
        />
        <IconButton icon={ChevronLeft} label="Step back" onClick={() => move(-1)} />
        <IconButton
          icon={playing === 1 ? Pause : Play}
          label={playing === 1 ? 'Pause' : 'Play'}
          variant="primary"
          onClick={() => toggle(1)}
        />
        <IconButton icon={ChevronRight} label="Step forward" onClick={() => move(1)} />
      </div>
      <Scrubber {...props} />

      <Select
        aria-label="Step by"
        value={stride}
        choices={STRIDES.map((value) => ({ value, label: `By ${value}` }))}
        onChange={setStride}
      />
      <Button
        small
        variant="quiet"
        className="memory-speed memory-optional"
        title="Speed"
        aria-label={`Speed ${speed}×`}
        onClick={() => setSpeed(SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length])}
      >
        {speed}×
      </Button>
    </div>
  );
}
