import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { expect, test } from 'vitest';
import { encodeLink } from '../../src/pad/link';
import { pasteSource, runFinished, runPad, setUpBrowser } from '../support/browser';
import { downloadBuffer, exampleLink } from './panels';
import {
  button,
  card,
  choice,
  chooseFromFileMenu,
  draftSaved,
  dropOnEditor,
  eventually,
  field,
  FIRST_LINK,
  linkWithBody,
  messages,
  padWithBody,
  sourceLines,
  sourceText,
  typeAtEnd,
} from './workbench';

const site = setUpBrowser();
const open = (link = FIRST_LINK) => site.open(link, { webgpu: false });

const pasted = (name: string) => readFileSync(`tests/cases/pastes/${name}`);
const expectField = (page: Page, name: string, text: string) =>
  eventually(() => field(page, name).inputValue()).toBe(text);
const expectSaid = (page: Page, text: string | RegExp) => eventually(() => messages(page).innerText()).toMatch(text);
const isGuess = async (page: Page, name: string) => (await field(page, name).getAttribute('data-guess')) !== null;

async function retype(page: Page, name: string, text: string) {
  await field(page, name).clear();
  await field(page, name).fill(text);
}

async function importAndRun(page: Page, files: Record<string, string | Uint8Array>, note: string) {
  await dropOnEditor(page, files);
  await page.locator('.import-report[data-status="done"]', { hasText: note }).first().waitFor();
  await runFinished(page);
}

async function rowsOf(page: Page, buffer: string) {
  const lines = (await downloadBuffer(page, buffer, 'CSV')).toString().trim().split(/\r?\n/);
  return lines.map((line) => line.split(',').map(Number)).filter((row) => !row.some(Number.isNaN));
}

test('what was set survives renaming, commenting out and switching kernels, and one history undoes it all', async () => {
  const page = await open();
  const first = (name: string, more = '') =>
    `__kernel void ${name}(__global int *v, int add${more}) { v[get_global_id(0)] += add; }\n`;
  const second = '__kernel void last(__global int *w, int by) { w[get_global_id(0)] = by; }\n';
  await pasteSource(page, first('first') + second);
  await page.getByRole('tab', { name: '2. last' }).click();
  expect(await isGuess(page, 'Value of by')).toBe(true);
  await field(page, 'Value of by').fill('9');
  expect(await isGuess(page, 'Value of by')).toBe(false);
  await page.getByRole('tab', { name: '1. first' }).click();
  await field(page, 'Title of the pad').fill('Mine');
  await field(page, 'Value of add').fill('7');
  await field(page, 'Local size').fill('8');

  await sourceLines(page).click();
  await page.keyboard.press('ControlOrMeta+Home');
  for (let step = 0; step < '__kernel void '.length; step++) await page.keyboard.press('ArrowRight');
  await page.keyboard.type('my_');
  await page.getByRole('tab', { name: '1. my_first' }).waitFor();
  await pasteSource(page, first('my_first', ', float more') + second);
  await field(page, 'Value of more').waitFor();
  await expectField(page, 'Title of the pad', 'Mine');

  await page.keyboard.press('ControlOrMeta+Home');
  await page.keyboard.press('ControlOrMeta+/');
  await expectField(page, 'Value of by', '9');
  await field(page, 'Value N').fill('512');
  await sourceLines(page).click();
  await page.keyboard.press('ControlOrMeta+Home');
  await page.keyboard.press('ControlOrMeta+/');
  await expectField(page, 'Value of add', '7');

  await choice(page, 'Kernel').selectOption('last');
  await field(page, 'Value of by').waitFor();
  await choice(page, 'Kernel').selectOption('my_first');
  await expectField(page, 'Value of add', '7');
  await expectField(page, 'Local size', '8');
  await eventually(() => page.locator('.named-value code').allInnerTexts()).toEqual(['N']);

  await dropOnEditor(page, { 'extra.h': '#define ONE 1' });
  await page.getByRole('tab', { name: 'extra.h' }).click();
  await button(page, 'Undo').click();
  await eventually(() => sourceText(page)).toContain('my_first');
  await button(page, 'Add a header').click();
  await page.keyboard.type('kernel.cl\n');
  await page.getByText('name of the main source').waitFor();
  await page.keyboard.press('Escape');

  while (await button(page, 'Undo the last change').isEnabled()) await button(page, 'Undo the last change').click();
  await expectField(page, 'Title of the pad', 'Reverse within a group');
  await expectField(page, 'Value GROUP', '32');
  await button(page, 'Redo').click();
  await page.getByRole('tab', { name: '2. last' }).waitFor();
});

test('a post is read with its host code, a guess is a question, and a fix keeps following N', async () => {
  const page = await open();
  await runFinished(page);
  await pasteSource(page, '__kernel void k(__global int *v) { v[get_global_id(0)] = STEP; }');
  await card(page, 'undeclared').waitFor();
  await expectField(page, 'Title of the pad', '');
  expect(await button(page, /^Download/).count()).toBe(0);
  await card(page, 'undeclared')
    .getByRole('button', { name: /-DSTEP/ })
    .click();
  await page.locator('.summary.good').waitFor();
  expect(await page.evaluate(() => document.activeElement!.className)).toBe('problems');

  await field(page, 'Count of v').fill('4 * N');
  await runPad(page);
  await card(page, 'unwritten-output').waitFor();
  expect(await page.locator('.summary.good').count()).toBe(0);

  await retype(page, 'Global size', 'N');
  await retype(page, 'Local size', '64');
  await field(page, 'Value N').fill('1000');
  await button(page, 'Use a local size of 50').click();
  await expectField(page, 'Local size', '50');
  await pasteSource(
    page,
    '__kernel void k(__global int *v, int n) { if (get_global_id(0) < n) v[get_global_id(0)] = 1; }',
  );
  await field(page, 'Local size').fill('64');
  await button(page, 'Round the global size up to 1024').click();
  await field(page, 'Value N').fill('2000');
  await eventually(() => page.locator('.ndrange').innerText()).toContain('32 groups of 64');

  await pasteSource(page, pasted('java_string_and_calls.txt').toString());
  await expectSaid(page, /From the host code:.*tile \(4 bytes.*Guessed:/s);
  await runPad(page);
  await card(page, 'out-of-bounds').waitFor();
  await sourceLines(page).click();
  await page.keyboard.press('ControlOrMeta+Z');
  await eventually(() => sourceText(page)).toContain('clSetKernelArg');

  await pasteSource(
    page,
    '__kernel void back(__global int *a, int k) { a[k - 1 + get_global_id(0) * 2] = 1; a[k + get_global_id(0) * 2] = 2; }',
  );
  await runPad(page);
  expect(await card(page, 'out-of-bounds').count()).toBe(0);
  await card(page, 'launch-question').getByRole('button', { name: 'Run with k = 1' }).click();
  await page.locator('.summary.good').waitFor();

  await page.keyboard.press('ControlOrMeta+Z');
  await expectField(page, 'Value of k', '0');
  await sourceLines(page).click();
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.press('Delete');
  await runPad(page);
  await expectSaid(page, 'no __kernel function');
});

test('the launch covers imported data, in its shape', async () => {
  const page = await open(exampleLink('matmul-naive', { N: 16 }));
  await importAndRun(
    page,
    { 'A5_us.csv': pasted('data/A5_us.csv'), 'B5.npy': pasted('data/B5.npy') },
    'expected results were for the old data',
  );
  await page.locator('.summary.good').waitFor();
  const product = await rowsOf(page, 'c');
  expect([product[0][0], product[4][4]]).toEqual([expect.closeTo(168.65), expect.closeTo(266.27)]);

  await pasteSource(page, pasted('data/mnk.cl').toString());
  await field(page, 'Value K').waitFor();
  const sixByFour = [0, 4, 8, 12, 16, 20].map((row) => [1, 2, 3, 4].map((column) => row + column)).join('\n');
  await importAndRun(page, { 'A.csv': sixByFour, 'B.npy': pasted('data/M4x3.npy') }, 'N is now 3');
  await page.locator('.summary.good').waitFor();
  const rows = await rowsOf(page, 'C');
  expect([rows.length, rows[0][0], rows[5][2]]).toEqual([6, 60, 600]);

  await pasteSource(page, pasted('data/scale.cl').toString());
  await field(page, 'Value COLS').waitFor();
  await importAndRun(page, { 'M_us.csv': readFileSync('tests/cases/data/M_us.csv') }, 'ROWS is now 6');
  await importAndRun(page, { 'big.npy': pasted('data/big.npy') }, 'ROWS is now 100');
  expect((await rowsOf(page, 'out'))[99][36]).toBeCloseTo(2 * 0.27136544);
  await button(page, 'Undo the last change').click();
  await expectField(page, 'Value ROWS', '6');

  for (const name of ['rowfirst', 'one']) {
    await pasteSource(page, pasted(`data/${name}.cl`).toString());
    await runPad(page);
    await importAndRun(page, { 'M_us.csv': readFileSync('tests/cases/data/M_us.csv') }, 'M_us.csv');
    await importAndRun(page, { 'big.npy': pasted('data/big.npy') }, 'big.npy');
    await page.locator('.summary.good').waitFor();
    expect((await rowsOf(page, 'out'))[99][36]).toBeCloseTo(2 * 0.27136544);
  }

  await pasteSource(
    page,
    'void kernel turn(global const float *in, global float *turned, int w, int h) { turned[get_global_id(0) * h + get_global_id(1)] = in[get_global_id(1) * w + get_global_id(0)]; }',
  );
  await field(page, 'Value of h').waitFor();
  await importAndRun(page, { 'in.csv': '1,2,3\n4,5,6\n' }, 'in.csv');
  expect(await rowsOf(page, 'turned')).toEqual([
    [1, 4],
    [2, 5],
    [3, 6],
  ]);
});

test('files that come one by one fill the inputs one by one, and never a buffer of an earlier kernel', async () => {
  const page = await open();
  await pasteSource(
    page,
    'kernel void old(global const float *kept, global float *twice) { twice[get_global_id(0)] = 2 * kept[get_global_id(0)]; }',
  );
  await field(page, 'Count of kept').waitFor();
  await importAndRun(page, { 'kept.csv': '7\n8\n9\n' }, 'into kept');
  await pasteSource(
    page,
    'kernel void add(global const int *p, global const int *q, global int *sum) { int i = get_global_id(0); sum[i] = p[i] + q[i]; }',
  );
  await field(page, 'Count of q').waitFor();
  await importAndRun(page, { 'kept.csv': '1\n2\n3\n' }, 'into p');
  await importAndRun(page, { 'second.csv': '10\n20\n30\n' }, 'into q');
  expect((await rowsOf(page, 'sum')).flat()).toEqual([11, 22, 33]);
  expect(await page.getByRole('radio', { name: 'kept' }).count()).toBe(0);
});

test.each([375, 1024])('Back returns from a link to your pad, %i pixels wide', async (width) => {
  const page = await site.visit(linkWithBody('out[i] = 1;'), { webgpu: false, viewport: { width, height: 900 } });
  await typeAtEnd(page, '// mine');
  await draftSaved(page);
  const theirs = padWithBody('out[i] += 2;');
  theirs.launches[0].repeat = 3;
  const follow = (link: string) => page.evaluate((hash) => void (location.hash = hash), new URL(link, site.url()).hash);
  await follow(encodeLink(theirs).slice(0, -20));
  await page.locator('.notice.error').waitFor();
  await follow(encodeLink(theirs));
  await expectField(page, 'Repeat', '3');
  expect(await page.locator('.notice.error').count()).toBe(0);
  await page.evaluate(() => history.go(-2));
  await eventually(() => sourceText(page)).toContain('// mine');
  if (width === 375) return;

  const other = await page.context().newPage();
  await other.goto(new URL(linkWithBody('out[i] = 5;'), site.url()).href);
  await chooseFromFileMenu(other, 'Your drafts');
  await button(other, /^Delete/).click();
  await page.getByText('saved again').waitFor();
  await draftSaved(page);
  await page.reload();
  await eventually(() => sourceText(page)).toContain('// mine');
});
