/** What the tests of the Memory view, lessons and embeds share. */
import type { FrameLocator, Page } from 'playwright-core';
import { LESSONS } from '../../src/content/lessons';
import type { Pad } from '../../src/pad/schema';
import { button } from './workbench';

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

/** Each arrow, as the names of what it joins. */
export const arrows = (page: Page) =>
  picture(page)
    .locator('[data-from]')
    .evaluateAll((all) => all.map(({ dataset }) => `${dataset.from} > ${dataset.to}`));

export const cellTexts = (page: Page, sheet: string) =>
  picture(page).locator(`text[data-sheet="${sheet}"]`).allTextContents();

export const marks = (page: Page) => picture(page).locator('[data-ring=marked]').count();

export const marked = (page: Page, text: string | RegExp) =>
  page.locator('.marking[aria-busy="false"]').filter({ hasText: text }).waitFor();

export async function openLesson(page: Page, title: string) {
  await button(page, 'Lessons').click();
  await page.getByRole('menuitem', { name: title }).click();
  await page.getByRole('heading', { name: title }).waitFor();
}
