/** Measures what is drawn, for every lesson and every example with local memory, wherever a class would see it. */
import { expect, test } from 'vitest';
import { LESSONS } from '../../src/content/lessons';
import { encodeLink } from '../../src/pad/link';
import { EXAMPLES } from '../examples/support';
import { followLink, setUpBrowser } from '../support/browser';
import { recorded } from './memoryView';

const site = setUpBrowser();

const PADS = [
  ...LESSONS.filter(({ solution }) => !solution.program).map(({ id, solution }) => ({
    id,
    pad: { ...solution, exercise: undefined },
    view: {},
  })),
  ...EXAMPLES.filter(({ pad }) => /__local \w+\*? \w/.test(pad.source.replace(/\/\/.*/g, ''))).map(({ id, pad }) => ({
    id,
    pad,
    view: { size: 'small', launch: id === 'n-body' ? 1 : 0 },
  })),
];

/** Runs in the page: looks at the opening step and two that follow, from either end, and gives all that is wrong. */
async function faultsInSight({ smallest, isBack }: { smallest: number; isBack: boolean }) {
  const faults = new Set<string>();
  const memory = document.querySelector('.memory');
  const all = (selector: string) => [...memory.querySelectorAll<HTMLElement>(selector)];
  const frame = () => new Promise(requestAnimationFrame);
  const isWithin = (inner: DOMRect, outer: DOMRect, slack = 1) =>
    inner.left >= outer.left - slack &&
    inner.right <= outer.right + slack &&
    inner.top >= outer.top - slack &&
    inner.bottom <= outer.bottom + slack;

  function look() {
    const [picture, caption] = [all('.memory-picture')[0], all('.memory-caption')[0]];
    const room = picture.getBoundingClientRect();
    const screen = new DOMRect(0, 0, innerWidth, innerHeight);
    const pane = memory.matches('.stage') ? screen : memory.closest('.pane-body').getBoundingClientRect();
    for (const part of all('.memory-picture, .memory-caption, button, input, select')) {
      const box = part.getBoundingClientRect();
      if (box.width > 0 && !(isWithin(box, pane) && isWithin(box, screen)))
        faults.add(`${part.ariaLabel ?? part.textContent} is out of sight`);
    }
    for (const part of [picture, caption, ...all('.memory-sentence, .current code, .memory-size')]) {
      if (part.scrollWidth > part.clientWidth + 1 || part.scrollHeight > part.clientHeight + 1)
        faults.add(`${part.className || 'the line'} is cut`);
    }
    for (const text of all('svg text:not(.memory-moving *), [data-map], g[data-role]')) {
      if (!isWithin(text.getBoundingClientRect(), room, 2)) faults.add(`"${text.textContent}" is cut off`);
    }

    const texts = new Map(all('text[data-sheet]').map((text) => [`${text.dataset.sheet} ${text.dataset.index}`, text]));
    const active = all('[data-active]:is([data-role=local], [data-sheet=work-items])');
    // A hatched cell has no value to show.
    for (const cell of active.filter((other) => !other.querySelector('[fill^=url]'))) {
      const text = texts.get(`${cell.dataset.sheet} ${cell.dataset.index}`);
      const size = text && parseFloat(getComputedStyle(text).fontSize);
      if (!text?.textContent.match(/\d/)) faults.add(`${cell.dataset.sheet} has an active cell with no number`);
      else if (size < smallest) faults.add(`${cell.dataset.sheet} has type of ${size} px`);
      else if (!isWithin(text.getBoundingClientRect(), cell.getBoundingClientRect(), 2.5))
        faults.add(`${text.textContent} spills out of ${cell.dataset.sheet}`);
    }
    const named = all('.memory-sentence:not(.memory-finding) code').map(({ textContent }) => textContent);
    const expected = all('[data-role=local]')
      .map(({ dataset }) => dataset.sheet)
      .filter((name) => named.includes(name));
    for (const name of all('.swatch.active').length > 0 ? [...expected, 'work-items'] : []) {
      if (!active.some(({ dataset }) => dataset.sheet === name)) faults.add(`nothing active of ${name} is in sight`);
    }
    return active.filter(({ dataset }) => dataset.role === 'local').length;
  }

  async function press(...keys: string[]) {
    for (const key of keys) {
      all('.memory-picture')[0].dispatchEvent(new KeyboardEvent('keydown', { key, bubbles: true }));
      await Promise.resolve();
    }
    // A caption of another height gives the picture another room, which takes a frame to measure.
    const [picture] = all('.memory-picture');
    const isFitted = () => Math.abs(picture.firstElementChild?.clientHeight - picture.offsetHeight) <= 1;
    const isAsWide = () => Math.abs(picture.firstElementChild?.clientWidth - picture.offsetWidth) <= 1;
    for (let turn = 0; turn < 5 && !(isFitted() && isAsWide()); turn++) await frame();
  }

  await frame();
  let activeCells = 0;
  for (const steps of isBack ? [0, 3, 1] : [0, 1, 3]) {
    await press(...Array(steps).fill(isBack ? 'PageUp' : 'PageDown'));
    activeCells += look();
  }
  if (activeCells === 0 && all('[data-role=local]').length > 0) faults.add('no local cell was ever active');
  return [...faults];
}

async function faultsOfAll(link: object, places: { width: number; height: number; isStage?: boolean }[]) {
  const page = await site.visit(encodeLink(PADS.at(-1).pad, link), { webgpu: false, reducedMotion: 'reduce' });
  await page.getByRole('tab', { name: 'Memory' }).waitFor();
  // Only the layout is measured, and painting it would take a quarter of the time.
  await page.evaluate(() => void (document.documentElement.style.opacity = '0'));
  const faults = [];
  for (const { id, pad, view } of PADS) {
    await followLink(page, encodeLink(pad, { ...link, ...view, tab: 'memory' }));
    await recorded(page);
    // A run at full size would only slow the test down.
    await page.evaluate(() =>
      [...document.querySelectorAll<HTMLElement>('.run-button')].find((run) => run.innerText.includes('Stop'))?.click(),
    );
    for (const [index, { width, height, isStage = false }] of places.entries()) {
      await page.setViewportSize({ width, height });
      await page.evaluate((isStage) => {
        document.documentElement.requestFullscreen = async () => {};
        document.querySelector<HTMLElement>(`[aria-label="${isStage ? 'Present' : 'Stop presenting'}"]`)?.click();
      }, isStage);
      const found = await page.evaluate(faultsInSight, { smallest: isStage ? 16 : 12, isBack: index % 2 === 1 });
      faults.push(...found.map((fault) => `${id} at ${width}${isStage ? ', presenting' : ''}: ${fault}`));
    }
    // The next pad starts in the window that this one ends in.
    places.reverse();
  }
  return faults;
}

const [SMALL, LARGE] = [
  { width: 1024, height: 768 },
  { width: 1920, height: 1080 },
];

test('on the page and on the stage, at 1024 × 768 and 1920 × 1080', { timeout: 600_000 }, async () => {
  expect(PADS.length).toBeGreaterThan(25);
  const places = [SMALL, { ...SMALL, isStage: true }, { ...LARGE, isStage: true }, LARGE];
  expect(await faultsOfAll({}, places)).toEqual([]);
});

test('in embeds 700 and 375 pixels wide', { timeout: 600_000 }, async () => {
  const places = [700, 375].map((width) => ({ width, height: 540 }));
  expect(await faultsOfAll({ embed: true }, places)).toEqual([]);
});
