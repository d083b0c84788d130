/** Reads and writes for each line, by address space. */
import type { Span } from '../../ir/diagnostic';
import type { Run } from '../machine/run';
import type { AccessCounts, LineCounts } from '../result';

const FIELDS = { read: 'reads', write: 'writes', atomic: 'atomics' } as const;

const noAccesses = (): AccessCounts => ({ reads: 0, writes: 0, atomics: 0, bytes: 0 });

export function countLines({ kernels, machine }: Run): LineCounts[] {
  const lines = new Map<string, LineCounts>();
  const countsAt = ({ file, line }: Span): LineCounts => {
    const key = `${line} ${file}`;
    if (!lines.has(key)) {
      const spaces = { private: noAccesses(), local: noAccesses(), global: noAccesses(), constant: noAccesses() };
      lines.set(key, { file, line, barriers: 0, ...spaces });
    }
    return lines.get(key)!;
  };
  for (const { sites, barriers } of kernels.values()) {
    for (const { span, space, kind, count, size, statement } of sites) {
      if (count === 0 || !statement) continue;
      countsAt(span)[space][FIELDS[kind]] += count;
      countsAt(span)[space].bytes += count * size;
    }
    for (const { statement, count } of barriers) if (count > 0) countsAt(statement.span).barriers += count;
  }
  for (const { site, ways, bytesUsed, bytesFetched } of machine.checks!.warps.profiles.values()) {
    const counts = countsAt(site.span);
    if (site.space === 'local') counts.bankConflictWays = Math.max(counts.bankConflictWays ?? 1, ways);
    else if (bytesFetched > 0) counts.coalescing = Math.min(counts.coalescing ?? 1, bytesUsed / bytesFetched);
  }
  return [...lines.values()].sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
}
