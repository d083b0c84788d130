import { Check, Pencil } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button } from '../controls';
import { LessonNotes } from '../lessons/LessonNotes';
import { useLesson } from '../lessons/openLesson';
import { useOpeningKey } from '../memory/settledPad';
import { useStore } from '../store';
import './exercise.css';
import { ExerciseEditor } from './ExerciseEditor';
import { Markdown } from './Markdown';
import { Marking } from './Marking';

function PadNotes({ isEditable }: { isEditable: boolean }): ReactNode {
  const { title, notes = '', exercise, expect } = useStore((state) => state.pad);
  const [isEditing, setEditing] = useState(isEditable && !notes && !exercise);
  return (
    <div className="notes">
      {isEditable && (
        <div className="notes-bar">
          <span className="muted">{exercise ? 'Exercise' : 'Notes'}</span>
          <span className="spacer" />
          <Button small variant="quiet" icon={isEditing ? Check : Pencil} onClick={() => setEditing(!isEditing)}>
            {isEditing ? 'Done' : 'Edit'}
          </Button>
        </div>
      )}
      {isEditing ? (
        <ExerciseEditor />
      ) : (
        <article className="notes-text" tabIndex={0} aria-label="Notes">
          <h2>{title || (exercise ? 'Exercise' : 'Notes')}</h2>
          <Markdown text={notes} />
        </article>
      )}
      {exercise && <Marking task={{ exercise, expect }} />}
    </div>
  );
}

export function NotesPanel({ isEditable = true }: { isEditable?: boolean }): ReactNode {
  const key = useOpeningKey();
  const lesson = useLesson();
  return lesson ? <LessonNotes key={key} lesson={lesson} /> : <PadNotes key={key} isEditable={isEditable} />;
}
