import { expect, test } from 'vitest';
import { decodeLink, encodeLink } from '../../src/pad/link';
import { pasteSource, runFinished, runPad, setUpBrowser, shareLink } from '../support/browser';
import {
  basicCase,
  button,
  card,
  choice,
  eventually,
  expectValue,
  field,
  FIRST_LINK,
  linkWithBody,
  sourceLines,
} from './workbench';

const site = setUpBrowser();

test('rows follow the signature and keep what was set, even through a paste that is undone', async () => {
  const page = await site.open(FIRST_LINK);
  const scale = (parameters: string) =>
    `__kernel void scale(${parameters}) { out[get_global_id(0)] = factor * get_global_id(0); }`;
  await pasteSource(page, scale('__global int *out, int factor'));
  await field(page, 'Value of factor').fill('7');
  await runPad(page);
  await expectValue(page, 'out[3]', 21);
  expect(await field(page, 'Title of the pad').inputValue()).toBe('');
  expect(await field(page, 'Build options').inputValue()).toBe('');

  await pasteSource(page, scale('int factor, float unused, __global int *out'));
  await field(page, 'Value of unused').waitFor();
  expect(await field(page, 'Value of factor').inputValue()).toBe('7');

  await pasteSource(page, '__kernel void other(__global float *x) { x[get_global_id(0)] = 0; }');
  await field(page, 'Count of x').waitFor();
  await sourceLines(page).click();
  await page.keyboard.press('ControlOrMeta+Z');
  expect(await field(page, 'Value of factor').inputValue()).toBe('7');
});

test('sizes are expressions of named values, with a picture and a gauge against the device', async () => {
  const page = await site.open(encodeLink({ ...basicCase('local-argument'), expect: undefined }));
  await runFinished(page);
  await button(page, 'Value').click();
  await page.keyboard.type('M');
  await page.keyboard.press('Enter');
  await field(page, 'Value M').fill('128');
  await field(page, 'Global size').fill('M, 2');
  await field(page, 'Local size').fill('min(M, 64) / 4, 1');
  const picture = page.locator('.ndrange');
  await eventually(() => picture.innerText()).toContain('8 × 2 groups of 16 × 1');
  expect(await picture.locator('rect').count()).toBe(16);

  const size = page.getByRole('textbox', { name: /^Size of/ });
  const gauge = page.getByRole('meter');
  await size.fill('M');
  await eventually(() => gauge.getAttribute('aria-valuenow')).toBe('128');
  await page.getByRole('combobox', { name: /^Unit of/ }).selectOption('elements');
  await eventually(() => gauge.getAttribute('aria-valuenow')).toBe('512');

  await button(page, /^Device/).click();
  const limit = await page
    .getByRole('row', { name: /CL_DEVICE_LOCAL_MEM_SIZE/ })
    .getByRole('cell')
    .innerText();
  expect(limit.replace(',', '')).toBe(await gauge.getAttribute('aria-valuemax'));
  await page.keyboard.press('Escape');

  await field(page, 'Global size').fill('M /');
  await card(page, 'invalid-pad').waitFor();
  expect(await field(page, 'Global size').getAttribute('aria-invalid')).toBe('true');
});

test('launches run in sequence and repeat with swapped buffers, under the build options', async () => {
  const page = await site.open(linkWithBody('out[i] = i;'));
  await pasteSource(
    page,
    `__kernel void k(__global int *out) { out[get_global_id(0)] = get_global_id(0); }
__kernel void advance(__global int *out, __global int *next) { next[get_global_id(0)] = out[get_global_id(0)] + STEP; }`,
  );
  await field(page, 'Build options').fill('-DSTEP=10');
  await runPad(page);
  await page.getByRole('tab', { name: '2. advance' }).click();
  await button(page, 'Remove this launch').click();
  await button(page, 'Add a launch').click();
  await page.getByRole('menuitem', { name: 'advance' }).click();
  await page.getByRole('tab', { name: '2. advance', selected: true }).waitFor();
  await field(page, 'Global size').fill('64');
  await button(page, 'Repeat, offset').click();
  await field(page, 'Repeat').fill('4');
  await button(page, 'Swap buffers each turn').click();
  await runPad(page);
  await page.getByRole('radio', { name: 'out', exact: true }).click();
  await expectValue(page, 'out[2]', 42);

  await button(page, 'Run this launch earlier').click();
  await runPad(page);
  await expectValue(page, 'out[2]', 2);
  await button(page, 'Remove this launch').click();
  await button(page, 'Undo').click();
  await page.getByRole('tab', { name: '1. advance' }).waitFor();
  await button(page, 'Remove this launch').click();
  await eventually(() => page.locator('option', { hasText: 'next' }).count()).toBe(0);
  const { pad } = decodeLink(await shareLink(page))!;
  expect([pad.launches.map(({ kernel }) => kernel), Object.keys(pad.buffers)]).toEqual([['k'], ['out']]);
});

test('vector, struct and null arguments', async () => {
  const page = await site.open(linkWithBody('out[i] = i;'));
  await pasteSource(
    page,
    `typedef struct { char tag; float weight; } Item;
__kernel void k(__global int *out, int4 v, Item item, __global int *maybe) {
    out[get_global_id(0)] = v.x + v.w + item.tag * item.weight + (maybe ? 1000 : 0);
}`,
  );
  await field(page, 'Value of v').fill('1, 2, 3, 40');
  await field(page, 'item.tag').fill('4');
  await field(page, 'item.weight').fill('25.5');
  await choice(page, 'Buffer for maybe').selectOption('NULL');
  await runPad(page);
  await expectValue(page, 'out[0]', 143);
});
