import { readFileSync } from 'node:fs';
import { decode } from 'fast-png';
import { expect, test } from 'vitest';
import { encodeLink } from '../../src/pad/link';
import { openTab, pasteSource, runPad, setUpBrowser, shareLink } from '../support/browser';
import {
  arrows,
  bare,
  caption,
  cellTexts,
  lesson,
  marks,
  picture,
  press,
  recorded,
  selected,
  selection,
} from './memoryView';
import { seriousFindingsIn } from './panels';
import { basicCase, button, card, choice, downloaded, eventually, FIRST_LINK, padWithBody } from './workbench';

const site = setUpBrowser();
const REDUCTION = bare(lesson('reduction').solution);

async function openMemory(pad, view = {}) {
  const page = await site.open(encodeLink(pad, { tab: 'memory', ...view }), { webgpu: false });
  await recorded(page);
  return page;
}

test('a reduction steps forwards and backwards, by barrier, statement and breakpoint', async () => {
  const page = await openMemory(REDUCTION, { step: 0 });
  await press(page, 'ArrowDown', 'ArrowDown');
  expect(await selected(page)).toBe('part[0]: never written');

  await choice(page, 'Step by').selectOption('barrier');
  const walk = async (name, count) => {
    const seen = [];
    while (seen.length < count) {
      await button(page, name).click();
      seen.push(await selected(page));
    }
    return seen.map((text) => text.split(': ')[1]);
  };
  expect(await walk('Step forward', 4)).toEqual(['1', '6', '16', '36']);
  expect(await walk('Step back', 4)).toEqual(['16', '6', '1', 'never written']);

  await choice(page, 'Step by').selectOption('statement');
  await press(page, 'Shift+PageDown', 'PageDown', 'PageDown', 'PageDown', 'ArrowRight');
  expect(await selected(page)).toBe('part[1]: 8');
  expect(await caption(page)).toMatch(
    /line 11\s+part\[l\] \+= part\[l \+ s\];[^]*Work-items 0 to 3 read and write part/,
  );
  await press(page, 'PageUp');
  expect(await selected(page)).toBe('part[1]: 2');

  const lineNumber = (line) => page.locator('.source-editor .line-numbers').getByText(`${line}`, { exact: true });
  const top = async (locator) => (await locator.boundingBox()).y;
  expect(await top(page.locator('.source-editor .highlighted-line').first())).toBe(await top(lineNumber(10)));

  const { x, y, height } = await lineNumber(16).boundingBox();
  await page.mouse.click(x - 8, y + height / 2);
  for (let turn = 0; turn < 3; turn++) await page.getByRole('button', { name: /^Speed/ }).click();
  await button(page, 'Play').click();
  await eventually(() => caption(page)).toContain('line 16');
  await button(page, 'Play').waitFor();
  await button(page, 'Play backwards').click();
  await eventually(() => selected(page)).toBe('part[1]: never written');
});

test('cells tell their history and ancestry, and work-items their variables, in light and dark', async () => {
  const page = await openMemory(REDUCTION, { step: 99 });
  await page.getByRole('spinbutton', { name: 'Group' }).fill('1');
  await recorded(page);
  await press(page, 'ArrowDown', 'ArrowDown', 'ArrowDown', 'ArrowDown');
  expect(await selected(page)).toBe('sums[1]: 100');
  await button(page, 'Follow back').click();
  for (const text of ['part[0] = 100', 'part[1] = 52', 'part[3] = 28', 'part[7] = 16'])
    await selection(page).getByText(text).click();
  await selection(page).getByText('in[15] = 16').waitFor();
  expect(await seriousFindingsIn(page, '.memory')).toEqual([]);

  await press(page, 'ArrowUp', 'ArrowUp', 'ArrowRight');
  expect(await selection(page).innerText()).toMatch(/Written by\s+work-item 1, line 11\s+Read since by\s+work-item 0/);
  await page.getByRole('list', { name: 'History' }).getByText('24 written by work-item 1').click();
  expect(await selected(page)).toBe('part[1]: 24');

  await press(page, 'ArrowDown', 'ArrowRight', 'ArrowRight', 'ArrowRight');
  expect(await selected(page)).toBe('Work-item 4 waits at the barrier on line 12');
  expect(await page.getByRole('table', { name: 'Private variables' }).innerText()).toMatch(/l\s+4\s+size\s+8\s+s\s+4/);
  await button(page, 'Watch l across all work-items').click();
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await seriousFindingsIn(page, '.memory')).toEqual([]);
  await press(page, 'ArrowDown');
  expect(await selected(page)).toBe('l in work-item 4: 4');

  await press(page, 'Escape');
  const { x, y, width, height } = await picture(page).locator('g[data-sheet=work-items][data-index="5"]').boundingBox();
  await page.mouse.click(x + width / 2, y + height / 2);
  expect(await selected(page)).toMatch(/^Work-item 5/);
});

test('"Show me" jumps to a race, and a link reopens that moment', async () => {
  const page = await site.open(encodeLink(basicCase('tiles-missing-second-barrier')), { webgpu: false });
  await card(page, 'data-race').first().getByRole('button', { name: 'Show me' }).click();
  await eventually(() => caption(page)).toMatch(
    /Data race at left\[0\]\[0\]: item \(0, 0\), line 10; item \(1, 0\), line 14/,
  );
  expect(await marks(page)).toBe(3);
  await page.getByRole('radio', { name: 'Writer' }).click();
  const moment = await caption(page);

  const reopened = await site.visit(await shareLink(page), { webgpu: false });
  await eventually(() => caption(reopened)).toBe(moment);
  expect(await reopened.getByRole('radio', { name: 'Writer' }).isChecked()).toBe(true);
  expect(await marks(reopened)).toBe(3);
  await press(reopened, 'Home');
  expect(await marks(reopened)).toBe(0);
});

test('"Show me" goes to the group in which some wait and some have left', async () => {
  const page = await openMemory(bare(lesson('bounds').starter));
  await card(page, 'barrier-divergence').getByRole('button', { name: 'Show me' }).click();
  await eventually(() => page.getByRole('list', { name: 'Legend' }).innerText()).toMatch(/5 at a barrier\s+3 returned/);
  expect(await page.getByRole('spinbutton', { name: 'Group' }).inputValue()).toBe('1');
});

test('padding a tile moves its column out of one bank', async () => {
  const page = await openMemory(bare(lesson('banks').starter), { step: 6, colour: 'bank' });
  await eventually(() => caption(page)).toContain('Bank conflict');
  const banksDownColumn = async () => {
    await picture(page).locator('text[data-sheet=tile][data-index="0"]').click();
    const bank = async () => Number(/bank (\d+)/.exec(await selection(page).innerText())[1]);
    const first = await bank();
    await press(page, 'ArrowDown');
    return (await bank()) - first;
  };
  expect(await banksDownColumn()).toBe(0);
  await pasteSource(page, lesson('banks').solution.source);
  await runPad(page);
  await recorded(page);
  expect(await banksDownColumn()).toBe(1);
  expect(await caption(page)).not.toContain('Bank conflict');
});

test('1024 work-items with 32 KiB can be walked, a link past the end is held to it, and an endless run is cut short', async () => {
  const large = padWithBody(
    'local int t[8192];\nfor (int k = i; k < 8192; k += 1024) t[k] = k;\nbarrier(CLK_LOCAL_MEM_FENCE);\nout[i] = t[8191 - i];',
    1024,
  );
  large.launches[0].local = [1024];
  const page = await openMemory(large, { launch: 7, group: [5, 5, 5], step: 1e9, select: 't,0' });
  await button(page, 'Zoom in').click();
  await press(page, 'ArrowRight', 'ArrowRight');
  expect(await selected(page)).toBe('t[2]: 2');
  expect(await cellTexts(page, 't')).toContain('2');
  await press(page, 'Home');
  expect(await selected(page)).toBe('t[2]: never written');

  const endless = await openMemory(padWithBody('for (;;) out[i]++;'));
  await endless.getByText('too long to record whole').waitFor();
});

async function openExample(page, title) {
  await button(page, 'Examples').click();
  await page.getByRole('button', { name: title }).click();
}

test('an example opens at a readable size, which a link keeps, and one click goes either way', async () => {
  const page = await site.open(FIRST_LINK, { webgpu: false });
  await openExample(page, /^Matrix product, tiled/);
  await openTab(page, 'Memory');
  await recorded(page);
  expect(await cellTexts(page, 'left')).toEqual([...'1000110011101111']);
  await page.keyboard.press('PageDown');
  expect(await caption(page)).toContain('read b and write right');
  expect(await shareLink(page)).toContain('size=small');

  await button(page, 'Full size').click();
  await page.getByText('Groups of 16 × 16.').waitFor();
  await page.getByRole('slider', { name: 'Step' }).fill('9');
  expect(new Set(await arrows(page))).toEqual(new Set(['left > work-items', 'right > work-items']));
  await button(page, 'Show at a readable size').click();
  await page.getByText('Shown with groups of 4 × 4, N = 8, TILE = 4.').waitFor();

  await openExample(page, /^Lost updates/);
  await card(page, 'data-race').getByRole('button', { name: 'Show me' }).click();
  await eventually(() => caption(page)).toContain('4 work-items read 0 before any of them writes');
  expect(await caption(page)).toContain('count[0] becomes 1: 3 updates are lost');
  expect(await cellTexts(page, 'count')).toEqual(['1']);
});

test('a race between groups shows the work-item of each', async () => {
  const page = await site.open(encodeLink(padWithBody('if (i == 3 || i == 37) out[0] = i;')), { webgpu: false });
  await card(page, 'data-race').getByRole('button', { name: 'Show me' }).click();
  await eventually(() => caption(page)).toContain('item 3 of group 0, line 4; item 5 of group 1, line 4');
  expect(await arrows(page)).toEqual(['work-items > out', 'elsewhere > out']);
  expect(await cellTexts(page, 'elsewhere')).toEqual(['3']);
});

test('a link keeps Follow back and opens on the picture on a phone, and a moment is saved for slides', async () => {
  const page = await openMemory(bare(lesson('scan').solution), { step: 99 });
  await picture(page).locator('text[data-sheet=run][data-index="6"]').click();
  await button(page, 'Follow back').click();
  const used = ['1', '2', '6', '4', '9', '6', '28', '36'];
  expect(await cellTexts(page, 'run')).toEqual(used);

  const save = async (format) => {
    await button(page, 'Save this moment').click();
    await page.getByRole('menuitem', { name: `Save as ${format}` }).click();
  };
  const { name, text } = await downloaded(page, () => save('SVG'));
  expect(name).toMatch(/^\w+-step-\d+\.svg$/);
  expect(text).toMatch(/^<svg xmlns=.*>28<\/text>.*run\[6\] = 28 came from/);
  const [png] = await Promise.all([page.waitForEvent('download'), save('PNG')]);
  const { width, data } = decode(readFileSync(await png.path()));
  expect([width, new Set(data).size > 100]).toEqual([2400, true]);

  const phone = await site.visit(await shareLink(page), { webgpu: false, viewport: { width: 375, height: 667 } });
  await recorded(phone);
  expect(await selected(phone)).toBe('run[6]: 28');
  expect(await button(phone, 'Follow back').getAttribute('aria-pressed')).toBe('true');
  const { y, height } = await picture(phone).boundingBox();
  expect([y > 0, y + height < 667]).toEqual([true, true]);
});

test('the stage fills the window, values move unless motion is reduced, and Escape leaves', async () => {
  const page = await openMemory(REDUCTION, { step: 5 });
  await button(page, 'Present').click();
  const { width, height } = await page.evaluate(() => ({ width: innerWidth, height: innerHeight }));
  await eventually(() => page.locator('.memory').boundingBox()).toEqual({ x: 0, y: 0, width, height });
  expect(await caption(page)).toMatch(/part\[l\] \+= part\[l \+ s\]/);
  expect(await seriousFindingsIn(page, '.memory')).toEqual([]);

  const movingAfter = (key) =>
    picture(page).evaluate(async (element, key) => {
      element.dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
      await new Promise(requestAnimationFrame);
      return element
        .getAnimations({ subtree: true })
        .map(({ effect }) => (effect as KeyframeEffect).target.textContent);
    }, key);
  expect(await movingAfter('PageDown')).toEqual(['5', '6', '7', '8']);
  await page.emulateMedia({ reducedMotion: 'reduce' });
  expect(await movingAfter('PageDown')).toEqual([]);

  await page.keyboard.press('Escape');
  await button(page, 'Present').waitFor();
});
