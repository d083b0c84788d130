/**
 * The helper routines of one shader. Each `.wgsl` file under `src/wgsl/` is a list of declarations named `cl_...`, with
 * a blank line between them. A routine needs the routines whose names it mentions.
 */

const FILES = import.meta.glob<string>('../**/*.wgsl', { query: '?raw', import: 'default', eager: true });

const DECLARED_NAME = /^(?:fn|const|struct|var<\w+>) (cl_\w+)/m;
const BETWEEN_DECLARATIONS = /\n\n(?=\S)/;

function readRoutines(): Map<string, string> {
  const routines = new Map<string, string>();
  for (const file of Object.values(FILES)) {
    for (const text of file.replaceAll('\r', '').split(BETWEEN_DECLARATIONS)) {
      const name = DECLARED_NAME.exec(text)?.[1];
      if (name) routines.set(name, text.trim());
    }
  }
  return routines;
}

const ROUTINES = readRoutines();

export class Library {
  readonly fastMath: boolean;
  /** Whether speed counts for more than the size of the code. */
  private readonly isTuned: boolean;
  /** Whether a routine reads `launch.zero`, which hides a value from the driver's optimiser. */
  usesOpaqueZero = false;
  private readonly included = new Map<string, string>();

  constructor({ fastMath, isTuned }: { fastMath: boolean; isTuned: boolean }) {
    this.isTuned = isTuned;
    this.fastMath = fastMath;
  }

  /** Whether the `.wgsl` files declare the name. */
  offers(name: string): boolean {
    return ROUTINES.has(name);
  }

  /** The routine to call for one that the `.wgsl` files declare. */
  fastest(name: string): string {
    const quick = name.replace('cl_', 'cl_quick_');
    return this.isTuned && this.offers(quick) ? quick : name;
  }

  /** Includes a routine from the `.wgsl` files, and what it needs. Returns its name. */
  use(name: string): string {
    return this.define(name, () => {
      const text = ROUTINES.get(name);
      if (text === undefined) throw new Error(`The WGSL library has no ${name}.`);
      return text;
    });
  }

  /** Includes a generated routine, once. Returns its name. */
  define(name: string, make: () => string): string {
    if (this.included.has(name)) return name;
    // Taking its place first puts a routine above those it calls.
    this.included.set(name, '');
    const text = make();
    this.included.set(name, text);
    this.usesOpaqueZero ||= text.includes('launch.zero');
    for (const mentioned of text.match(/\bcl_\w+/g) ?? []) {
      if (this.offers(mentioned)) this.use(mentioned);
    }
    return name;
  }

  /** Empty when nothing is used; no final newline. */
  print(): string {
    return [...this.included.values()].join('\n\n');
  }
}
