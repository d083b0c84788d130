/**
 * Rewrites a unit between clang's front end and its back end. Unoptimised code still has every access and every name,
 * and the debug records have the types. Only the functions that loop, and those that they call there, are optimised.
 */
import { LAYOUT, MARK_BITS } from '../watch/layout';
import { DebugInfo, type Ref } from './debugInfo';
import { FunctionWriter, sizeOf, type Author, type Mark, type Unit } from './functions';
import { splitUnit } from './parts';
import { debugRef, nameIn, renamed, signatureOf, split, withoutMetadata, type IrFunction, type IrModule } from './text';

export interface UnitOptions {
  /** From 1. */
  number: number;
  watchesMemory: boolean;
  toPath(name: string): string;
  authorOf(path: string): Author;
  /** The first line of each function that the program's C files define, by name. */
  definitions: Map<string, string>;
  /** Of the global arrays that need no room in the object file. */
  addresses: Map<string, number>;
}

export interface Instrumented {
  /** What the back end compiles: the unit's own code, and perhaps the libraries' inline functions. */
  parts: { text: string; isOptimised: boolean }[];
  marks: Mark[];
  debug: DebugInfo;
}

/** libc/runtime has a checking twin of each. */
const CHECKED = /@(strlen|puts|strcpy|strncpy|strcat|memcmp|fwrite|fread|fgets|sprintf|snprintf)\(/;
/** These read or print a `long`. Their twins do it at a desktop's width, with the watch off as well. */
const WIDENED: Record<string, RegExp> = {
  read_long: /^@_ZNSt3__213basic_istreamIcNS_11char_traitsIcEEErsERl$/,
  read_size: /^@_ZNSt3__213basic_istreamIcNS_11char_traitsIcEEErsERm$/,
  write_size: /^@_ZNSt3__213basic_ostreamIcNS_11char_traitsIcEEElsEm$/,
  stol: /^@_ZNSt3__24stolERKNS_12basic_stringIc/,
  stoul: /^@_ZNSt3__25stoulERKNS_12basic_stringIc/,
};
const wideTwinOf = (name: string): string | undefined =>
  /^@(strtou?l|atol|[fs]?scanf)$/.exec(name)?.[1] ?? Object.keys(WIDENED).find((twin) => WIDENED[twin].test(name));

const MAINS = ['@main', '@__main_argc_argv'];

export const definesMain = (module: IrModule): boolean => module.functions.some(({ name }) => MAINS.includes(name));

export function instrument(module: IrModule, options: UnitOptions): Instrumented {
  const debug = new DebugInfo(module.metadata, options.toPath);
  const marks: Mark[] = [];
  const globals = new Map<string, Ref>(module.functions.map(({ name, subprogram }) => [name, subprogram]));
  for (const line of module.others) {
    if (line.startsWith('@')) globals.set(line.slice(0, line.indexOf(' = ')), debug.record(debugRef(line)).var);
  }
  const authorOf = (name: string): Author => {
    const record = globals.get(name);
    return record ? options.authorOf(debug.pathOf(record)) : /^@_Z(NK?)?St|^@__/.test(name) ? 'library' : 'user';
  };
  const addMark = (mark: Mark): number => (options.number << MARK_BITS) + marks.push(mark) - 1;
  const defines = (name: string): boolean => globals.has(name) || options.definitions.has(name);
  const unit: Unit = { debug, globals, authorOf, defines, addMark, watchesMemory: options.watchesMemory };

  const optimised = hotFunctions(module.functions, authorOf);
  const written = (each: IrFunction): string => {
    const treatment = {
      author: each.subprogram ? authorOf(each.name) : 'library',
      hasLoop: loopLines(each).length > 0,
      isOptimised: optimised.has(each.name),
    };
    const header = withoutMetadata(each.header);
    const body = new FunctionWriter(unit, each, treatment).write();
    return [treatment.isOptimised ? header.replace(/ #(?=\d+ )/, ' #9999') : header, ...body, '}'].join('\n');
  };
  const isInline = ({ name, header }: IrFunction): boolean =>
    header.startsWith('define linkonce_odr ') && authorOf(name) !== 'user' && !optimised.has(name);
  // These come first and by name, so that an edit leaves their marks' numbers as they were.
  const inline = module.functions.filter(isInline).sort((a, b) => (a.name < b.name ? -1 : 1));
  const functions = [...inline, ...module.functions.filter((each) => !isInline(each))].map(written);

  const entries: string[] = [];
  const lines = module.others.flatMap((line) => {
    if (line.startsWith('@__main_void = ')) return [];
    if (line.startsWith('@')) {
      const guarded = withoutMetadata(guardGlobal(line, unit, entries));
      return options.addresses.has(line.slice(0, line.indexOf(' = '))) ? [] : guarded;
    }
    if (line.startsWith('declare ')) return declaration(withoutMetadata(line), options.definitions);
    if (!line.startsWith('attributes ')) return line;
    // Each group gets a twin for the optimised functions.
    const twin = line.replace(/ (noinline|optnone|mustprogress)(?= )/g, '').replace('{', '{ null_pointer_is_valid');
    return [line, twin.replace('#', '#9999')];
  });
  let text = [...lines, ...functions, HOOKS, ...(options.watchesMemory ? CHECKS : [])].join('\n');
  for (const line of module.others) {
    if (!line.startsWith('declare ') || options.definitions.has(nameIn(line))) continue;
    const twin = wideTwinOf(nameIn(line)) ?? (options.watchesMemory && CHECKED.exec(line)?.[1]);
    if (twin) text = renamed(text, nameIn(line), `@__kp_${twin}`);
  }
  text += `\ndefine void @__kp_globals${options.number}() {\n${entries.join('\n')}\n  ret void\n}\n`;
  for (const [name, address] of options.addresses) text = renamed(text, name, `inttoptr (i32 ${address} to ptr)`);
  const main = module.functions.find(({ name }) => MAINS.includes(name));
  const [own, library] = splitUnit(main ? withEntry(text, main) : text, new Set(inline.map(({ name }) => name)));
  const parts = [{ text: own, isOptimised: optimised.size > 0 }];
  return { parts: library ? [...parts, { text: library, isOptimised: false }] : parts, marks, debug };
}

/** Puts a gap behind each of the user's global variables, and adds the call that tells the watch of it. */
function guardGlobal(
  line: string,
  { debug, globals, authorOf, addMark, watchesMemory }: Unit,
  entries: string[],
): string {
  const match = /^(\S+) = ((?:(?:hidden|internal|dso_local) )*(?:global|constant)) (.*)/.exec(line);
  const record = match && globals.get(match[1]);
  if (!record || !watchesMemory || authorOf(match[1]) !== 'user') return line;
  const [, name, kind, rest] = match;
  const [definition, ...others] = split(rest, ',').parts;
  const [type] = split(definition, ' ').parts;
  const gap = `[${LAYOUT.GAP_BYTES} x i8]`;
  const mark = addMark({
    name: debug.record(record).name,
    type: debug.record(record).type,
    place: debug.place(record),
  });
  entries.push(`  call void @__kp_enter(ptr ${name}, i32 ${sizeOf(type)}, i32 ${mark})`);
  return [`${name} = ${kind} <{ ${type}, ${gap} }> <{ ${definition}, ${gap} zeroinitializer }>`, ...others].join(', ');
}

/** C lets a declaration differ from the definition in another file. Given the true one, LLVM adapts the calls. */
function declaration(line: string, definitions: Map<string, string>): string {
  const definition = definitions.get(nameIn(line));
  // The optimiser would drop a block that is never used, and a mistake with it.
  if (!definition) return / @(malloc|calloc|realloc|free)\(/.test(line) ? `${line} nobuiltin` : line;
  const { result, parameters } = signatureOf(definition);
  return `declare ${result} ${nameIn(line)}(${parameters.join(', ')})`;
}

/** The lines between a label and a branch back to it. */
function loopLines({ body }: IrFunction): string[] {
  return body.flatMap((line, end) => {
    if (!line.startsWith('  br ') || !line.includes('!llvm.loop')) return [];
    const label = /label %([-\w.$]+)/.exec(line)![1];
    return body.slice(
      body.findIndex((each) => each.startsWith(`${label}:`)),
      end,
    );
  });
}

function hotFunctions(functions: IrFunction[], authorOf: (name: string) => Author): Set<string> {
  const byName = new Map(functions.map((each) => [each.name, each]));
  const hot = new Set<string>();
  const addCallees = (lines: string[]): void => {
    for (const callee of lines.map((line) => byName.get(nameIn(line)))) {
      // The bindings and the streams spend their time elsewhere, and are long to compile.
      if (!callee || hot.has(callee.name) || authorOf(callee.name) === 'bindings') continue;
      if (authorOf(callee.name) === 'library' && /stream|basic_string/.test(callee.name)) continue;
      hot.add(callee.name);
      addCallees(callee.body);
    }
  };
  for (const each of functions.filter(({ name }) => authorOf(name) === 'user')) {
    const lines = loopLines(each);
    if (lines.length > 0 || each.body.some((line) => nameIn(line) === each.name)) hot.add(each.name);
    addCallees(lines);
  }
  return hot;
}

/** The C library calls `main` in one form, and programs write it in many. */
function withEntry(text: string, main: IrFunction): string {
  const { result, parameters } = signatureOf(main.header);
  const args = parameters.map((type, index) => `${type} ${['%count', '%args', '%environment'][index]}`);
  return `${renamed(text, main.name, '@kp.main')}
declare ptr @__wasilibc_get_environ()
define i32 @__main_argc_argv(i32 %count, ptr %args) {
  %environment = call ptr @__wasilibc_get_environ()
  ${result === 'i32' ? '%status = ' : ''}call ${result} @kp.main(${args.join(', ')}) noinline
  ret i32 ${result === 'i32' ? '%status' : 0}
}
`;
}

const HOOKS = `@__kp_site = external global i32
declare i32 @__kp_depth() nounwind
declare void @__kp_enter(ptr, i32, i32) nounwind
declare void @__kp_leave(i32) nounwind
declare void @__kp_leave_below(ptr) nounwind
declare void @__kp_unguard_stack() nounwind
declare void @__kp_check(ptr, i32, i32) nounwind
declare void @__kp_flagged(ptr, i32, i32, i32) nounwind cold
declare void @__kp_note(ptr, i32, i32) nounwind
declare void @__kp_narrow(i64, i32) nounwind
declare i64 @__kp_printed(i32, i64) nounwind
declare void @__kp_scan_into(i32, i32) nounwind
declare ptr @__kp_format(ptr, i64, i64, i32, ...) nounwind`;

/** An access with no flag in its shadow costs one load and one branch. */
const CHECKS = ['load', 'store'].flatMap((opcode) =>
  [1, 2, 4, 8].map((size) => {
    const type = `i${8 * size}`;
    return `define internal void @kp.${opcode}${size}(ptr %address, i32 %mark) nounwind null_pointer_is_valid {
  %shadow = getelementptr inbounds nuw i8, ptr %address, i32 ${LAYOUT.SHADOW_OFFSET}
  %flags = load volatile ${type}, ptr %shadow, align 1
  %isClean = icmp eq ${type} %flags, 0
  br i1 %isClean, label %done, label %flagged
flagged:
  call void @__kp_flagged(ptr %address, i32 ${size}, i32 ${Number(opcode === 'store')}, i32 %mark)
  br label %done
done:
  ret void
}`;
  }),
);
