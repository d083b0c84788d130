/** A deploy, on a host that lets browsers keep `index.html` for a while, as GitHub Pages does. */
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createServer } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execFileSync } from 'node:child_process';
import sirv from 'sirv';
import { expect, onTestFinished, test } from 'vitest';
import { launchChromium, PAGE_FOLDER, runFinished } from '../support/browser';
import { expectValue } from './workbench';

test('after an update between two builds, the page works offline as the newer one', async () => {
  const newer = mkdtempSync(join(tmpdir(), 'kernelpad-build-'));
  // With another folder for its assets, no file of this build has a name of the first's.
  const build = [
    'node_modules/vite/bin/vite.js',
    'build',
    '--config',
    'tests/page/vite.config.ts',
    '--outDir',
    newer,
    '--assetsDir',
    'newer',
  ];
  execFileSync(process.execPath, build, { env: { ...process.env, NODE_ENV: 'production' }, stdio: 'ignore' });
  let serve = sirv(PAGE_FOLDER, { maxAge: 600 });
  const server = createServer((request, response) => serve(request, response)).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const browser = await launchChromium();
  onTestFinished(async () => {
    await browser.close();
    server.close();
    rmSync(newer, { recursive: true });
  });
  const url = `http://127.0.0.1:${server.address().port}/`;
  const context = await browser.newContext();
  context.setDefaultTimeout(60_000);
  await context.addInitScript('delete Navigator.prototype.gpu');
  const first = await context.newPage();
  await first.goto(url);
  await first.evaluate(() => navigator.serviceWorker.ready);

  serve = sirv(newer, { maxAge: 600 });
  const started = context.waitForEvent('serviceworker');
  await first.evaluate(async () => void (await (await navigator.serviceWorker.ready).update()));
  const worker = await started;
  const stateOf = (slot: string) =>
    expect.poll(() => worker.evaluate(`registration.${slot}?.state`), { timeout: 60_000 });
  await stateOf('waiting').toBe('installed');
  await first.close();
  await stateOf('waiting').toBeUndefined();
  await stateOf('active').toBe('activated');

  server.close();
  server.closeAllConnections();
  const page = await context.newPage();
  await (await context.newCDPSession(page)).send('Network.clearBrowserCache');
  await page.goto(url);
  await runFinished(page);
  await expectValue(page, 'output[0]', 31);
  expect(await page.locator('script[type="module"]').getAttribute('src')).toContain('newer/');
});
