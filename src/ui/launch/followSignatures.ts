import type { Compilation, KernelSignature } from '../../frontend/compilation';
import { sizeOf, typeName } from '../../ir/types';
import { reconcile } from '../../pad/defaults';
import type { Pad } from '../../pad/schema';

/** The parts of a pad that depend on its kernels' signatures. */
export type Setup = Pick<Pad, 'launches' | 'buffers' | 'values' | 'expect'>;

export const setupOf = ({ launches, buffers, values, expect }: Pad): Setup => ({ launches, buffers, values, expect });

const spelling = (kernels: KernelSignature[]): string =>
  JSON.stringify(
    kernels.map(({ name, parameters, requiredLocalSize }) => [
      name,
      requiredLocalSize,
      parameters.map(({ name, type }) => [name, typeName(type), sizeOf(type)]),
    ]),
  );

/**
 * The setup that suits the pad's source, or nothing if it has that already. It is always derived from `base`, the pad
 * as the user last set it up, so that the half-typed signatures on the way lose nothing. Until a signature changes the
 * setup is left alone, mistakes and all: a link may be about those.
 */
export function followSignatures(
  pad: Pad,
  compilation: Compilation,
  base: Pad,
  baseKernels: KernelSignature[],
): Setup | undefined {
  if (compilation.kernels.length === 0) return undefined;
  const restored = { ...pad, ...setupOf(base) };
  const isUnchanged = base.launches.length > 0 && spelling(compilation.kernels) === spelling(baseKernels);
  const setup = setupOf(isUnchanged ? restored : reconcile(restored, compilation, baseKernels));
  return JSON.stringify(setup) === JSON.stringify(setupOf(pad)) ? undefined : setup;
}
