/** What the tests of the Memory view, lessons and embeds share. */
import type { FrameLocator, Page } from 'playwright-core';
import { LESSONS } from '../../src/content/lessons';
import type { Pad } from '../../src/pad/schema';

type Scope = Page | FrameLocator;

export const lesson = (id: string) => LESSONS.find((candidate) => candidate.id === id)!;

/** Without its text and task. */
export const bare = (pad: Pad): Pad => ({ ...pad, notes: undefined, exercise: undefined });

export const recorded = (scope: Scope) => scope.locator('.memory[aria-busy="false"]').waitFor();
export const picture = (scope: Scope) => scope.getByRole('application', { name: /^Memory and work-items/ });
export const caption = (scope: Scope) => scope.getByRole('status', { name: 'This step' }).innerText();
export const selection = (scope: Scope) => scope.getByRole('region', { name: 'Selection' });
export const selected = (scope: Scope) => selection(scope).getByRole('heading', { level: 2 }).innerText();

export async function press(scope: Scope, ...keys: string[]) {
  for (const key of keys) await picture(scope).press(key);
}

/** How many pixels of the arrows and marks have exactly a theme colour. */
export function overlayPixels(page: Page, colour: string) {
  return page.evaluate((name) => {
    const canvas = document.querySelector<HTMLCanvasElement>('.memory-window canvas:last-child')!;
    const hex = getComputedStyle(canvas).getPropertyValue(`--${name}`).trim();
    const wanted = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
    const { data } = canvas.getContext('2d')!.getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4) {
      if (data[at + 3] === 255 && wanted.every((value, channel) => data[at + channel] === value)) count++;
    }
    return count;
  }, colour);
}
