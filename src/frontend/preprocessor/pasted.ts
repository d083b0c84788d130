/** Characters that web pages and word processors put into pasted code. */

export interface PastedCharacter {
  name: string;
  /** What it stands for. */
  plain: string;
}

const KNOWN: [characters: string, name: string, plain: string][] = [
  ['\u00a0\u202f', 'a non-breaking space', ' '],
  ['\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u205f\u3000', 'a typographic space', ' '],
  ['\u2028\u2029\u0085', 'a Unicode line separator', ' '],
  ['\u200b\u200c\u200d\u200e\u200f\u2060\ufeff', 'an invisible zero-width character', ''],
  ['\u00ad', 'an invisible soft hyphen', ''],
  ['“”„″', 'a typographic double quote', '"'],
  ['‘’′', 'a typographic single quote', "'"],
  ['‐‑‒–—', 'a typographic dash', '-'],
  ['−', 'a typographic minus sign', '-'],
  ['×∗', 'a multiplication sign', '*'],
  ['÷', 'a division sign', '/'],
  ['≤', 'a less-or-equal sign', '<='],
  ['≥', 'a greater-or-equal sign', '>='],
  ['≠', 'a not-equal sign', '!='],
  ['…', 'an ellipsis', '...'],
  ['ˆ', 'a typographic circumflex', '^'],
  ['˜∼', 'a typographic tilde', '~'],
  ['\u037e', 'a Greek question mark', ';'],
];

export function pastedCharacter(character: string): PastedCharacter | undefined {
  const known = KNOWN.find(([characters]) => characters.includes(character));
  if (known) return { name: known[1], plain: known[2] };
  const plain = character.normalize('NFKC');
  return /^[\uff01-\uff5e]$/.test(character) && /\W/.test(plain) ? { name: 'a full-width sign', plain } : undefined;
}

export const codePointName = (character: string): string =>
  `U+${character.codePointAt(0)!.toString(16).toUpperCase().padStart(4, '0')}`;
