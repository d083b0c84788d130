/** The GPU buffer behind each memory object, and the commands that change them without a kernel. */
import { fail } from '../ir/diagnostic';
import type { MemoryObject } from '../ir/launch';
import { roundUp } from '../ir/types';
import { grouped } from '../ir/words';
import type { Command } from '../runtime/commands';
import type { Connection } from './connection';
import { largestBuffer } from './description';
import { USAGE } from './webgpu';

export type Transfer = Exclude<Command, { kind: 'launch' | 'read' }>;

export const STORAGE = USAGE.storage | USAGE.uniform | USAGE.copySource | USAGE.copyDestination;

/** WebGPU copies whole words. */
export const wordSize = (size: number): number => roundUp(size, 4);

const areWords = (...amounts: number[]): boolean => amounts.every((amount) => amount % 4 === 0);

export class DeviceMemory {
  private readonly device: GPUDevice;
  private readonly buffers = new Map<MemoryObject, GPUBuffer>();
  /** What the host wrote to a whole buffer that nothing has changed since, so that a read need not fetch it. */
  readonly unchanged = new Map<MemoryObject, Uint8Array>();
  private temporaries: GPUBuffer[] = [];

  constructor(private readonly connection: Connection) {
    this.device = connection.device;
  }

  /** A shader may need to bind more than the object's size, such as one whole element. */
  of(object: MemoryObject, size = object.size): GPUBuffer {
    const buffer = this.buffers.get(object)!;
    if (size <= buffer.size) return buffer;
    const larger = this.create(size, STORAGE);
    this.submit((encoder) => encoder.copyBufferToBuffer(buffer, 0, larger, 0, buffer.size));
    this.temporaries.push(buffer);
    this.buffers.set(object, larger);
    return larger;
  }

  transfer(command: Transfer): void {
    const { buffer } = command;
    this.unchanged.delete(buffer);
    switch (command.kind) {
      case 'allocate':
        this.buffers.set(buffer, this.create(roundUp(buffer.size, 16), STORAGE));
        return;
      case 'release':
        this.of(buffer).destroy();
        this.buffers.delete(buffer);
        return;
      case 'write':
        return this.write(buffer, command.offset, command.bytes);
      case 'copy':
        return this.copy(command);
      case 'fill': {
        const { offset, size, pattern } = command;
        if (areWords(offset, size) && !pattern.some(Boolean))
          return this.submit((encoder) => encoder.clearBuffer(this.of(buffer), offset, size));
        return this.repeat(buffer, offset, size, pattern);
      }
    }
  }

  /** Copies these aside, until `dropTemporaries`. Gives the function that puts them back. */
  save(objects: Set<MemoryObject>): () => void {
    const copies = [...objects].map((object) => ({ object, copy: this.temporary(object.size) }));
    this.submit((encoder) => {
      for (const { object, copy } of copies) encoder.copyBufferToBuffer(this.of(object), 0, copy, 0, copy.size);
    });
    return () =>
      this.submit((encoder) => {
        for (const { object, copy } of copies) encoder.copyBufferToBuffer(copy, 0, this.of(object), 0, copy.size);
      });
  }

  /** It lasts until `dropTemporaries`. */
  temporary(size: number, usage = STORAGE): GPUBuffer {
    this.temporaries.push(this.create(size, usage));
    return this.temporaries.at(-1)!;
  }

  holding(bytes: Uint8Array, usage = STORAGE): GPUBuffer {
    const buffer = this.temporary(roundUp(bytes.length || 1, 16), usage | USAGE.copyDestination);
    this.writeWords(buffer, 0, bytes);
    return buffer;
  }

  /** Work that is already submitted keeps what it uses. */
  dropTemporaries(): void {
    for (const buffer of this.temporaries.splice(0)) buffer.destroy();
  }

  submit(encode: (encoder: GPUCommandEncoder) => void): void {
    const encoder = this.device.createCommandEncoder();
    encode(encoder);
    this.device.queue.submit([encoder.finish()]);
  }

  destroy(): void {
    this.dropTemporaries();
    for (const buffer of this.buffers.values()) buffer.destroy();
    this.buffers.clear();
  }

  private create(size: number, usage: number): GPUBuffer {
    const largest = largestBuffer(this.device);
    if (usage & USAGE.storage && size > largest) {
      fail(
        'CL_INVALID_BUFFER_SIZE',
        `The buffers that must share one binding take ${grouped(size)} bytes, and this GPU's \`CL_DEVICE_MAX_MEM_ALLOC_SIZE\` is ${grouped(largest)}.`,
      );
    }
    return this.device.createBuffer({ size: wordSize(size), usage });
  }

  private write(object: MemoryObject, offset: number, bytes: Uint8Array): void {
    if (bytes.length === object.size) this.unchanged.set(object, bytes);
    const reachesEnd = offset + bytes.length === object.size;
    if (areWords(offset, reachesEnd ? 0 : bytes.length)) this.writeWords(this.of(object), offset, bytes);
    else this.repeat(object, offset, bytes.length, bytes);
  }

  private copy({ buffer, offset, source, sourceOffset, size }: Extract<Command, { kind: 'copy' }>): void {
    let [from, start] = [this.of(source), sourceOffset];
    if (source === buffer) {
      // WebGPU refuses a copy within one buffer.
      const first = sourceOffset - (sourceOffset % 4);
      [from, start] = [this.temporary(sourceOffset + size - first), sourceOffset - first];
      this.submit((encoder) => encoder.copyBufferToBuffer(this.of(source), first, from, 0, from.size));
    }
    const destination = this.of(buffer);
    if (areWords(offset, start, size))
      this.submit((encoder) => encoder.copyBufferToBuffer(from, start, destination, offset, size));
    else
      this.connection.byteMover.submit({ destination, offset, size, source: from, sourceOffset: start, period: size });
  }

  private repeat(object: MemoryObject, offset: number, size: number, pattern: Uint8Array): void {
    const source = { source: this.holding(pattern), sourceOffset: 0, period: pattern.length };
    this.connection.byteMover.submit({ destination: this.of(object), offset, size, ...source });
  }

  /** Pads the last word with zeros. */
  private writeWords(buffer: GPUBuffer, offset: number, bytes: Uint8Array): void {
    const whole = bytes.length - (bytes.length % 4);
    if (whole > 0) this.device.queue.writeBuffer(buffer, offset, bytes.buffer, bytes.byteOffset, whole);
    if (whole === bytes.length) return;
    const lastWord = new Uint8Array(4);
    lastWord.set(bytes.subarray(whole));
    this.device.queue.writeBuffer(buffer, offset + whole, lastWord);
  }
}
