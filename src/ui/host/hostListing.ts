/** The host program with all that its panel says about it. This runs in a worker. */
import { strToU8, zipSync } from 'fflate';
import { exportHost, type HostLanguage, type HostProgram } from '../../host';
import type { Diagnostic } from '../../ir/diagnostic';
import { volume } from '../../ir/launch';
import { sizeOf, typeName } from '../../ir/types';
import { attempt, type CheckedLaunch, layOutPad } from '../../pad/planning';
import type { Pad } from '../../pad/schema';
import { counted } from '../../pad/words';
import { compilePad } from '../../runner';

export type ArgumentLine = HostProgram['links'][number] & {
  parameter: string;
  /** For a `__local` argument. */
  explanation?: string;
};

export type HostListing =
  { fileName: string; text: string; argumentLines: ArgumentLine[]; dataFiles: string[] } | { error: string };

function exported(pad: Pad, language: HostLanguage): { program: HostProgram; launches: CheckedLaunch[] } | string {
  const compilation = compilePad(pad);
  const layout = layOutPad(pad, compilation);
  const diagnostics: Diagnostic[] = [...compilation.diagnostics, ...layout.diagnostics];
  const firstError = (): string | undefined => diagnostics.find(({ severity }) => severity === 'error')?.message;
  const program = firstError() ? undefined : attempt(diagnostics, () => exportHost(pad, layout, language));
  return program ? { program, launches: layout.launches as CheckedLaunch[] } : firstError()!;
}

function describeArgument(
  { turns: [launch] }: CheckedLaunch,
  position: number,
): Omit<ArgumentLine, 'line' | 'launch' | 'argument'> {
  const { name, type } = launch.kernel.parameters[position];
  const argument = launch.args[position];
  if (argument.kind !== 'local' || type.kind !== 'pointer') return { parameter: name };
  const elements = `${Math.floor(argument.size / sizeOf(type.target))} × \`${typeName(type.target)}\``;
  const groups = volume(launch.globalSize) / volume(launch.localSize);
  return {
    parameter: name,
    explanation:
      `\`${name}\` is \`__local\`, so the host passes a size and no data: ${counted(argument.size, 'byte')}, room for ${elements}. ` +
      `${groups === 1 ? 'The one work-group' : `Each of the ${counted(groups, 'work-group')}`} gets its own block, uninitialised, ` +
      `shared by its ${counted(volume(launch.localSize), 'work-item')} and gone when the group ends. The host can neither fill nor read it.`,
  };
}

export function hostListing(pad: Pad, language: HostLanguage): HostListing {
  const result = exported(pad, language);
  if (typeof result === 'string') return { error: result };
  const { fileName, text, links, files } = result.program;
  return {
    fileName,
    text,
    argumentLines: links.map((link) => ({ ...link, ...describeArgument(result.launches[link.launch], link.argument) })),
    dataFiles: files.map(({ name }) => name),
  };
}

/** The program and its data files, as a zip archive. */
export function archiveOf(pad: Pad, language: HostLanguage): Blob {
  const result = exported(pad, language);
  if (typeof result === 'string') throw new Error(result);
  const { fileName, text, files } = result.program;
  const entries = Object.fromEntries([[fileName, strToU8(text)], ...files.map(({ name, bytes }) => [name, bytes])]);
  return new Blob([zipSync(entries, { level: 1 }) as BlobPart]);
}
