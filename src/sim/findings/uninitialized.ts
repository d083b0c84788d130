/** Says which cell nobody wrote, where it was read, and what came of the value. */
import type { Diagnostic } from '../../ir/diagnostic';
import type { UnsetFinding } from '../checks/uninitialized';
import type { UnsetRead } from '../checks/unsetReads';
import type { Use } from '../machine/monitor';
import { accessNote, capitalised, cellName, lineOf, listed, relatedLines, Scene } from './names';

const USES: Record<Use, string> = {
  branch: 'decides a branch',
  index: 'is used as an index',
  print: 'is printed',
  store: 'reaches global memory',
};

/** As in `sum += x` and `atomic_inc(&count)`. */
const isUpdate = ({ site: { kind, statement, place } }: UnsetRead): boolean =>
  kind === 'atomic' || (statement?.kind === 'store' && statement.place === place);

function explainLocal({ first, unfilled }: UnsetFinding): { cause: string; advice: string } {
  const { region } = first;
  if (isUpdate(first)) {
    return {
      cause: '`__local` memory does not start as zeros: it holds whatever the last group left there.',
      advice: `Give \`${region.name}\` its first value in the kernel, with a barrier before other work-items use it.`,
    };
  }
  if (!unfilled.includes(region)) {
    return {
      cause: `Other cells of \`${region.name}\` are written, but not this one before it is read.`,
      advice: 'Make the work-items that have no data store a neutral value, such as 0, or do not read their cells.',
    };
  }
  const names = listed(unfilled.map(({ name }) => `\`${name}\``));
  if (region.argument === undefined) {
    return {
      cause: `Nothing fills ${names}, and \`__local\` memory does not start as zeros.`,
      advice: 'Have the work-items write it, then add a barrier before it is read.',
    };
  }
  return {
    cause: `Nothing fills ${names}. The host cannot: it gives a \`__local\` argument only a size, never contents.`,
    advice:
      'Pass the data as a `__global` buffer. To share it, let the work-items copy it to `__local`, then add a barrier.',
  };
}

function explain(finding: UnsetFinding): { cause: string; advice: string } {
  const { region } = finding.first;
  const { name, buffer, type } = region;
  if (region.space === 'local') return explainLocal(finding);
  if (finding.first.isLeftOut) {
    return {
      cause: 'It was stored with the rest of its vector or struct, but had been given no value.',
      advice: 'Give every lane and member a value before the whole is stored, or do not use this one.',
    };
  }
  if (buffer) {
    return {
      cause: `The host never wrote the buffer \`${buffer.name}\`, and a new buffer does not start as zeros.`,
      advice: `Give \`${buffer.name}\` initial contents, or write the cell before reading it.`,
    };
  }
  const isSingle = type.kind !== 'array' && type.kind !== 'struct';
  return {
    cause: `\`${name}\` is declared on ${lineOf(region.variable!.span)} without a value.`,
    advice: `Give it one there, as in \`${name}${type.kind === 'array' ? '[…]' : ''} = ${isSingle ? '0' : '{0}'}\`.`,
  };
}

const ABSENT_SOURCE = {
  cause: 'That id is past the last one, or its work-item is not at this call, so the value is undefined.',
  advice: 'Keep the id in range, or use the value only where it is, as under `if (lane >= delta)`.',
};

function describe(finding: UnsetFinding): Diagnostic {
  const { site, region, offset, size, at, use } = finding.first;
  const scene = new Scene(at);
  const fate = `value ${USES[use!.kind]} on ${lineOf(use!.span)}`;
  const related = [...finding.reads.values()].flatMap((read) => [
    accessNote(read.site, read.region),
    { span: read.use!.span, message: `The value ${USES[read.use!.kind]}` },
  ]);
  const who = capitalised(scene.item(region));
  const isShuffled = site.statement?.kind === 'collective' && !site.place;
  const { cause, advice } = isShuffled ? ABSENT_SOURCE : explain(finding);
  const read = isShuffled
    ? `${who} asks \`${region.name}\` on ${lineOf(site.span)} for the value of a work-item that takes no part`
    : `Nobody wrote ${cellName(region, offset, size)}. ${who} reads it on ${lineOf(site.span)}`;
  return {
    code: 'uninitialized-read',
    severity: 'error',
    message: `${read}, and the ${fate}. ${cause}`,
    span: site.span,
    related: relatedLines(site.span, related),
    advice,
    count: finding.count,
    ...scene.locate([[at.item, site.span]], region, offset),
  };
}

/** A buffer that nobody wrote is one mistake, however many kernels of a program read it. */
function joinedByBuffer(found: UnsetFinding[]): UnsetFinding[] {
  const joined: UnsetFinding[] = [];
  for (const finding of found) {
    const { region, at } = finding.first;
    const same = joined.find(
      ({ first }) =>
        region.buffer && first.region.buffer === region.buffer && first.at.launch.program === at.launch.program,
    );
    if (!same) joined.push({ ...finding });
    else [same.count, same.reads] = [same.count + finding.count, new Map([...same.reads, ...finding.reads])];
  }
  return joined;
}

export function describeUnset(found: UnsetFinding[]): Diagnostic[] {
  // Arguments that nothing fills are one misunderstanding, and the first finding names them all.
  const named = new Set<unknown>();
  return joinedByBuffer(found).flatMap((finding) => {
    const { first, unfilled } = finding;
    if (named.has(first.region)) return [];
    if (first.region.argument !== undefined && unfilled.includes(first.region))
      unfilled.forEach((region) => named.add(region));
    return describe(finding);
  });
}
