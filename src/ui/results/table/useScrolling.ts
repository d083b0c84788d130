import { type RefObject, useEffect, useRef, useState } from 'react';
import type { Cell } from '../cursor';
import type { Axis } from './axis';

interface Scrolling {
  /** The cell in the top left corner. */
  first: Cell;
  scrollTo(first: Cell): void;
}

/** Keeps the first cell and the scroll bars in step. The cell leads, since a bar can be too coarse to name every row. */
export function useScrolling(box: RefObject<HTMLElement | null>, rows: Axis, columns: Axis): Scrolling {
  const [first, setFirst] = useState<Cell>({ row: 0, column: 0 });
  const placed = useRef({ top: 0, left: 0 });
  const wheelRemainder = useRef(0);

  function scrollTo({ row, column }: Cell): void {
    const element = box.current!;
    element.scrollTo(columns.positionOf(column), rows.positionOf(row));
    placed.current = { top: element.scrollTop, left: element.scrollLeft };
    setFirst({ row: rows.clamp(row), column: columns.clamp(column) });
  }

  useEffect(() => {
    const element = box.current!;

    function onScroll(): void {
      const [before, top, left] = [placed.current, element.scrollTop, element.scrollLeft];
      placed.current = { top, left };
      setFirst(({ row, column }) => ({
        row: top === before.top ? row : rows.firstAt(top),
        column: left === before.left ? column : columns.firstAt(left),
      }));
    }

    function onWheel(event: WheelEvent): void {
      if (!rows.isCompressed || event.ctrlKey || event.shiftKey || Math.abs(event.deltaX) > Math.abs(event.deltaY))
        return;
      event.preventDefault();
      const distance = wheelRemainder.current + event.deltaY / rows.cellSize;
      wheelRemainder.current = distance % 1;
      scrollTo({ ...first, row: first.row + Math.trunc(distance) });
    }

    const listening = new AbortController();
    element.addEventListener('scroll', onScroll, { signal: listening.signal });
    element.addEventListener('wheel', onWheel, { signal: listening.signal, passive: false });
    return () => listening.abort();
  });

  return { first, scrollTo };
}
