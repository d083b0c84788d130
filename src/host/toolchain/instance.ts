/** One run of LLVM's module. It can be made ready before its arguments and files are known. */
import { WASIProcExit } from '@bjorn3/browser_wasi_shim';
import type { System } from '../system/wasi';

/** Gives the exit status. It can be called once. */
export type Start = (system: System) => number;

type Call = (...values: number[]) => number;

const BUFFER_BYTES = 2 ** 16;

export async function instantiate(module: WebAssembly.Module): Promise<Start> {
  let system: System;
  const held = new Uint8Array(BUFFER_BYTES);
  let [size, descriptor, bytes, words] = [0, 0, new Uint8Array(), new Uint32Array()];
  const flush = (): void => {
    if (size > 0) system.write(descriptor, held.subarray(0, size));
    size = 0;
  };
  const call = (name: string, ...values: number[]): number => (flush(), (system.imports[name] as Call)(...values));

  /**
   * LLVM sizes its buffer by the file's blocks, of which WASI tells nothing. So it writes a word at a time, in several
   * hundred thousand calls for a small C++ program. They are held here until any other call is made.
   */
  function write(to: number, vectors: number, count: number, written: number): number {
    // A memory that has grown leaves its views empty.
    if (bytes.length === 0) [bytes, words] = [new Uint8Array(memory.buffer), new Uint32Array(memory.buffer)];
    const length = words[(vectors >>> 2) + 1];
    if (to !== descriptor || count !== 1 || size + length > BUFFER_BYTES) {
      const errno = call('fd_write', to, vectors, count, written);
      descriptor = to;
      return errno;
    }
    for (let from = words[vectors >>> 2], end = from + length; from < end; from++) held[size++] = bytes[from];
    words[written >>> 2] = length;
    return 0;
  }

  const calls = Object.fromEntries(WebAssembly.Module.imports(module).map(({ name }) => [name, call.bind(null, name)]));
  const { exports } = await WebAssembly.instantiate(module, { wasi_snapshot_preview1: { ...calls, fd_write: write } });
  const memory = exports.memory as WebAssembly.Memory;
  return (given) => {
    (system = given).attach(memory);
    try {
      (exports._start as () => void)();
      return 0;
    } catch (error) {
      if (error instanceof WASIProcExit) return error.code;
      throw error;
    } finally {
      flush();
      system.close();
    }
  };
}
