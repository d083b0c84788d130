import type { ReactNode } from 'react';

/** What a panel says while it has nothing to show. */
export function EmptyState({ children }: { children: ReactNode }): ReactNode {
  return <div className="empty-state">{children}</div>;
}
