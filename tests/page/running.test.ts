import { expect, test } from 'vitest';
import { encodeLink } from '../../src/pad/link';
import { openTab, pasteSource, runFinished, runPad, setUpBrowser, shareLink } from '../support/browser';
import {
  basicCase,
  button,
  card,
  eventually,
  expectValue,
  field,
  FIRST_LINK,
  linkWithBody,
  messages,
  padWithBody,
  sourceLines,
  sourceText,
  workerNamed,
} from './workbench';

const site = setUpBrowser();

test('a typed kernel with __local and a barrier runs on WebGPU, and its link gives the same elsewhere', async () => {
  const page = await site.visit();
  await sourceLines(page).click();
  await page.keyboard.press('ControlOrMeta+A');
  // The editor closes each bracket, and typing the closer steps over it.
  await page.keyboard.type(
    'kernel void mirror(global int *out) { local int tile[256]; int l = get_local_id(0); tile[l] = l * l; ' +
      'barrier(CLK_LOCAL_MEM_FENCE); out[get_global_id(0)] = tile[get_local_size(0) - 1 - l]; }',
  );
  await page.getByRole('group', { name: 'Argument out', exact: true }).waitFor();
  await page.getByRole('textbox', { name: 'Local size' }).fill('8');
  await page.keyboard.press('ControlOrMeta+Enter');
  await runFinished(page);

  const link = await shareLink(page);
  expect(link.length).toBeLessThan(2000);
  const other = await site.visit(link);
  await runFinished(other);
  for (const shown of [page, other]) {
    for (const [index, value] of [49, 36, 25, 16, 9, 4, 1, 0, 49].entries())
      await expectValue(shown, `out[${index}]`, value);
    expect(await messages(shown).innerText()).toContain('The GPU and the simulator agree');
    expect(await messages(shown).innerText()).toContain('for these inputs');
  }
});

test('a race is a card and markers, with proof and luck, and one click mends it or undoes that', async () => {
  const pad = basicCase('tiles-missing-second-barrier');
  const page = await site.open(encodeLink(pad));
  await runFinished(page);
  const race = card(page, 'data-race').first();
  expect(await race.innerText()).toMatch(/left|right/);
  expect(await race.innerText()).toContain('another legal order');
  await page.locator('.squiggly-error').first().waitFor();

  await race.getByRole('button', { name: 'Show me' }).click();
  expect(await page.getByRole('tab', { name: 'Memory' }).getAttribute('aria-selected')).toBe('true');

  await race.getByRole('button', { name: /barrier/ }).click();
  await button(page, 'Undo').waitFor();
  await runFinished(page);
  expect(await card(page, 'data-race').count()).toBe(0);
  expect((await sourceText(page)).match(/barrier\(/g)).toHaveLength(2);

  await button(page, 'Undo').click();
  await race.waitFor();
  expect((await sourceText(page)).match(/barrier\(/g)).toHaveLength(1);
});

test('it says when the GPU was right by luck, and when the engines disagree', async () => {
  // WebGPU zeroes local memory, so this gives the expected zeros.
  const lucky = basicCase('tall-groups');
  lucky.source =
    '__kernel void k(__global int *out) { __local int t[32]; out[get_global_id(0)] = t[get_local_id(0)]; }';
  lucky.buffers = { out: { type: 'int', count: 32, init: '7' } };
  lucky.launches = [{ kernel: 'k', global: [32], local: [32], args: [{ buffer: 'out' }] }];
  lucky.expect = { buffers: { out: '0' } };
  const page = await site.open(encodeLink(lucky));
  await runFinished(page);
  expect(await card(page, 'uninitialized-read').innerText()).toContain('Your GPU happened to give the right answer');

  // WebGPU clamps a stray index into the buffer, and the simulator does not.
  await pasteSource(page, '__kernel void k(__global int *out) { if (get_global_id(0) == 0) out[1000] = 5; }');
  await runPad(page);
  await card(page, 'out-of-bounds').waitFor();
  expect(await card(page, 'engines-disagree').innerText()).toMatch(/out\[\d+\] is 5 on the GPU and 7 in the simulator/);
});

test('without WebGPU it says so, and the simulator gives the values and printf', async () => {
  const page = await site.open(linkWithBody('out[i] = i * 3; if (i == 5) printf("<b>item %d</b>\\n", i);'), {
    webgpu: false,
  });
  await runFinished(page);
  await expectValue(page, 'out[4]', 12);
  expect(await messages(page).innerText()).toContain('This browser has no WebGPU');
  await openTab(page, /printf/);
  expect(await messages(page).innerText()).toContain('<b>item 5</b>');
});

test('a heavy link waits for a click, then shows progress, and can be stopped', async () => {
  const page = await site.open(linkWithBody('for (int j = 0; j < 2000; j++) out[i] += j & i;', 2 ** 20), {
    webgpu: false,
  });
  await messages(page).getByText('waits until you press Run').waitFor();
  expect(await page.locator('[data-run-state]').getAttribute('data-run-state')).toBe('idle');

  await button(page, 'Run').click();
  await page.getByRole('progressbar').waitFor();
  await button(page, 'Stop').click();
  await messages(page).getByText('You stopped this run').waitFor();
  expect(await page.getByRole('gridcell').count()).toBe(0);

  await pasteSource(page, '__kernel void k(__global int *out) { out[get_global_id(0)] = 4; }');
  await runPad(page);
  await expectValue(page, 'out[0]', 4);
});

test('a paste in the middle of a run ends it, and nothing of it shows later', async () => {
  const page = await site.visit(linkWithBody('out[i] = 1;'), { webgpu: false });
  await runFinished(page);
  const simulator = await workerNamed(page, 'simulator');
  await simulator.evaluate('self.postMessage = () => {}');
  await button(page, 'Run').click();
  const ended = simulator.waitForEvent('close');
  await pasteSource(page, '__kernel void other(__global float *x) { x[get_global_id(0)] = 2; }');
  await ended;
  expect(await page.getByRole('gridcell').count()).toBe(0);
  await runPad(page);
  await expectValue(page, 'x[0]', 2);
});

test('a long launch goes to the GPU in slices, with progress, and Stop sends no more', async () => {
  const turns = 'uint x = i;\n for (int j = 0; j < 1000; j++) x = x * 5 + 1;\n out[i] = x >> 8;';
  const page = await site.visit(linkWithBody(turns, 2 ** 20));
  await button(page, /^Device: (?!Device)/).waitFor();
  const gpu = await workerNamed(page, 'gpu');
  // Holds the run after its second slice, as a slow GPU would.
  await gpu.evaluate(`{
    const { dispatchWorkgroups } = GPUComputePassEncoder.prototype, { mapAsync } = GPUBuffer.prototype;
    let slices = 0;
    GPUComputePassEncoder.prototype.dispatchWorkgroups = function (...counts) { slices++; dispatchWorkgroups.apply(this, counts); };
    GPUBuffer.prototype.mapAsync = function (...args) { return slices > 1 ? new Promise(() => {}) : mapAsync.apply(this, args); };
  }`);
  await button(page, 'Run').click();
  await messages(page).getByText('The GPU is running it').waitFor();
  await page.getByRole('progressbar').waitFor();
  await Promise.all([gpu.waitForEvent('close'), button(page, 'Stop').click()]);
  await messages(page).getByText('You stopped this run').waitFor();
  expect(await page.getByRole('gridcell').count()).toBe(0);

  await runPad(page);
  await field(page, 'Go to').fill('1048575');
  const last = Array.from({ length: 1000 }).reduce((x: number) => (Math.imul(x, 5) + 1) >>> 0, 1048575);
  await expectValue(page, 'out[1048575]', last >>> 8);
  expect(await messages(page).innerText()).toMatch(/a sample of [\d,]+ work-items: (under )?\d+% of k/);
  await button(page, 'Check every group').waitFor();
  expect(await page.locator('.card.error, .card.warning').count()).toBe(0);
});

test('an endless loop in a link ends with step-limit, and never reaches the GPU without a click', async () => {
  const page = await site.open(linkWithBody('while (out[i] == 0) ;', 32));
  await runFinished(page);
  await card(page, 'step-limit').waitFor();
  expect(await page.getByRole('gridcell').count()).toBe(0);
});

test('an endless loop around a barrier stays off the GPU after a click too, and the mended kernel runs at once', async () => {
  const loop = (test: string) =>
    `for (int s = 32; s ${test} 0; s >>= 1) { barrier(CLK_GLOBAL_MEM_FENCE); out[i] = s; }`;
  const page = await site.visit(linkWithBody('out[i] = 2;', 64));
  await runFinished(page);
  const gpu = await workerNamed(page, 'gpu');
  await gpu.evaluate(`{
    const { submit } = GPUQueue.prototype;
    self.submits = 0;
    GPUQueue.prototype.submit = function (buffers) { self.submits++; submit.call(this, buffers); };
  }`);
  await pasteSource(page, padWithBody(loop('>=')).source);
  await button(page, 'Run').click();
  await page.getByRole('progressbar').waitFor();
  await button(page, 'Stop').click();
  await messages(page).getByText('You stopped this run').waitFor();
  expect(await gpu.evaluate('self.submits')).toBe(0);
  await pasteSource(page, padWithBody(loop('>')).source);
  await runPad(page);
  await expectValue(page, 'out[0]', 1);
});

test('the WGSL is linked with the source both ways, and has a tuned form', async () => {
  const page = await site.open(FIRST_LINK);
  await runFinished(page);
  await openTab(page, 'WGSL');
  const wgsl = page.locator('.wgsl-listing');
  const highlighted = async (editor: typeof wgsl) => {
    const mark = await editor.locator('.highlighted-line').first().boundingBox();
    for (const line of await editor.locator('.view-line').all()) {
      if ((await line.boundingBox())!.y === mark!.y) return line.innerText();
    }
  };
  await wgsl.getByText('workgroupBarrier').hover();
  await eventually(() => highlighted(page.locator('.source-editor'))).toContain('barrier(CLK_LOCAL_MEM_FENCE)');
  await sourceLines(page)
    .locator('.view-line', { hasText: /tile\[id\]/ })
    .click();
  await eventually(() => highlighted(wgsl)).toMatch(/tile\[/);

  await pasteSource(
    page,
    'kernel void k(global int *out, int n) { int s = 0; for (int j = 0; j < n; j++) s += j; out[get_global_id(0)] = s; }',
  );
  await wgsl.getByText('out', { exact: false }).first().waitFor();
  await eventually(() => wgsl.innerText()).not.toContain('tile');
  const readable = await wgsl.innerText();
  await page.getByRole('radio', { name: 'Tuned' }).click();
  await eventually(() => wgsl.innerText()).not.toBe(readable);
});
