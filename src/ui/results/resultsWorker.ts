import type { Remote } from 'comlink';
import { useEffect, useRef, useState } from 'react';
import { notify } from '../store';
import { stoppableWorker } from '../workers/stoppableWorker';
import type { ResultsApi } from './results.worker';

export const resultsWorker = stoppableWorker<ResultsApi>(
  () => new Worker(new URL('./results.worker.ts', import.meta.url), { type: 'module' }),
);

/** The latest answer to a memoised request. Requests that are overtaken while they wait are never sent. */
export function useWorkerAnswer<Answer>(request: (api: Remote<ResultsApi>) => Promise<Answer>): Answer | undefined {
  const [answer, setAnswer] = useState<Answer>();
  const queue = useRef(Promise.resolve());
  useEffect(() => {
    let isWanted = true;
    queue.current = queue.current
      .then(async () => {
        if (isWanted) setAnswer(await resultsWorker.call(request));
      })
      .catch((error: Error) => void notify('error', `The results could not be drawn. ${error.message}`));
    return () => {
      isWanted = false;
    };
  }, [request]);
  return answer;
}
