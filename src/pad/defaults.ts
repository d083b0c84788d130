/** Keeps a pad's launches and buffers in step with its kernels: what was set stays, and the rest gets defaults. */
import type { Compilation, KernelSignature } from '../frontend/compilation';
import { hasErrors } from '../ir/diagnostic';
import { volume } from '../ir/launch';
import { isFloating, sameType, typeName, type ImageType, type PointerType, type Type } from '../ir/types';
import { evaluate, resolveValues, type NamedValues } from './amounts';
import { parameterKind, type Parameter } from './arguments';
import {
  DEFAULT_SAMPLER,
  defaultBuffer,
  defaultImage,
  defaultLocal,
  defaultValue,
  elementTypeOf,
  looksDefault,
  type Setting,
} from './default-arguments';
import { candidateSides, defaultLocalSize, dimensionsUsed } from './default-sizes';
import { resolveNDRange, type NDRange } from './ndrange';
import { attempt } from './planning';
import { named, type Pad, type PadArgument, type PadBuffer, type PadLaunch } from './schema';
import { surveyKernel, type Survey } from './survey';

/** A default launch is shrunk until it runs at once in the simulator. */
const MOST_DEFAULT_STEPS = 3e7;
const MOST_DEFAULT_REACH = 2 ** 20;
/** Stands in while a launch's own sizes are wrong. */
const ANY_RANGE: NDRange = { workDim: 1, globalSize: [64, 1, 1], localSize: [64, 1, 1], globalOffset: [0, 0, 0] };

/**
 * `previous` holds the signatures from before the edit, so that arguments follow their parameters through renaming and
 * reordering. Gives the same object back where nothing changes.
 */
export function reconcile(pad: Pad, compilation: Compilation, previous: KernelSignature[] = []): Pad {
  const { kernels } = compilation;
  // Half-typed code can hide a kernel for a moment, and that must not cost its launch.
  const isHidden = (launch: PadLaunch): boolean =>
    hasErrors(compilation.diagnostics) && !signatureFor(launch, kernels, previous);
  if (kernels.length === 0 || pad.launches.some(isHidden)) return pad;

  const draft = { ...pad, buffers: { ...pad.buffers } };
  draft.launches = pad.launches.flatMap((launch) => {
    const signature = signatureFor(launch, kernels, previous);
    const before = previous.find(({ name }) => name === launch.kernel);
    return signature ? [followSignature(draft, launch, signature, before, compilation)] : [];
  });
  if (draft.launches.length === 0)
    return addLaunch(pad.launches.length ? cleared(pad) : pad, compilation, kernels[0].name);
  dropAbandoned(draft, pad);
  return JSON.stringify([draft.launches, shapesOf(draft)]) === JSON.stringify([pad.launches, shapesOf(pad)])
    ? pad
    : draft;
}

/** Appends a launch with default sizes and arguments. Parameters share the buffers that already have their names. */
export function addLaunch(pad: Pad, compilation: Compilation, kernelName: string): Pad {
  const signature = compilation.kernels.find(({ name }) => name === kernelName);
  if (!signature) return pad;
  const kernel = compilation.program?.functions.find(({ name }) => name === kernelName);
  const workDim = dimensionsUsed(signature, kernel);
  const localSize = defaultLocalSize(signature, kernel, workDim);
  const sideName = unusedName('N', pad.values ?? {});
  const launch = {
    kernel: kernelName,
    global: Array<string>(workDim).fill(sideName),
    local: localSize.slice(0, workDim),
    args: [],
  };

  let draft = pad;
  for (const side of candidateSides(workDim, localSize)) {
    draft = { ...pad, values: { ...pad.values, [sideName]: side }, buffers: { ...pad.buffers } };
    const filled = followSignature(draft, launch, signature, undefined, compilation);
    draft.launches = [...pad.launches, filled];
    const setting = settingOf(draft, filled, signature, compilation);
    const survey = surveyOf(draft, filled.args, setting);
    const reach = Math.max(0, ...[...(survey?.pointers.values() ?? [])].map((use) => use.reach));
    if ((survey?.steps ?? 0) * volume(setting.range.globalSize) <= MOST_DEFAULT_STEPS && reach <= MOST_DEFAULT_REACH)
      break;
  }
  return draft;
}

const shapesOf = ({ buffers }: Pad): unknown => Object.entries(buffers).map(([name, { type }]) => [name, type]);
const parameterNames = ({ parameters }: KernelSignature): string => parameters.map(({ name }) => name).join();

/** The launch's kernel or, if that is gone, a new one with the same parameters: it was renamed. */
function signatureFor(
  launch: PadLaunch,
  kernels: KernelSignature[],
  previous: KernelSignature[],
): KernelSignature | undefined {
  const before = previous.find(({ name }) => name === launch.kernel);
  const isRenamed = (kernel: KernelSignature): boolean =>
    !!before &&
    !previous.some(({ name }) => name === kernel.name) &&
    parameterNames(kernel) === parameterNames(before) &&
    kernel.parameters.every(({ type }, index) => typeName(type) === typeName(before.parameters[index].type));
  return kernels.find(({ name }) => name === launch.kernel) ?? kernels.find(isRenamed);
}

/** Another program has replaced the pad's. Only data that cannot be typed again is kept, with the values it may need. */
function cleared(pad: Pad): Pad {
  const buffers = Object.entries(pad.buffers).filter(([, { init }]) => typeof init === 'object' && !('random' in init));
  const needsValues = buffers.length > 0 || /-D/.test(pad.options ?? '');
  const next: Pad = { ...pad, buffers: Object.fromEntries(buffers), launches: [] };
  if (!needsValues) delete next.values;
  delete next.expect;
  delete next.exercise;
  return next;
}

function buffersUsed({ launches, expect }: Pad): Set<string | null> {
  const inLaunches = launches.flatMap(({ args, swap = [] }) => [
    ...args.map((arg) => ('buffer' in arg ? arg.buffer : null)),
    ...swap.flat(),
  ]);
  return new Set([...inLaunches, ...Object.keys(expect?.buffers ?? {})]);
}

function dropAbandoned(draft: Pad, before: Pad): void {
  const used = buffersUsed(draft);
  for (const name of buffersUsed(before)) {
    const buffer = name !== null && named(draft.buffers, name);
    if (buffer && !used.has(name) && looksDefault(buffer)) delete draft.buffers[name];
  }
}

function unusedName(wanted: string, taken: Record<string, unknown>): string {
  let name = wanted;
  for (let number = 2; name in taken; number++) name = `${wanted}${number}`;
  return name;
}

/** Gives the launch one fitting argument for each parameter, and adds to `draft.buffers` what they need. */
function followSignature(
  draft: Pad,
  launch: PadLaunch,
  signature: KernelSignature,
  before: KernelSignature | undefined,
  compilation: Compilation,
): PadLaunch {
  const { parameters, requiredLocalSize } = signature;
  const next = { ...launch, kernel: signature.name };
  if (requiredLocalSize && `${requiredLocalSize}` !== `${before?.requiredLocalSize}` && (before || !launch.local)) {
    next.local = requiredLocalSize.slice(0, launch.global.length);
  }
  const setting = settingOf(draft, next, signature, compilation);
  const kept = parameters.map((parameter, index) => {
    const { arg, was } = formerArgument(launch.args, parameters, index, before);
    return arg && carriedOver(draft, arg, parameter, was, compilation);
  });
  // Sizes come first, since how far the kernel reaches into a buffer depends on them.
  const sized = kept.map(
    (arg, index) =>
      arg ??
      (parameterKind(parameters[index].type) === 'value' ? defaultValue(parameters[index], index, setting) : undefined),
  );
  const survey = sized.includes(undefined) ? surveyOf(draft, sized, setting) : undefined;
  next.args = parameters.map(({ name, type }, index): PadArgument => {
    if (sized[index]) return sized[index];
    const kind = parameterKind(type);
    if (kind === 'sampler') return DEFAULT_SAMPLER;
    const use = survey?.pointers.get(index);
    if (kind === 'local') return defaultLocal(type as PointerType, use, setting);
    const buffer =
      kind === 'image' ? defaultImage(type as ImageType, setting) : defaultBuffer(type as PointerType, use, setting);
    return { buffer: adopt(draft, name, buffer) };
  });
  return next;
}

/** The argument of the parameter that had this name or, failing that, of the one that stood here and is gone. */
function formerArgument(
  args: PadArgument[],
  parameters: Parameter[],
  index: number,
  before: KernelSignature | undefined,
): { arg?: PadArgument; was?: Parameter } {
  // A quick fix changes the signature and the arguments together.
  if (before?.parameters.length !== args.length) return { arg: args[index] };
  const byName = before.parameters.findIndex(({ name }) => name === parameters[index].name);
  if (byName >= 0) return { arg: args[byName], was: before.parameters[byName] };
  const was = before.parameters[index];
  return was && !parameters.some(({ name }) => name === was.name) ? { arg: args[index], was } : {};
}

/** The argument, adjusted to a parameter whose name or type changed, or nothing if it no longer fits. */
function carriedOver(
  draft: Pad,
  arg: PadArgument,
  { name, type }: Parameter,
  was: Parameter | undefined,
  { typeNamed }: Compilation,
): PadArgument | undefined {
  // A wrong argument for an unchanged parameter is the user's own, and the launch rules explain it.
  if (was && was.name === name && typeName(was.type) === typeName(type)) return arg;
  const kind = parameterKind(type);
  if (kind === 'local') return 'local' in arg ? arg : undefined;
  if (kind === 'sampler') return 'sampler' in arg ? arg : undefined;
  if (kind === 'value') return 'value' in arg ? retyped(arg, type, was) : undefined;
  if (!('buffer' in arg)) return undefined;
  if (arg.buffer === null) return kind === 'buffer' ? arg : undefined;
  const buffer = named(draft.buffers, arg.buffer);
  if (!buffer || (kind === 'image') !== (buffer.image !== undefined)) return undefined;
  // A buffer that we named and filled after the old parameter is made again for the new one.
  if (was && was.name !== name && arg.buffer === was.name && looksDefault(buffer) && !isNamedElsewhere(draft, was.name))
    return undefined;
  if (
    type.kind === 'pointer' &&
    was?.type.kind === 'pointer' &&
    buffer.type === elementTypeOf(was.type, typeNamed).name
  ) {
    const isData = typeof buffer.init === 'object' && !('random' in buffer.init);
    if (!isData) draft.buffers[arg.buffer] = { ...buffer, type: elementTypeOf(type, typeNamed).name };
  }
  return arg;
}

function isNamedElsewhere(pad: Pad, name: string): boolean {
  const uses = pad.launches.flatMap(({ args }) => args.filter((arg) => 'buffer' in arg && arg.buffer === name));
  return (
    uses.length > 1 ||
    pad.launches.some(({ swap }) => swap?.flat().includes(name)) ||
    named(pad.expect?.buffers, name) !== undefined
  );
}

function retyped(
  arg: Extract<PadArgument, { value: unknown }>,
  type: Type,
  was: Parameter | undefined,
): PadArgument | undefined {
  if (arg.type === typeName(type) || (was && sameType(was.type, type))) return arg;
  if (type.kind !== 'scalar' || Array.isArray(arg.value)) return undefined;
  return {
    type: type.name,
    value: typeof arg.value === 'number' && !isFloating(type) ? Math.trunc(arg.value) : arg.value,
  };
}

/** The name of a buffer for the parameter: one that the pad has under that name, if it is of the same kind, or a new one. */
function adopt(draft: Pad, wanted: string, buffer: PadBuffer): string {
  const existing = named(draft.buffers, wanted);
  if (existing?.type === buffer.type && !existing.image === !buffer.image) return wanted;
  const name = unusedName(wanted || 'buffer', draft.buffers);
  draft.buffers[name] = buffer;
  return name;
}

const valuesOf = (pad: Pad): NamedValues => attempt([], () => resolveValues(pad)) ?? new Map();

function settingOf(
  pad: Pad,
  launch: PadLaunch,
  signature: KernelSignature,
  { program, typeNamed }: Compilation,
): Setting {
  const kernel = program?.functions.find(({ name }) => name === signature.name);
  const range = attempt([], () => resolveNDRange(launch, 0, signature, valuesOf(pad)));
  return {
    kernel,
    typeNamed,
    range: range ?? ANY_RANGE,
    global: launch.global.length ? launch.global : ANY_RANGE.globalSize.slice(0, 1),
  };
}

function surveyOf(pad: Pad, args: (PadArgument | undefined)[], { kernel, range }: Setting): Survey | undefined {
  const values = valuesOf(pad);
  const scalars = args.map((arg) => {
    const amount = arg && 'value' in arg && !Array.isArray(arg.value) ? arg.value : undefined;
    return amount === undefined ? undefined : attempt([], () => Number(evaluate(amount, values)));
  });
  return kernel && surveyKernel(kernel, range, scalars);
}
