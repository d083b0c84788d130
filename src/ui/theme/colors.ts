/** The present value of a theme variable such as `local`, for drawing outside CSS. Redraw when `useTheme()` changes. */
export function themeColor(name: string): string {
  const value = getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim();
  // The build shortens #ffffff to #fff, which Monaco refuses and to which no opacity can be appended.
  return value.replace(/^#(\w)(\w)(\w)$/, '#$1$1$2$2$3$3');
}

/** The size of one rem in CSS pixels, which the presentation setting enlarges. */
export const remInPixels = (): number => parseFloat(getComputedStyle(document.documentElement).fontSize);
