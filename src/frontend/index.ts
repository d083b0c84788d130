/** The front end: OpenCL C in, the typed tree and diagnostics out. */
import type { Type } from '../ir/types';
import { analyze } from './analysis';
import type { Checker } from './checker/checker';
import type { Compilation, CompileInput, KernelSignature } from './compilation';
import { BUILT_IN_TYPES } from './parser/keywords';

export type { Compilation, CompileInput, KernelSignature } from './compilation';

function kernelsOf(checker: Checker): KernelSignature[] {
  return checker.functions
    .filter(({ definition, isDefined }) => definition.isKernel && isDefined)
    .map(({ definition: { name, parameters, requiredLocalSize, span } }) => ({
      name,
      parameters,
      requiredLocalSize,
      span,
    }));
}

function findType(checker: Checker | undefined, name: string): Type | undefined {
  for (const prefix of ['', 'struct ', 'union ', 'enum ']) {
    const declared = checker?.programScope.names.get(prefix + name);
    if (declared?.kind !== 'type') continue;
    const { type } = declared.qualified;
    return type.kind === 'struct' && !checker!.structDepths.has(type) ? undefined : type;
  }
  return BUILT_IN_TYPES.get(name);
}

/** Whatever is wrong with the input comes back as diagnostics. */
export function compile(input: CompileInput): Compilation {
  const { program, diagnostics, checker } = analyze(input);
  return {
    program,
    diagnostics,
    kernels: checker ? kernelsOf(checker) : [],
    typeNamed: (name) => findType(checker, name.trim().replace(/\s+/g, ' ')),
  };
}
