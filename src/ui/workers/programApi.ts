/** What a worker does with a host program. It is loaded when the first one is run. */
import { transfer } from 'comlink';
import { GpuEngine } from '../../gpu/engine';
import type { OpenClRecord } from '../../host/opencl';
import type { StreamName } from '../../host/output';
import type { HostProgram } from '../../host/program';
import { canSuspend } from '../../host/run';
import { resolvePath } from '../../host/system/files';
import type { Diagnostic, Span } from '../../ir/diagnostic';
import type { Pad } from '../../pad/schema';
import { chooseEngines, openDevice } from '../../runner/devices';
import { diagnosticOf } from '../../runner/faults';
import { padOfLaunch, type LaunchPad } from '../../runner/launchPad';
import { markPad, type Mark } from '../../runner/marking';
import type { EngineName } from '../../runner/outcome';
import { openProgramDevice, runPlacedProgram, type ProgramOutcome } from '../../runner/program';
import { placeProgram } from '../../runner/programFiles';
import { browserToolchain } from '../../runner/programToolchain';
import { queueOf, type Queue } from '../../runner/queueRows';

export interface Printed {
  stream: StreamName;
  text: string;
}

/** What the page hears while the worker is busy. The answer may overtake it, so the last piece says that it is. */
export type ProgramNews = { fetched: number } | { step: string } | { printed: Printed[]; isLast?: true };

/** Its spans name files as the pad does. */
export interface ProgramRun extends Pick<ProgramOutcome, 'exitCode' | 'diagnostics' | 'engine' | 'timings'> {
  written: { path: string; bytes: Uint8Array }[];
  queue?: Queue;
  /** What the simulator checked of the launches. */
  checked?: { summary: string; isComplete: boolean };
  canUseGpu: boolean;
}

/** A program may print faster than the page can listen. After a burst, its output is passed on in batches. */
const PRINTING = { burst: 2000, perMillisecond: 0.1 };

let listener: ((news: ProgramNews) => void) | undefined;
let percent = 0;
const toolchain = browserToolchain(
  new URL(import.meta.env.DEV ? '/toolchain/' : '../toolchain/', location.href).href,
  (fraction) => {
    if (percent !== (percent = Math.floor(fraction * 100))) listener?.({ fetched: fraction });
  },
);

let opening: Promise<GpuEngine> | undefined;
const gpu = (): Promise<GpuEngine> => (opening ??= GpuEngine.open(navigator.gpu));

/** Of the last run that the user watched. */
let last: { record?: OpenClRecord; engine?: EngineName } = {};

/** After this the page has shown the result, and the compiler gets ready for the next edit. */
const IDLE_MILLISECONDS = 300;

let turn: Promise<unknown> = Promise.resolve();

/** Marking and Run share the compiler, which does one thing at a time. */
function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
  const result = turn.then(work);
  const own = (turn = result.catch(() => {}));
  const prepare = (): unknown => turn === own && toolchain.prepare().catch(() => {});
  void own.then(() => setTimeout(prepare, IDLE_MILLISECONDS));
  return result;
}

function printer(send: (printed: Printed[]) => void): {
  print(stream: StreamName, text: string): void;
  held: Printed[];
} {
  const held: Printed[] = [];
  let [credit, then] = [PRINTING.burst, performance.now()];
  function print(stream: StreamName, text: string): void {
    if (held.at(-1)?.stream === stream) held.at(-1)!.text += text;
    else held.push({ stream, text });
    const now = performance.now();
    [credit, then] = [Math.min(PRINTING.burst, credit + (now - then) * PRINTING.perMillisecond), now];
    if (credit < 1) return;
    credit--;
    send(held.splice(0));
  }
  return { print, held };
}

/** A run names a file by its path from the working folder. */
function spanRenamer({ files, folder = '' }: HostProgram): <Place extends Pick<Span, 'file'>>(place: Place) => Place {
  const keys = new Map(Object.keys(files).map((key) => [resolvePath('/', key), key]));
  const working = resolvePath('/', folder);
  return (place) => ({ ...place, file: keys.get(resolvePath(working, place.file)) ?? place.file });
}

function reportOf(program: HostProgram, outcome: ProgramOutcome): ProgramRun {
  const { exitCode, engine, timings, record } = outcome;
  const rename = spanRenamer(program);
  const diagnostics = outcome.diagnostics.map(({ span, related, fixes, ...rest }): Diagnostic => ({
    ...rest,
    span: span && rename(span),
    related: related?.map((note) => ({ ...note, span: rename(note.span) })),
    fixes: fixes?.map((fix) => ({ ...fix, edits: fix.edits?.map(rename) })),
  }));
  const queue = record && queueOf(record);
  for (const row of queue?.rows ?? []) row.span &&= rename(row.span);
  const written = outcome.written.map(({ path, read }) => ({ path, bytes: read().slice() }));
  const checked = record?.check?.checked;
  return {
    ...{ exitCode, engine, timings, diagnostics, queue, written, canUseGpu: canSuspend },
    checked: checked?.launches.length ? { summary: checked.summary, isComplete: checked.isComplete } : undefined,
  };
}

/** With no engine named, the GPU gives the values where it can, and the simulator checks them. */
export const runProgram = (
  program: HostProgram,
  engine: EngineName | undefined,
  port: MessagePort,
): Promise<ProgramRun> =>
  inTurn(async () => {
    last = {};
    const tell = (listener = (news: ProgramNews) => port.postMessage(news));
    const { print, held } = printer((printed) => tell({ printed }));
    const outcome = await runPlacedProgram(placeProgram(program), {
      toolchain,
      openDevice: async () => openProgramDevice(await chooseEngines(engine, gpu)),
      onStep: (step) => tell({ step }),
      onOutput: print,
    });
    last = { record: outcome.record, engine: outcome.engine };
    tell({ printed: held, isLast: true });
    const report = reportOf(program, outcome);
    return transfer(
      report,
      report.written.map(({ bytes }) => bytes.buffer as ArrayBuffer),
    );
  });

/** Gives nothing where this worker has been stopped since the run. A refusal comes back as data. */
export const launchPad = (index: number): Promise<LaunchPad | Diagnostic | undefined> =>
  inTurn(async () => {
    if (!last.record) return undefined;
    const opened = await openDevice(last.engine === 'gpu' ? { gpu: await gpu() } : {});
    return padOfLaunch(last.record, index, opened.device)
      .catch(diagnosticOf)
      .finally(() => opened.gpu?.close());
  });

export const markProgram = (pad: Pad): Promise<Mark | Diagnostic> =>
  inTurn(() => markPad(pad, { toolchain }).catch(diagnosticOf));
