/** From source files to one WebAssembly module: clang's front end, our instrumenter, clang's back end, the linker. */
import { checkLimit, hasErrors, type Diagnostic } from '../ir/diagnostic';
import { definesMain, instrument, type Instrumented } from './instrument';
import { placeLargeArrays } from './instrument/largeArrays';
import { parseSources } from './languages';
import { OURS } from './libc';
import { HOST_LIMITS } from './limits';
import { longConstants } from './longs';
import { precompile, runOurs, withHeader, type BuildSetting, type OurSetting, type Parsed } from './parse';
import type { ProgramOptions } from './program';
import { isSameLine } from './sources';
import { MemoryFiles } from './system/files';
import { backEnd, frontEnd, libraries, LINKER, RUNTIME } from './toolchain/flags';
import { linkerDiagnostics } from './toolchain/messages';
import { WORK, type Input } from './toolchain/tools';

export interface Executable {
  bytes: Uint8Array;
  /** In the order of their numbers, which start at 1. */
  units: Pick<Instrumented, 'marks' | 'debug'>[];
  /** The sources and headers that went into it. */
  paths: string[];
  watchesMemory: boolean;
}

const encode = (text: string): Uint8Array => new TextEncoder().encode(text);

/** Those of the last build, by all that went into them. An edit leaves most files as they were, and a kernel's edit all. */
let lastUnits = new Map<string, Instrumented>();

export async function buildProgram(
  options: ProgramOptions,
  setting: BuildSetting,
): Promise<{ executable?: Executable; diagnostics: Diagnostic[] }> {
  const { sources } = setting;
  const paths = [...new Set(options.sources.map(sources.pathOf))];
  checkLimit('The number of source files', paths.length, HOST_LIMITS.sources);
  const parsed = await parseSources(paths, options, setting);
  const read = [...new Set(parsed.flatMap((each) => each.paths))];
  const constants = read.flatMap((path) => longConstants(path, sources));
  // clang warns of some of these too, without the reason.
  const isNew = ({ severity, span }: Diagnostic): boolean =>
    severity === 'error' || !constants.some((each) => isSameLine(each.span, span));
  const diagnostics = [...parsed.flatMap((each) => each.diagnostics).filter(isNew), ...constants];
  if (hasErrors(diagnostics)) return { diagnostics };
  if (!parsed.some(({ module }) => definesMain(module!))) {
    const message = 'No source file of the program has a `main` function.';
    return { diagnostics: [...diagnostics, { code: 'host-link', severity: 'error', message }] };
  }

  const watchesMemory = options.watchMemory !== false;
  const definitions = definitionsIn(parsed);
  const { addresses, end } = placeLargeArrays(parsed.map(({ module }) => module!));
  const common = { watchesMemory, toPath: sources.pathOf, authorOf: sources.authorOf, definitions };
  const keys = parsed.map(({ fingerprint, paths }, index) =>
    JSON.stringify([fingerprint, paths, sources.folder, watchesMemory, [...definitions], index, [...addresses[index]]]),
  );
  const units = parsed.map(
    ({ module }, index) =>
      lastUnits.get(keys[index]) ?? instrument(module!, { ...common, number: index + 1, addresses: addresses[index] }),
  );
  lastUnits = new Map(keys.map((key, index) => [key, units[index]]));
  const objects: Input[] = [];
  const sourceOf = new Map<string, string>();
  for (const [index, path] of paths.entries()) {
    for (const [part, { text, isOptimised }] of units[index].parts.entries()) {
      const name = `${WORK}/${watchesMemory ? 'watched' : 'plain'}${part}${path}`;
      const code: Input = [`${name}.ll`, encode(text)];
      const step = `Generating code for ${sources.nameOf(path)}`;
      objects.push([`${name}.o`, await runOurs([...backEnd(isOptimised), code[0]], [code], setting, step)]);
      sourceOf.set(`${name}.o`, path);
    }
  }

  const hasCxx = parsed.some(({ language }) => language === 'c++');
  const runtime = await runtimeObjects(hasCxx, options.standard, setting);
  const imports: Input = [`${WORK}/imports`, encode(setting.imports.join('\n'))];
  const inputs = [...objects, ...runtime];
  const args = [
    ...LINKER,
    `--global-base=${end}`,
    `--allow-undefined-file=${imports[0]}`,
    ...units.map((_, index) => `--export=__kp_globals${index + 1}`),
    ...inputs.map(([name]) => name),
    ...libraries(hasCxx),
  ];
  const { output, messages, status } = await setting.toolchain.run(args, new MemoryFiles(), [...inputs, imports], () =>
    setting.onStep?.('Linking'),
  );
  diagnostics.push(...linkerDiagnostics(messages, sources, sourceOf));
  if (status !== 0 && !hasErrors(diagnostics)) throw new Error(messages);
  const executable = { bytes: output, units, paths: read, watchesMemory };
  return { executable: status === 0 ? executable : undefined, diagnostics };
}

function definitionsIn(parsed: Parsed[]): Map<string, string> {
  const functions = parsed.flatMap(({ language, module }) => (language === 'c' ? module!.functions : []));
  return new Map(
    functions.filter(({ header }) => !header.includes(' internal ')).map(({ name, header }) => [name, header]),
  );
}

export async function runtimeObjects(
  hasCxx: boolean,
  standard: string | undefined,
  setting: OurSetting,
): Promise<Input[]> {
  const forC: Input = [`${WORK}/runtime.o`, await runOurs(RUNTIME, [], setting, 'Preparing the C library')];
  if (!hasCxx) return [forC];
  const common = frontEnd('c++', standard);
  const header = await precompile(common, setting);
  const args = [...common, ...withHeader(header), '-emit-obj', '-w', `${OURS}/runtime/library.cpp`];
  return [forC, [`${WORK}/library.o`, await runOurs(args, [header], setting, 'Preparing the C++ library')]];
}
