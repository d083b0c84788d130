import { expose } from 'comlink';

/**
 * The worker's side of `stoppableWorker`. A browser sends no event when it ends a worker, so the worker holds a lock
 * for as long as it lives, and the page waits for that lock.
 */
export function serve(api: object): void {
  expose(api);
  const lifeLock = `kernelpad.worker.${Math.random()}`;
  void navigator.locks
    ?.request(lifeLock, () => {
      postMessage({ lifeLock });
      return new Promise(() => {});
    })
    // A sandboxed frame has no locks. Errors are still noticed there.
    .catch(() => {});
}
