/** An editor in the page's theme and size, which the keyboard can leave. */
import { useSettings } from '../store';
import { remInPixels, themeColor } from '../theme/colors';
import { monaco } from './monaco';

export type Editor = monaco.editor.IStandaloneCodeEditor;

/** The theme variable for each kind of token, in OpenCL C and in WGSL. */
const TOKEN_COLORS = {
  '': 'text',
  keyword: 'syntax-keyword',
  meta: 'syntax-keyword',
  annotation: 'syntax-keyword',
  type: 'syntax-type',
  'variable.predefined': 'syntax-type',
  function: 'syntax-function',
  number: 'syntax-literal',
  string: 'syntax-literal',
  constant: 'syntax-literal',
  comment: 'syntax-comment',
};

const EDITOR_COLORS = {
  'editor.background': 'surface',
  'editor.foreground': 'text',
  'editor.lineHighlightBackground': 'surface-sunken',
  'editor.lineHighlightBorder': 'surface-sunken',
  'editorLineNumber.foreground': 'syntax-comment',
  'editorLineNumber.activeForeground': 'text',
  'editorIndentGuide.background1': 'border',
  'editorWidget.background': 'surface',
  'editorWidget.border': 'border-strong',
  'editorError.foreground': 'error',
  'editorWarning.foreground': 'warning',
  'editorInfo.foreground': 'accent',
  focusBorder: 'accent',
};

function applyTheme(): void {
  const spaces = ['global', 'local', 'private'];
  monaco.editor.defineTheme('kernelpad', {
    base: useSettings.getState().shownTheme === 'dark' ? 'vs-dark' : 'vs',
    inherit: false,
    rules: [
      ...Object.entries(TOKEN_COLORS).map(([token, name]) => ({ token, foreground: themeColor(name) })),
      ...spaces.map((space) => ({ token: `space.${space}`, foreground: themeColor(space), fontStyle: 'bold' })),
    ],
    colors: Object.fromEntries(Object.entries(EDITOR_COLORS).map(([key, name]) => [key, themeColor(name)])),
  });
  monaco.editor.setTheme('kernelpad');
}

applyTheme();
useSettings.subscribe(applyTheme);

const sizes = (): monaco.editor.IEditorOptions => ({
  fontSize: remInPixels() * (innerWidth < 600 ? 0.75 : 0.875),
  lineHeight: 1.55,
});

export function createEditor(host: HTMLElement, options: monaco.editor.IStandaloneEditorConstructionOptions): Editor {
  const editor = monaco.editor.create(host, {
    ...sizes(),
    fontFamily: getComputedStyle(host).getPropertyValue('--font-mono'),
    automaticLayout: true,
    fixedOverflowWidgets: true,
    minimap: { enabled: false },
    padding: { top: 10, bottom: 10 },
    lineNumbersMinChars: 3,
    lineDecorationsWidth: 14,
    folding: false,
    scrollBeyondLastLine: false,
    overviewRulerBorder: false,
    hideCursorInOverviewRuler: true,
    renderFinalNewline: 'on',
    renderLineHighlightOnlyWhenFocus: true,
    scrollbar: { alwaysConsumeMouseWheel: false, useShadows: false, verticalScrollbarSize: 10 },
    wordWrap: 'on',
    wrappingIndent: 'indent',
    ...options,
  });
  editor.onDidDispose(useSettings.subscribe(() => editor.updateOptions(sizes())));

  // Tab indents, except after Escape, when it moves on as it does everywhere else.
  editor.onKeyDown(({ keyCode }) => {
    if (keyCode === monaco.KeyCode.Tab || keyCode === monaco.KeyCode.Shift) return;
    const tabFocusMode = keyCode === monaco.KeyCode.Escape;
    if (tabFocusMode !== Boolean(editor.getRawOptions().tabFocusMode)) editor.updateOptions({ tabFocusMode });
  });
  editor.onDidBlurEditorText(() => editor.updateOptions({ tabFocusMode: false }));
  return editor;
}

export function wholeLine(line: number, className: string): monaco.editor.IModelDeltaDecoration {
  return { range: new monaco.Range(line, 1, line, 1), options: { isWholeLine: true, className } };
}
