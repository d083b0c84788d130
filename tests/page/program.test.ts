/** Host programs in the page. The tests share one tab, since a new visitor must load the compiler. */
import { strToU8, zipSync } from 'fflate';
import { expect, test } from 'vitest';
import { PROGRAM_EXAMPLES } from '../../src/content/programs/examples';
import { decodeLink, encodeLink } from '../../src/pad/link';
import { openTab, pasteSource, runFinished, runPad, setUpBrowser, shareLink } from '../support/browser';
import { lesson, marked, openLesson } from './memoryView';
import {
  button,
  card,
  downloaded,
  draftSaved,
  dropOnEditor,
  eventually,
  expectValue,
  field,
  FIRST_LINK,
  messages,
  sourceText,
} from './workbench';

const site = setUpBrowser();

const [vectorAdd, , heat] = PROGRAM_EXAMPLES.examples.map(({ pad }) => pad);
const SETUP = heat.program!.files['setup.h'] as string;

const MAIN = `#include "setup.h"
int main(int argc, char **argv)
{
    int by, values[4] = {1, 2, 3, 4};
    scanf("%d", &by);
    open_kernel("../scale.cl", "scale");
    cl_mem data = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof values, values, NULL);
    clSetKernelArg(kernel, 0, sizeof data, &data);
    clSetKernelArg(kernel, 1, sizeof by, &by);
    size_t global = 4;
    for (int i = 0; i < 3; i++) clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, NULL, 0, NULL, NULL);
    clEnqueueReadBuffer(queue, data, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL);
    printf("<b>%s</b> %d\\n", argv[1], values[3]);
    FILE *out = fopen("out.txt", "w");
    fprintf(out, "%d", values[0]);
    fclose(out);
    for (volatile int spins = argc > 2; spins;) {}
}
`;
const SCALE = 'kernel void scale(global int *v, int by) { v[get_global_id(0)] *= by; }';

test('a program from a link waits for Run, also in an embed, and a pasted kernel takes its place', async () => {
  const asked: string[] = [];
  const page = await site.visit(encodeLink(vectorAdd), {
    webgpu: false,
    prepare: async (context) => context.on('request', (request) => asked.push(request.url())),
  });
  await eventually(() => sourceText(page)).toContain('Adds two vectors');
  await messages(page).getByText('when you press Run').waitFor();
  await pasteSource(page, SCALE);
  await page.getByRole('tab', { name: 'Results' }).waitFor();
  await pasteSource(page, MAIN);
  await messages(page).getByText('The kernel that was here is scale.cl').waitFor();
  await button(page, 'Undo').click();
  await eventually(() => sourceText(page)).toContain('kernel void scale');

  const embed = await page.context().newPage();
  await embed.goto(site.url() + encodeLink(vectorAdd, { embed: true }));
  await embed.getByText('What the program prints appears here').waitFor();
  expect(asked.filter((url) => /toolchain|program(Api|Files)/.test(url))).toEqual([]);
});

test('a lesson on host programs fetches the compiler only when it is marked', async () => {
  const page = await site.open(FIRST_LINK);
  const fetched = [];
  page.context().on('request', (request) => request.url().includes('/toolchain/') && fetched.push(request.url()));
  const { starter, solution } = lesson('handle-size');
  await openLesson(page, starter.title);
  await marked(page, 'Mark my program');
  await pasteSource(page, solution.program.files['main.c']);
  expect(fetched).toEqual([]);
  await button(page, 'Mark my program').click();
  await page.locator('.marking.passed').waitFor({ timeout: 170_000 });
  await eventually(() => page.evaluate(() => localStorage['kernelpad.lessons.v1'])).toContain('handle-size');
}, 200_000);

test('a dropped zip runs, stops, opens its launches, shows its errors, and is kept', { timeout: 300_000 }, async () => {
  const page = await site.open(FIRST_LINK);
  await runFinished(page);
  const files = {
    'lab/scale/c/main.c': MAIN.replaceAll('\n', '\r\n'),
    'lab/scale/scale.cl': SCALE,
    'lab/other/other.c': 'int main() {}',
    'lab/common/setup.h': SETUP,
  };
  const zip = zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])));
  await dropOnEditor(page, { 'lab.zip': zip });
  await button(page, 'scale/c/main.c').click();
  await field(page, 'Standard input').fill('2');
  await field(page, 'Arguments').fill('"a b" forever');
  await button(page, 'Run').click();
  await page.getByRole('log').getByText('<b>a b</b> 32').waitFor({ timeout: 240_000 });
  await button(page, 'Stop').click();
  await page.getByText('You stopped the program.').waitFor();

  await field(page, 'Arguments').fill('x');
  await runPad(page);
  await messages(page).getByText('The kernels ran on the GPU').waitFor();
  await openTab(page, /^Files/);
  expect(await downloaded(page, () => button(page, 'Save out.txt').click())).toEqual({ name: 'out.txt', text: '8' });

  await openTab(page, /^Queue/);
  await page.getByRole('slider', { name: 'Turn of the loop' }).fill('2');
  await button(page, 'Results').click();
  await expectValue(page, 'data[3]', 16);
  await button(page, 'The launch after').click();
  await expectValue(page, 'data[3]', 32);
  await button(page, 'Back to the program').click();
  await page.getByText('Turn 3 of 3').waitFor();

  await pasteSource(page, MAIN.replace('global = 4', 'global = four'));
  await runPad(page);
  await card(page, 'host-compile').getByText('line 10').waitFor();
  await page.locator('.squiggly-error').waitFor();

  await draftSaved(page);
  const link = await shareLink(page);
  await page.reload();
  await eventually(() => sourceText(page)).toContain('global = four');
  expect(await field(page, 'Standard input').inputValue()).toBe('2');
  expect(decodeLink(await shareLink(page))).toEqual(decodeLink(link));
});
