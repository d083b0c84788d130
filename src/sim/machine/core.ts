/**
 * A WebAssembly memory, with the routines that are linked to it. A run that is over hands its core on to the next, since
 * new pages and new instances cost more than a small launch does.
 */
import { fail } from '../../ir/diagnostic';
import type { Signature } from '../wasm/code';
import type { Assembly } from '../wasm/module';

export type Entry = (a: number, b: number, c: number, d: number) => unknown;

/** The way out to a kernel's own JavaScript. It takes the number of an entry and its arguments, and gives its result. */
export const HOST: Signature = { parameters: ['int', 'double', 'double', 'double', 'double'], result: 'double' };

/** A function in a module of its own, which any kernel may import. */
export type Routine = Signature & Assembly;

/** JavaScript that needs no machine, and so can be imported as it is. */
export type Pure = Signature & { callee: unknown };

/** A larger memory is not worth holding on to. */
const MAX_IDLE_BYTES = 64 << 20;

let idle: Core | undefined;

function emptyMemory(): WebAssembly.Memory {
  try {
    return new WebAssembly.Memory({ initial: 0 });
  } catch {
    fail(
      'limit',
      'The simulator could not reserve addresses for its memory. Under `ulimit -v`, set `NODE_OPTIONS=--disable-wasm-trap-handler`.',
    );
  }
}

export class Core {
  readonly memory = emptyMemory();
  /** Those of the running kernel. */
  entries: Entry[] = [];
  private readonly linked = new WeakMap<Signature, unknown>();

  private constructor() {
    this.linked.set(HOST, (entry: number, a: number, b: number, c: number, d: number) =>
      this.entries[entry](a, b, c, d),
    );
  }

  /** Its memory may hold anything. */
  static take(): Core {
    const core = idle ?? new Core();
    idle = undefined;
    return core;
  }

  giveBack(): void {
    this.entries = [];
    if (this.memory.buffer.byteLength <= MAX_IDLE_BYTES) idle = this as Core;
  }

  /** Gives the function that it exports. */
  link({ module, imports }: Assembly): unknown {
    const { linked } = this;
    const given: unknown[] = [this.memory];
    for (const needed of imports as (Routine | Pure)[]) {
      if (!linked.has(needed)) linked.set(needed, 'callee' in needed ? needed.callee : this.link(needed));
      given.push(linked.get(needed));
    }
    return new WebAssembly.Instance(module, { '': given as unknown as WebAssembly.ModuleImports }).exports.run;
  }
}
