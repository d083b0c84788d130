/** The bytes that an `init` or an expected buffer stands for. An expression becomes a kernel, which the simulator runs. */
import { compile, type Compilation } from '../frontend';
import { DiagnosticError, fail } from '../ir/diagnostic';
import type { Program } from '../ir/tree';
import { roundUp } from '../ir/types';
import { resolveValues } from '../pad/amounts';
import { compileInputOf } from '../pad/build';
import { literalContents } from '../pad/contents';
import { buffersReadBy, FILL_KERNEL, fillKernel } from '../pad/fill';
import type { BufferLayout } from '../pad/layout';
import type { BufferContents, Pad } from '../pad/schema';
import { Kernel } from '../runtime/kernel';
import { checkNDRange } from '../runtime/ndrange';
import { SimulatorDevice } from '../sim';

const GROUP_SIZE = 256;

/** `what` is the subject of any message, such as "The `init` of `a`". An expression may read what `inputs` first hold. */
export function fill(
  pad: Pad,
  compilation: Compilation,
  buffer: BufferLayout,
  contents: BufferContents,
  what: string,
  inputs: BufferLayout[] = [],
): Uint8Array {
  if (typeof contents !== 'string') return literalContents(buffer, contents, resolveValues(pad), what);
  const kernel = new Kernel(compileFill(pad, compilation, buffer, contents, what, inputs), FILL_KERNEL);
  const device = new SimulatorDevice({ checks: inputs.length > 0, proof: false });
  const [output, bytes] = [{ name: buffer.name, size: buffer.size }, new Uint8Array(buffer.size)];
  const range = checkNDRange({ global: [roundUp(buffer.count, GROUP_SIZE)], local: [GROUP_SIZE] }, kernel.definition);
  kernel.setArg(0, { kind: 'buffer', buffer: output }, () => undefined);
  device.allocate(output);
  for (const [index, input] of inputs.entries()) {
    const { name, size } = input;
    const { init } = pad.buffers[name];
    if (init === undefined)
      fail('invalid-pad', `${what} reads \`${name}\` as it is before the launches, and that buffer has no \`init\`.`);
    const copy = { name, size };
    kernel.setArg(index + 1, { kind: 'buffer', buffer: copy }, () => undefined);
    device.allocate(copy);
    device.write(copy, 0, fill(pad, compilation, input, init, `The \`init\` of \`${name}\``));
  }
  device.launch(kernel.launch(range, 0, device.limits));
  device.read(output, 0, bytes);
  const { isStopped, diagnostics } = device.finish();
  if (isStopped) throw new DiagnosticError({ ...diagnostics[0], span: undefined, moment: undefined });
  const stray = device.check?.([]).diagnostics.find(({ code }) => code === 'out-of-bounds');
  device.close();
  if (stray) fail('invalid-pad', `${what}, \`${contents}\`, reads outside a buffer. ${stray.message}`);
  return bytes;
}

/** What the pad's `expect` says that the buffer `name` should hold. */
export function expectedBytes(pad: Pad, compilation: Compilation, buffers: BufferLayout[], name: string): Uint8Array {
  const layoutOf = (wanted: string): BufferLayout =>
    buffers.find((buffer) => buffer.name === wanted) ??
    fail('invalid-pad', `The pad expects values in \`${wanted}\`, and has no buffer of that name.`);
  const contents = pad.expect!.buffers![name];
  const inputs = buffersReadBy(pad, contents).map(layoutOf);
  return fill(pad, compilation, layoutOf(name), contents, `What is expected of \`${name}\``, inputs);
}

/** Finds what `fill` would refuse, without the work that grows with the buffer. */
export function checkContents(
  pad: Pad,
  compilation: Compilation,
  buffer: BufferLayout,
  contents: BufferContents,
  what: string,
): void {
  if (typeof contents === 'string') compileFill(pad, compilation, buffer, contents, what);
  else
    literalContents(
      'random' in contents ? { type: buffer.type, count: 1 } : buffer,
      contents,
      resolveValues(pad),
      what,
    );
}

function compileFill(
  pad: Pad,
  { typeNamed, program: own }: Compilation,
  buffer: BufferLayout,
  expression: string,
  what: string,
  inputs?: BufferLayout[],
): Program {
  const { source, needsOptions } = fillKernel(
    pad,
    { values: resolveValues(pad), typeNamed },
    buffer,
    expression,
    what,
    inputs,
  );
  const { program, diagnostics } = compile({
    ...(needsOptions && compileInputOf(pad)),
    addressBits: own?.addressBits,
    source,
  });
  if (program) return program;
  const { code, message } = diagnostics.find(({ severity }) => severity === 'error')!;
  fail(
    code === 'limit' ? code : 'invalid-pad',
    `${what}, \`${expression}\`, is not an OpenCL C expression in \`int i\`. ${message}`,
  );
}
