/** Drives the built page in real Chromium. */
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { chromium, type Browser, type BrowserContext, type BrowserContextOptions, type Page } from 'playwright-core';
import sirv from 'sirv';
import { afterAll, afterEach, beforeAll, expect } from 'vitest';
import { findChromium, findOnPath } from '../../src/cli/chromium';

export const PAGE_FOLDER = process.env.KERNELPAD_PAGE ?? 'dist/page';
/** WebGPU on the software driver, without the extensions that users' browsers refuse. */
const FLAGS = ['--enable-unsafe-webgpu', '--disable-dawn-features=allow_unsafe_apis'];
const SUB_PATH = '/some/sub-path';
const VIEWPORT = { width: 1440, height: 900 };

export interface VisitOptions extends BrowserContextOptions {
  /** False hides WebGPU from the page, as in a browser without it. */
  webgpu?: boolean;
  /** Runs before the page loads. */
  prepare?: (context: BrowserContext) => Promise<unknown>;
}

type OpenOptions = Pick<VisitOptions, 'webgpu' | 'viewport' | 'colorScheme'>;

/** The shell is the same engine without the browser's own windows, which each visit would pay for. */
export const launchChromium = () =>
  chromium.launch({ executablePath: findOnPath(['chromium-headless-shell']) ?? findChromium(), args: FLAGS });

/** Call once at the top of a test file. Gives the page's address. */
export function servePage() {
  let server: Server;
  beforeAll(async () => {
    if (!existsSync(join(PAGE_FOLDER, 'index.html'))) throw new Error(`No page in ${PAGE_FOLDER}: run npm run build`);
    const serve = sirv(PAGE_FOLDER, { etag: true });
    server = createServer((request, response) => {
      if (!request.url!.startsWith(`${SUB_PATH}/`)) return response.writeHead(404).end();
      request.url = request.url!.slice(SUB_PATH.length);
      serve(request, response);
    }).listen(0, '127.0.0.1');
    await once(server, 'listening');
  });
  afterAll(() => void server?.close().closeAllConnections());
  return () => `http://127.0.0.1:${(server.address() as AddressInfo).port}${SUB_PATH}/`;
}

/**
 * Call once at the top of a test file. A test fails if a page throws, breaks its Content-Security-Policy or asks
 * another origin for anything. The pages that a test has visited are closed after it.
 */
export function setUpBrowser() {
  let browser: Browser;
  const faults: string[] = [];
  const url = servePage();
  /** The tabs of `open`, with WebGPU and without. */
  const tabs = new Map<boolean, Page>();

  beforeAll(async () => {
    browser = await launchChromium();
  });

  afterEach(async ({ task }) => {
    // A test that failed may have left its tab in any state.
    if (task.result?.state === 'fail') tabs.clear();
    const kept = [...tabs.values()].map((tab) => tab.context());
    await Promise.all(browser.contexts().map((context) => kept.includes(context) || context.close()));
    expect(faults.splice(0)).toEqual([]);
  });

  afterAll(async () => {
    await browser?.close();
  });

  /** Opens the page in a new context, as a first-time visitor. `link` is a fragment or a whole URL. */
  async function visit(link = '', { webgpu = true, prepare, ...options }: VisitOptions = {}): Promise<Page> {
    const context = await browser.newContext({
      viewport: VIEWPORT,
      permissions: ['clipboard-read', 'clipboard-write'],
      ...options,
    });
    context.setDefaultTimeout(60_000);
    context.on('weberror', (error) => faults.push(`page error: ${error.error().stack}`));
    context.on('console', (message) => {
      if (/Content.Security.Policy/.test(message.text())) faults.push(message.text());
    });
    context.on('request', (request) => {
      const { protocol, origin } = new URL(request.url());
      if (protocol !== 'data:' && origin !== new URL(url()).origin) faults.push(`request to ${request.url()}`);
    });
    await context.addInitScript(() => {
      addEventListener('securitypolicyviolation', (event) =>
        console.error(`Content-Security-Policy: ${event.violatedDirective} in ${event.sourceFile}`),
      );
      // Precaching the whole page for every test would only slow them down.
      if (!location.search.includes('offline')) Reflect.deleteProperty(Navigator.prototype, 'serviceWorker');
    });
    if (!webgpu) await context.addInitScript('delete Navigator.prototype.gpu');
    await prepare?.(context);
    const page = await context.newPage();
    await page.goto(new URL(link, url()).href);
    return page;
  }

  /**
   * Follows a link in a tab that the file's tests share, since loading the page takes longer than most of them. It is
   * for a test that needs no first visit, and changes no setting, worker or storage that a later one would notice.
   */
  async function open(link: string, options: OpenOptions = {}): Promise<Page> {
    const { webgpu = true, viewport = VIEWPORT, colorScheme = 'light' } = options;
    const tab = tabs.get(webgpu);
    if (!tab) return tabs.set(webgpu, await visit(link, options)).get(webgpu)!;
    await tab.keyboard.press('Escape');
    await tab.mouse.move(0, 0);
    await tab.setViewportSize(viewport);
    await tab.emulateMedia({ colorScheme, reducedMotion: 'no-preference' });
    await tab.evaluate(() =>
      document.querySelectorAll<HTMLElement>('.notice [aria-label="Dismiss"]').forEach((dismiss) => dismiss.click()),
    );
    await followLink(tab, link);
    // On a first visit too, the pad has been read before the editor is there to change it.
    await tab.waitForFunction(
      () =>
        document.querySelector('[data-run-state]:not([data-run-state="idle"])') ||
        document.querySelector('.problems')?.textContent.includes('press Run'),
    );
    return tab;
  }

  return { visit, open, url };
}

/** Returns when the page shows the link's pad, in place of the one that it had. */
export const followLink = (page: Page, link: string) =>
  page.evaluate(
    (hash) =>
      new Promise((resolve) => {
        addEventListener('hashchange', () => requestAnimationFrame(() => setTimeout(resolve)), { once: true });
        // The address may hold this link already.
        history.replaceState(history.state, '', location.pathname);
        location.hash = hash;
      }),
    link.slice(link.indexOf('#')),
  );

/** Waits until the pad as it now stands has been run on both engines. */
export async function runFinished(page: Page) {
  await page.locator('[data-run-state="finished"]').waitFor({ state: 'attached' });
}

export async function runPad(page: Page) {
  await page.getByRole('button', { name: 'Run', exact: true }).click();
  await runFinished(page);
}

export async function openTab(page: Page, name: string | RegExp) {
  await page.getByRole('tab', { name }).click();
}

/** Replaces the editor's text by pasting, as a user would. */
export async function pasteSource(page: Page, source: string) {
  // A click could land on a list of suggestions.
  await page.locator('.source-editor .monaco-editor').getByRole('textbox').first().focus();
  await page.evaluate((text) => navigator.clipboard.writeText(text), source);
  await page.keyboard.press('ControlOrMeta+A');
  await page.keyboard.press('ControlOrMeta+V');
}

/** The link that the Share dialog offers. */
export async function shareLink(page: Page) {
  await page.getByRole('button', { name: 'Share' }).click();
  const link = await page.getByRole('textbox', { name: 'Link', exact: true }).inputValue();
  await page.keyboard.press('Escape');
  return link;
}
