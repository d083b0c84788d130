import { Upload } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { Button } from '../controls';

interface FileButtonProps {
  label: string;
  accept?: string;
  onFile: (file: File) => void;
}

export function FileButton({ label, accept, onFile }: FileButtonProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button small icon={Upload} onClick={() => input.current!.click()}>
        {label}
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        accept={accept}
        onChange={({ target }) => {
          if (target.files?.[0]) onFile(target.files[0]);
          // Choosing the same file again, after saving it anew, must count as a change.
          target.value = '';
        }}
      />
    </>
  );
}
