import { language } from 'monaco-editor/languages/definitions/wgsl/wgsl';
import { useEffect, useRef, useState, type ReactNode } from 'react';
import { createEditor, wholeLine, type Editor } from '../editor/createEditor';
import { monaco } from '../editor/monaco';
import { highlightLine, useStore } from '../store';
import type { ListingLine } from './listing';

monaco.languages.register({ id: 'wgsl' });
monaco.languages.setMonarchTokensProvider('wgsl', {
  ...language,
  tokenizer: {
    ...language.tokenizer,
    root: [[/workgroup\b/, 'space.local'], [/storage\b/, 'space.global'], ...language.tokenizer.root],
  },
});

/** The shader in a read-only editor. Its lines and the source's light each other up. */
export function WgslListing({ lines }: { lines: ListingLine[] }): ReactNode {
  const host = useRef<HTMLDivElement>(null);
  const [editor, setEditor] = useState<Editor>();
  const cursor = useStore((state) => state.cursor);

  useEffect(() => {
    const options = {
      language: 'wgsl',
      readOnly: true,
      ariaLabel: 'Generated WGSL',
      occurrencesHighlight: 'off',
    } as const;
    const created = createEditor(host.current!, options);
    setEditor(created);
    return () => {
      created.dispose();
      highlightLine(undefined);
    };
  }, []);

  useEffect(() => {
    if (!editor) return;
    const text = lines.map((line) => line.text).join('\n');
    if (editor.getValue() !== text) {
      const scrollTop = editor.getScrollTop();
      editor.setValue(text);
      editor.setScrollTop(scrollTop);
    }
    editor.updateOptions({ lineNumbers: (line) => String(lines[line - 1]?.number ?? '') });
    const notes = editor.createDecorationsCollection(marked(lines, (line) => !line.number, 'wgsl-note'));
    const showSource = (position?: monaco.Position | null): void => {
      const span = position ? lines[position.lineNumber - 1]?.span : undefined;
      highlightLine(span?.line, span?.file);
    };
    const listeners = [
      editor.onDidChangeCursorPosition(({ position }) => showSource(position)),
      editor.onMouseMove(({ target }) => showSource(target.position)),
      editor.onMouseLeave(() => showSource(editor.hasTextFocus() ? editor.getPosition() : undefined)),
      editor.onDidBlurEditorText(() => showSource()),
    ];
    return () => {
      notes.clear();
      for (const listener of listeners) listener.dispose();
    };
  }, [editor, lines]);

  useEffect(() => {
    if (!editor || !cursor) return;
    const linked = marked(
      lines,
      ({ span }) => span?.line === cursor.line && span.file === cursor.file,
      'highlighted-line',
    );
    const decorations = editor.createDecorationsCollection(linked);
    if (linked.length > 0) editor.revealRangeInCenterIfOutsideViewport(linked[0].range);
    return () => decorations.clear();
  }, [editor, lines, cursor]);

  return <div ref={host} className="monaco-host" />;
}

function marked(
  lines: ListingLine[],
  isMarked: (line: ListingLine) => boolean,
  className: string,
): monaco.editor.IModelDeltaDecoration[] {
  return lines.flatMap((line, index) => (isMarked(line) ? [wholeLine(index + 1, className)] : []));
}
