import type { Span } from '../../ir/diagnostic';
import type { LaunchShader } from '../../runner/outcome';

export interface ListingLine {
  text: string;
  /** Its number in the shader. A note has none. */
  number?: number;
  span?: Span;
}

/** The shader's lines, with each note as a comment above the line that it explains. */
export function listingOf({ wgsl, sourceMap, notes }: LaunchShader, withNotes: boolean): ListingLine[] {
  return wgsl.split('\n').flatMap((text, index) => {
    const indent = /^ */.exec(text)![0];
    const above = withNotes ? notes.filter(({ line }) => line === index + 1) : [];
    return [
      ...above.map((note) => ({ text: `${indent}// ${note.text.replace(/\s+/g, ' ')}` })),
      { text, number: index + 1, span: sourceMap[index] },
    ];
  });
}
