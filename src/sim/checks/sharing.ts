/** `__local` memory from which no work-item ever reads what another wrote. */
import type { Machine } from '../machine/machine';
import { identityOf, type Identity, type Region } from '../machine/region';

export interface Unshared {
  region: Region;
  isRead: boolean;
}

export class SharingChecker {
  private readonly unshared = new Map<Identity, Unshared>();
  private readonly shared = new Set<Identity>();

  get found(): Unshared[] {
    return [...this.unshared].filter(([identity]) => !this.shared.has(identity)).map(([, unshared]) => unshared);
  }

  finishLaunch({ locals, groupSize }: Machine): void {
    for (const region of locals) {
      const { isShared, reads, writes } = region.shadow!;
      if (isShared) this.shared.add(identityOf(region));
      else if (writes && groupSize > 1) this.unshared.set(identityOf(region), { region, isRead: reads !== undefined });
    }
  }
}
