/** The shaders of one kernel on one device: which form serves a launch, each generated once. */
import { volume, type Launch } from '../ir/launch';
import { estimateLaunch, type LaunchEstimate } from '../runtime/estimate';
import { generateShader } from '../wgsl';
import { fits } from '../wgsl/bind';
import { LARGEST_FOR_SOFTWARE, type Shader, type ShaderOptions, type Tuning } from '../wgsl/shader';

export interface ChosenShader {
  shader: Shader;
  tuned: boolean;
  tuning?: Tuning;
}

/** Past this, tuning saves more than its pipeline costs, though that pipeline serves one launch only. */
const STEPS_WORTH_TUNING = 1e8;
/** A kernel whose arguments keep changing would be compiled anew for each launch, so only its first few are tuned. */
const MOST_TUNED = 16;
const MOST_ESTIMATED = 16;
const MOST_KEPT = 64;

export class KernelShaders {
  private readonly kept: (ChosenShader & { sliceable: boolean })[] = [];
  private readonly estimates = new Map<Launch, LaunchEstimate>();
  private tunedCount = 0;
  private perItem?: { launch: Launch; plain?: Shader } & LaunchEstimate;

  /** What trials found. Each holds for the launches that its shader fits. */
  private readonly verdicts: { shader: Shader; tuning?: Tuning }[] = [];

  /** Where `options.tuned` is left out, only heavy launches are tuned, and with `measures` only once a trial says so. */
  constructor(
    private readonly options: ShaderOptions,
    private readonly measures: boolean,
  ) {}

  /** Past its first launches, one that the last plain shader fits is taken to be like the launch before. */
  estimate(launch: Launch): LaunchEstimate {
    const known = this.estimates.get(launch);
    if (known) return known;
    const items = volume(launch.globalSize);
    const { perItem } = this;
    if (this.estimates.size === MOST_ESTIMATED && perItem?.plain && fits(perItem.plain, launch))
      return { steps: perItem.steps * items, isBounded: perItem.isBounded };
    const estimate = estimateLaunch(launch);
    if (this.estimates.size < MOST_ESTIMATED) this.estimates.set(launch, estimate);
    this.perItem = { launch, steps: estimate.steps / items, isBounded: estimate.isBounded };
    return estimate;
  }

  /** `steps` are those of the launch with all its repeats. */
  wantsTrial(launch: Launch, steps: number): boolean {
    const isWorthIt = this.measures && steps > STEPS_WORTH_TUNING && this.verdicts.length < MOST_TUNED;
    return isWorthIt && !this.verdictOn(launch);
  }

  /** `shader` is the winner, or else a tuned one that lost. Without a tuning, the plain form won. */
  settle(shader: Shader, tuning: Tuning | undefined): void {
    this.verdicts.push({ shader, tuning });
  }

  choose(launch: Launch, steps: number, sliceable: boolean): ChosenShader {
    const chosen = this.measures ? this.measured(launch, sliceable) : this.unmeasured(launch, steps, sliceable);
    if (!chosen.tuned && this.perItem?.launch === launch) this.perItem.plain = chosen.shader;
    return chosen;
  }

  take(launch: Launch, sliceable: boolean, tuned: boolean, tuning?: Tuning): ChosenShader {
    const known = this.find(launch, sliceable, tuned, tuning);
    if (known) return known;
    const shader = generateShader(launch.program, launch, { ...this.options, tuned, tuning, sliceable });
    if (tuned) this.tunedCount++;
    this.kept.unshift({ shader, tuned, tuning, sliceable });
    this.kept.splice(MOST_KEPT);
    return this.kept[0];
  }

  private find(launch: Launch, sliceable: boolean, tuned: boolean, tuning?: Tuning): ChosenShader | undefined {
    return this.kept.find(
      (one) => one.tuned === tuned && one.tuning === tuning && one.sliceable === sliceable && fits(one.shader, launch),
    );
  }

  private verdictOn(launch: Launch): { tuning?: Tuning } | undefined {
    return this.verdicts.find(({ shader }) => fits(shader, launch));
  }

  private measured(launch: Launch, sliceable: boolean): ChosenShader {
    const tuning = this.verdictOn(launch)?.tuning;
    return this.take(launch, sliceable, tuning !== undefined, tuning);
  }

  private unmeasured(launch: Launch, steps: number, sliceable: boolean): ChosenShader {
    const { tuned: forced, tuning, isForSoftware } = this.options;
    const hasRoom = (): boolean =>
      this.tunedCount < MOST_TUNED || this.find(launch, sliceable, true, tuning) !== undefined;
    const tuned = forced ?? (steps > STEPS_WORTH_TUNING && hasRoom());
    const preferred = this.take(launch, sliceable, tuned, tuned ? tuning : undefined);
    // Unrolled, a kernel can cost a driver on the CPU more to build than it saves.
    const isTooLarge = tuned && !forced && isForSoftware && preferred.shader.size > LARGEST_FOR_SOFTWARE;
    return isTooLarge ? this.take(launch, sliceable, false) : preferred;
  }
}
