/** Paints each block's name, and the indices along its edges. */
import { volume } from '../../ir/launch';
import type { Scene } from './drawCells';
import { ITEMS } from './grids';
import { hasRowLabels, type Block } from './layout';

export function drawLabels(context: CanvasRenderingContext2D, scene: Scene): void {
  context.textBaseline = 'middle';
  for (const block of scene.layout.blocks) {
    drawTitle(context, scene, block);
    drawAxes(context, scene, block);
  }
}

function shortened(context: CanvasRenderingContext2D, text: string, width: number): string {
  let kept = text.slice(0, 40);
  if (context.measureText(text).width <= width) return text;
  while (kept.length > 1 && context.measureText(`${kept}…`).width > width) kept = kept.slice(0, -1);
  return `${kept}…`;
}

function drawTitle(context: CanvasRenderingContext2D, { trace, palette, layout }: Scene, block: Block): void {
  const { rem } = layout;
  const { title } = block;
  const region = block.region === ITEMS ? undefined : trace.regions[block.region];
  const kind = region?.space ?? `${volume(trace.localSize)} in a group`;
  const nameFont = region ? `700 ${0.95 * rem}px ${palette.mono}` : `700 ${0.9 * rem}px ${palette.font}`;
  const height = Math.min(block.rows * block.pitch, Math.max(block.pitch, 2 * rem));
  const x = title.isBeside ? title.x : block.x;
  const y = title.isBeside ? block.y + height / 2 - 0.35 * rem : title.y + 0.65 * rem;

  context.textAlign = 'left';
  context.font = nameFont;
  context.fillStyle = palette[region?.space ?? 'private'].strong;
  const name = shortened(
    context,
    region?.name ?? 'work-items',
    title.isBeside ? title.width : title.width - 2.6 * rem * Number(!!region),
  );
  context.fillText(name, x, y);
  const nameWidth = context.measureText(name).width;
  context.font = `500 ${0.72 * rem}px ${palette.font}`;
  context.fillStyle = palette.muted;
  if (title.isBeside) context.fillText(kind, x, y + 0.9 * rem);
  else if (region) context.fillText(kind, x + nameWidth + 0.4 * rem, y + 0.05 * rem);
}

function drawAxes(context: CanvasRenderingContext2D, { trace, palette, layout }: Scene, block: Block): void {
  const { rem } = layout;
  const { x, y, pitch, axes, rows, columns, slots } = block;
  if (!hasRowLabels(block, pitch, rem)) return;
  /** Every how many cells a label of this size has room. */
  const strideFor = (size: number): number => 2 ** Math.max(0, Math.ceil(Math.log2(size / pitch)));
  const lanes = trace.regions[block.region]?.fields.length ?? 1;
  context.font = `${0.66 * rem}px ${palette.font}`;
  context.fillStyle = palette.muted;
  context.textAlign = 'right';
  for (let row = 0; row < rows; row += strideFor(1.1 * rem)) {
    const label = axes?.rows[row] ?? Math.floor(slots[row * columns] / lanes);
    if (label >= 0) context.fillText(`${label}`, x - 0.25 * rem, y + (row + 0.5) * pitch);
  }
  if (!axes) return;
  context.textAlign = 'center';
  const stride = strideFor((`${axes.columns.at(-1)}`.length * 0.42 + 0.6) * rem);
  for (let column = 0; column < columns; column += stride) {
    const label = axes.columns[column];
    if (label !== axes.columns[column - 1]) context.fillText(`${label}`, x + (column + 0.5) * pitch, y - 0.45 * rem);
  }
}
