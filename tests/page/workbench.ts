/** What the tests of the page's frame share. */
import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect } from 'vitest';
import { FIRST_EXAMPLE } from '../../src/content/examples/first';
import { parsePad } from '../../src/pad/file';
import { encodeLink } from '../../src/pad/link';
import type { Pad } from '../../src/pad/schema';

const BASICS = 'tests/cases/basics';

/** Retries until the page agrees. */
export const eventually = <Value>(read: () => Value) => expect.poll(read, { timeout: 30_000 });

export function basicCase(name: string): Pad {
  const read = (file: string) => readFileSync(`${BASICS}/${file}`, 'utf8');
  return parsePad(JSON.parse(read(`${name}.json`)), read);
}

/** One kernel `k`, whose body sees `out` and `i`. */
export function padWithBody(body: string, count = 64): Pad {
  return {
    version: 1,
    source: `__kernel void k(__global int *out)\n{\n    int i = get_global_id(0);\n    ${body}\n}\n`,
    buffers: { out: { type: 'int', count, init: '0' } },
    launches: [{ kernel: 'k', global: [count], local: [32], args: [{ buffer: 'out' }] }],
  };
}

/** The pad that a first visit shows. */
export const FIRST_LINK = encodeLink(FIRST_EXAMPLE);

export const linkWithBody = (body: string, count?: number) => encodeLink(padWithBody(body, count));

export const button = (page: Page, name: string | RegExp) => page.getByRole('button', { name, exact: true });
export const field = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true });
export const choice = (page: Page, name: string) => page.getByRole('combobox', { name, exact: true });
export const card = (page: Page, code: string) => page.locator(`.card[data-code="${code}"]`);
export const messages = (page: Page) => page.getByRole('region', { name: 'Messages' });
export const sourceLines = (page: Page) => page.locator('.source-editor .view-lines');
export const sourceText = async (page: Page) => (await sourceLines(page).innerText()).replaceAll('\u00a0', ' ');
export const draftSaved = (page: Page) => page.locator('[data-saving="saved"]').waitFor({ state: 'attached' });

/** Waits for the table to show, say, `out[3] = 9`. */
export async function expectValue(page: Page, cell: string, value: number) {
  const shown = page.locator(`[role="gridcell"][title^="${cell} ="]`);
  await eventually(() => shown.getAttribute('title')).toBe(`${cell} = ${value}`);
}

export async function chooseFromFileMenu(page: Page, item: string) {
  await button(page, 'File').click();
  await page.getByRole('menuitem', { name: item }).click();
}

export async function downloaded(page: Page, start: () => Promise<unknown>) {
  const [download] = await Promise.all([page.waitForEvent('download'), start()]);
  return { name: download.suggestedFilename(), text: readFileSync(await download.path(), 'utf8') };
}

export async function typeAtEnd(page: Page, text: string) {
  await sourceLines(page).click();
  await page.keyboard.press('ControlOrMeta+End');
  await page.keyboard.type(text);
}

export function workerNamed(page: Page, name: string) {
  return Promise.any(
    page.workers().map(async (worker) => {
      if ((await worker.evaluate(() => self.name)) !== name) throw new Error(`not ${name}`);
      return worker;
    }),
  );
}

export async function dropOnEditor(page: Page, files: Record<string, string | Uint8Array>) {
  const dataTransfer = await page.evaluateHandle(
    (files) => {
      const transfer = new DataTransfer();
      for (const { name, bytes } of files) transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    Object.entries(files).map(([name, contents]) => ({ name, bytes: [...Buffer.from(contents)] })),
  );
  await page.locator('.source-editor').dispatchEvent('drop', { dataTransfer });
}
