/** Which buffer is shown first, how, and what stands beside it. */
import { pixelSize } from '../../ir/images';
import { sizeOf } from '../../ir/types';
import { evaluateInteger, resolveValues } from '../../pad/amounts';
import { attempt } from '../../pad/planning';
import { type BufferView, named, type Pad } from '../../pad/schema';
import type { Expectation, Outcome, OutputBuffer } from '../../runner/outcome';
import type { Series } from './series';

export type BufferExpectation = Extract<Expectation, { kind: 'buffer' }>;

export interface Result {
  pad: Pad;
  outcome: Outcome;
}

export interface ShownView {
  kind: BufferView['kind'];
  /** Elements in a row. */
  width: number;
}

const MAX_INPUTS: Record<ShownView['kind'], number> = { table: 3, plot: 1, picture: 1, heatmap: 0 };

export const expectationOf = ({ expectations }: Outcome, name: string): BufferExpectation | undefined =>
  expectations.find((each): each is BufferExpectation => each.kind === 'buffer' && each.buffer === name);

/** Of each pair of buffers that swap, the one that holds the turn before the last. */
function outdatedBuffers({ pad, outcome }: Result): string[] {
  return pad.launches.flatMap(({ swap = [] }, launch) =>
    swap.map((pair) => {
      const start = Math.max(
        pair.findIndex((name) => named(pad.buffers, name)?.init !== undefined),
        0,
      );
      return pair[(start + (outcome.launches[launch]?.repeat ?? 1) + 1) % 2];
    }),
  );
}

/** A buffer that is wrong, or else the last that the launches wrote. */
export function mainBuffer(result: Result, buffers: OutputBuffer[]): OutputBuffer {
  const outdated = outdatedBuffers(result);
  const written = buffers.filter(({ name, isChanged }) => isChanged && !outdated.includes(name));
  const wrong = buffers.find(({ name }) => expectationOf(result.outcome, name)?.isMet === false);
  return wrong ?? written.at(-1) ?? buffers[buffers.length - 1];
}

/** The launch's own width if it has a work-item for each element, otherwise as square as can be. */
function likelyWidth({ launches }: Outcome, { count }: OutputBuffer): number {
  const grid = launches.find(({ workDim, globalSize: [x, y] }) => workDim === 2 && x * y === count);
  if (grid) return grid.globalSize[0];
  const side = Math.ceil(Math.sqrt(count));
  for (let width = side; width <= 2 * side; width++) if (count % width === 0) return width;
  return side;
}

/** `view` is the pad's present one, which may be newer than the result. Its width is worked out for the result. */
export function shownView({ pad, outcome }: Result, buffer: OutputBuffer, view: BufferView | undefined): ShownView {
  const { image, type, count } = buffer;
  const kind = view?.kind ?? (image ? 'picture' : 'table');
  const amount = view?.width;
  const stated = amount === undefined ? undefined : attempt([], () => evaluateInteger(amount, resolveValues(pad)));
  const ofImage = image && Math.ceil((image.width * pixelSize(image)) / sizeOf(type));
  const width = stated ?? ofImage ?? (kind === 'table' ? 1 : likelyWidth(outcome, buffer));
  return { kind, width: Math.max(1, Math.min(width, count)) };
}

export const seriesOf = ({ name, type, count, bytes, image }: OutputBuffer, role: Series['role']): Series => ({
  label: name,
  role,
  type,
  count,
  bytes,
  image,
});

/** The inputs that match the buffer index for index, the buffer, and its expected values. */
export function seriesBeside(outcome: Outcome, buffer: OutputBuffer, kind: ShownView['kind']): Series[] {
  const looksAlike = (other: OutputBuffer): boolean =>
    kind === 'table' || (other.view?.kind ?? (other.image && 'picture')) === kind;
  const inputs = (outcome.buffers ?? [])
    .filter((other) => buffer.isChanged && !other.isChanged && other.count === buffer.count && looksAlike(other))
    .slice(0, MAX_INPUTS[kind]);
  const actual = seriesOf(buffer, 'actual');
  const expected = expectationOf(outcome, buffer.name)?.expected;
  return [
    ...inputs.map((input) => seriesOf(input, 'input')),
    actual,
    ...(expected ? [{ ...actual, label: 'expected', role: 'expected' as const, bytes: expected }] : []),
  ];
}
