declare module 'monaco-editor/languages/definitions/wgsl/wgsl' {
  export const language: import('monaco-editor/editor').languages.IMonarchLanguage;
}
