import { expect, test } from 'vitest';
import { encodeLink } from '../../src/pad/link';
import type { Pad } from '../../src/pad/schema';
import { runFinished, runPad, setUpBrowser } from '../support/browser';
import { downloadBuffer, exampleLink, expectText, option, pixelsOf, seriousFindingsIn } from './panels';
import { button, eventually, expectValue, field, padWithBody } from './workbench';

const site = setUpBrowser();

test('the table reaches each of twenty million values', async () => {
  const count = 20_000_000;
  const pad: Pad = {
    version: 1,
    source: 'kernel void k(global uchar* out) { out[12345678] = 7; out[19999999] = 9; }',
    buffers: { out: { type: 'uchar', count } },
    launches: [{ kernel: 'k', global: [1], args: [{ buffer: 'out' }] }],
  };
  const page = await site.open(encodeLink(pad));
  await runPad(page);
  const table = page.getByRole('grid', { name: 'Values of out' });
  const firstRow = async () => Number(await table.getByRole('rowheader').first().innerText());
  await field(page, 'Go to').fill('12345678');
  await expectValue(page, 'out[12345678]', 7);

  const before = await firstRow();
  await table.hover();
  await page.mouse.wheel(0, 84);
  await eventually(firstRow).toBe(before + 3);

  await table.evaluate((element) => element.scrollTo(0, element.scrollHeight));
  await expectValue(page, 'out[19999999]', 9);
  await table.press('Home');
  await table.press('ArrowDown');
  await expectText(page.locator('.results-readout'), 'out[1] = 0');

  await option(page, 'Plot').click();
  await page.locator('.plot-view canvas').waitFor();
  await page.locator('.plot-view').press('ArrowUp');
  await expectText(page.locator('.results-readout'), '5000000 to 15000000');
});

test('expected stands beside actual in every view, and the buffer downloads', async () => {
  const pad = { ...padWithBody('out[i] = i == 70 || i == 90 ? -1 : i;', 96), expect: { buffers: { out: 'i' } } };
  const page = await site.open(encodeLink(pad), { colorScheme: 'dark' });
  await page.getByText('2 of 96 differ. First: out[70] is -1, expected 70.').waitFor();
  await button(page, 'Go there').click();
  await expectValue(page, 'expected[70]', 70);
  expect(await page.getByRole('gridcell', { selected: true }).innerText()).toBe('-1 ≠');
  expect(await seriousFindingsIn(page, '.results')).toEqual([]);

  await field(page, 'Width').fill('4');
  await expectText(page.getByRole('gridcell', { selected: true }), '-1 ≠ 70');
  expect((await downloadBuffer(page, 'out', 'CSV')).toString()).toMatch(/^0,1,2,3\r\n4,5,6,7\r\n/);
  expect((await downloadBuffer(page, 'out', 'NumPy')).toString()).toContain("'shape': (24, 4,)");
  expect((await downloadBuffer(page, 'out', 'Raw')).readInt32LE(4 * 70)).toBe(-1);

  await option(page, 'Heat map').click();
  const [actual, expected] = [await pixelsOf(page, 'Heat map of out'), await pixelsOf(page, 'Heat map of expected')];
  expect([...new Set(actual.flatMap((level, byte) => (level === expected[byte] ? [] : byte >> 2)))]).toEqual([70, 90]);
  await page.locator('.pixel-view').press('ArrowDown');
  await expectText(page.locator('.results-readout'), /out\[4\] = 4; expected\[4\] = 4\s+-1\s+95/);
  expect(await seriousFindingsIn(page, '.results')).toEqual([]);
});

test('structs and vectors have a column for each part, on a phone too', async () => {
  const page = await site.visit(exampleLink('projectiles'), { viewport: { width: 390, height: 800 }, hasTouch: true });
  await runFinished(page);
  const table = page.getByRole('grid');
  await table.press('ControlOrMeta+End');
  await table.press('ArrowLeft');
  await expectText(page.locator('.results-readout'), 'balls[31].velocity.y = 11.5');
  expect(await page.locator('.results').evaluate((panel) => panel.scrollWidth <= panel.clientWidth)).toBe(true);
});

test.each([true, false])('a repeated launch plays as an animation (WebGPU: %s)', async (webgpu) => {
  const buffer = { type: 'int', count: 1 };
  const pad: Pad = {
    version: 1,
    source: 'kernel void twice(global const int* a, global int* b) { *b = 2 * *a; }',
    buffers: { a: { ...buffer, init: [1] }, b: buffer },
    launches: [
      { kernel: 'twice', global: [1], args: [{ buffer: 'a' }, { buffer: 'b' }], repeat: 6, swap: [['a', 'b']] },
    ],
  };
  const page = await site.open(encodeLink(pad), { webgpu });
  await expectValue(page, 'a[0]', 64);
  await button(page, 'Next frame').click();
  await expectValue(page, 'a[0]', 2);
  await button(page, 'Next frame').click();
  await expectValue(page, 'a[0]', 4);
  await button(page, 'Play').click();
  await page.getByText('Turn 6 of 6').waitFor();
  await page.getByRole('slider', { name: 'Turn' }).press('ArrowLeft');
  await expectValue(page, 'a[0]', 32);
  await button(page, 'Show the final result').click();
  await page.getByText('After 6 turns').waitFor();
});
