import { useStore } from './state';

export async function runPad(): Promise<void> {
  useStore.setState(({ pad }) => ({ run: { pad, status: 'running' } }));
}
export const runIfLight = runPad;
export const abandonRun = (): void => useStore.setState({ run: undefined });
export const stopRun = abandonRun;
