/** Reads and writes for each line, by address space. */
import type { Span } from '../../ir/diagnostic';
import type { Program } from '../../ir/tree';
import type { AccessCounts, LineCounts } from '../../runtime/check';
import type { CompiledKernel } from '../machine/kernel';
import type { Machine } from '../machine/machine';
import type { WarpProfile } from './warps';

const FIELDS = { read: 'reads', write: 'writes', atomic: 'atomics' } as const;

const noAccesses = (): AccessCounts => ({ reads: 0, writes: 0, atomics: 0, bytes: 0 });

const copyOf = (line: LineCounts): LineCounts => ({
  ...line,
  private: { ...line.private },
  local: { ...line.local },
  global: { ...line.global },
  constant: { ...line.constant },
});

export class LineCounter {
  /** By the text of the file, so that programs share a line only if they share the file. */
  private readonly files = new Map<string | undefined, Map<string, LineCounts>>();
  private readonly bySpan = new WeakMap<Span, LineCounts>();

  /** Takes the counts that the kernel's sites have gathered. */
  finishLaunch({ launch: { program }, tables }: Machine, { sites, barriers }: CompiledKernel, items: number): void {
    const reached = new Set<LineCounts>();
    for (const site of sites) {
      const count = tables.countOf(site);
      if (count === 0 || !site.statement) continue;
      const line = this.lineAt(site.span, program);
      line[site.space][FIELDS[site.kind]] += count;
      line[site.space].bytes += count * site.size;
      reached.add(line);
    }
    for (const barrier of barriers) {
      if (barrier.count === 0) continue;
      const line = this.lineAt(barrier.statement.span, program);
      line.barriers += barrier.count;
      reached.add(line);
      barrier.count = 0;
    }
    for (const line of reached) line.items += items;
  }

  /** In order of file and line. */
  lines(profiles: Iterable<WarpProfile>): LineCounts[] {
    const all = [...this.files.values()].flatMap((lines) => [...lines.values()]);
    const copies = new Map<LineCounts | undefined, LineCounts>(all.map((line) => [line, copyOf(line)]));
    for (const { site, ways, bytesUsed, bytesFetched } of profiles) {
      const line = copies.get(this.bySpan.get(site.span));
      if (!line) continue;
      if (site.space === 'local') line.bankConflictWays = Math.max(line.bankConflictWays ?? 1, ways);
      else if (bytesFetched > 0) line.coalescing = Math.min(line.coalescing ?? 1, bytesUsed / bytesFetched);
    }
    return [...copies.values()].sort((a, b) => a.file.localeCompare(b.file) || a.line - b.line);
  }

  private lineAt(span: Span, program: Program): LineCounts {
    const known = this.bySpan.get(span);
    if (known) return known;
    const { file, line } = span;
    const [text, key] = [program.files.get(file), `${line} ${file}`];
    const lines = this.files.get(text) ?? new Map<string, LineCounts>();
    const spaces = { private: noAccesses(), local: noAccesses(), global: noAccesses(), constant: noAccesses() };
    const counts = lines.get(key) ?? { file, line, items: 0, barriers: 0, ...spaces };
    this.files.set(text, lines.set(key, counts));
    this.bySpan.set(span, counts);
    return counts;
  }
}
