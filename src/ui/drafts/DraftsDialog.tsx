import { Trash2, Undo2 } from 'lucide-react';
import { useEffect, useState, type ReactNode } from 'react';
import { Button, Dialog, EmptyState, IconButton } from '../controls';
import { padName } from '../files/padFiles';
import { reportFault } from '../store/faults';
import { openDraftById, useSaving } from './autosave';
import './drafts.css';
import { deleteDraft, listDrafts, padOf, type DraftSummary } from './storage';

const DATE_FORMAT = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

function describe(summary: DraftSummary): { name: string; kernels: string } {
  try {
    const pad = padOf({ summary });
    return { name: padName(pad), kernels: [...new Set(pad.launches.map(({ kernel }) => kernel))].join(', ') };
  } catch {
    return { name: 'A draft that this Kernelpad cannot read', kernels: '' };
  }
}

function DraftRow({ draft, onOpened }: { draft: DraftSummary; onOpened: () => void }): ReactNode {
  const isOpen = useSaving((saving) => saving.draft === draft.id);
  const [deleted, setDeleted] = useState<{ restore: () => Promise<void> }>();
  const { name, kernels } = describe(draft);

  async function open(): Promise<void> {
    onOpened();
    if (!isOpen) await openDraftById(draft.id);
  }

  return (
    <li>
      <button type="button" className="draft" disabled={Boolean(deleted)} onClick={() => open().catch(reportFault)}>
        <strong>{name}</strong> {isOpen && <span className="badge">open</span>}
        <span className="muted">
          {DATE_FORMAT.format(draft.savedAt)} <code>{kernels}</code>
        </span>
      </button>
      {deleted ? (
        <Button
          small
          autoFocus
          icon={Undo2}
          onClick={() => deleted.restore().then(() => setDeleted(undefined), reportFault)}
        >
          Undo
        </Button>
      ) : (
        <IconButton
          icon={Trash2}
          label={`Delete ${name}`}
          disabled={isOpen}
          onClick={() => deleteDraft(draft.id).then((restore) => setDeleted({ restore }), reportFault)}
        />
      )}
    </li>
  );
}

function DraftList({ onOpened }: { onOpened: () => void }): ReactNode {
  const [drafts, setDrafts] = useState<DraftSummary[]>();
  useEffect(() => void listDrafts().then(setDrafts, () => setDrafts([])), []);
  if (drafts?.length === 0)
    return <EmptyState>Whatever you edit is saved here as you type, in this browser.</EmptyState>;
  return (
    <ul className="drafts">
      {drafts?.map((draft) => (
        <DraftRow key={draft.id} draft={draft} onOpened={onOpened} />
      ))}
    </ul>
  );
}

export function DraftsDialog(props: { open: boolean; onOpenChange: (open: boolean) => void }): ReactNode {
  return (
    <Dialog title="Your drafts" {...props}>
      <DraftList onOpened={() => props.onOpenChange(false)} />
    </Dialog>
  );
}
