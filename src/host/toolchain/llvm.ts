/**
 * clang and lld from `@yowasp/clang`. We run its WebAssembly module on our own `System`: the package's launcher wants
 * every file in advance, and does not follow `..`.
 */
import { dependencies } from '../../../package.json';
import { MemoryFiles, resolvePath, type Files } from '../system/files';
import { createSystem } from '../system/wasi';
import { instantiate, type Start } from './instance';

/** Where the package's headers and libraries appear. No project has a folder of this name. */
export const SYSROOT = '/.sysroot';

export const TOOLCHAIN = {
  version: dependencies['@yowasp/clang'],
  /** In the package's `gen/`. */
  files: ['llvm.core.wasm', 'llvm-resources.tar'],
};

/** Those two files, the first of them compiled. */
export interface LlvmFiles {
  module: WebAssembly.Module;
  resources: Uint8Array;
}

export interface Llvm {
  sysroot: Files;
  run(args: string[], files: Files): Promise<{ status: number; messages: string }>;
  /** Has instances wait for the next runs. Making one takes as long as compiling a small C file. */
  prepare(runs: number): Promise<void>;
}

export function openLlvm({ module, resources }: LlvmFiles): Llvm {
  const ready: Start[] = [];
  return {
    sysroot: new MemoryFiles(untar(resources)),
    async prepare(runs) {
      while (ready.length < runs) ready.push(await instantiate(module));
    },
    async run(args, files) {
      const decoder = new TextDecoder();
      let messages = '';
      const print = (bytes: Uint8Array): void => void (messages += decoder.decode(bytes, { stream: true }));
      const system = createSystem(['llvm', ...args], [], files, { stdout: print, stderr: print });
      const start = ready.pop() ?? (await instantiate(module));
      try {
        const status = start(system);
        return { status, messages };
      } catch (error) {
        throw new Error(`${args[0]} stopped: ${error}\n${messages}`, { cause: error });
      }
    },
  };
}

function* untar(archive: Uint8Array): Iterable<[string, Uint8Array]> {
  const decoder = new TextDecoder();
  const field = (start: number, length: number): string =>
    decoder.decode(archive.subarray(start, start + length)).split('\0')[0];
  for (let header = 0; archive[header];) {
    const [start, size] = [header + 512, parseInt(field(header + 124, 12), 8)];
    const isFile = field(header + 156, 1) === '0';
    if (isFile) yield [resolvePath(SYSROOT, field(header, 100)), archive.subarray(start, start + size)];
    header = start + 512 * Math.ceil(size / 512);
  }
}
