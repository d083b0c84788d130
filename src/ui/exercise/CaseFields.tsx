import { Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { PAD_LIMITS } from '../../pad/limits';
import { named, type ExerciseCase } from '../../pad/schema';
import { Button, IconButton, TextField } from '../controls';
import { useStore } from '../store';
import { updateExercise, withEntry } from './edits';

const setCases = (cases: ExerciseCase[]): void => updateExercise(() => ({ cases }));

/** One row for each size that a solution is marked on, and one column for each of the pad's named values. */
export function CaseFields(): ReactNode {
  const { values = {}, exercise } = useStore((state) => state.pad);
  const cases = exercise?.cases ?? [];
  const names = Object.keys(values);
  if (names.length === 0) {
    return (
      <fieldset>
        <legend>Sizes</legend>
        <p className="muted">
          To mark on several sizes, add a named value such as <code>N</code> in the launch panel, and use it in the
          counts and sizes.
        </p>
      </fieldset>
    );
  }
  return (
    <fieldset>
      <legend>Sizes</legend>
      <table>
        <thead>
          <tr>
            {names.map((name) => (
              <th key={name} className="mono">
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {cases.map((entry, index) => (
            <tr key={index}>
              {names.map((name) => (
                <td key={name}>
                  <TextField
                    aria-label={`${name} in size ${index + 1}`}
                    placeholder={`${values[name]}`}
                    value={`${named(entry.values, name) ?? ''}`}
                    onChange={(text) =>
                      setCases(cases.with(index, { ...entry, values: withEntry(entry.values, name, text) }))
                    }
                  />
                </td>
              ))}
              <td>
                <IconButton
                  small
                  icon={Trash2}
                  label={`Remove size ${index + 1}`}
                  onClick={() => setCases(cases.toSpliced(index, 1))}
                />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
      <div>
        <Button
          small
          icon={Plus}
          disabled={cases.length >= PAD_LIMITS.exerciseCases}
          onClick={() => setCases([...cases, { values }])}
        >
          Add a size
        </Button>
      </div>
    </fieldset>
  );
}
