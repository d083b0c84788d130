/** What a host program does, worked out once for both languages. */
import { readValue, viewOf } from '../ir/bytes';
import { DiagnosticError, fail } from '../ir/diagnostic';
import { hostArguments } from '../ir/globals';
import { IMAGE_SHAPES } from '../ir/images';
import { volume, type Argument, type Launch, type MemoryObject, type NDRange } from '../ir/launch';
import type { Value } from '../ir/tree';
import { sizeOf, typeName, type ImageName, type PointerType, type Type } from '../ir/types';
import type { PadScope } from '../pad/buffers';
import { logOf } from '../pad/commands';
import type { BufferLayout } from '../pad/layout';
import type { PadLayout } from '../pad/planning';
import type { Pad, PadLaunch, PadSampler } from '../pad/schema';
import { counted, sizeText } from '../ir/words';
import { launchesIn, type Command } from '../runtime/commands';
import { hostContents, type HostContents } from './contents';
import { hostSources, type HostSources } from './sources';
import { Namer, type ArgumentLink } from './text';

export type { DataFile } from './contents';

export interface Profile {
  warmUp: number;
  samples: number;
}

export interface HostBuffer extends BufferLayout {
  /** Safe in a name that has a prefix, and distinct. */
  stem: string;
  contents: HostContents;
  imageKind?: ImageName;
  /** Whether each timed run first gives it back its first contents. */
  isRestored: boolean;
  /** Where `--dump` writes it. */
  dumpFile: string;
}

export type HostArgument = { link: ArgumentLink; stem: string; declaration: string } & (
  | { kind: 'buffer'; buffer?: HostBuffer; onOddTurns?: HostBuffer }
  | { kind: 'local'; size: number; target: Type; explanation: string }
  | { kind: 'value'; type: Type; value: Value }
  | { kind: 'sampler'; sampler: PadSampler }
);

export interface HostLaunch extends NDRange {
  kernel: string;
  repeat: number;
  functionName: string;
  summary: string;
  args: HostArgument[];
  /** Only the dimensions in use. */
  sizes: { global: number[]; local: number[]; offset?: number[] };
}

export interface Host extends HostSources {
  title: string;
  buffers: HostBuffer[];
  launches: HostLaunch[];
  profile?: Profile;
}

export const PREVIEW_LENGTH = 8;

export const handleOf = (buffer: HostBuffer): string => `buffer_${buffer.stem}`;

export const changesEachTurn = (arg: HostArgument): boolean => arg.kind === 'buffer' && arg.onOddTurns !== undefined;

/** The launches of one site: what its first turn runs and, where buffers swap, what the second does. */
interface Repeated {
  turns: Launch[];
  repeat: number;
}

function repeatsIn(log: Command[]): Repeated[] {
  const sites: Repeated[] = [];
  for (const launch of launchesIn(log)) {
    const site = (sites[launch.site] ??= { turns: [], repeat: 0 });
    if (site.repeat++ < 2) site.turns.push(launch);
  }
  return sites;
}

/** The type of each parameter that is given the buffer. */
function usesOf(buffer: MemoryObject, launches: Launch[]): Type[] {
  return launches.flatMap(({ kernel, args }) =>
    args.flatMap((arg, index) => (arg.kind === 'buffer' && arg.buffer === buffer ? kernel.parameters[index].type : [])),
  );
}

/** An image has the kind of the first parameter that takes it. */
function imageKindOf(buffer: BufferLayout, launches: Launch[]): ImageName | undefined {
  if (!buffer.image) return undefined;
  const [type] = usesOf(buffer, launches);
  return type?.kind === 'image' ? type.name : buffer.image.depth > 1 ? 'image3d_t' : 'image2d_t';
}

export function mayBeWritten(buffer: MemoryObject, launches: Launch[]): boolean {
  return usesOf(buffer, launches).some((type) => type.kind === 'pointer' && type.space === 'global' && !type.isConst);
}

/** The fields of OpenCL's image descriptor that an image's kind uses. */
export function imageSides({ image, imageKind }: HostBuffer): [string, number][] {
  const { dimensions, isArray } = IMAGE_SHAPES[imageKind!];
  const sides = ['width', 'height', 'depth'].slice(0, dimensions).concat(isArray ? 'array_size' : []);
  return sides.map((side, axis) => [side, [image!.width, image!.height, image!.depth][axis]]);
}

function explainLocal(size: number, target: Type, layout: NDRange): string {
  const elements = `${counted(Math.floor(size / sizeOf(target)), 'element')} of ${typeName(target)}`;
  return (
    `Local memory takes a size and no data. Each group gets its own ${counted(size, 'byte')} (${elements}), ` +
    `shared by its ${counted(volume(layout.localSize), 'work-item')}. They start with arbitrary contents and are ` +
    'gone when the group ends, so the host can neither fill nor read them.'
  );
}

function describeArguments(
  launch: PadLaunch,
  { turns }: Repeated,
  buffers: Map<MemoryObject, HostBuffer>,
): HostArgument[] {
  const [first, second] = turns;
  const namer = new Namer();
  const bufferOf = (arg: Argument | undefined): HostBuffer | undefined =>
    arg?.kind === 'buffer' && arg.buffer ? buffers.get(arg.buffer) : undefined;
  return hostArguments(first).map((arg, index): HostArgument => {
    const { name, type } = first.kernel.parameters[index];
    const given = launch.args[index];
    const link = { launch: first.site, argument: index };
    const common = { link, stem: namer.name('', name), declaration: `${typeName(type)} ${name}` };
    if ('sampler' in given) return { ...common, kind: 'sampler', sampler: given.sampler };
    if (arg.kind === 'value') return { ...common, kind: 'value', type, value: readValue(viewOf(arg.bytes), 0, type) };
    if (arg.kind === 'local') {
      const { target } = type as PointerType;
      return { ...common, kind: 'local', size: arg.size, target, explanation: explainLocal(arg.size, target, first) };
    }
    const [buffer, other] = [bufferOf(arg), bufferOf(second?.args[index])];
    return { ...common, kind: 'buffer', buffer, onOddTurns: other === buffer ? undefined : other };
  });
}

function describeLaunch(
  launch: PadLaunch,
  { turns: [first], repeat }: Repeated,
  args: HostArgument[],
  namer: Namer,
): HostLaunch {
  const layout = { ...first, kernel: first.kernel.name, repeat };
  const [global, local, offset] = [layout.globalSize, layout.localSize, layout.globalOffset].map((size) =>
    size.slice(0, layout.workDim),
  );
  const summary = [
    `Runs ${layout.kernel} on ${sizeText(global)} work-items in groups of ${sizeText(local)}`,
    launch.local ? '' : ' (a size that Kernelpad chose)',
    layout.repeat > 1 ? `, ${layout.repeat} times` : '',
    '. Returns its time on the device in milliseconds.',
  ].join('');
  const sizes = { global, local, offset: offset.some(Boolean) ? offset : undefined };
  return { ...layout, functionName: namer.name('launch_', layout.kernel), summary, args, sizes };
}

function logOfLayout({ buffers, launches, diagnostics }: PadLayout): Command[] {
  const error = diagnostics.find(({ severity }) => severity === 'error');
  if (error) throw new DiagnosticError(error);
  const checked = launches.map(
    (launch) => launch ?? fail('invalid-pad', 'There is no host program until the source builds.'),
  );
  // The program computes its data as the pad says, so no bytes are made here.
  return logOf({ buffers, launches: checked, contents: new Map() });
}

function describeBuffers(
  pad: Pad,
  scope: PadScope,
  buffers: BufferLayout[],
  launches: Repeated[],
  profile?: Profile,
): HostBuffer[] {
  const [namer, turns] = [new Namer(), launches.flatMap(({ turns }) => turns)];
  return buffers.map((buffer, index) => ({
    ...buffer,
    stem: namer.name('', buffer.name),
    contents: hostContents(buffer, pad.buffers[buffer.name].init, { scope, pad, fileName: `input${index}.bin` }),
    imageKind: imageKindOf(buffer, turns),
    isRestored: Boolean(profile) && mayBeWritten(buffer, turns),
    dumpFile: `${index}.bin`,
  }));
}

export function describeHost(pad: Pad, layout: PadLayout, profile?: Profile): Host {
  const repeats = repeatsIn(logOfLayout(layout));
  const sources = hostSources(pad, layout.scope.values);
  const buffers = describeBuffers({ ...pad, source: sources.source }, layout.scope, layout.buffers, repeats, profile);
  const byObject = new Map(layout.buffers.map((buffer, index) => [buffer as MemoryObject, buffers[index]]));
  const namer = new Namer();
  const launches = pad.launches.map((launch, index) =>
    describeLaunch(launch, repeats[index], describeArguments(launch, repeats[index], byObject), namer),
  );
  return { ...sources, title: pad.title ?? '', buffers, launches, profile };
}
