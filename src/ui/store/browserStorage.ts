/** `localStorage` for preferences, which still hold for this visit where storage is full or forbidden. */
export const preferenceStorage = {
  getItem(key: string): string | null {
    try {
      return localStorage.getItem(key);
    } catch {
      return null;
    }
  },
  setItem(key: string, value: string): void {
    try {
      localStorage.setItem(key, value);
    } catch {
      // Nobody's work is in a preference.
    }
  },
};
