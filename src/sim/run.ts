/** A machine with its checkers and its compiled kernels. Prepares each launch for the scheduler. */
import { readValue, viewOf } from '../ir/bytes';
import type { Launch } from '../ir/launch';
import type { FunctionDefinition, Scalar } from '../ir/tree';
import { Checks } from './checks';
import { compileKernel, type Mode } from './compile';
import { isAggregate } from './compile/values';
import type { CompiledKernel } from './machine/kernel';
import type { LaunchLayout } from './machine/layout';
import { Machine } from './machine/machine';
import { Observation } from './machine/observation';
import type { Observer } from './observer';
import { NULL_REGION } from './machine/region';
import { Scheduler } from './machine/scheduler';
import { DEFAULT_STEP_LIMIT } from './machine/steps';

const LAUNCH_STEPS = 20_000;

export class Run {
  readonly machine: Machine;
  readonly checks?: Checks;
  private readonly kernels = new WeakMap<FunctionDefinition, CompiledKernel>();

  constructor(
    private readonly mode: Mode,
    stepLimit = DEFAULT_STEP_LIMIT,
    Checkers = Checks,
  ) {
    this.machine = new Machine(mode.isChecked, stepLimit);
    if (mode.isChecked) this.machine.monitor = this.checks = new Checkers(this.machine);
  }

  kernelOf({ kernel, program }: Launch): CompiledKernel {
    if (!this.kernels.has(kernel)) this.kernels.set(kernel, compileKernel(kernel, program, this.mode, this.machine));
    return this.kernels.get(kernel)!;
  }

  startLaunch(index: number, launch: Launch, observer?: Observer): Scheduler {
    const { machine, mode } = this;
    const kernel = observer
      ? compileKernel(launch.kernel, launch.program, { ...mode, isObserved: true }, machine)
      : this.kernelOf(launch);
    machine.fuel -= LAUNCH_STEPS;
    machine.observation = observer && new Observation(machine, observer);
    const layout = machine.startLaunch(index, launch, kernel);
    machine.observation?.begin(layout.regions);
    machine.tables.setArguments(kernel, this.passArguments(launch, kernel, layout));
    return new Scheduler(machine, kernel, layout.framesStart);
  }

  /** Leaves its memory to the next run. It must not be used again. */
  close(): void {
    this.machine.heap.core.giveBack();
  }

  private passArguments({ kernel, args }: Launch, { layout }: CompiledKernel, launchLayout: LaunchLayout): Scalar[] {
    const { heap, tables } = this.machine;
    const values: Scalar[] = [];
    args.forEach((argument, index) => {
      const parameter = kernel.parameters[index];
      if (argument.kind !== 'value') values.push(tables.recordOf(launchLayout.arguments[index] ?? NULL_REGION));
      else if (isAggregate(parameter.type)) {
        const { base, size } = layout.regionOf(layout.argumentOf(parameter));
        heap.clear(base, size, true);
        heap.bytes.set(argument.bytes.subarray(0, size), base);
      } else {
        const value = readValue(viewOf(argument.bytes), 0, parameter.type);
        values.push(...((Array.isArray(value) ? value : [value]) as Scalar[]));
      }
    });
    return values;
  }
}
