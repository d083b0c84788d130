/** A list of bytes that grows, with the encodings of WebAssembly's binary format. */

/** Of a number that is filled in later. It holds 28 bits. */
const GAP_BYTES = 4;

export class Bytes {
  length = 0;
  private array = new Uint8Array(64);

  get written(): Uint8Array<ArrayBuffer> {
    return this.array.subarray(0, this.length);
  }

  /** Makes room for so many more. Nothing else does. */
  reserve(count: number): void {
    if (this.length + count <= this.array.length) return;
    const larger = new Uint8Array(2 * (this.length + count));
    larger.set(this.array);
    this.array = larger;
  }

  byte(value: number): void {
    this.array[this.length++] = value;
  }

  all(values: ArrayLike<number>): void {
    this.array.set(values, this.length);
    this.length += values.length;
  }

  unsigned(value: number): void {
    for (; value > 127; value >>>= 7) this.byte((value & 127) | 128);
    this.byte(value);
  }

  /** Leaves room for a number, and says where. */
  gap(): number {
    return (this.length += GAP_BYTES) - GAP_BYTES;
  }

  fill(gap: number, value: number): void {
    for (let at = 0; at < GAP_BYTES; at++)
      this.array[gap + at] = ((value >> (7 * at)) & 127) | (at < GAP_BYTES - 1 ? 128 : 0);
  }

  /** Fills a gap with the number of bytes that follow it, and gives that. */
  close(gap: number): number {
    const size = this.length - gap - GAP_BYTES;
    this.fill(gap, size);
    return size;
  }
}
