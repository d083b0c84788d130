import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { encodeLink } from '../../src/pad/link';
import type { Pad } from '../../src/pad/schema';
import { caseBytes, npyFile, pngFile } from '../data/support';
import { openTab, pasteSource, runFinished, runPad, setUpBrowser } from '../support/browser';
import { chooseFile, downloadBuffer, exampleLink, expectText, option, pixelsOf, seriousFindingsIn } from './panels';
import { button, eventually, expectValue, field, FIRST_LINK } from './workbench';

const site = setUpBrowser();

/** Black on the left and white on the right, encoded by the browser. */
async function photo(page: Page, type: string, width: number, height: number) {
  const bytes = await page.evaluate(
    async ([type, width, height]) => {
      const canvas = new OffscreenCanvas(width, height);
      const context = canvas.getContext('2d')!;
      context.fillRect(0, 0, width, height);
      context.fillStyle = 'white';
      context.fillRect(width / 2, 0, width, height);
      return [...new Uint8Array(await (await canvas.convertToBlob({ type })).arrayBuffer())];
    },
    [type, width, height] as const,
  );
  return new Uint8Array(bytes);
}

async function dropOnResults(page: Page, files: Record<string, Uint8Array>) {
  const dataTransfer = await page.evaluateHandle(
    (files) => {
      const transfer = new DataTransfer();
      for (const { name, bytes } of files) transfer.items.add(new File([new Uint8Array(bytes)], name));
      return transfer;
    },
    Object.entries(files).map(([name, bytes]) => ({ name, bytes: [...bytes] })),
  );
  await page.locator('.results-panel').dispatchEvent('drop', { dataTransfer });
}

test('on a phone, two dropped tables go into an input each, and a doubtful heading is a question', async () => {
  const page = await site.visit(exampleLink('vector-add', { N: 24 }), { viewport: { width: 375, height: 667 } });
  await openTab(page, 'Results');
  await dropOnResults(page, { 'sales.csv': caseBytes('M_years_lab.csv'), 'a.csv': caseBytes('M_de_summe.csv') });
  const [sales, sums] = [0, 1].map((index) => page.locator('.import-report').nth(index));
  await expectText(sales, /sales.csv was not imported into b.*data or the columns’ names/s);
  await expectText(sums, /a.csv into a: Read 6 rows of 4 columns.*Left out line 8/s);
  const box = (await sales.getByRole('alert').boundingBox())!;
  expect([box.x >= 0, box.x + box.width <= 375, box.y >= 0, box.y + box.height <= 667]).toEqual([
    true,
    true,
    true,
    true,
  ]);
  expect(await seriousFindingsIn(page, '.results-import')).toEqual([]);

  await button(page, 'Line 1 is a heading').click();
  await expectText(sales, /into b: Read 6 rows of 4 columns/);
  await sales.getByRole('checkbox', { name: 'Line 2' }).uncheck();
  await expectText(sales, /Read 5 rows of 4 columns/);
});

test('a buffer is filled from an expression, a seed, typed values and each kind of file', async () => {
  const page = await site.open(exampleLink('vector-add', { N: 4 }));
  const report = page.locator('.import-report');
  const runAndExpect = async (cell: string, value: number) => {
    await page.keyboard.press('ControlOrMeta+Enter');
    await expectValue(page, cell, value);
  };
  await button(page, /^Data of a:/).click();
  await field(page, 'Expression').fill('i * N + 0.25f');
  await runAndExpect('a[3]', 12.25);

  await option(page, 'Random').click();
  await field(page, 'From').fill('0.5');
  await field(page, 'To').fill('0.5');
  await runAndExpect('a[3]', 0.5);

  await option(page, 'Values').click();
  await field(page, 'Values').fill('1, 2, x');
  await page.getByText('Value 3, “x”, is not a number.').waitFor();
  await field(page, 'Values').fill('{1, 2, 3, 4, 5.5f}');
  await button(page, 'Resize to 5 elements').click();
  await runAndExpect('a[4]', 5.5);

  await option(page, 'File').click();
  const spreadsheet = Buffer.from('\ufefft\tHöhe\r\n1\t1,5\r\n2\t2,5\r\n3\t-3,25\r\n', 'utf16le');
  await chooseFile(page, 'Choose a file…', 'heights.txt', spreadsheet);
  await page.getByRole('checkbox', { name: 'Column 1' }).uncheck();
  await expectText(report, /3 rows of 1 column, with decimal commas/);
  await runAndExpect('a[2]', -3.25);

  await chooseFile(page, 'Choose a file…', 'doubtful.csv', '1,5\n2,25\n');
  await expectText(report, /was not imported.*could separate columns/s);
  expect(await seriousFindingsIn(page, '.popover')).toEqual([]);
  await button(page, 'One number on each line').click();
  await expectText(report, /N is now 2/);
  await runAndExpect('a[1]', 2.25);

  const header = "{'descr': '<f8', 'fortran_order': True, 'shape': (2, 2), }";
  await chooseFile(page, 'Choose a file…', 'matrix.npy', npyFile(header, new Float64Array([1, 30, 20, 4])));
  await expectText(report, /Converted to float/);
  await runAndExpect('a[1]', 20);

  await chooseFile(page, 'Choose a file…', 'dump.bin', new Uint8Array(new Float32Array([8, 9]).buffer));
  await expectText(report, /bytes as they are/);
  await chooseFile(page, 'Choose a file…', 'book.xlsx', 'PK');
  await expectText(report, /does not say what it holds/);
  await runAndExpect('a[1]', 9);
});

test('blurring a photo takes one step, and the result can be saved', async () => {
  const page = await site.open(exampleLink('blur', { WIDTH: 32, HEIGHT: 16, RADIUS: 4 }));
  await chooseFile(page, 'Use your own picture…', 'mine.png', await photo(page, 'image/png', 50, 21));
  await eventually(async () => (await pixelsOf(page, 'Picture of blurred')).length).toBe(50 * 21 * 4);
  const red = (await pixelsOf(page, 'Picture of blurred')).filter((_, index) => index % 4 === 0).slice(0, 50);
  // The edge lies between 24 and 25, and the blur reaches 4 pixels, equally on both sides.
  expect([red[20], red[29], red[24] + red[25]]).toEqual([0, 255, 255]);
  expect(red[21]).toBeGreaterThan(0);

  const png = await downloadBuffer(page, 'blurred', 'PNG');
  expect([png.toString('latin1', 1, 4), png.readUInt32BE(16), png.readUInt32BE(20)]).toEqual(['PNG', 50, 21]);

  await chooseFile(page, 'Use your own picture…', 'cut.png', png.subarray(0, 20));
  await expectText(page.locator('.import-report'), /damaged/);
});

test('a picture stays a picture in pasted kernels that take its bytes or its pixels', async () => {
  const page = await site.open(FIRST_LINK);
  const paste = async (name: string, parameter: RegExp) => {
    await pasteSource(page, new TextDecoder().decode(caseBytes(name)));
    await expectText(page.locator('main'), parameter);
  };
  /** Orange on the left and blue on the right. A blur changes only the middle. */
  const halves = (width: number, height: number) =>
    Array.from({ length: height }, () =>
      Array.from({ length: width }, (_, x) => (x < width / 2 ? [200, 100, 0] : [0, 50, 250])),
    );
  const expectHalves = (width: number, height: number) =>
    eventually(async () => {
      const pixels = await pixelsOf(page, 'Picture of dst');
      return [pixels.length / 4, pixels.slice(4 * width, 4 * width + 4), pixels.slice(-4)];
    }).toEqual([width * height, [200, 100, 0, 255], [0, 50, 250, 255]]);

  await paste('boxrgba.cl', /\sglobal\s+uchar\*\s+dst\s+src/);
  await dropOnResults(page, { 'photo.png': pngFile(halves(22, 9), { colourType: 2, depth: 8 }) });
  await expectHalves(22, 9);

  await paste('boxgs.cl', /\sglobal\s+uchar4\*\s+dst\s+src/);
  const header = "{'descr': '|u1', 'fortran_order': False, 'shape': (7, 18, 3), }";
  await dropOnResults(page, { 'photo.npy': npyFile(header, Uint8Array.from(halves(18, 7).flat(2))) });
  await expectHalves(18, 7);

  await dropOnResults(page, { 'alpha.png': caseBytes('alpha.png') });
  await option(page, 'src').click();
  await eventually(async () => [...(await downloadBuffer(page, 'src', 'Raw'))]).toEqual(
    [0, 3, 128, 255].flatMap((alpha) => [200, 100, 50, alpha]),
  );
});

test('16-bit pictures, NumPy vectors, and tables with dates or years keep their values', async () => {
  const inputs = { grey: 'ushort', cltypes: 'float4', subarray: 'float4', dates: 'float', years: 'float' };
  const entries = Object.entries(inputs);
  const pad: Pad = {
    version: 1,
    source: `kernel void k(${entries.map(([name, type]) => `global ${type} *${name}`).join(', ')}) {}`,
    buffers: Object.fromEntries(entries.map(([name, type]) => [name, { type, count: 1, init: '0' }])),
    launches: [{ kernel: 'k', global: [1], args: entries.map(([buffer]) => ({ buffer })) }],
  };
  const page = await site.open(encodeLink(pad), { webgpu: false });
  await runFinished(page);
  const files = ['grey16.png', 'cltypes_float4.npy', 'subarray.npy', 'M_de_dates.csv', 'M_years.csv'];
  await dropOnResults(page, Object.fromEntries(files.map((name) => [name, caseBytes(name)])));
  await button(page, 'Line 1 is a heading').click();
  await eventually(() => page.locator('.import-report[data-status="done"]').count()).toBe(5);
  await runFinished(page);
  for (let left = files.length; left > 0; left--) await button(page, 'Dismiss').first().click();
  const start = async (name: string) => {
    await option(page, name).click();
    const bytes = Uint8Array.from(await downloadBuffer(page, name, 'Raw')).buffer;
    return [...(name === 'grey' ? new Uint16Array(bytes) : new Float32Array(bytes)).subarray(0, 4)];
  };
  expect(await start('grey')).toEqual([100, 200, 1000]);
  for (const name of ['cltypes', 'subarray']) expect(await start(name)).toEqual([1, 2, 3, 4]);
  for (const name of ['dates', 'years'])
    expect(await start(name)).toEqual([1984.71, 76.43, 1651.46, 1869.97].map(Math.fround));
});

test('a large JPEG dropped on the results is scaled down and fills an image', async () => {
  const page = await site.open(exampleLink('edges', { WIDTH: 32, HEIGHT: 16 }));
  await dropOnResults(page, { 'wide.JFIF': await photo(page, 'image/jpeg', 2048, 16) });
  await button(page, 'Use all 2048 × 16 pixels').waitFor();
  await eventually(async () => (await pixelsOf(page, 'Picture of edges')).length).toBe(1024 * 8 * 4);
  const pixels = await pixelsOf(page, 'Picture of edges');
  expect([pixels[4 * 100], pixels[4 * 512], pixels[4 * 900]]).toEqual([0, 255, 0]);
});

test('examples are found and opened by keyboard', async () => {
  const page = await site.open(FIRST_LINK);
  await button(page, 'Examples').click();
  const dialog = page.getByRole('dialog', { name: 'Examples' });
  await eventually(() => dialog.getByRole('listitem').count()).toBeGreaterThanOrEqual(22);
  expect(await seriousFindingsIn(page, '.dialog')).toEqual([]);
  await page.keyboard.type('pown');
  await eventually(() => dialog.locator('li strong').allInnerTexts()).toEqual(['Ray tracer']);
  await page.getByRole('searchbox').fill('prefix SUM');
  await page.keyboard.press('ArrowDown');
  await page.keyboard.press('Enter');
  await runFinished(page);
  await expectValue(page, 'totals[4]', 25);

  await button(page, 'Expected…').click();
  await option(page, 'None').click();
  await button(page, 'Expect the present results').click();
  await eventually(() => option(page, 'Values').getAttribute('aria-checked')).toBe('true');
  await page.keyboard.press('Escape');
  await runPad(page);
  await page.getByText('As expected').waitFor();
});
