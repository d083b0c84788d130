import { unzipSync } from 'fflate';
import { expect, test } from 'vitest';
import { toBase64 } from '../../src/pad/base64';
import { encodeLink } from '../../src/pad/link';
import { EXAMPLES } from '../examples/support';
import { runNatively } from '../export/native';
import { openTab, setUpBrowser } from '../support/browser';
import { downloadedBytes, exampleLink, option, seriousFindingsIn } from './panels';
import { button, eventually, padWithBody, typeAtEnd } from './workbench';

const site = setUpBrowser();

test('the host program is linked with the launch panel, and what it downloads runs on PoCL', async () => {
  const page = await site.open(exampleLink('scan'));
  await openTab(page, 'Host code');
  const row = (name: string) => page.getByRole('group', { name: `Argument ${name}` });
  await row('cells').hover();
  const marked = page.locator('.host-argument[data-selected="true"]');
  await eventually(async () => (await marked.allInnerTexts()).join()).toMatch(
    /256 bytes.*clSetKernelArg\(.*2, .*NULL\)/s,
  );
  await button(page, 'Mark argument 1, totals, in the launch panel').click();
  await eventually(() => row('totals').getAttribute('data-selected')).toBe('true');
  expect(await seriousFindingsIn(page, '.host')).toEqual([]);

  const { pad } = EXAMPLES.find(({ id }) => id === 'scan')!;
  for (const [language, label, file] of [
    ['c', 'C', 'host.c'],
    ['python', 'PyOpenCL', 'host.py'],
  ] as const) {
    await option(page, label).click();
    const text = (await downloadedBytes(page, button(page, `Download ${file}`))).toString();
    await button(page, 'Copy').click();
    expect(await page.evaluate(() => navigator.clipboard.readText())).toBe(text);
    const { values } = await runNatively(pad, language, { edit: () => text });
    expect(values.totals).toEqual(Array.from({ length: 64 }, (_, index) => (index + 1) ** 2));
  }

  await typeAtEnd(page, 'oops');
  await page.getByText('There is no host program until the pad can run.').waitFor();
});

test('imported data is downloaded with the program', async () => {
  const bytes = new Uint8Array(new Int32Array(64).fill(7).buffer);
  const pad = padWithBody('out[i]++;');
  pad.buffers.out.init = { base64: toBase64(bytes) };
  const page = await site.open(encodeLink(pad, { tab: 'host' }));
  await option(page, 'C').click();
  const { 'host.c': program, ...data } = unzipSync(await downloadedBytes(page, button(page, 'Download host.zip')));
  expect(Object.values(data)).toEqual([bytes]);
  expect(Buffer.from(program).toString()).toContain(`"${Object.keys(data)[0]}"`);
});
