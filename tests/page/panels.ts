/** What the tests of the data, results, profile and host panels share. */
import axe from 'axe-core';
import { readFileSync } from 'node:fs';
import type { Locator, Page } from 'playwright-core';
import { EXAMPLES } from '../examples/support';
import { encodeLink } from '../../src/pad/link';
import type { Pad } from '../../src/pad/schema';
import { button, eventually } from './workbench';

export function exampleLink(id: string, values: Pad['values'] = {}) {
  const { pad } = EXAMPLES.find((example) => example.id === id)!;
  return encodeLink({ ...pad, values: { ...pad.values, ...values } });
}

export const option = (page: Page, name: string) => page.getByRole('radio', { name, exact: true });

export const expectText = (locator: Locator, text: string | RegExp) =>
  eventually(() => locator.innerText()).toMatch(text);

export async function chooseFile(page: Page, buttonName: string, name: string, contents: string | Uint8Array) {
  await button(page, buttonName).waitFor();
  const [chooser] = await Promise.all([page.waitForEvent('filechooser'), button(page, buttonName).click()]);
  await chooser.setFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(contents) });
}

export async function downloadedBytes(page: Page, control: Locator) {
  const [download] = await Promise.all([page.waitForEvent('download'), control.click()]);
  return readFileSync(await download.path());
}

export async function downloadBuffer(page: Page, buffer: string, format: string) {
  await button(page, `Download ${buffer}`).click();
  return downloadedBytes(page, page.getByRole('menuitem', { name: format }));
}

/** The RGBA bytes of a canvas, once it is drawn. */
export async function pixelsOf(page: Page, name: string) {
  const canvas = page.locator(`canvas[aria-label="${name}"][aria-busy="false"]`);
  return canvas.evaluate((element: HTMLCanvasElement) => [
    ...element.getContext('2d')!.getImageData(0, 0, element.width, element.height).data,
  ]);
}

export async function seriousFindingsIn(page: Page, selector = 'html') {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  // Describing each element that passes takes longer than checking it.
  const run = `axe.run(${JSON.stringify(selector)}, { resultTypes: ['violations'] }).then((all) => all.violations)`;
  const violations = await page.evaluate<axe.Result[]>(run);
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html}`));
}
