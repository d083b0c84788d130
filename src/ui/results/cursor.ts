/** Moving about a grid by keyboard, in the table and on a picture alike. */
import type { KeyboardEvent } from 'react';

export interface Cell {
  row: number;
  column: number;
}

export const clamp = (value: number, least: number, most: number): number => Math.max(least, Math.min(value, most));

/** Undefined for a key that moves nothing. */
export function moved(
  { row, column }: Cell,
  event: KeyboardEvent,
  grid: { rows: number; columns: number; pageRows: number },
): Cell | undefined {
  const wholeGrid = event.ctrlKey || event.metaKey || grid.columns === 1;
  const targets: Record<string, [number, number]> = {
    ArrowUp: [row - 1, column],
    ArrowDown: [row + 1, column],
    ArrowLeft: [row, column - 1],
    ArrowRight: [row, column + 1],
    PageUp: [row - grid.pageRows, column],
    PageDown: [row + grid.pageRows, column],
    Home: [wholeGrid ? 0 : row, 0],
    End: [wholeGrid ? Infinity : row, Infinity],
  };
  const target = targets[event.key];
  if (!target) return undefined;
  event.preventDefault();
  return { row: clamp(target[0], 0, grid.rows - 1), column: clamp(target[1], 0, grid.columns - 1) };
}
