/** How this browser shows the page. Kept across visits, and never part of a pad. */
import { create } from 'zustand';
import { createJSONStorage, persist } from 'zustand/middleware';
import { preferenceStorage } from './browserStorage';

export interface Settings {
  theme: 'system' | 'light' | 'dark';
  /** Enlarges everything, for a projector. */
  presentation: boolean;
  runAsYouType: boolean;
}

const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

const useSaved = create<Settings>()(
  persist((): Settings => ({ theme: 'system', presentation: false, runAsYouType: false }), {
    name: 'kernelpad.settings',
    version: 1,
    storage: createJSONStorage(() => ({ ...preferenceStorage, removeItem: () => {} })),
  }),
);

/** Sets the page's attributes first, so that whoever hears of the change reads the new colours. */
function applied(settings: Settings): Settings & { shownTheme: 'light' | 'dark' } {
  const { theme, presentation } = settings;
  const shownTheme = theme === 'dark' || (theme === 'system' && systemIsDark.matches) ? 'dark' : 'light';
  Object.assign(document.documentElement.dataset, { theme: shownTheme, presentation });
  return { ...settings, shownTheme };
}

export const useSettings = create(() => applied(useSaved.getState()));

export const useTheme = (): 'light' | 'dark' => useSettings((settings) => settings.shownTheme);

/** For what a link asks: it holds until the page is closed. */
export function changeSettingsForVisit(change: Partial<Settings>): void {
  useSettings.setState((settings) => applied({ ...settings, ...change }));
}

export function changeSettings(change: Partial<Settings>): void {
  changeSettingsForVisit(change);
  useSaved.setState(change);
}

systemIsDark.addEventListener('change', () => changeSettingsForVisit({}));
