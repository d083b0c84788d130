/** How this browser shows the page. Kept across visits, and never part of a pad or link. */
import { create } from 'zustand';

export interface Settings {
  theme: 'system' | 'light' | 'dark';
  /** Enlarges everything, for a projector. */
  presentation: boolean;
}

const STORAGE_KEY = 'kernelpad.settings';
const DEFAULTS: Settings = { theme: 'system', presentation: false };
const systemIsDark = matchMedia('(prefers-color-scheme: dark)');

function storedSettings(): Settings {
  try {
    return { ...DEFAULTS, ...JSON.parse(localStorage.getItem(STORAGE_KEY) ?? '{}') };
  } catch {
    return DEFAULTS;
  }
}

/** Sets the page's attributes first, so that whoever hears of the change reads the new colours. */
function applied({ theme, presentation }: Settings): Settings & { shownTheme: 'light' | 'dark' } {
  const shownTheme = theme === 'dark' || (theme === 'system' && systemIsDark.matches) ? 'dark' : 'light';
  Object.assign(document.documentElement.dataset, { theme: shownTheme, presentation });
  return { theme, presentation, shownTheme };
}

export const useSettings = create(() => applied(storedSettings()));

export const useTheme = (): 'light' | 'dark' => useSettings((settings) => settings.shownTheme);

export function changeSettings(change: Partial<Settings>): void {
  const { theme, presentation } = { ...useSettings.getState(), ...change };
  useSettings.setState(applied({ theme, presentation }));
  try {
    localStorage.setItem(STORAGE_KEY, JSON.stringify({ theme, presentation }));
  } catch {
    // Without storage the settings still hold for this visit.
  }
}

systemIsDark.addEventListener('change', () => useSettings.setState(applied));
