import { gpuWorker } from '../workers/engines';
import { WorkerStopped } from '../workers/stoppableWorker';
import { useStore, type Device } from './state';

async function describe(): Promise<Device> {
  if (!isSecureContext) return { status: 'missing', reason: 'WebGPU needs a page from https or localhost.' };
  if (!navigator.gpu) {
    return { status: 'missing', reason: 'This browser has no WebGPU. Current Chrome, Edge, Firefox and Safari do.' };
  }
  try {
    return { status: 'ready', description: await gpuWorker.call((api) => api.describeDevice()) };
  } catch (error) {
    return error instanceof WorkerStopped ? describe() : { status: 'missing', reason: (error as Error).message };
  }
}

let opening: Promise<void> | undefined;

export async function openDevice(): Promise<Device> {
  await (opening ??= describe().then((device) => useStore.setState({ device })));
  return useStore.getState().device;
}
