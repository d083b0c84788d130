/** The built page, served locally and opened in Chromium, for the benchmarks that watch it. */
import type { BrowserContext } from 'playwright-core';
import { findChromium } from '../src/cli/chromium';

export const PAGE_FOLDER = process.env.KERNELPAD_PAGE ?? 'dist/page';

/** `visit` gets a first-time visitor's browser, and the page's address. */
export async function withPage<Result>(
  visit: (context: BrowserContext, url: string) => Promise<Result>,
): Promise<Result> {
  const [{ preview }, { chromium }] = [await import('vite'), await import('playwright-core')];
  const server = await preview({
    configFile: false,
    build: { outDir: PAGE_FOLDER },
    preview: { host: '127.0.0.1', port: 0 },
  });
  const browser = await chromium.launch({ executablePath: findChromium(), args: ['--enable-unsafe-webgpu'] });
  try {
    const context = await browser.newContext({ serviceWorkers: 'block', viewport: { width: 1440, height: 900 } });
    return await visit(context, server.resolvedUrls!.local[0]);
  } finally {
    await browser.close();
    await server.close();
  }
}
