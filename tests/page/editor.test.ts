import { expect, test } from 'vitest';
import { encodeLink } from '../../src/pad/link';
import { pasteSource, runFinished, runPad, setUpBrowser } from '../support/browser';
import {
  basicCase,
  button,
  card,
  eventually,
  expectValue,
  field,
  FIRST_LINK,
  linkWithBody,
  padWithBody,
  sourceLines,
  sourceText,
  typeAtEnd,
} from './workbench';

const site = setUpBrowser();

test('errors, hover, completion and signature help come from the compiler as you type', async () => {
  const page = await site.open(linkWithBody('__local int tile[32];\n    out[i] = clamp(i, 1, 2);'));
  const word = (text: string) => sourceLines(page).locator('span > span', { hasText: text }).first();
  const color = (text: string) => word(text).evaluate((element) => getComputedStyle(element).color);
  await eventually(
    async () => new Set([await color('__global'), await color('__local'), await color('void')]).size,
  ).toBe(3);

  await word('get_global_id').hover();
  await eventually(() => page.locator('.monaco-hover:not(.hidden)').first().innerText()).toMatch(
    /size_t\sget_global_id/,
  );

  await typeAtEnd(page, 'int f(int x) { return get_local_si');
  await page.locator('.suggest-widget').getByText('get_local_size').first().waitFor();
  await page.keyboard.press('Tab');
  await page.keyboard.type('(');
  await eventually(() => page.locator('.parameter-hints-widget').innerText()).toMatch(/get_local_size\(uint/);
  await page.keyboard.type('0) + nowhere;');
  await card(page, 'undeclared').waitFor();
  await page.locator('.squiggly-error').waitFor();

  await card(page, 'undeclared').getByRole('button', { name: 'line 7' }).click();
  await page.keyboard.type('x');
  await card(page, 'undeclared').waitFor({ state: 'detached' });
  expect(await sourceText(page)).toContain('+ x;');
});

test('headers have tabs, and go to definition opens them', async () => {
  const pad = padWithBody('out[i] = triple(i);');
  const page = await site.open(encodeLink({ ...pad, source: `#include "common.h"\r\n${pad.source}` }));
  await button(page, 'Add a header').click();
  await page.keyboard.press('Enter');
  await page.getByRole('tab', { name: 'common.h', selected: true }).waitFor();
  await pasteSource(page, 'int triple(int x) { return 3 * x; }');
  await runPad(page);
  await expectValue(page, 'out[5]', 15);

  await page.getByRole('tab', { name: 'kernel.cl' }).click();
  await sourceLines(page).click();
  await page.keyboard.press('ControlOrMeta+End');
  for (const key of ['ArrowUp', 'ArrowUp', 'End', ...Array(6).fill('ArrowLeft'), 'F12']) await page.keyboard.press(key);
  await page.getByRole('tab', { name: 'common.h', selected: true }).waitFor();

  await button(page, 'Remove common.h').click();
  await page.locator('.card.error').first().waitFor();
  await button(page, 'Undo').click();
  await page.locator('.card.error').first().waitFor({ state: 'detached' });
});

test('a quick fix in the editor adds an argument with its launch row, and Ctrl+Z takes both back', async () => {
  const page = await site.open(encodeLink(basicCase('local-array-sized-by-argument')));
  const problem = card(page, 'local-size-not-constant');
  const rows = page.locator('.argument-row');
  await page.locator('.squiggly-error').first().waitFor();
  const rowsBefore = await rows.count();
  await problem.getByRole('button', { name: /^line/ }).first().click();
  await page.keyboard.press('ControlOrMeta+.');
  await page
    .locator('.action-widget')
    .getByText(/argument/)
    .first()
    .waitFor();
  await page.keyboard.press('Enter');
  await button(page, 'Undo').waitFor();
  await runFinished(page);
  expect(await page.locator('.card.error').count()).toBe(0);
  expect(await rows.count()).toBe(rowsBefore + 1);

  await sourceLines(page).click();
  await page.keyboard.press('ControlOrMeta+Z');
  await problem.waitFor();
  await eventually(() => rows.count()).toBe(rowsBefore);
});

const WITHOUT_BRACES = `__local int s[32];
    int l = get_local_id(0);
    s[l] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int gap = 16; gap > 0; gap /= 2)
        if (l < gap) s[l] += s[l + gap];
    out[i] = s[0];`;

test('each classic mistake has a fix that one click applies and rechecks', async () => {
  const page = await site.open(FIRST_LINK, { webgpu: false });
  const withoutVoid = padWithBody('out[i] = 1;');
  withoutVoid.source = withoutVoid.source.replace('void ', '');
  const mistakes = [
    [basicCase('tiles-declared-in-loop'), 'local-scope'],
    [basicCase('local-with-initializer'), 'local-initializer'],
    [basicCase('local-argument-sized-like-a-handle'), 'out-of-bounds'],
    [basicCase('local-argument-of-zero-bytes'), 'CL_INVALID_ARG_SIZE'],
    [basicCase('group-size-does-not-divide'), 'CL_INVALID_WORK_GROUP_SIZE'],
    [withoutVoid, 'kernel-return-type'],
    [padWithBody(WITHOUT_BRACES), 'data-race'],
  ] as const;
  for (const [pad, code] of mistakes) {
    await page.goto(site.url() + encodeLink(pad));
    await card(page, code).first().waitFor();
    await runFinished(page);
    const before = await card(page, code).count();
    await card(page, code).first().locator('.card-actions button', { hasNotText: 'Show me' }).first().click();
    await button(page, 'Undo').waitFor();
    await runFinished(page);
    expect(await card(page, code).count(), code).toBeLessThan(before);
  }
  expect(await sourceText(page)).toMatch(/gap \/= 2\)\s*\{/);
  await page.locator('.summary.good').waitFor();

  // Out of their loops, neither of these would build.
  const stuck = 'int t; for (;;) { __local int t[4]; }\nfor (;;) { const int n = 4; __local int u[n]; }';
  await page.goto(site.url() + linkWithBody(stuck));
  await eventually(() => card(page, 'local-scope').count()).toBe(2);
  expect(await card(page, 'local-scope').locator('.card-actions button').count()).toBe(0);
});

test('a link opens though a save clears the address bar before the page hears of it', async () => {
  const page = await site.open(FIRST_LINK, { webgpu: false });
  const link = linkWithBody('out[i] = 4711;');
  await page.evaluate((hash) => {
    location.hash = hash;
    history.replaceState(history.state, '', location.pathname);
  }, link);
  await eventually(() => sourceText(page)).toContain('4711');
  expect(new URL(page.url()).hash).toBe(link);
});

test('a breakpoint moves with its line, and Run as I type needs no click', async () => {
  const page = await site.visit(linkWithBody('out[i] = 1;'), { webgpu: false });
  await sourceLines(page).locator('.view-line', { hasText: 'out[i]' }).click();
  await page.keyboard.press('F9');
  const top = async () => (await page.locator('.breakpoint').boundingBox())!.y;
  const before = await top();
  await page.keyboard.press('ControlOrMeta+Home');
  await page.keyboard.press('Enter');
  await eventually(top).toBeGreaterThan(before);

  await button(page, 'Settings').click();
  await page.getByLabel('Run as I type').check();
  await page.keyboard.press('Escape');
  await field(page, 'Build options').fill('-Dout=renamed');
  await pasteSource(page, padWithBody('out[i] = 77;').source.replaceAll('out', 'result'));
  await page.getByRole('gridcell', { name: '77' }).first().waitFor();
});
