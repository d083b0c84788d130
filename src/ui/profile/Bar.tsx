import type { ReactNode } from 'react';

/** A table cell that repeats the number beside it as a length. */
export function Bar({ share }: { share: number }): ReactNode {
  return (
    <td className="profile-bar">
      <span style={{ width: `${100 * (share || 0)}%` }} />
    </td>
  );
}
