/** OpenCL's types as WGSL, and the declarations of the structs among them. */
import type { Member, StructType, Type } from '../../ir/types';
import { matchesOpenCl, unionAsArray, wgslLayout } from '../memory/layout';
import { numericTypeText } from '../numeric';
import { plainName } from '../numeric/types';
import { freeName, type Namer } from './namer';

export class Types {
  readonly declarations: string[] = [];
  private readonly structNames = new Map<StructType, string>();
  private readonly memberNames = new Map<Member, string>();

  constructor(private readonly namer: Namer) {}

  text(type: Type): string {
    switch (type.kind) {
      case 'scalar':
      case 'vector':
        return numericTypeText(type);
      case 'array':
        return `array<${this.text(type.element)}, ${Math.max(1, type.length)}>`;
      case 'struct':
        return this.structNames.get(type) ?? this.declare(type);
      default:
        // A pointer is an index.
        return 'i32';
    }
  }

  /** Distinct for distinct types, and fit to be part of a routine's name. */
  tag(type: Type): string {
    if (type.kind === 'scalar' || type.kind === 'vector') return plainName(type);
    if (type.kind === 'array') return `array${type.length}_${this.tag(type.element)}`;
    return type.kind === 'struct' ? `struct_${this.text(type)}` : 'pointer';
  }

  memberName(owner: Type, member: Member): string {
    this.text(owner);
    return this.memberNames.get(member)!;
  }

  private declare(type: StructType): string {
    const name = this.namer.global(type.name.replace(/^(struct|union) /, '') || (type.isUnion ? 'Union' : 'Struct'));
    this.structNames.set(type, name);
    if (type.isUnion) {
      this.declarations.push(`alias ${name} = ${this.text(unionAsArray(type))};`);
      return name;
    }
    const taken = new Set<string>();
    const lines = type.members.map((member, index) => {
      const memberName = freeName(member.name || 'unnamed', (each) => taken.has(each));
      taken.add(memberName);
      this.memberNames.set(member, memberName);
      const room = (type.members[index + 1]?.offset ?? type.size) - member.offset;
      const isPadded = matchesOpenCl(type) && room > wgslLayout(member.type).size;
      return `  ${isPadded ? `@size(${room}) ` : ''}${memberName}: ${this.text(member.type)},`;
    });
    this.declarations.push([`struct ${name} {`, ...(lines.length > 0 ? lines : ['  empty: u32,']), '}'].join('\n'));
    return name;
  }
}
