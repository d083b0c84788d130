import { LESSONS, type Lesson } from '../../content/lessons';
import { resumePad } from '../drafts/autosave';
import { useStore } from '../store';

const originOf = ({ id }: Lesson): string => `lesson:${id}`;

/** Opens the learner's own draft of the lesson, if there is one. */
export function openLesson(lesson: Lesson): Promise<void> {
  return resumePad(lesson.starter, { origin: originOf(lesson), view: { tab: 'memory' } });
}

export function useLesson(): Lesson | undefined {
  return useStore(({ opening }) => LESSONS.find((lesson) => originOf(lesson) === opening.origin));
}
