import { useVirtualizer } from '@tanstack/react-virtual';
import { type ReactNode, useEffect, useMemo, useRef } from 'react';
import type { HostLanguage } from '../../host';
import { selectArgument, useStore } from '../store';
import { highlight, type Token } from './highlight';
import type { ArgumentLine } from './hostListing';

interface HostCodeProps {
  text: string;
  language: HostLanguage;
  argumentLines: ArgumentLine[];
}

/** A usual program is laid out whole, so that it can be selected and searched. */
const LINES_BEYOND_VIEW = 400;
const LINE_HEIGHT_GUESS = 20;

function Tokens({ tokens }: { tokens: Token[] }): ReactNode {
  return tokens.map(({ text, kind }, index) => (
    <span key={index} style={kind ? { color: `var(--syntax-${kind})` } : undefined}>
      {text}
    </span>
  ));
}

function LinkedLine({
  link,
  tokens,
  isSelected,
}: {
  link: ArgumentLine;
  tokens: Token[];
  isSelected: boolean;
}): ReactNode {
  const { launch, argument, parameter, isLocal, isCall } = link;
  const select = (): void => selectArgument({ launch, argument });
  return (
    <div className="host-argument" data-local={isLocal} data-selected={isSelected} onClick={select}>
      {isCall && (
        <button
          type="button"
          aria-pressed={isSelected}
          aria-label={`Mark argument ${parameter} in launch ${launch + 1}`}
          title={`Mark ${parameter} in the launch panel`}
          onFocus={select}
        >
          {argument}
        </button>
      )}
      <code>
        <Tokens tokens={tokens} />
      </code>
    </div>
  );
}

export function HostCode({ text, language, argumentLines }: HostCodeProps): ReactNode {
  const lines = useMemo(() => highlight(text, language), [text, language]);
  const linkAt = useMemo(() => new Map(argumentLines.map((link) => [link.line, link])), [argumentLines]);
  const selected = useStore((state) => state.selectedArgument);
  const isSelected = (link: ArgumentLine): boolean =>
    link.launch === selected?.launch && link.argument === selected.argument;
  const box = useRef<HTMLDivElement>(null);
  const virtualizer = useVirtualizer({
    count: lines.length,
    getScrollElement: () => box.current,
    estimateSize: () => LINE_HEIGHT_GUESS,
    overscan: LINES_BEYOND_VIEW,
  });

  const selectedLine = argumentLines.find((link) => link.isCall && isSelected(link))?.line;
  useEffect(() => {
    const { range } = virtualizer;
    const isInView = (index: number): boolean => range !== null && index > range.startIndex && index < range.endIndex;
    if (selectedLine && !isInView(selectedLine - 1)) virtualizer.scrollToIndex(selectedLine - 1, { align: 'center' });
  }, [selected, selectedLine, virtualizer]);

  const items = virtualizer.getVirtualItems();
  return (
    <div ref={box} className="host-code" role="region" aria-label="Host program" tabIndex={0}>
      <div style={{ minHeight: virtualizer.getTotalSize(), paddingTop: items[0]?.start }}>
        {items.map(({ index }) => {
          const link = linkAt.get(index + 1);
          return (
            <div key={index} ref={virtualizer.measureElement} data-index={index}>
              {link ? (
                <LinkedLine link={link} tokens={lines[index]} isSelected={isSelected(link)} />
              ) : (
                <code>
                  <Tokens tokens={lines[index]} />
                </code>
              )}
            </div>
          );
        })}
      </div>
    </div>
  );
}
