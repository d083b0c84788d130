/** `printf`. */
import type { Span } from '../../ir/diagnostic';
import { formatParts, type FormatPart, type PrintfArgument } from '../../ir/printf';
import type { StatementOf, Value } from '../../ir/tree';
import { UINT } from '../../ir/types';
import type { Machine } from './machine';
import type { Region } from './region';

/** The size of the buffer that OpenCL promises. */
export const MAX_OUTPUT = 1 << 20;

type Pointer = [Region, number];

export class Output {
  private text = '';
  /** The first call whose text did not fit. */
  private overflow?: { span: Span; site: number };

  constructor(private readonly machine: Machine) {}

  /** Empties the buffer. */
  take(): { text: string; overflow?: { span: Span; site: number } } {
    const { text, overflow } = this;
    [this.text, this.overflow] = ['', undefined];
    return { text, overflow };
  }

  print({ format, args, span }: StatementOf<'printf'>, parts: FormatPart[], values: (Value | Pointer)[]): void {
    if (this.overflow) return;
    const printed = args.map((argument, index): PrintfArgument => {
      if (typeof argument === 'string') return argument;
      if (argument.type.kind !== 'pointer') return { type: argument.type, value: values[index] as Value };
      const pointer = values[index] as Pointer;
      const conversion = parts.filter((part) => part.kind === 'conversion')[index];
      if (conversion?.takes === 'string') return this.stringAt(pointer);
      return { type: UINT, value: this.machine.addresses.of(...pointer) };
    });
    const text = formatParts(parts, printed);
    this.machine.fuel -= 10 * format.length + text.length;
    if (this.text.length + text.length > MAX_OUTPUT) this.overflow = { span, site: this.machine.launch.site };
    else this.text += text;
  }

  private stringAt([region, offset]: Pointer): string {
    const start = this.machine.heapAddress(region, 0);
    const bytes = this.machine.heap.bytes.subarray(start, start + region.size).subarray(Math.max(offset, 0));
    const length = bytes.indexOf(0);
    return new TextDecoder().decode(bytes.subarray(0, Math.min(length < 0 ? bytes.length : length, MAX_OUTPUT + 1)));
  }
}
