/** One source file through clang's front end. */
import { fail, hasErrors, type Diagnostic } from '../ir/diagnostic';
import { parseModule, type IrModule } from './instrument/text';
import { OURS } from './libc';
import { languageOf, type Language, type ProgramOptions } from './program';
import type { Sources } from './sources';
import { MemoryFiles } from './system/files';
import { frontEnd, precompiling, USERS_CODE } from './toolchain/flags';
import { mendsFor, withoutArrayZeros } from './toolchain/mends';
import { compilerDiagnostics } from './toolchain/messages';
import { splitPreamble } from './toolchain/preamble';
import { wasRead, WORK, type Input, type Toolchain, type ToolResult } from './toolchain/tools';

export interface BuildSetting {
  toolchain: Toolchain;
  sources: Sources;
  /** The C names of the functions that will be imported. */
  imports: readonly string[];
  /** Says what is about to take a while, such as "Compiling main.c". */
  onStep?(step: string): void;
}

/** What building our own libraries needs. */
export type OurSetting = Pick<BuildSetting, 'toolchain' | 'onStep'>;

export interface Parsed {
  language: Language;
  /** Absent after an error. */
  module?: IrModule;
  /** Of the module's text. */
  fingerprint: string;
  diagnostics: Diagnostic[];
  /** The user's files that went into it. */
  paths: string[];
}

/** Runs the front end on the user's code, with more arguments and files. */
type Compile = (args: string[], inputs?: Input[]) => Promise<ToolResult>;

/** The last result has the code. Those before it add their warnings and files. */
type Results = [...ToolResult[], ToolResult];

/** Errors that precompiled headers can cause, by declaring or instantiating what the file's own headers would not. */
const CLASH =
  /error: .*(is ambiguous|redefinition of|redeclared|conflicting types|declaration conflicts|after instantiation)/;

const OWN_ULONG =
  /error: .*redefinition with different types .* vs 'unsigned long'\)\n(In file .*\n)*.*\/sys\/types\.h:/;

export async function parseSource(
  path: string,
  options: ProgramOptions,
  setting: BuildSetting,
  as?: Language,
): Promise<Parsed> {
  const { toolchain, sources, onStep } = setting;
  const name = sources.nameOf(path);
  const language =
    as ??
    languageOf(path) ??
    fail('host-compile', `\`${name}\` is neither C (\`.c\`) nor C++ (\`.cpp\`, \`.cc\`, \`.cxx\`).`);
  const text = sources.textOf(path) ?? fail('host-compile', `There is no file \`${name}\` within the program's reach.`);
  const common = frontEnd(language, options.standard);
  const flags = [
    ...common,
    ...USERS_CODE,
    `-fmacro-prefix-map=${sources.folder.replace(/\/?$/, '/')}=`,
    ...(options.includeFolders ?? []).map((folder) => `-I${sources.pathOf(folder)}`),
    ...(options.defines ?? []).map((define) => `-D${define}`),
  ];
  const compile: Compile = (args, inputs = []) =>
    toolchain.run([...flags, ...args], sources.files, inputs, () => onStep?.(`Compiling ${name}`));
  let standard = language === 'c++' ? await precompile(common, setting) : undefined;
  const parse = (bytes: Uint8Array): Promise<Results> =>
    language === 'c' ? parseC(path, bytes, text, compile) : parseCxx(path, bytes, standard, compile);
  const bytes = sources.files.read(path);
  let results = await parse(bytes);
  const { messages } = results.at(-1)!;
  const mended = language === 'c++' ? withoutArrayZeros(messages, path, bytes) : undefined;
  const hasOwnUlong = OWN_ULONG.test(messages);
  if (hasOwnUlong) {
    flags.push('-D__KP_OWN_ULONG');
    standard = undefined;
  }
  // Runs are remembered by their arguments, and this one must not take the place of the first.
  if (mended) flags.push('-D__KP_MENDED');
  if (hasOwnUlong || mended) results = await parse(mended ?? bytes);

  const last = results.at(-1)!;
  const diagnostics = results.flatMap((result) =>
    compilerDiagnostics(result.messages, sources).filter(({ severity }) => result === last || severity === 'warning'),
  );
  if (last.status !== 0 && !hasErrors(diagnostics)) throw new Error(last.messages);
  return {
    language,
    diagnostics,
    module: last.status === 0 ? parseModule(new TextDecoder().decode(last.output)) : undefined,
    fingerprint: last.fingerprint,
    paths: results.flatMap(({ seen }) =>
      Object.keys(seen).filter((each) => wasRead(seen[each]) && sources.authorOf(each) === 'user'),
    ),
  };
}

async function parseC(path: string, bytes: Uint8Array, text: string, given: Compile): Promise<Results> {
  // A plain `inline` function has no body to link unless it was inlined, and courses build with `-O2`.
  const hasPlainInline = /^[ \t]*inline\s(?!\s*(static|extern))/m.test(text);
  const compile: Compile = (args, inputs) => given([...(hasPlainInline ? ['-fgnu89-inline'] : []), ...args], inputs);
  const first = await parseInSteps(path, bytes, 'c', undefined, compile);
  const printed = first.map(({ messages }) => messages).join('');
  const mends: Input = [`${WORK}/mends.h`, new TextEncoder().encode(mendsFor(printed, text))];
  if (mends[1].length === 0) return first;
  return [...first, await compile(['-include', mends[0], '-emit-llvm', '-x', 'c', path], [mends])];
}

async function parseCxx(
  path: string,
  bytes: Uint8Array,
  standard: Input | undefined,
  compile: Compile,
): Promise<Results> {
  const results = standard && (await parseInSteps(path, bytes, 'c++', standard, compile));
  if (results && !CLASH.test(results.at(-1)!.messages)) return results;
  return [await compile(['-emit-llvm', '-x', 'c++', path], [[path, bytes]])];
}

/** Precompiles the top of the file, where that can be done, and compiles the rest. */
async function parseInSteps(
  path: string,
  bytes: Uint8Array,
  language: Language,
  standard: Input | undefined,
  compile: Compile,
): Promise<Results> {
  const args = ['-emit-llvm', '-x', language, path];
  /** The last of `earlier` is the precompiled header to start from. */
  const compileAfter = (earlier: Input[], args: string[], file: Input): Promise<ToolResult> =>
    compile([...earlier.slice(-1).flatMap(withHeader), ...args], [...earlier, file]);
  const { headers, rest } = splitPreamble(path, bytes, language);
  const start = standard ? [standard] : [];
  const earlier = [...start];
  const preambles: ToolResult[] = [];
  for (const header of headers) {
    const preamble = await compileAfter(earlier, [...precompiling(language), header[0]], header);
    if (preamble.status !== 0) return [await compileAfter(start, args, [path, bytes])];
    earlier.push(header, [`${WORK}/preamble${preambles.push(preamble)}.pch`, preamble.output]);
  }
  return [...preambles, await compileAfter(earlier, args, [path, rest])];
}

export async function precompile(common: string[], setting: OurSetting): Promise<Input> {
  const args = [...common, ...precompiling('c++'), `${OURS}/standard.h`];
  return [`${WORK}/standard.pch`, await runOurs(args, [], setting, 'Preparing the C++ library')];
}

/** The toolchain has made sure that it is up to date. */
export const withHeader = ([path]: Input): string[] => ['-include-pch', path, '-fno-validate-pch'];

/** A step that fails only by a fault of ours. */
export async function runOurs(
  args: string[],
  inputs: Input[],
  { toolchain, onStep }: OurSetting,
  step: string,
): Promise<Uint8Array> {
  const { status, messages, output } = await toolchain.run(args, new MemoryFiles(), inputs, () => onStep?.(step));
  if (status !== 0) throw new Error(messages);
  return output;
}
