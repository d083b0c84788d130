/**
 * What a trial found for a launch, checked against its next real runs. A trial runs the launch by itself, and among
 * other launches a large form can be the slower one.
 */
import type { Shader, Tuning } from '../wgsl/shader';

/** The first runs after the trial. Each form runs twice in a row, since a run after another form may be slower. */
const PLAIN_TURNS = [2, 3];
const TUNED_RUNS = 3;
const MOST_SLOWDOWN = 1.05;

export class Verdict {
  private turns = 0;
  private tunedRuns = 0;
  private readonly leastMs = { tuned: Infinity, plain: Infinity };

  /** `shader` is the winner, or else a tuned one that lost. Without a tuning, the plain form won. */
  constructor(
    readonly shader: Shader,
    public tuning: Tuning | undefined,
  ) {}

  /** The form for the next run of the whole launch, and where to tell its time. */
  next(): { tuning?: Tuning; onTimed?: (ms: number) => void } {
    if (!this.tuning || this.tunedRuns >= TUNED_RUNS) return { tuning: this.tuning };
    const form = PLAIN_TURNS.includes(this.turns++) ? 'plain' : 'tuned';
    return { tuning: form === 'tuned' ? this.tuning : undefined, onTimed: (ms) => this.learn(form, ms) };
  }

  private learn(form: 'tuned' | 'plain', ms: number): void {
    const { leastMs } = this;
    leastMs[form] = Math.min(leastMs[form], ms);
    if (form === 'tuned' && ++this.tunedRuns === TUNED_RUNS && leastMs.tuned > MOST_SLOWDOWN * leastMs.plain)
      this.tuning = undefined;
  }
}
