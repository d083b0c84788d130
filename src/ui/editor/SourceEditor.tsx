import { useEffect, useRef, useState, type ReactNode } from 'react';
import { notify, setText, textOf, useStore } from '../store';
import './editor.css';

/** Monaco is most of the page's weight, so it waits for the first result, but no longer than this. */
const MONACO_DELAY_MILLISECONDS = 1500;

const firstResult = new Promise<void>((resolve) => {
  setTimeout(resolve, MONACO_DELAY_MILLISECONDS);
  const unsubscribe = useStore.subscribe(({ result, run }) => {
    if (!result && run?.status !== 'finished') return;
    unsubscribe();
    resolve();
  });
});

/** Stands in while Monaco loads, and stays if it cannot. */
function PlainEditor(): ReactNode {
  const file = useStore((state) => state.file);
  const text = useStore(({ pad }) => textOf(pad, file) ?? '');
  return (
    <textarea
      className="plain-editor"
      aria-label="OpenCL C source"
      spellCheck={false}
      value={text}
      onChange={({ target }) => setText(file, target.value)}
    />
  );
}

export function SourceEditor(): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const [isReady, setReady] = useState(false);

  useEffect(() => {
    const element = host.current!;
    let isRemoved = false;
    let unmount: (() => void) | undefined;
    firstResult
      .then(() => import('./mountSourceEditor'))
      .then(
        ({ mountSourceEditor }) => {
          if (isRemoved) return;
          const typedIn = element.parentElement!.querySelector<HTMLTextAreaElement>('.plain-editor:focus');
          unmount = mountSourceEditor(element, typedIn?.selectionStart);
          setReady(true);
        },
        () => notify('error', 'The full editor did not load, so this one is plain. Reload the page to try again.'),
      );
    return () => {
      isRemoved = true;
      unmount?.();
    };
  }, []);

  return (
    <div className="source-editor">
      <div ref={host} className="monaco-host" />
      {!isReady && <PlainEditor />}
    </div>
  );
}
