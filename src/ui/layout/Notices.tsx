import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button, IconButton, Prose } from '../controls';
import { dismiss, useNotices } from '../store/notices';

export function Notices(): ReactNode {
  const { notices } = useNotices();
  return (
    <div className="notices" aria-live="polite">
      {notices.map((notice) => (
        <div key={notice.text} className={`notice ${notice.kind}`} role={notice.kind === 'error' ? 'alert' : undefined}>
          <span>
            <Prose text={notice.text} />
          </span>
          {notice.action && (
            <Button
              small
              onClick={() => {
                notice.action!.perform();
                dismiss(notice);
              }}
            >
              {notice.action.label}
            </Button>
          )}
          <IconButton small icon={X} label="Dismiss" onClick={() => dismiss(notice)} />
        </div>
      ))}
    </div>
  );
}
