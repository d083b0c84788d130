/** Lines of WGSL, each with the source that it came from. */
import { fail, type Span } from '../../ir/diagnostic';

export interface Line {
  text: string;
  span?: Span;
  note?: string;
}

/** WGSL promises 127 levels, of which a branch or loop can take two or three. */
const DEEPEST_NESTING = 120;

export class Output {
  readonly lines: Line[] = [];
  private indent = '';
  private depth = 0;

  line(text: string, span?: Span, note?: string): void {
    this.lines.push({ text: text && this.indent + text, span, note });
  }

  /** Text of several lines that maps to no source. */
  paragraph(text: string): void {
    for (const line of text.split('\n')) this.line(line);
  }

  /** `levels` is what the construct adds to WGSL's count of nested statements. */
  indented(levels: number, span: Span, print: () => void): void {
    this.depth += levels;
    if (this.depth > DEEPEST_NESTING) {
      fail(
        'limit',
        `Statements are nested too deeply here for WGSL, which allows about ${DEEPEST_NESTING / 2} levels.`,
        span,
      );
    }
    const outer = this.indent;
    this.indent += '  ';
    print();
    this.indent = outer;
    this.depth -= levels;
  }
}
