/** Runs clang or the linker, unless it has run with the same arguments on the same files. */
import { ourFiles, OURS } from '../libc';
import { isUnder, MemoryFiles, routed, type Files } from '../system/files';
import { openLlvm, SYSROOT, TOOLCHAIN, type Llvm, type LlvmFiles } from './llvm';

/** Where results are kept between runs. It may forget any of them. */
export interface BuildCache {
  get(key: string): Promise<Uint8Array | undefined>;
  put(key: string, bytes: Uint8Array): Promise<void>;
}

export interface ToolchainSource {
  /** Called at most once, and only when something has to be built. */
  load(): Promise<LlvmFiles>;
  cache: BuildCache;
}

export interface ToolResult {
  status: number;
  messages: string;
  /** Each path that the tool looked at outside the sysroot, and what it found. */
  seen: Record<string, string>;
  output: Uint8Array;
  /** Of the output. */
  fingerprint: string;
}

export type Input = [path: string, bytes: Uint8Array];

/** Where the results of one step wait for the next. No project has a folder of this name. */
export const WORK = '/.work';

/** Of a stored result. */
const FORMAT = 2;

export class Toolchain {
  private llvm?: Promise<Llvm>;
  private readonly ours = ourFiles();

  constructor(private readonly source: ToolchainSource) {}

  /** For idle time: gets ready to compile one file, generate its code and link. It loads nothing. */
  async prepare(): Promise<void> {
    await (await this.llvm)?.prepare(3);
  }

  /** `inputs` lie under `WORK`, or hide a file of the project. `onRun` is told if the tool has to run. */
  async run(args: string[], project: Files, inputs: Input[], onRun?: () => void): Promise<ToolResult> {
    const work = new MemoryFiles(inputs);
    work.makeFolder(WORK);
    const isInput = (path: string): boolean => isUnder(WORK, path) || typeof work.stat(path) === 'number';
    const files = routed((path) => (isInput(path) ? work : isUnder(OURS, path) ? this.ours : project));
    const key = fingerprint(new TextEncoder().encode(JSON.stringify([FORMAT, TOOLCHAIN.version, args])));
    const kept = unpack(await this.source.cache.get(key));
    if (kept && Object.entries(kept.seen).every(([path, found]) => isStill(files, path, found))) return noted(kept);

    const llvm = await (this.llvm ??= this.source.load().then(openLlvm)).catch((error) => {
      this.llvm = undefined;
      throw error;
    });
    onRun?.();
    const seen: ToolResult['seen'] = {};
    const output = `${WORK}/output`;
    const recording: Files = {
      ...files,
      stat(path) {
        seen[path] ??= kindOf(files, path);
        return files.stat(path);
      },
      read(path) {
        seen[path] = contentOf(files, path);
        return files.read(path);
      },
    };
    const view = routed((path) => (isUnder(SYSROOT, path) ? llvm.sysroot : path.startsWith(output) ? work : recording));
    const { status, messages } = await llvm.run([...args, '-o', output], view);
    const bytes = work.stat(output) ? work.read(output) : new Uint8Array();
    const result = { status, messages, seen, output: bytes, fingerprint: fingerprint(bytes) };
    await this.source.cache.put(key, pack(result));
    return noted(result);
  }
}

const kindOf = (files: Files, path: string): string => typeof files.stat(path);

/** Those of the tools' outputs. A precompiled header has megabytes, and several steps read it. */
const fingerprints = new WeakMap<Uint8Array, string>();

const noted = (result: ToolResult): ToolResult => (fingerprints.set(result.output, result.fingerprint), result);

function contentOf(files: Files, path: string): string {
  const bytes = files.read(path);
  return `#${fingerprints.get(bytes) ?? fingerprint(bytes)}`;
}

/** Whether the tool read the file, and did not just ask after it. */
export const wasRead = (found: string): boolean => found.startsWith('#');

const isStill = (files: Files, path: string, found: string): boolean =>
  found === (wasRead(found) && kindOf(files, path) === 'number' ? contentOf(files, path) : kindOf(files, path));

/** 64 bits. `crypto.subtle` is missing from a page that is served without TLS. */
function fingerprint(bytes: Uint8Array): string {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  let [low, high] = [bytes.length, 0x41c6ce57];
  for (let at = 0; at < bytes.length;) {
    const isWhole = at + 4 <= bytes.length;
    low = Math.imul(low ^ (isWhole ? view.getInt32(at, true) : bytes[at]), 0x9e3779b1);
    high = Math.imul(high ^ (low >>> 15), 0x5f356495) + low;
    low ^= high >>> 13;
    at += isWhole ? 4 : 1;
  }
  return [low, high].map((half) => (half >>> 0).toString(16).padStart(8, '0')).join('');
}

/** One line of JSON, then the output. */
function pack({ output, ...facts }: ToolResult): Uint8Array {
  const line = new TextEncoder().encode(`${JSON.stringify(facts)}\n`);
  const bytes = new Uint8Array(line.length + output.length);
  bytes.set(line);
  bytes.set(output, line.length);
  return bytes;
}

function unpack(bytes: Uint8Array | undefined): ToolResult | undefined {
  const end = bytes?.indexOf(10) ?? -1;
  if (!bytes || end < 0) return undefined;
  return { ...JSON.parse(new TextDecoder().decode(bytes.subarray(0, end))), output: bytes.subarray(end + 1) };
}
