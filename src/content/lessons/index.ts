/** The lessons, one for each folder here, in the order of the folders' numbers. */
import { parsePad } from '../../pad/file';
import type { Pad } from '../../pad/schema';

export interface Lesson {
  /** The folder's name without its number. Saved progress and drafts refer to it. */
  id: string;
  title: string;
  starter: Pad;
  solution: Pad;
}

const FILES = import.meta.glob<string>('./*/*', { query: '?raw', import: 'default', eager: true });

function readLesson(folder: string): Lesson {
  const file = (name: string): string | undefined => FILES[`./${folder}/${name}`];
  const [, title, notes] = /^# (.*)\s+([^]*)$/.exec(file('notes.md')!)!;
  const starter = {
    ...JSON.parse(file('pad.json')!),
    title: title.replaceAll('`', ''),
    notes,
    source: file('starter.cl'),
  };
  const solution = {
    ...starter,
    ...JSON.parse(file('solution.json') ?? '{}'),
    source: file('solution.cl') ?? starter.source,
  };
  return { id: folder.replace(/^\d+-/, ''), title, starter: parsePad(starter), solution: parsePad(solution) };
}

const folders = new Set(Object.keys(FILES).map((path) => path.split('/')[1]));

export const LESSONS: Lesson[] = [...folders].sort().map(readLesson);
