import { useState, type ReactNode } from 'react';
import { Button } from './Button';
import { Field } from './Field';
import { Popover } from './Popover';

interface NamePromptProps {
  trigger: ReactNode;
  label: string;
  placeholder: string;
  /** Takes the name, or returns why it cannot. */
  onName: (name: string) => string | void;
}

/** Asks for the name of something new. */
export function NamePrompt({ trigger, label, placeholder, onName }: NamePromptProps): ReactNode {
  const [form, setForm] = useState<{ name: string; error?: string }>();

  function submit(name: string): void {
    const error = onName(name.trim() || placeholder);
    setForm(error ? { name, error } : undefined);
  }

  return (
    <Popover
      trigger={trigger}
      label={label}
      open={!!form}
      onOpenChange={(open) => setForm(open ? { name: '' } : undefined)}
    >
      <form
        className="name-prompt"
        onSubmit={(event) => {
          event.preventDefault();
          submit(form?.name ?? '');
        }}
      >
        <Field label={label}>
          <input
            className="input mono"
            placeholder={placeholder}
            value={form?.name ?? ''}
            onChange={({ target }) => setForm({ name: target.value })}
          />
        </Field>
        <Button small type="submit" variant="primary">
          Add
        </Button>
        {form?.error && (
          <span role="alert" className="field-error">
            {form.error}
          </span>
        )}
      </form>
    </Popover>
  );
}
