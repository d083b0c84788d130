import {
  useEffect,
  useLayoutEffect,
  useMemo,
  useRef,
  useState,
  type KeyboardEvent,
  type MouseEvent,
  type ReactNode,
} from 'react';
import type { Trace } from '../../sim/trace/trace';
import { useBoxSize } from '../results/useBoxSize';
import { useSettings, useTheme } from '../store';
import { remInPixels } from '../theme/colors';
import { drawArrows } from './drawArrows';
import { drawCells, type Scene } from './drawCells';
import { drawLabels } from './drawLabels';
import type { Emphasis } from './emphasis';
import { bandsOf, type Spot } from './grids';
import { layOut } from './layout';
import { readPalette, type Colouring } from './palette';
import { placeOf, spotAt, spotBeyond, type Point } from './places';
import { spotText } from './wording';

const ARROW_GROWTH_MILLISECONDS = 320;
const DIRECTIONS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

interface MemoryCanvasProps {
  trace: Trace;
  step: number;
  colouring: Colouring;
  watched: number[];
  zoom: number;
  emphasis: Emphasis;
  selected?: Spot;
  onSelect: (spot: Spot | undefined) => void;
}

/** Clears the canvas, and sets it up to draw this part of the picture in CSS pixels. */
function prepare(canvas: HTMLCanvasElement, visible: DOMRect): CanvasRenderingContext2D {
  const [width, height] = [visible.width, visible.height].map((length) => Math.round(length * devicePixelRatio));
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = canvas.getContext('2d')!;
  context.reset();
  context.scale(devicePixelRatio, devicePixelRatio);
  context.translate(-visible.x, -visible.y);
  return context;
}

/** Two canvases the size of the window onto the picture: arrows move without the cells being painted again. */
export function MemoryCanvas(props: MemoryCanvasProps): ReactNode {
  const { trace, step, colouring, watched, zoom, emphasis, selected, onSelect } = props;
  const scroller = useRef<HTMLDivElement>(null);
  const cells = useRef<HTMLCanvasElement>(null);
  const overlay = useRef<HTMLCanvasElement>(null);
  const box = useBoxSize(scroller);
  const [width, height] = [Math.floor(box.width), Math.floor(box.height)];
  const [scroll, setScroll] = useState<Point>({ x: 0, y: 0 });
  const theme = useTheme();
  useSettings((settings) => settings.presentation);
  const rem = remInPixels();

  const palette = useMemo(() => readPalette(theme), [theme]);
  const bands = useMemo(() => bandsOf(trace, watched), [trace, watched]);
  const layout = useMemo(
    () => layOut(trace, bands, { width, height, rem, zoom }),
    [trace, bands, width, height, rem, zoom],
  );
  const visible = useMemo(() => new DOMRect(scroll.x, scroll.y, width, height), [scroll, width, height]);
  const { bright } = emphasis;
  const scene: Scene = useMemo(
    () => ({ trace, layout, palette, step, colouring, bright }),
    [trace, layout, palette, step, colouring, bright],
  );

  useLayoutEffect(() => {
    if (visible.width * visible.height === 0) return;
    const context = prepare(cells.current!, visible);
    drawCells(context, scene, visible);
    drawLabels(context, scene);
  }, [scene, visible]);

  const stepShownAt = useRef(-Infinity);
  useLayoutEffect(() => {
    if (!matchMedia('(prefers-reduced-motion: reduce)').matches) stepShownAt.current = performance.now();
  }, [step]);

  useLayoutEffect(() => {
    let frame = 0;
    const draw = (): void => {
      const elapsed = Math.min(1, (performance.now() - stepShownAt.current) / ARROW_GROWTH_MILLISECONDS);
      drawArrows(prepare(overlay.current!, visible), scene, emphasis, selected, 1 - 0.7 * (1 - elapsed) ** 2);
      if (elapsed < 1) frame = requestAnimationFrame(draw);
    };
    draw();
    return () => cancelAnimationFrame(frame);
  }, [scene, visible, emphasis, selected]);

  const centre = selected ?? emphasis.marked.at(0);
  const [centreRegion, centreIndex] = [centre?.region, centre?.index];
  useEffect(() => {
    const place = centreRegion !== undefined && placeOf(layout, { region: centreRegion, index: centreIndex! });
    if (!place) return;
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = scroller.current!;
    const into = (start: number, length: number, at: number): number =>
      Math.min(Math.max(start, at + 2 * layout.rem - length), at - 2 * layout.rem);
    scroller.current!.scrollTo(into(scrollLeft, clientWidth, place.x), into(scrollTop, clientHeight, place.y));
  }, [layout, centreRegion, centreIndex]);

  function spotUnder({ nativeEvent }: MouseEvent): Spot | undefined {
    return spotAt(layout, { x: nativeEvent.offsetX + scroll.x, y: nativeEvent.offsetY + scroll.y });
  }

  function hover(event: MouseEvent<HTMLCanvasElement>): void {
    const spot = spotUnder(event);
    event.currentTarget.title = spot ? spotText(trace, spot, step) : '';
    event.currentTarget.style.cursor = spot ? 'pointer' : '';
  }

  function moveSelection(event: KeyboardEvent): void {
    const direction = DIRECTIONS[event.key];
    if (!direction) return;
    event.preventDefault();
    onSelect(spotBeyond(layout, selected, direction));
  }

  return (
    <div
      ref={scroller}
      className="memory-picture"
      role="application"
      aria-label="Memory and work-items. Arrow keys select, Page Up and Page Down step, Space plays."
      tabIndex={0}
      onKeyDown={moveSelection}
      onScroll={({ currentTarget }) => setScroll({ x: currentTarget.scrollLeft, y: currentTarget.scrollTop })}
    >
      <div style={{ width: Math.max(layout.width, width), height: Math.max(layout.height, height) }}>
        <div className="memory-window" style={{ width, height }}>
          <canvas ref={cells} aria-hidden />
          <canvas ref={overlay} aria-hidden onClick={(event) => onSelect(spotUnder(event))} onMouseMove={hover} />
        </div>
      </div>
    </div>
  );
}
