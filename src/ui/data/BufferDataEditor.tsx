import type { ReactNode } from 'react';
import { ContentsEditor } from './ContentsEditor';

/** How the host fills one buffer before the launches. */
export function BufferDataEditor({ name }: { name: string }): ReactNode {
  return <ContentsEditor key={name} destination={{ name, part: 'init' }} />;
}
