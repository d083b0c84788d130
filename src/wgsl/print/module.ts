/** Prints the whole shader: its declarations, its functions, and the routines that they need. */
import { functionsOf } from '../../ir/analysis/calls';
import { fail } from '../../ir/diagnostic';
import type { FunctionDefinition } from '../../ir/tree';
import { arrayShape, sizeOf, type Type } from '../../ir/types';
import { visit } from '../../ir/walk';
import type { Lowering } from '../lowering';
import { wgslLayout } from '../memory/layout';
import { hasFixedLength, type Storage } from '../memory/storage';
import type { Shader, Slot } from '../shader';
import { statusSize } from '../status';
import { ModuleContext } from './context';
import { Output } from './output';
import { FunctionPrinter } from './statements';

/** For one that cannot move to a buffer. Most drivers give more than 8 KiB, but a larger variable can take one down. */
const LARGEST_PRIVATE_VARIABLE = 65535;

const WORKGROUP_VARIABLE = /^var<workgroup> cl_/gm;

export type PrintedModule = Pick<Shader, 'wgsl' | 'entryPoint' | 'sourceMap' | 'notes' | 'reporters'> & {
  slots: Slot[];
  /** What the routines add to the kernel's own use. */
  extraWorkgroupBytes: number;
};

export function printModule(kernel: FunctionDefinition, lowered: Lowering): PrintedModule {
  const context = new ModuleContext(kernel, lowered);
  const code = printFunctions(context);
  const declarations = new Output();
  const slots = declareMemory(context, declarations);
  const routines = context.library.print();

  const output = new Output();
  const { subGroups } = lowered.geometry;
  if (subGroups) output.paragraph(`enable subgroups${subGroups.isPinned ? ', subgroup_size_control' : ''};\n`);
  for (const struct of context.types.declarations) output.paragraph(`${struct}\n`);
  const lines = [
    ...output.lines,
    ...declarations.lines,
    ...(declarations.lines.length > 0 ? [{ text: '' }] : []),
    ...code.lines,
  ];
  if (routines) for (const text of `\n${routines}`.split('\n')) lines.push({ text });
  return {
    wgsl: lines.map(({ text }) => `${text}\n`).join(''),
    entryPoint: context.functionNames.get(kernel)!,
    slots,
    sourceMap: lines.map(({ span }) => span),
    notes: lines.flatMap(({ note }, index) => (note ? [{ line: index + 1, text: note }] : [])),
    reporters: context.reporters,
    extraWorkgroupBytes: 16 * (routines.match(WORKGROUP_VARIABLE)?.length ?? 0),
  };
}

function checkPrivateSize({ name, type, span }: Storage['variable']): void {
  const { size } = wgslLayout(type);
  if (size <= LARGEST_PRIVATE_VARIABLE) return;
  fail(
    'limit',
    `On WebGPU \`${name}\` needs ${size} bytes for each work-item. The limit is ${LARGEST_PRIVATE_VARIABLE}.`,
    span,
  );
}

function printFunctions(context: ModuleContext): Output {
  const [{ kernel }, { geometry }] = [context, context.lowered];
  const output = new Output();
  const definitions = functionsOf(kernel);
  for (const helper of definitions.slice(0, -1)) context.functionNames.set(helper, context.namer.global(helper.name));
  for (const definition of definitions) {
    visit(definition.body, { statement: (node) => node.kind === 'declare' && checkPrivateSize(node.variable) });
    if (definition === kernel) {
      const size = geometry.workgroupSize.join(', ').replace(/(, 1)+$/, '');
      const pinned = geometry.subGroups?.isPinned ? ` @subgroup_size(${geometry.subGroups.width})` : '';
      output.line(
        `@compute @workgroup_size(${size})${pinned}`,
        kernel.span,
        'The local size is part of a WGSL shader, so each size gets its own.',
      );
    }
    new FunctionPrinter(definition, context, output).print();
    if (definition !== kernel) output.line('');
  }
  return output;
}

function declareMemory(context: ModuleContext, output: Output): Slot[] {
  const { memory, uniforms, reporters } = context.lowered;
  const slots: Slot[] = [];
  const bind = (slot: Slot): string => `@group(0) @binding(${slots.push(slot) - 1})`;
  const inSpace = (space: string): Storage[] => memory.storages.filter(({ variable }) => variable.space === space);
  const declare = (prefix: string, storage: Storage): void => {
    const text = `${prefix} ${context.storageNames.get(storage)}: ${storageType(storage, context)};`;
    output.line(text, storage.variable.span, explain(storage));
  };

  for (const storage of inSpace('constant')) {
    const space = storage.isUniform ? 'uniform' : `storage, ${storage.isWritten ? 'read_write' : 'read'}`;
    declare(`${bind(memory.slotOf(storage))} var<${space}>`, storage);
  }
  if (context.fields.size > 0 || context.library.usesOpaqueZero) {
    const fields = [...context.fields].map(([field, name]) => `${name}: ${context.types.text(field.type)}`);
    if (context.library.usesOpaqueZero) fields.push('zero: u32');
    context.types.declarations.push(`struct Launch { ${fields.join(', ')} }`);
    const binding = bind({
      kind: 'uniform',
      fields: [...context.fields.keys()].map((field) => uniforms.fields.get(field)!),
    });
    output.line(
      `${binding} var<uniform> launch: Launch;`,
      undefined,
      "The kernel's value arguments and the launch's sizes.",
    );
  }
  if (reporters.length > 0) {
    const binding = bind({ kind: 'status', size: statusSize(reporters) });
    output.line(
      `${binding} var<storage, read_write> status: array<atomic<u32>>;`,
      undefined,
      'Tells the host of printf calls and endless loops.',
    );
  }
  for (const space of ['local', 'private'] as const) {
    for (const storage of inSpace(space)) {
      if (storage.isSpilled) {
        const scratch = bind({ kind: 'scratch', space, size: sizeOf(storage.variable.type) });
        declare(`${scratch} var<storage, read_write>`, storage);
        continue;
      }
      if (space === 'private') checkPrivateSize(storage.variable);
      declare(space === 'local' ? 'var<workgroup>' : 'var<private>', storage);
    }
  }
  if (context.turnName)
    output.line(
      `var<private> ${context.turnName}: u32;`,
      undefined,
      'Which of its work-items the invocation is running.',
    );
  return slots;
}

function storageType(storage: Storage, { types, turnName, lowered }: ModuleContext): string {
  const { variable, form, isSpilled } = storage;
  const cell = (type: Type): string =>
    form.kind === 'words' && form.isAtomic ? `atomic<${types.text(type)}>` : types.text(type);
  const { type, space } = variable;
  if (isSpilled) return `array<${cell(arrayShape(type).cell)}>`;
  const text =
    type.kind !== 'array'
      ? cell(type)
      : `array<${cell(type.element)}${hasFixedLength(storage) ? `, ${Math.max(1, type.length)}` : ''}>`;
  return turnName && space === 'private' ? `array<${text}, ${lowered.geometry.itemsPerInvocation}>` : text;
}

function explain({ variable, form, bases, isSpilled, isUniform }: Storage): string | undefined {
  const roots = [...bases.keys()];
  const notes = [
    roots.length === 0 && 'A private array that is indexed at run time. Each invocation has one column of it.',
    roots.length > 0 &&
      variable.space === 'local' &&
      '__local memory: one copy for each work-group, shared by its work-items.',
    variable.space === 'local' &&
      roots.some((root) => root.argument !== undefined) &&
      'Its size comes from the bytes that the host asked for.',
    variable.space === 'local' && isSpilled && 'Workgroup memory is full, so each group gets a share of this buffer.',
    variable.space === 'private' &&
      (isSpilled
        ? 'WGSL has room for 8 KiB of private memory, so each work-item gets a share of this buffer.'
        : 'It is large, or pointers or a union lead into it, so it is declared where every function can name it.'),
    isUniform &&
      'It is small, and the work-items of a group read the same places, so a GPU can keep it with its constants.',
    roots.length > 1 &&
      `It holds ${roots.map((root) => `\`${root.variable.name}\``).join(', ')} end to end, so that one index can reach any of them.`,
    form.kind === 'words' &&
      form.granule === 1 &&
      'WGSL has nothing smaller than 32 bits, so bytes are packed into words.',
    form.kind === 'words' && form.isAtomic && 'In WGSL, memory with any atomic access has only atomic ones.',
    form.kind === 'words' &&
      form.granule === 4 &&
      !form.isAtomic &&
      'No one WGSL type fits every access to it, so it is an array of words.',
  ];
  return notes.filter(Boolean).join(' ') || undefined;
}
