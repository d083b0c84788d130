import { lazy, useEffect, type ReactNode } from 'react';
import { DevicePanel } from '../device/DevicePanel';
import { useSaving } from '../drafts/autosave';
import { FileMenu } from '../files/FileMenu';
import { padName } from '../files/padFiles';
import { ShareDialog } from '../share/ShareDialog';
import { updatePad, useStore } from '../store';
import { Guarded } from './Guarded';
import { RunButton } from './RunButton';
import { SettingsPanel } from './SettingsPanel';

const ExamplesMenu = lazy(async () => ({ default: (await import('../examples/ExamplesMenu')).ExamplesMenu }));
const LessonsMenu = lazy(async () => ({ default: (await import('../lessons/LessonsMenu')).LessonsMenu }));

function Title(): ReactNode {
  const title = useStore(({ pad }) => pad.title ?? '');
  const name = useStore(({ pad }) => padName(pad));
  const { status, draft } = useSaving();
  useEffect(() => {
    document.title = `${name} · Kernelpad`;
  }, [name]);
  return (
    <div className="pad-title">
      <input
        className="input"
        aria-label="Title of the pad"
        placeholder={name}
        value={title}
        onChange={({ target }) => updatePad((pad) => ({ ...pad, title: target.value || undefined }))}
      />
      <span className={status === 'failed' ? 'badge error' : 'muted'} data-saving={status}>
        {status === 'failed' ? 'Not saved' : draft && 'Draft saved'}
      </span>
    </div>
  );
}

export function Header(): ReactNode {
  return (
    <header className="header">
      <h1>
        <img src={`${import.meta.env.BASE_URL}icon.svg`} alt="" />
        Kernelpad
      </h1>
      <nav aria-label="Open">
        <FileMenu />
        <Guarded>
          <ExamplesMenu />
          <LessonsMenu />
        </Guarded>
      </nav>
      <Title />
      <div className="header-actions">
        <DevicePanel />
        <SettingsPanel />
        <ShareDialog />
        <RunButton />
      </div>
    </header>
  );
}
