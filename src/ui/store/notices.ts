/** Short messages about the page itself, as opposed to diagnostics about the pad. */
import { create } from 'zustand';

export interface Notice {
  /** An `info` goes away by itself; an `error` stays until it is dismissed. */
  kind: 'info' | 'error';
  text: string;
  action?: { label: string; perform: () => void };
}

const INFO_MILLISECONDS = 8000;

export const useNotices = create<{ notices: Notice[] }>(() => ({ notices: [] }));

export function dismiss(notice: Notice): void {
  useNotices.setState(({ notices }) => ({ notices: notices.filter((other) => other !== notice) }));
}

export function notify(kind: Notice['kind'], text: string, action?: Notice['action']): Notice {
  const notice = { kind, text, action };
  const stays = (other: Notice): boolean => other.text !== text && other.kind === 'error';
  useNotices.setState(({ notices }) => ({ notices: [...notices.filter(stays), notice] }));
  if (kind === 'info') setTimeout(() => dismiss(notice), INFO_MILLISECONDS);
  return notice;
}
