import { Check, Copy } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { notify } from '../store/notices';
import { Button } from './Button';

export function CopyButton({ text, label = 'Copy' }: { text: string; label?: string }): ReactNode {
  const [copiedText, setCopiedText] = useState<string>();

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopiedText(text);
    } catch {
      notify('error', 'The browser does not let this page copy. Select the text and copy it yourself.');
    }
  }

  const copied = copiedText === text;
  return (
    <Button small icon={copied ? Check : Copy} onClick={copy} onBlur={() => setCopiedText(undefined)}>
      {copied ? 'Copied' : label}
    </Button>
  );
}
