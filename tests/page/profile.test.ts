import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { parsePadText } from '../../src/pad/file';
import { encodeLink } from '../../src/pad/link';
import { openTab, runFinished, setUpBrowser } from '../support/browser';
import { exampleLink, expectText, option, seriousFindingsIn } from './panels';
import { button, eventually, padWithBody } from './workbench';

const site = setUpBrowser();

test('two matrix products are compared', async () => {
  const page = await site.visit(exampleLink('matmul-naive', { N: 32 }));
  await runFinished(page);
  await openTab(page, 'Profile');
  await button(page, 'Measure').click();
  await expectText(page.getByLabel('Median GPU time'), /\d [µm]?s$/);
  const innerLoop = page.getByRole('row', { name: /sum \+=/ });
  await expectText(innerLoop, /\s64\s*$/);
  await option(page, 'Total').click();
  await expectText(innerLoop, /\s65,536\s*$/);
  await button(page, 'Pin this run').click();

  await page.evaluate((link) => (location.hash = link), exampleLink('matmul-tiled', { N: 32 }));
  await page.getByRole('tab', { name: 'Results', selected: true }).waitFor();
  await runFinished(page);
  await openTab(page, 'Profile');
  await button(page, 'Measure').click();
  await expectText(page.getByRole('row', { name: 'Global reads per work-item' }), /64\s+4\s+16× fewer/);
  await expectText(page.getByRole('row', { name: /^GPU time/ }), /faster|slower|same/);

  await button(page, 'Compare local sizes').click();
  const sizes = page.getByRole('table', { name: 'Time at each local size' });
  await eventually(() => sizes.getByRole('rowheader').allInnerTexts()).toEqual([
    '4 × 4',
    '8 × 8',
    '16 × 16',
    '32 × 32',
  ]);
  expect(await seriousFindingsIn(page, '.profile')).toEqual([]);
  await button(page, 'Use 8 × 8').click();
  await expectText(page.getByRole('row', { name: 'Global reads per work-item' }), /64\s+8\s+8× fewer/);
});

test('hints stand under their lines, and a local size that changes the results is flagged', async () => {
  const pad = padWithBody(`__local int cells[2048];
    int id = get_local_id(0);
    cells[id * 32] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = cells[(id ^ 1) * 32] + id % 32;`);
  const page = await site.open(encodeLink(pad, { tab: 'profile' }), { colorScheme: 'dark' });
  await runFinished(page);
  await expectText(page.getByRole('row', { name: /cells\[id \* 32\] = i/ }).locator('+ tr'), /bank/);
  await button(page, 'Compare local sizes').click();
  await expectText(page.getByRole('row', { name: /^16 / }), 'Changes the results in out');
  await button(page, 'Use 64').waitFor();
  expect(await seriousFindingsIn(page, '.profile')).toEqual([]);
});

test('two kernels and two bank conflicts are counted as on paper, and a pin keeps its conflicts', async () => {
  const linkTo = (name: string) =>
    encodeLink(parsePadText(readFileSync(`tests/cases/data/${name}.json`, 'utf8')), { tab: 'profile' });
  const page = await site.open(linkTo('tiledswap'));
  const row = (name: string | RegExp) => page.getByRole('row', { name });
  await runFinished(page);
  // A warp of 32 has 16 values of x, 16 floats apart, which fall into 2 of the 32 banks for each y.
  await expectText(row(/^9 Bt/).locator('+ tr'), /8-way|8 turns/);
  await expectText(row(/^12 sum/).locator('+ tr'), /8-way|8 turns/);
  await button(page, 'Pin this run').click();

  await page.evaluate((link) => (location.hash = link), linkTo('twopass'));
  await expectText(row(/void add/), /\s1\s+1\s*$/);
  await expectText(row(/void mul/), /\s1\s+1\s*$/);
  await expectText(row('Global reads in all'), /32,768\s+2,048/);
  await expectText(row('Lines with bank conflicts'), /2\s+0\s+gone/);
  await expectText(row('Worst bank conflict'), /8-way\s+none/);
});
