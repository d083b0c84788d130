/** The operating system of one WebAssembly process: clang, the linker, or the user's program. */
import { WASI, wasi } from '@bjorn3/browser_wasi_shim';
import { Disk, OpenFolder, Stream } from './descriptors';
import { FileError, type Files } from './files';

export interface Streams {
  /** Gives at most `size` bytes, and none at the end of the input. */
  stdin?(size: number): Uint8Array;
  stdout(bytes: Uint8Array): void;
  stderr(bytes: Uint8Array): void;
}

export interface System {
  imports: WebAssembly.ModuleImports;
  disk: Disk;
  attach(memory: WebAssembly.Memory): void;
  write(descriptor: number, bytes: Uint8Array): void;
  /** Stores the files that are still open. */
  close(): void;
}

export function createSystem(
  args: string[],
  environment: string[],
  files: Files,
  streams: Streams,
  now = (): number => performance.now(),
): System {
  const disk = new Disk(files, {
    '/dev/stdin': { read: streams.stdin },
    '/dev/stdout': { write: streams.stdout },
    '/dev/stderr': { write: streams.stderr },
  });
  const descriptors = [...Object.values(disk.standard).map((ends) => new Stream(ends)), new OpenFolder(disk, '/')];
  const shim = new WASI(args, environment, descriptors, { debug: false });
  const view = (): DataView => new DataView(shim.inst.exports.memory.buffer);
  const pathAt = (folder: number, address: number, length: number): string =>
    (shim.fds[folder] as OpenFolder).resolve(new TextDecoder().decode(new Uint8Array(view().buffer, address, length)));

  const calls: WASI['wasiImport'] = {
    ...shim.wasiImport,
    // The shim counts characters for bytes, has a wall clock of whole milliseconds, and renames through its own inodes.
    args_sizes_get(count: number, size: number) {
      view().setUint32(count, args.length, true);
      view().setUint32(size, new TextEncoder().encode(args.join(' ')).length + 1, true);
      return 0;
    },
    clock_time_get(clock: number, _precision: bigint, time: number) {
      const milliseconds = now() + (clock === wasi.CLOCKID_REALTIME ? performance.timeOrigin : 0);
      view().setBigUint64(time, BigInt(Math.round(milliseconds * 1e6)), true);
      return 0;
    },
    path_rename(...[folder, from, fromLength, toFolder, to, toLength]: number[]) {
      disk.rename(pathAt(folder, from, fromLength), pathAt(toFolder, to, toLength));
      return 0;
    },
  };
  const withErrno =
    (call: (...values: unknown[]) => unknown) =>
    (...values: unknown[]): unknown => {
      try {
        return call(...values);
      } catch (error) {
        if (error instanceof FileError) return wasi[`ERRNO_${error.errno}`];
        throw error;
      }
    };
  return {
    imports: Object.fromEntries(Object.entries(calls).map(([name, call]) => [name, withErrno(call)])),
    disk,
    attach: (memory) => (shim.inst = { exports: { memory } }),
    write: (descriptor, bytes) => shim.fds[descriptor].fd_write(bytes),
    close: () => shim.fds.splice(0).forEach((descriptor) => descriptor?.fd_close()),
  };
}
