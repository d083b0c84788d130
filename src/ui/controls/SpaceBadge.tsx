import type { ReactNode } from 'react';
import type { AddressSpace } from '../../ir/types';

/** Names an address space, in its fixed colour. */
export function SpaceBadge({ space }: { space: AddressSpace }): ReactNode {
  return <span className={`badge ${space}`}>{space}</span>;
}
