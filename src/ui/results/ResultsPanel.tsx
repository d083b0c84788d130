import { X } from 'lucide-react';
import { type DragEvent, type ReactNode, useState } from 'react';
import type { OutputBuffer } from '../../runner/outcome';
import { Button, EmptyState, Field, IconButton, Segmented, Select } from '../controls';
import { FileButton } from '../data/FileButton';
import { knownKindOf } from '../data/fileKinds';
import { ImportReport } from '../data/ImportReport';
import { useImport } from '../data/useImport';
import { runPad, sameExperiment, useStore } from '../store';
import { BufferResult } from './BufferResult';
import { mainBuffer, type Result } from './presentation';
import './results.css';

const MAX_BUFFER_BUTTONS = 5;

function NoResults({ hasRun }: { hasRun: boolean }): ReactNode {
  const status = useStore((state) => state.run?.status);
  if (status === 'running') return <EmptyState>Running…</EmptyState>;
  if (hasRun) return <EmptyState>This pad has no buffers to show.</EmptyState>;
  if (status === 'finished') return <EmptyState>The launches did not run. Problems says why.</EmptyState>;
  return (
    <EmptyState>
      The buffers appear here after a run.
      <Button onClick={() => void runPad()}>Run now</Button>
    </EmptyState>
  );
}

const looksLikePicture = ({ image, view }: OutputBuffer): boolean => Boolean(image) || view?.kind === 'picture';

function Results({ result, buffers }: { result: Result; buffers: OutputBuffer[] }): ReactNode {
  const [chosen, setChosen] = useState<string>();
  const buffer = buffers.find(({ name }) => name === chosen) ?? mainBuffer(result, buffers);
  const isStale = useStore(({ pad }) => !sameExperiment(pad, result.pad));
  const importing = useImport(() => void runPad());

  const inputs = buffers.filter(({ name }) => result.pad.buffers[name].init !== undefined);
  const pictureInput = inputs.find(looksLikePicture);
  const fill = (input: OutputBuffer, file: File): void =>
    void importing.start({ name: input.name, part: 'init' }, file);

  /** A data file fills the input that is shown, or else the likeliest. Sources and pads are left to the page. */
  function onDrop(event: DragEvent): void {
    const file: File | undefined = event.dataTransfer.files[0];
    const kind = file && knownKindOf(file.name);
    if (!kind || inputs.length === 0 || event.defaultPrevented) return;
    event.preventDefault();
    fill(inputs.includes(buffer) ? buffer : (kind === 'picture' && pictureInput) || inputs[0], file);
  }

  const choice = { value: buffer.name, choices: buffers.map(({ name }) => name).filter(Boolean), onChange: setChosen };
  const picker = (
    <>
      {buffers.length <= MAX_BUFFER_BUTTONS ? (
        <Segmented label="Buffer" {...choice} />
      ) : (
        <Field label="Buffer">
          <Select {...choice} />
        </Field>
      )}
      {isStale && <span className="badge warning">Edited since this run</span>}
    </>
  );
  const actions = pictureInput && (
    <FileButton label="Use your own picture…" accept="image/*" onFile={(file) => fill(pictureInput, file)} />
  );

  return (
    <div className="results" onDragOver={(event) => event.preventDefault()} onDrop={onDrop}>
      <BufferResult result={result} buffer={buffer} picker={picker} actions={actions} />
      {importing.state && (
        <div className="results-import">
          <ImportReport importing={importing} />
          <IconButton small icon={X} label="Dismiss" onClick={importing.clear} />
        </div>
      )}
    </div>
  );
}

export function ResultsPanel(): ReactNode {
  const result = useStore((state) => state.result);
  const buffers = result?.outcome.buffers;
  return result && buffers?.length ? (
    <Results result={result} buffers={buffers} />
  ) : (
    <NoResults hasRun={Boolean(buffers)} />
  );
}
