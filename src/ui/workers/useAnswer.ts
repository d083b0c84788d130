import type { Remote } from 'comlink';
import { useEffect, useState } from 'react';
import type { Diagnostic } from '../../ir/diagnostic';
import { diagnosticOf } from '../../runner/faults';
import { WorkerStopped, type StoppableWorker } from './stoppableWorker';

/** A question that soon gives way to another is never asked. */
const PAUSE_MILLISECONDS = 120;

export interface Answer<Result> {
  result?: Result;
  fault?: Diagnostic;
  /** True while `result` still answers an earlier question. */
  isPending: boolean;
}

/** Asks a worker of its own whenever `question` changes, and stops it if it is still busy with the last one. */
export function useAnswer<Api, Reply extends Promise<unknown>>(
  worker: StoppableWorker<Api>,
  question: ((api: Remote<Api>) => Reply) | undefined,
): Answer<Awaited<Reply>> {
  const [answer, setAnswer] = useState<{ question: unknown; result?: Awaited<Reply>; fault?: Diagnostic }>();

  useEffect(() => {
    if (!question) return;
    let isBusy = false;
    const timer = setTimeout(async () => {
      isBusy = true;
      try {
        setAnswer({ question, result: await worker.call(question) });
      } catch (error) {
        if (!(error instanceof WorkerStopped)) setAnswer({ question, fault: diagnosticOf(error) });
      }
      isBusy = false;
    }, PAUSE_MILLISECONDS);
    return () => {
      clearTimeout(timer);
      if (isBusy) worker.stop();
    };
  }, [worker, question]);

  return { result: answer?.result, fault: answer?.fault, isPending: answer?.question !== question };
}
