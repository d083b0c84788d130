/** The device that a run gets: the simulator, the GPU, or both. */
import type { GpuDevice, GpuOptions } from '../gpu/device';
import type { GpuEngine } from '../gpu/engine';
import { DiagnosticError } from '../ir/diagnostic';
import type { Device } from '../runtime/device';
import { PairedDevice } from '../runtime/paired';
import { SimulatorDevice, type SimulatorOptions } from '../sim';
import type { EngineName } from './outcome';

export interface Engines extends GpuOptions {
  /** Gives the values. Without it the simulator does. */
  gpu?: GpuEngine;
  /** The simulator checks the GPU's run too, on a sample where it is large. */
  isPaired?: boolean;
  simulation?: SimulatorOptions;
}

export interface OpenDevice {
  device: Device;
  /** Its parts. Close them when done. */
  gpu?: GpuDevice;
  simulator?: SimulatorDevice;
}

/** With no engine named: values from the GPU where there is one, and always the simulator's check. */
export async function chooseEngines(name: EngineName | undefined, openGpu: () => Promise<GpuEngine>): Promise<Engines> {
  if (name === 'sim') return {};
  try {
    return { gpu: await openGpu(), isPaired: name === undefined, buildsAnySize: name === 'gpu' };
  } catch (error) {
    if (name === undefined && error instanceof DiagnosticError && error.diagnostic.code === 'no-device') return {};
    throw error;
  }
}

export async function openDevice({ gpu: engine, isPaired, simulation, ...options }: Engines): Promise<OpenDevice> {
  if (!engine) {
    const simulator = new SimulatorDevice(simulation);
    return { device: simulator, simulator };
  }
  const gpu = await engine.createDevice(options);
  if (!isPaired) return { device: gpu, gpu };
  const simulator = new SimulatorDevice({ ...simulation, sample: simulation?.sample || true });
  return { device: new PairedDevice(gpu, simulator), gpu, simulator };
}
