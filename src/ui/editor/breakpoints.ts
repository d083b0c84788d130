import { MAIN_FILE } from '../../ir/diagnostic';
import { setBreakpoints, toggleBreakpoint, useStore } from '../store';
import type { Editor } from './createEditor';
import { monaco } from './monaco';

const DOT: monaco.editor.IModelDecorationOptions = {
  glyphMarginClassName: 'breakpoint',
  glyphMarginHoverMessage: { value: 'Breakpoint: the Memory view stops here' },
  stickiness: monaco.editor.TrackedRangeStickiness.NeverGrowsWhenTypingAtEdges,
};

const inMainFile = (): boolean => useStore.getState().file === MAIN_FILE;

/** A click in the gutter, or F9, sets a breakpoint, and it moves with its line. */
export function offerBreakpoints(editor: Editor): void {
  const dots = editor.createDecorationsCollection();

  function draw(): void {
    const model = editor.getModel();
    if (!model) return;
    const lines = inMainFile() ? useStore.getState().breakpoints.filter((line) => line <= model.getLineCount()) : [];
    dots.set(
      lines.map((line) => {
        const column = model.getLineFirstNonWhitespaceColumn(line) || 1;
        return { range: new monaco.Range(line, column, line, column + 1), options: DOT };
      }),
    );
  }

  function toggle(position: monaco.Position | null): void {
    if (position && inMainFile()) toggleBreakpoint(position.lineNumber);
  }

  editor.onMouseDown(({ target }) => {
    const isBulb = target.element?.matches('[class*="lightbulb"]');
    if (target.type === monaco.editor.MouseTargetType.GUTTER_GLYPH_MARGIN && !isBulb) toggle(target.position);
  });
  editor.addAction({
    id: 'kernelpad.breakpoint',
    label: 'Toggle Breakpoint',
    keybindings: [monaco.KeyCode.F9],
    contextMenuGroupId: 'navigation',
    run: () => toggle(editor.getPosition()),
  });
  editor.onDidChangeModelContent(() => {
    if (inMainFile()) setBreakpoints(dots.getRanges().map((range) => range.startLineNumber));
  });
  editor.onDidChangeModel(draw);
  editor.onDidDispose(useStore.subscribe((state, before) => state.breakpoints !== before.breakpoints && draw()));
}
