import { expect, test } from 'vitest';
import { LESSONS } from '../../src/content/lessons';
import { decodeLink, encodeLink } from '../../src/pad/link';
import { pasteSource, setUpBrowser, shareLink } from '../support/browser';
import { bare, caption, lesson, marked, openLesson, press, recorded, selected } from './memoryView';
import { seriousFindingsIn } from './panels';
import { button, chooseFromFileMenu, draftSaved, eventually, field, FIRST_LINK, sourceText } from './workbench';

const site = setUpBrowser();

const marking = (page) => page.getByRole('region', { name: 'Marking' });

test('a lesson is marked as it is solved, and progress and work are remembered', async () => {
  const page = await site.visit('', { webgpu: false });
  await openLesson(page, 'How does data get into __local?');
  await marked(page, /Not yet.*Uninitialized read/);
  await recorded(page);
  expect(await seriousFindingsIn(page, '.notes')).toEqual([]);

  await pasteSource(page, lesson('filling-local').solution.source);
  await marked(page, 'Passed');
  await draftSaved(page);
  await marking(page).getByRole('button', { name: 'Next' }).click();
  await marked(page, 'Global reads per work-item: 2, and the budget is 1.');

  await page.reload();
  await button(page, 'Lessons').click();
  await page.getByText(`1 of ${LESSONS.length} passed`).waitFor();
  expect(await seriousFindingsIn(page, '.lessons')).toEqual([]);
  await page.getByRole('menuitem', { name: /^Passed: How does data/ }).click();
  await eventually(() => sourceText(page)).toContain('stage[l] = in[g];');
  await button(page, 'Start this lesson over').click();
  await marked(page, 'Not yet');
  await button(page, 'Undo').click();
  await marked(page, 'Passed');
  expect(await page.evaluate(() => localStorage['kernelpad.lessons.v1'])).toBe('{"passed":["filling-local"]}');
});

test("the lessons about the launch are solved in the launch panel and by the compiler's fixes", async () => {
  const prepare = (context) =>
    context.addInitScript(`if (location.host) localStorage['kernelpad.lessons.v1'] ??= '{"passed":7'`);
  const page = await site.visit('', { webgpu: false, prepare });
  await openLesson(page, 'The size is in bytes');
  await field(page, 'Size of stage').fill('32');
  await marked(page, 'Run this size');
  await field(page, 'Size of stage').fill('GROUP * 4');
  await marked(page, 'Passed');

  await openLesson(page, 'Inputs declared');
  await pasteSource(page, lesson('inputs').solution.source);
  await marked(page, 'Passed');

  await openLesson(page, 'Three ways to size it');
  for (const code of ['local-size-not-constant', 'local-initializer']) {
    await page.locator(`.card[data-code="${code}"] .card-actions button`).first().click();
  }
  await marked(page, 'Passed');
});

test('a teacher writes an exercise in the page, and a student solves it from the link', async () => {
  const { starter, solution } = lesson('sharing');
  const teacher = await site.visit(encodeLink({ ...bare(solution), expect: undefined }), { webgpu: false });
  await chooseFromFileMenu(teacher, 'Write an exercise');
  await field(teacher, 'Notes in Markdown').fill('Read each value **once**.');
  await teacher.getByRole('checkbox', { name: 'Mark solutions' }).check();
  await marked(teacher, 'expects no result');
  await button(teacher, 'Add a size').click();
  await field(teacher, 'N in size 2').fill('40');
  await field(teacher, 'Global reads per work-item').fill('1');
  await button(teacher, "Store this kernel's results").click();
  await marked(teacher, /Passed.*N = 40/);
  expect(await seriousFindingsIn(teacher, '.notes')).toEqual([]);
  await button(teacher, 'Share').click();
  await teacher.getByText('The editor holds a passing solution').waitFor();
  await teacher.keyboard.press('Escape');
  await pasteSource(teacher, starter.source);
  await marked(teacher, 'the budget is 1');

  const link = await shareLink(teacher);
  expect(JSON.stringify(decodeLink(link))).not.toContain('stage[next]');
  const student = await site.visit(link, { webgpu: false });
  await student.locator('.notes-text strong', { hasText: 'once' }).waitFor();
  await marked(student, 'Not yet');
  await pasteSource(student, solution.source.replace('in[g];', 'in[g % 16];'));
  await marked(student, /Not yet.*out\[16\] is/);
  await pasteSource(student, solution.source.replace('in[g];', 'g * g % 23;'));
  await marked(student, /Not yet.*With other values in/);
  await pasteSource(student, solution.source.replace('difference', 'mine'));
  await marked(student, 'The exercise runs a kernel named difference');
  await pasteSource(student, solution.source);
  await marked(student, 'Passed');
  await draftSaved(student);

  await student.goto('about:blank');
  await student.goto(link);
  await marked(student, 'Not yet');
  await button(student, 'Open my saved work').click();
  await marked(student, 'Passed');
});

test('a guessed launch stays as it is when the solution is cut down to a starter', async () => {
  const page = await site.open(FIRST_LINK, { webgpu: false });
  const head = 'kernel void triple(global const int *from, global int *to)';
  await pasteSource(page, `${head} { to[get_global_id(0)] = 3 * from[get_global_id(0)]; }`);
  await field(page, 'Count of from').waitFor();
  await chooseFromFileMenu(page, 'Write an exercise');
  await page.getByRole('checkbox', { name: 'Mark solutions' }).check();
  await button(page, "Store this kernel's results").click();
  await marked(page, 'Passed');
  await pasteSource(page, `${head} {}`);
  await marked(page, /Not yet.*1,?024 of 1,?024 differ/);
});

test('each task is in view on a laptop, and the given solution earns no tick', async () => {
  const page = await site.visit('', { webgpu: false, viewport: { width: 1366, height: 768 } });
  await openLesson(page, 'Work-items, groups and ids');
  await page.getByText('Show a solution').click();
  await button(page, 'Use this solution').click();
  await marked(page, 'Passed');
  await draftSaved(page);
  await page.reload();
  await marked(page, 'Passed');
  expect(await page.evaluate(() => localStorage['kernelpad.lessons.v1'])).toBeUndefined();

  for (const [index, { id, starter }] of LESSONS.entries()) {
    if (index > 0) await button(page, 'Next lesson').click();
    await page.getByText(`Lesson ${index + 1} of`).waitFor();
    if (index > 0) await marked(page, starter.program ? 'Mark my program' : 'Not yet');
    const task = page.getByRole('region', { name: 'Task' });
    const hidden = await task.evaluate((node) =>
      Math.max(node.scrollHeight - node.clientHeight, node.getBoundingClientRect().bottom - innerHeight),
    );
    expect(hidden, id).toBeLessThanOrEqual(0);
  }
});

test('on a phone every lesson can be chosen, and each opens at its text', async () => {
  const page = await site.visit('', {
    webgpu: false,
    viewport: { width: 375, height: 667 },
    hasTouch: true,
    isMobile: true,
  });
  const isInSight = async (locator) => {
    const { x, y, width, height } = await locator.boundingBox();
    return x >= 0 && x + width <= 375 && y >= 0 && y + height <= 667;
  };
  const { starter, solution } = LESSONS[0];
  await openLesson(page, starter.title);
  await pasteSource(page, solution.source);
  await marking(page).getByRole('button', { name: 'Next' }).tap();
  await eventually(() => isInSight(page.getByText('Lesson 2 of'))).toBe(true);

  await button(page, 'Lessons').tap();
  await page.getByRole('menuitem').last().scrollIntoViewIfNeeded();
  expect(await isInSight(page.getByRole('menu'))).toBe(true);
  await page.getByRole('menuitem').last().tap();
  await page.getByText(`Lesson ${LESSONS.length} of`).waitFor();
});

test('notes cannot become markup, script or a request', async () => {
  const pixel = 'data:image/gif;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw==';
  const notes = [
    '# root',
    '<script>document.title = "ran"</script> <img src="x" onerror="document.title = 1"> <b>bold</b>',
    '[script](javascript:alert(1)) [entity](jav&#97;script:alert(1)) [data](data:text/html,x) [hash](#pad=1) [safe](https://example.org/)',
    `![remote](https://example.org/track.png) ![local](icon.svg) ![svg](data:image/svg+xml;base64,AAAA) ![kept](${pixel})`,
    '```c style="position:fixed" id="root"\n__local int x;\n```',
  ].join('\n\n');
  const page = await site.open(encodeLink({ ...bare(lesson('sharing').starter), notes }), { webgpu: false });
  const article = page.getByRole('article', { name: 'Notes' });
  expect(await article.innerText()).toMatch(
    /<script>.*<b>bold<\/b>[^]*script entity data hash safe[^]*remote local svg/,
  );
  const withAttributes = await article.evaluate((root) =>
    [...root.querySelectorAll('*')].flatMap((node) =>
      [...node.attributes].map(({ name, value }) => `${node.localName} ${name}=${value}`),
    ),
  );
  expect(withAttributes.sort()).toEqual([
    'a href=https://example.org/',
    'a rel=noreferrer',
    'a target=_blank',
    'img alt=kept',
    `img src=${pixel}`,
    'pre tabindex=0',
  ]);
  expect(await article.locator('script, b').count()).toBe(0);

  await button(page, 'Edit').click();
  await field(page, 'Notes in Markdown').fill(`${'> '.repeat(5000)}deep`);
  await button(page, 'Done').click();
  expect(await article.innerText()).toMatch(/> > deep$/);
});

test("an embed runs in an iframe on its moment, and leaves the visitor's drafts alone", async () => {
  const title = '"><script>sum</script>';
  const page = await site.visit(
    encodeLink({ ...bare(lesson('reduction').solution), title }, { tab: 'memory', step: 6 }),
  );
  await recorded(page);
  await button(page, 'Share').click();
  await page.getByRole('checkbox', { name: /^Enlarge everything/ }).check();
  await button(page, 'Copy snippet').click();
  const snippet = await page.evaluate(() => navigator.clipboard.readText());
  await page.keyboard.press('Escape');
  await field(page, 'Title of the pad').fill('My own work');
  await draftSaved(page);
  const stored = () => page.context().storageState({ indexedDB: true });
  const before = await stored();

  const slide = new URL('slide.html', site.url()).href;
  await page.route(slide, (route) => route.fulfill({ contentType: 'text/html', body: `<!doctype html>${snippet}` }));
  await page.goto(slide);
  expect(await page.locator('iframe').getAttribute('title')).toBe(title);
  const embed = page.frameLocator('iframe');
  await recorded(embed);
  expect(await caption(embed)).toContain('6 / 19');
  await button(embed, 'Stop presenting').click();
  expect(await embed.locator('html').evaluate((root) => getComputedStyle(root).fontSize)).toBe('22.4px');

  await embed.locator('.source-editor .view-lines').getByText('+=').click();
  await page.keyboard.press('End');
  await page.keyboard.press('Backspace');
  await page.keyboard.type(', part[l] *= 2;');
  await button(embed, 'Run').click();
  await embed.locator('[data-run-state="finished"]').waitFor();
  await recorded(embed);
  await press(embed, 'End', 'ArrowDown', 'ArrowDown');
  expect(await selected(embed)).toBe('part[0]: 288');
  await embed.getByRole('tab', { name: 'Results' }).click();
  await embed.getByText('sums[0] is 288, expected 36').waitFor();
  expect(await seriousFindingsIn(page.frames()[1], '.embed')).toEqual([]);
  expect(await stored()).toEqual(before);
});
