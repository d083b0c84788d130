/** A device's commands as data. */
import type { Launch, MemoryObject } from '../ir/launch';
import type { Device } from './device';

export type Command =
  | { kind: 'allocate' | 'release'; buffer: MemoryObject }
  | { kind: 'write'; buffer: MemoryObject; offset: number; bytes: Uint8Array }
  /** Without `into` it is only the record of a read. */
  | { kind: 'read'; buffer: MemoryObject; offset: number; size: number; into?: Uint8Array }
  | { kind: 'copy'; buffer: MemoryObject; offset: number; source: MemoryObject; sourceOffset: number; size: number }
  | { kind: 'fill'; buffer: MemoryObject; offset: number; size: number; pattern: Uint8Array }
  | { kind: 'launch'; launch: Launch };

export function submit(device: Device, command: Command): void {
  switch (command.kind) {
    case 'allocate':
      return device.allocate(command.buffer);
    case 'release':
      return device.release(command.buffer);
    case 'write':
      return device.write(command.buffer, command.offset, command.bytes);
    case 'read':
      return command.into && device.read(command.buffer, command.offset, command.into);
    case 'copy':
      return device.copy(command.buffer, command.offset, command.source, command.sourceOffset, command.size);
    case 'fill':
      return device.fill(command.buffer, command.offset, command.size, command.pattern);
    case 'launch':
      return device.launch(command.launch);
  }
}

export const launchesIn = (commands: readonly Command[]): Launch[] =>
  commands.filter((command) => command.kind === 'launch').map(({ launch }) => launch);
