import type { ReactNode } from 'react';
import { amountText, type Figure, type Figures } from './figures';

const valueText = ({ value, text }: Figure): string => (value === undefined ? 'not measured' : text(value));

function changeText({ label, value: before }: Figure, { value: after }: Figure): string {
  if (before === undefined || after === undefined) return '';
  if (before === after) return 'same';
  if (before === 0 || after === 0) return after === 0 ? 'gone' : 'new';
  const [lower, higher] = label === 'GPU time' ? ['faster', 'slower'] : ['fewer', 'more'];
  return `${amountText(Math.max(before / after, after / before))}× ${after < before ? lower : higher}`;
}

function Heading({ kind, run }: { kind: string; run: Figures }): ReactNode {
  return (
    <th scope="col">
      <small>{kind}</small>
      {run.title}
      <small>{run.sizes}</small>
    </th>
  );
}

export function PinnedComparison({ pinned, present }: { pinned: Figures; present: Figures }): ReactNode {
  const pairs = pinned.figures.map((figure, index) => [figure, present.figures[index]]);
  return (
    <table className="profile-table" aria-label="This run beside the pinned one">
      <thead>
        <tr>
          <td />
          <Heading kind="Pinned" run={pinned} />
          <Heading kind="Now" run={present} />
          <th scope="col">Change</th>
        </tr>
      </thead>
      <tbody>
        {pairs
          .filter(([before, after]) => before.value || after.value)
          .map(([before, after]) => (
            <tr key={before.label}>
              <th scope="row">{before.label}</th>
              <td>{valueText(before)}</td>
              <td>{valueText(after)}</td>
              <td>
                <strong>{changeText(before, after)}</strong>
              </td>
            </tr>
          ))}
      </tbody>
    </table>
  );
}
