import { useId, useState, type ComponentProps, type ReactNode } from 'react';

interface TextFieldProps extends Omit<ComponentProps<'input'>, 'onChange'> {
  value: string;
  /** Takes the text at each keystroke, or returns why it cannot. */
  onChange: (text: string) => string | void;
}

/** A text input whose half-typed or refused text stays on screen without reaching the pad. */
export function TextField({ value, onChange, className = 'mono', ...rest }: TextFieldProps): ReactNode {
  const [typed, setTyped] = useState<{ text: string; error?: string }>();
  const errorId = useId();
  return (
    <span className="text-field">
      <input
        className={`input ${className}`}
        spellCheck={false}
        autoCapitalize="off"
        autoComplete="off"
        value={typed?.text ?? value}
        aria-invalid={Boolean(typed?.error)}
        aria-describedby={typed?.error && errorId}
        onChange={({ target }) => setTyped({ text: target.value, error: onChange(target.value) || undefined })}
        onBlur={() => setTyped(undefined)}
        {...rest}
      />
      {typed?.error && (
        <span id={errorId} className="field-error">
          {typed.error}
        </span>
      )}
    </span>
  );
}
