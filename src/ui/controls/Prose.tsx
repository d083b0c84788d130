import type { ReactNode } from 'react';

/** Plain text in which `backticks` mark code, as in a diagnostic. Nothing else in it is markup. */
export function Prose({ text }: { text: string }): ReactNode {
  return text.split(/`([^`]+)`/).map((part, index) =>
    index % 2 === 0 ? (
      part
    ) : (
      <code key={index} className="prose-code">
        {part}
      </code>
    ),
  );
}
