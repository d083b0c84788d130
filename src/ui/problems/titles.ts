const TITLES: Record<string, string> = {
  syntax: 'Syntax error',
  type: 'Type error',
  undeclared: 'Undeclared name',
  internal: 'Internal error',
  limit: 'Limit reached',
  unsupported: 'Not supported',
  'kernel-named-main': 'Kernel named main',
  'local-not-shared': 'Local memory not shared',
};

/** A heading for a diagnostic's code: `data-race` gives "Data race". OpenCL's own error names stay as they are. */
export function titleOf(code: string): string {
  return TITLES[code] ?? code[0].toUpperCase() + code.slice(1).replaceAll('-', ' ');
}
