/** Turns text into preprocessing tokens, whose spans refer to the text exactly as it was given. */
import type { Span } from '../../ir/diagnostic';
import { replace, withFix } from '../log';
import { codePointName, pastedCharacter } from './pasted';
import type { Flaw, Token, TokenKind } from './token';

const SPLICE = /\\[ \t\u00a0]*(?:\r\n?|\n)/g;
const WORD = /[\p{XID_Start}_$](?:(?![\u200c\u200d])[\p{XID_Continue}$])*/uy;
const NUMBER = /\.?\d(?:[eEpP][+-]|[\w.])*/y;
const PUNCTUATION = /\.\.\.|<<=?|>>=?|->|\+\+|--|&&|\|\||##|<:|:>|<%|%>|%:(?:%:)?|[-+*/%&|^<>=!]=?|[~?:.#]/y;
const REST_OF_LINE = /[^\r\n]*/y;
const DIGRAPHS = new Map(Object.entries({ '<:': '[', ':>': ']', '<%': '{', '%>': '}', '%:': '#', '%:%:': '##' }));
const CLOSING_QUOTES: Record<string, string> = { '"': '"“”″', "'": "'‘’′" };

const LINE_FEED = 10;
const CARRIAGE_RETURN = 13;
const isDigit = (code: number): boolean => code >= 48 && code <= 57;
const isLetter = (code: number): boolean => (code >= 97 && code <= 122) || (code >= 65 && code <= 90) || code === 95;
const isBlank = (code: number): boolean => code === 32 || code === 9 || code === 11 || code === 12;

class Lexer {
  private readonly tokens: Token[] = [];
  /** The text with its backslash-newlines removed. */
  private readonly text: string;
  /** Where each was in `text`, and how long it was. */
  private readonly splices: { at: number; length: number }[] = [];
  private splicesPassed = 0;
  private removed = 0;
  private readonly lineBreaks = /\r\n?|\n/g;
  private line = 0;
  private lineStart = 0;
  private nextLineStart = 0;

  private position = 0;
  private startsLine = true;
  private followsSpace = false;
  private flaw: Flaw | undefined;

  constructor(
    private readonly original: string,
    private readonly file: string,
  ) {
    let removed = 0;
    this.text = original.replace(SPLICE, (splice: string, at: number) => {
      this.splices.push({ at: at - removed, length: splice.length });
      removed += splice.length;
      return '';
    });
    if (original.startsWith('\ufeff')) this.position = 1;
  }

  run(): Token[] {
    while (this.position < this.text.length) this.step();
    this.startsLine = true;
    this.push('end', this.position);
    return this.tokens;
  }

  private step(): void {
    const { text, position } = this;
    const code = text.charCodeAt(position);
    if (isBlank(code)) return this.skipTo(position + 1);
    if (code === LINE_FEED || code === CARRIAGE_RETURN) {
      this.startsLine = true;
      return this.skipTo(position + 1);
    }
    if (isLetter(code)) return this.word();
    const character = text[position];
    if ('(),;[]{}'.includes(character)) return this.push('punctuation', position + 1);
    if (isDigit(code) || (character === '.' && isDigit(text.charCodeAt(position + 1)))) {
      return this.push('number', this.endOf(NUMBER));
    }
    if (character === '/' && text[position + 1] === '/') return this.skipTo(this.endOf(REST_OF_LINE));
    if (character === '/' && text[position + 1] === '*') return this.blockComment();
    if (character === '"' || character === "'") return this.quoted(character, character);
    const end = this.endOf(PUNCTUATION);
    if (end > 0) return this.push('punctuation', end, DIGRAPHS.get(text.slice(position, end)));
    this.unusual(String.fromCodePoint(text.codePointAt(position)!));
  }

  private word(): void {
    let end = this.position;
    let code: number;
    do code = this.text.charCodeAt(++end);
    while (isLetter(code) || isDigit(code));
    this.push('word', code > 127 || this.text[end] === '$' ? this.endOf(WORD) : end);
  }

  private blockComment(): void {
    const close = this.text.indexOf('*/', this.position + 2);
    if (close < 0) this.flaw = { message: 'This comment has no closing `*/`.', span: this.spanTo(this.position + 2) };
    this.skipTo(close < 0 ? this.text.length : close + 2);
  }

  private quoted(quote: string, closers: string): void {
    const { text, position } = this;
    const isInside = (at: number): boolean => at < text.length && text[at] !== '\n' && text[at] !== '\r';
    let close = position + 1;
    while (isInside(close) && !closers.includes(text[close]))
      close += text[close] === '\\' && isInside(close + 1) ? 2 : 1;
    const literal = quote + text.slice(position + 1, close) + quote;
    const end = isInside(close) ? close + 1 : close;
    if (this.flaw && text[position] !== quote) {
      this.flaw.details = withFix('Use plain quotes', replace(this.spanTo(end), literal));
    } else if (!isInside(close)) {
      this.flaw = { message: `This \`${quote}\` has no closing \`${quote}\` on its line.`, span: this.spanTo(end) };
      return this.push('stray', end);
    }
    this.push(quote === '"' ? 'string' : 'character', end, literal);
  }

  /** A pasted character is read as what it stands for, so that it causes one message and no more. */
  private unusual(character: string): void {
    const pasted = pastedCharacter(character);
    if (!pasted && this.endOf(WORD) > 0) return this.push('word', this.endOf(WORD));
    const end = this.position + character.length;
    const span = this.spanTo(end);
    const code = codePointName(character);
    if (!pasted) {
      const shown = /\p{C}/u.test(character) || character === '`' ? code : `\`${character}\` (${code})`;
      this.flaw = { message: `The character ${shown} has no meaning in OpenCL C.`, span };
      return this.push('stray', end);
    }
    const { name, plain } = pasted;
    if (plain.trim() === '') {
      const message = `There is ${name} (${code}) here. Kernelpad reads it as a space, but some compilers refuse it.`;
      this.flaw ??= { message, span, isWarning: true };
      return this.skipTo(end);
    }
    const message = `\`${character}\` is ${name} (${code}), as pasted from a web page or a document. OpenCL C needs \`${plain}\`.`;
    this.flaw = { message, span, details: withFix(`Replace it with ${plain}`, replace(span, plain)) };
    if (plain in CLOSING_QUOTES) this.quoted(plain, CLOSING_QUOTES[plain]);
    else this.push('punctuation', end, plain);
  }

  /** 0 where the pattern does not match here. */
  private endOf(pattern: RegExp): number {
    pattern.lastIndex = this.position;
    return pattern.test(this.text) ? pattern.lastIndex : 0;
  }

  private skipTo(end: number): void {
    this.position = end;
    this.followsSpace = true;
  }

  private push(kind: TokenKind, end: number, text = this.text.slice(this.position, end)): void {
    const { startsLine, followsSpace, flaw } = this;
    const span = this.spanTo(end);
    this.tokens.push({ kind, text, span, startsLine, followsSpace, isFromMacro: false, isHidden: false, flaw });
    this.position = end;
    this.startsLine = this.followsSpace = false;
    this.flaw = undefined;
  }

  /** The position only moves forward, so the splices and lines before it are counted once. */
  private spanTo(end: number): Span {
    const { splices, position } = this;
    while (this.splicesPassed < splices.length && splices[this.splicesPassed].at <= position) {
      this.removed += splices[this.splicesPassed++].length;
    }
    const start = position + this.removed;
    let removed = this.removed;
    for (let next = this.splicesPassed; next < splices.length && splices[next].at < end; next++) {
      removed += splices[next].length;
    }
    while (start >= this.nextLineStart) {
      this.line++;
      this.lineStart = this.line === 1 ? Number(this.original.startsWith('\ufeff')) : this.nextLineStart;
      this.nextLineStart = this.lineBreaks.test(this.original) ? this.lineBreaks.lastIndex : Infinity;
    }
    return { file: this.file, start, end: end + removed, line: this.line, column: start - this.lineStart + 1 };
  }
}

/** The list ends with an `end` token. */
export const tokenize = (text: string, file: string): Token[] => new Lexer(text, file).run();
