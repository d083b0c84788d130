/** The taint of each tainted byte of the workspace, in one launch. */
import type { Block } from '../machine/blocks';
import { WordLog } from './logs';

/** It has a word for each of the workspace's, which is 0 where the taints of the bytes differ. */
export class Taints extends WordLog {
  private ofBytes: Int32Array | undefined = undefined;

  constructor(private readonly workspace: Block) {
    super(workspace.size);
  }

  at(address: number): number {
    const offset = address - this.workspace.base;
    return this.words[offset >> 2] || (this.ofBytes?.[offset] ?? 0);
  }

  set(address: number, size: number, taint: number): void {
    const { words } = this;
    const offset = address - this.workspace.base;
    if (((offset | size) & 3) === 0) {
      for (let at = offset; at < offset + size; at += 4) words[at >> 2] = taint;
      return;
    }
    const ofBytes = (this.ofBytes ??= new Int32Array(this.bytes));
    for (let at = offset; at < offset + size; at++) {
      if (words[at >> 2] !== 0) for (let byte = at & ~3; byte <= (at | 3); byte++) ofBytes[byte] = words[at >> 2];
      words[at >> 2] = 0;
      ofBytes[at] = taint;
    }
  }
}
