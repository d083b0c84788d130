/** A shared link in Firefox, whose WGSL compiler is naga. */
import puppeteer, { type Browser } from 'puppeteer-core';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { findOnPath, findSwiftShader } from '../../src/cli/chromium';
import { encodeLink } from '../../src/pad/link';
import { servePage } from '../support/browser';
import { loadCase } from '../support/run';

const url = servePage();

let browser: Browser;

beforeAll(async () => {
  browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: process.env.KERNELPAD_FIREFOX ?? findOnPath(['firefox-esr', 'firefox']),
    extraPrefsFirefox: { 'dom.webgpu.enabled': true, 'gfx.webgpu.ignore-blocklist': true },
    env: { VK_ICD_FILENAMES: findSwiftShader(), ...process.env },
  });
});
afterAll(() => browser?.close());

async function messagesOf(link: string, hasWebGpu: boolean) {
  const page = await browser.newPage();
  onTestFinished(() => page.close());
  // Precaching the whole page would only slow the test down.
  await page.evaluateOnNewDocument('delete Navigator.prototype.serviceWorker');
  if (!hasWebGpu) await page.evaluateOnNewDocument('delete Navigator.prototype.gpu');
  await page.setViewport({ width: 1440, height: 900 });
  await page.goto(url() + link);
  await page.waitForSelector('[data-run-state="finished"]', { timeout: 100_000 });
  await page.waitForSelector('.verdict');
  return page.evaluate(() => document.body.innerText);
}

const LINK = encodeLink(loadCase('reports/atomic_float_add_union'));

test('with WebGPU, both engines run a link and agree', async () => {
  const text = await messagesOf(LINK, true);
  expect(text).toContain('As expected');
  expect(text).toContain('The GPU and the simulator agree');
});

test('without it, the simulator gives the values, and the advice is for Firefox', async () => {
  const text = await messagesOf(LINK, false);
  expect(text).toContain('As expected');
  expect(text).toMatch(/no WebGPU\. (Firefox on Linux|Update Firefox)/);
});
