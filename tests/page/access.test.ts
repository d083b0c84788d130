import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { encodeLink } from '../../src/pad/link';
import { openTab, runFinished, runPad, setUpBrowser } from '../support/browser';
import { seriousFindingsIn } from './panels';
import {
  basicCase,
  button,
  card,
  draftSaved,
  eventually,
  expectValue,
  field,
  linkWithBody,
  sourceLines,
  sourceText,
} from './workbench';

const site = setUpBrowser();

test('the first visit shows its result before Monaco and the WGSL back end, within 450 KB of compressed JavaScript', async () => {
  const scripts = new Map<string, Buffer>();
  let release!: () => void;
  const released = new Promise<void>((resolve) => (release = resolve));
  const page = await site.visit('', {
    prepare: (context) =>
      context.route('**/*.js', async (route) => {
        const response = await route.fetch();
        const body = await response.body();
        if (/monaco-editor|var<workgroup>/.test(body.toString())) await released;
        else scripts.set(route.request().url(), body);
        await route.fulfill({ response });
      }),
  });
  await expectValue(page, 'output[0]', 31);
  expect(await page.locator('.monaco-editor').count()).toBe(0);
  expect([...scripts.keys()].join()).toContain('engine.worker');
  expect([...scripts.values()].reduce((sum, body) => sum + gzipSync(body).length, 0)).toBeLessThan(450_000);

  // What is typed in the meantime carries over, with the cursor.
  await field(page, 'OpenCL C source').press('ControlOrMeta+Home');
  await page.keyboard.type('// early');
  release();
  await sourceLines(page).waitFor();
  await page.keyboard.type(' bird ');
  await eventually(() => sourceText(page)).toContain('// early bird ');
});

test('axe finds nothing serious, in light or dark, and the settings are remembered', async () => {
  const page = await site.visit(encodeLink(basicCase('tiles-missing-second-barrier')));
  await runFinished(page);
  await sourceLines(page).waitFor();
  expect(await seriousFindingsIn(page)).toEqual([]);
  for (const name of [/^Device/, 'Share']) {
    await button(page, name).click();
    await page.getByRole('dialog').waitFor();
    expect(await seriousFindingsIn(page)).toEqual([]);
    await page.keyboard.press('Escape');
  }

  await openTab(page, 'WGSL');
  await page.locator('.wgsl-listing .view-line').first().waitFor();
  await button(page, 'Settings').click();
  await page.getByRole('radio', { name: 'Dark' }).click();
  expect(await seriousFindingsIn(page)).toEqual([]);
  await page.getByLabel('Presentation').check();
  await page.reload();
  await sourceLines(page).waitFor();
  const style = await sourceLines(page).evaluate((lines) => [
    parseFloat(getComputedStyle(lines).fontSize) > 18,
    getComputedStyle(document.documentElement).colorScheme,
  ]);
  expect(style).toEqual([true, 'dark']);
});

test('the keyboard reaches every pane, and can leave the editor', async () => {
  const page = await site.visit(linkWithBody('out[i] = i;'), { webgpu: false });
  await runFinished(page);
  await sourceLines(page).waitFor();
  const before = await sourceText(page);
  const regions = new Set<string>();
  for (let presses = 0; presses < 60 && !regions.has('Messages'); presses++) {
    await page.keyboard.press('Escape');
    await page.keyboard.press('Tab');
    regions.add(await page.evaluate(() => document.activeElement!.closest('.area')?.ariaLabel ?? 'outside'));
  }
  expect([...regions]).toEqual(['outside', 'Source', 'Launch', 'Output', 'Messages']);
  expect(await sourceText(page)).toBe(before);
});

test.each([
  ['tablet', 820, 1180],
  ['phone', 360, 740],
])('on a %s nothing spills sideways, and a fix can be tapped', async (_name, width, height) => {
  const options = { viewport: { width, height }, hasTouch: true, isMobile: true, webgpu: false };
  const page = await site.visit(encodeLink(basicCase('local-argument-of-zero-bytes')), options);
  await card(page, 'CL_INVALID_ARG_SIZE').getByRole('button', { name: /^Give/ }).tap();
  await page.getByRole('gridcell').first().waitFor();
  const spilling = await page.evaluate(() =>
    [...document.querySelectorAll('html, .header, .workspace, .launch-panel, .problems')]
      .filter((element) => element.scrollWidth > element.clientWidth)
      .map((element) => element.className),
  );
  expect(spilling).toEqual([]);
  expect(await page.evaluate('innerWidth')).toBe(width);
});

test('after one visit it works offline, with panels that were never opened', async () => {
  const page = await site.visit('?offline');
  await field(page, 'Title of the pad').fill('On the train');
  await draftSaved(page);
  await page.evaluate(() => navigator.serviceWorker.ready);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Network.clearBrowserCache');
  await page.context().setOffline(true);
  await page.reload();
  await runPad(page);
  await expectValue(page, 'output[0]', 31);
  await openTab(page, 'WGSL');
  await page.locator('.wgsl-listing').getByText('workgroupBarrier').waitFor();
  expect(await field(page, 'Title of the pad').inputValue()).toBe('On the train');
});
