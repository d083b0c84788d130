import { useEffect, useMemo, useState, type ReactNode } from 'react';
import type { shadersOf } from '../../runner';
import { Checkbox, CopyButton, EmptyState, Field, Prose, Segmented, Select } from '../controls';
import { useStore } from '../store';
import { reportFault } from '../store/faults';
import { compilerWorker } from '../workers/engines';
import { listingOf } from './listing';
import './wgsl.css';
import { WgslListing } from './WgslListing';

type Form = 'readable' | 'tuned';

const FORMS = [
  { value: 'readable', label: 'Readable' },
  { value: 'tuned', label: 'Tuned' },
] as const;

/** While the pad does not build, the last shaders that it gave stay, beside the reason. */
function useShaders(form: Form): ReturnType<typeof shadersOf> | undefined {
  const pad = useStore(({ inspection }) => inspection?.pad);
  const limits = useStore(({ device }) => (device.status === 'ready' ? device.description.limits : undefined));
  const [generated, setGenerated] = useState<ReturnType<typeof shadersOf>>();
  useEffect(() => {
    if (!pad) return;
    compilerWorker
      .call((api) => api.shaders(pad, form === 'tuned', limits))
      .then(({ shaders, diagnostics }) => {
        setGenerated((last) => ({ shaders: shaders.length > 0 ? shaders : (last?.shaders ?? []), diagnostics }));
      }, reportFault);
  }, [pad, form, limits]);
  return generated;
}

export function WgslPanel(): ReactNode {
  const [form, setForm] = useState<Form>('readable');
  const [withNotes, setWithNotes] = useState(true);
  const [chosen, setChosen] = useState('0');
  const { shaders = [], diagnostics } = useShaders(form) ?? {};
  const shader = shaders.find(({ launch }) => String(launch) === chosen) ?? shaders.at(0);
  const lines = useMemo(() => shader && listingOf(shader, withNotes), [shader, withNotes]);
  const error = diagnostics?.find(({ severity }) => severity === 'error');

  if (!shader || !lines) {
    return (
      <EmptyState>
        {diagnostics && (
          <span>
            <Prose text={`No WGSL yet. ${error?.message ?? 'The pad has no launch.'}`} />
          </span>
        )}
      </EmptyState>
    );
  }
  return (
    <div className="wgsl-panel">
      <div className="toolbar">
        {shaders.length > 1 && (
          <Field label="Launch">
            <Select
              value={String(shader.launch)}
              choices={shaders.map(({ launch, kernel }) => ({
                value: String(launch),
                label: `${launch + 1}. ${kernel}`,
              }))}
              onChange={setChosen}
            />
          </Field>
        )}
        <Segmented label="Form of the WGSL" value={form} choices={FORMS} onChange={setForm} />
        <Checkbox label="Notes" checked={withNotes} onChange={setWithNotes} />
        <span className="spacer" />
        {error && <span className="badge warning">Out of date: the pad has errors</span>}
        <CopyButton text={shader.wgsl} />
      </div>
      <div className="wgsl-listing">
        <WgslListing lines={lines} />
      </div>
    </div>
  );
}
