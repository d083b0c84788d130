import type { Exercise } from '../../pad/schema';
import { updatePad } from '../store';

export function updateExercise(change: (exercise: Exercise) => Partial<Exercise>): void {
  updatePad((pad) => ({ ...pad, exercise: { ...pad.exercise, ...change(pad.exercise ?? {}) } }));
}

/** The record with this entry set, or without it where the text is blank. */
export function withEntry<Entry>(
  record: Record<string, Entry> | undefined,
  name: string,
  text: string,
): Record<string, Entry | string> {
  const entries = Object.entries({ ...record, [name]: text });
  return Object.fromEntries(entries.filter(([other]) => other !== name || text.trim() !== ''));
}
