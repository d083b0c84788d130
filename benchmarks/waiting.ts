/** How long a visitor waits in Chromium, from a cold link to its result and from an edit to the new one, and for what. */
import type { Page } from 'playwright-core';
import { encodeLink } from '../src/pad/link';
import { PAD_VERSION, type Pad } from '../src/pad/schema';
import { median } from '../src/runner/timing';
import { EDITED } from './host';
import { printHeadings, printRow } from './measure';
import { withPage } from './page';

const EDITS = 5;
/** Somebody who edits has first looked at the result. */
const READING_MS = 2000;

const KERNEL = `kernel void twice(global int *x) {
  local int tile[64];
  int l = get_local_id(0);
  tile[63 - l] = get_global_id(0) + EDIT;
  barrier(CLK_LOCAL_MEM_FENCE);
  x[get_global_id(0)] = 2 * tile[63 - l];
}`;

interface Visit {
  files: Record<string, string>;
  /** The file with `EDIT` in it. */
  edited: string;
  /** For each edit, a header to include as well. */
  headers?: string[];
}

const [C, CXX] = [EDITED['main.c'], EDITED['main.cpp']];
const READ_KERNEL = `std::string(std::istreambuf_iterator<char>(std::ifstream("twice.cl").rdbuf()), {})`;

const VISITS: Record<string, Visit> = {
  'kernel.cl': { files: { 'kernel.cl': KERNEL }, edited: 'kernel.cl' },
  'main.c': { files: { 'main.c': C }, edited: 'main.c' },
  'main.cpp': { files: { 'main.cpp': CXX }, edited: 'main.cpp' },
  'main.cpp with <random>': {
    files: { 'main.cpp': CXX.replace('<iostream>', '<iostream>\n#include <random>') },
    edited: 'main.cpp',
  },
  'main.cpp that gains an #include': {
    files: { 'main.cpp': CXX },
    edited: 'main.cpp',
    headers: ['numeric', 'map', 'set', 'list', 'deque'],
  },
  'twice.cl beside main.cpp': {
    files: {
      'main.cpp': CXX.replace('EDIT', '0').replace(/"kernel.*"/, READ_KERNEL),
      'twice.cl': 'kernel void twice(global float *x) {\n  int i = get_global_id(0);\n  x[i] += EDIT;\n  x[i] *= 2;\n}',
    },
    edited: 'twice.cl',
  },
};

function padOf({ files: given, edited }: Visit): Pad {
  const files = { ...given, [edited]: given[edited].replace('EDIT', '100') };
  const empty = { version: PAD_VERSION, source: '', buffers: {}, launches: [] } satisfies Pad;
  if (edited !== 'kernel.cl') return { ...empty, program: { files } };
  const launch = { kernel: 'twice', global: [1024], local: [64], args: [{ buffer: 'x' }] };
  return { ...empty, source: files[edited], buffers: { x: { type: 'int', count: 1024 } }, launches: [launch] };
}

/** A part lasts until the next one begins. */
type Mark = [part: string, begins: number];
declare const marks: Mark[];

/** Runs in the page, and listens to what it says to its workers and hears from them. */
function keepMarks(): void {
  const mark = (part?: string): unknown => part && marks.push([part, performance.now()]);
  const CALLS: Record<string, string> = {
    inspect: 'compiler',
    simulate: 'simulator',
    runOnGpu: 'GPU',
    runProgram: 'starting clang',
  };
  Object.assign(globalThis, { marks: [['page', 0]] });
  addEventListener('keydown', ({ key }) => key === 'Enter' && mark('page'), { capture: true });
  globalThis.Worker = class extends Worker {
    private readonly awaited = new Set<string | undefined>();
    constructor(url: string | URL, options?: WorkerOptions) {
      super(url, options);
      this.addEventListener('message', ({ data }) => this.awaited.delete(data.id) && mark('page'));
    }
    override postMessage(message: { id?: string; path?: string[] }, transfer?: unknown): void {
      if (mark(CALLS[message.path?.[0] ?? ''])) this.awaited.add(message.id);
      super.postMessage(message, transfer as Transferable[]);
    }
  };
  globalThis.MessageChannel = class extends MessageChannel {
    constructor() {
      super();
      this.port1.addEventListener('message', ({ data }) => mark(data?.fetched ? 'fetching clang' : data?.step));
    }
  };
}

/** Milliseconds by part, up to the frame that shows twice `5 + edit`, and to the end of the run. */
async function partsUntilResult(page: Page, edit: number): Promise<Record<string, number>> {
  const when = async (selector: string, text = ''): Promise<number> => {
    const isShown = ([selector, text]: string[]): number | false =>
      [...document.querySelectorAll(selector)].some((node) => node.textContent.includes(text)) && performance.now();
    return Number(await (await page.waitForFunction(isShown, [selector, text], { timeout: 300_000 })).jsonValue());
  };
  const shown = await when('[role="gridcell"][title^="x[5] "], [role="log"]', String(2 * (5 + edit)));
  const finished = await when('[data-run-state="finished"]');
  const all = await page.evaluate(() => marks.splice(0));
  const [[, start], ...rest] = all;
  const parts: Record<string, number> = { result: shown - start, finished: finished - start };
  all.forEach(([part, begins], index) => {
    if (begins < shown) parts[part] = (parts[part] ?? 0) + Math.min(rest[index]?.[1] ?? shown, shown) - begins;
  });
  return parts;
}

function printMedians(name: string, samples: Record<string, number>[]): void {
  const names = [...new Set(samples.flatMap(Object.keys))];
  const [result, finished, ...parts] = names.map((part) => Math.round(median(samples.map((ms) => ms[part] ?? 0))));
  const largest = parts.map((ms, index) => ({ ms, part: names[index + 2].toLowerCase() })).sort((a, b) => b.ms - a.ms);
  printRow(name, result, finished, largest.flatMap(({ ms, part }) => (ms > 0 ? `${part} ${ms}` : [])).join(', '));
}

/** Turns `edit - 1` into `edit`, and runs. */
async function makeEdit(page: Page, edit: number, header?: string): Promise<void> {
  const toEndOf = async (hasText: string): Promise<void> => {
    await page.locator('.source-editor .view-line', { hasText }).click();
    await page.keyboard.press('End');
  };
  await page.waitForTimeout(READING_MS);
  if (header) {
    await toEndOf('<iostream>');
    await page.keyboard.insertText(`\n#include <${header}>`);
  }
  await toEndOf(`${edit - 1};`);
  for (const key of ['ArrowLeft', 'Backspace', String(edit % 10)]) await page.keyboard.press(key);
  await page.evaluate(() => marks.splice(0));
  await page.keyboard.press('ControlOrMeta+Enter');
}

export async function benchmarkWaiting({ only, samples }: { only?: RegExp; samples: number }): Promise<void> {
  printHeadings('from', 'to the result, ms', 'to the end of the checks', 'parts before the result, largest first');
  for (const [name, visit] of Object.entries(VISITS)) {
    if (only && !only.test(name)) continue;
    const pad = padOf(visit);
    // The others are variants, of which only the edits tell anything new.
    const isColdTimed = name === visit.edited;
    const [cold, edited]: Record<string, number>[][] = [[], []];
    for (let sample = 0; sample < (isColdTimed ? samples : 1); sample++) {
      await withPage(async (context, url) => {
        await context.addInitScript(keepMarks);
        const page = await context.newPage();
        await page.goto(url + encodeLink(pad), { waitUntil: 'commit' });
        if (pad.program) await page.locator('.run-button').dispatchEvent('click');
        cold.push(await partsUntilResult(page, 100));
        if (Object.keys(visit.files).length > 1) await page.getByRole('tab', { name: visit.edited }).click();
        for (let turn = 0; turn < EDITS && sample === 0; turn++) {
          await makeEdit(page, 101 + turn, visit.headers?.[turn]);
          edited.push(await partsUntilResult(page, 101 + turn));
        }
      });
    }
    if (isColdTimed) printMedians(`a cold link to ${name}`, cold);
    printMedians(`an edit of ${name}`, edited);
  }
}
