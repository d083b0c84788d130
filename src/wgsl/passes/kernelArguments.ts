/** Binds the launch's arguments: each parameter of the kernel becomes a root's address, a uniform or a constant. */
import { variablePlace } from '../../ir/build';
import { readValue } from '../../ir/bytes';
import { constantExpression } from '../../ir/fold';
import type { Argument, Launch, MemoryObject } from '../../ir/launch';
import type { Expression, FunctionDefinition, Statement, Variable } from '../../ir/tree';
import { isNumeric, scalar, type Type } from '../../ir/types';
import type { Roots } from '../memory/roots';
import { isNativeVector } from '../numeric';
import { addressedIn, assignedIn, rewriteOperands } from './functions';
import { declare, read, withNote } from './nodes';
import type { Uniforms } from './uniforms';

interface Destinations {
  roots: Roots;
  uniforms: Uniforms;
  foldsValues: boolean;
}

export function bindArguments(kernel: FunctionDefinition, launch: Launch, to: Destinations): FunctionDefinition {
  const changed = new Set([...assignedIn(kernel.body), ...addressedIn(kernel.body)]);
  const buffers = new Map<MemoryObject, Variable>();
  const replacements = new Map<Variable, Expression>();
  const copies: Statement[] = [];
  launch.args.forEach((argument, index) => {
    const parameter = kernel.parameters[index];
    const value = valueOf(parameter, argument, buffers, to);
    const isPlace = value.kind === 'load';
    if (!changed.has(parameter) && (isPlace || parameter.type.kind !== 'vector')) replacements.set(parameter, value);
    else if (parameter.type.kind !== 'pointer') copies.push(declare(parameter, value));
    else copies.push(withNote(declare(parameter, value), 'WGSL pointers cannot move, so this one is an index.'));
  });

  const body = rewriteOperands(kernel.body, {
    place(place) {
      const value = place.kind === 'variable' && replacements.get(place.variable);
      return value && value.kind === 'load' ? { ...value.place, span: place.span } : place;
    },
    expression(expression) {
      if (expression.kind !== 'load' || expression.place.kind !== 'variable') return expression;
      const value = replacements.get(expression.place.variable);
      return value ? { ...value, span: expression.span } : expression;
    },
  });
  return { ...kernel, parameters: kernel.parameters.slice(launch.args.length), body: [...copies, ...body] };
}

function valueOf(
  { name, type, span }: Variable,
  argument: Argument,
  buffers: Map<MemoryObject, Variable>,
  { roots, uniforms, foldsValues }: Destinations,
): Expression {
  if (argument.kind === 'value') {
    const { bytes } = argument;
    if (!isNumeric(type)) return read(roots.add({ name, type, space: 'constant', span }, { bytes }));
    const value = readValue(new DataView(bytes.buffer, bytes.byteOffset), 0, type);
    if (foldsValues) return constantExpression(type, value, span);
    if (type.kind === 'scalar' || isNativeVector(type)) return read(uniforms.add(name, type, value, span));
    return read(roots.add({ name, type, space: 'constant', span }, { bytes }));
  }

  let root: Variable;
  if (argument.kind === 'local') {
    root = roots.add({ name, type: bytesType(argument.size), space: 'local', span }, { isArgument: true });
  } else {
    const { buffer } = argument;
    if (!buffer) return { kind: 'zero', type, span };
    root =
      buffers.get(buffer) ?? roots.add({ name, type: bytesType(buffer.size), space: 'constant', span }, { buffer });
    buffers.set(buffer, root);
  }
  const place = variablePlace(root, span);
  return type.kind === 'pointer' ? { kind: 'address', type, place, span } : { kind: 'load', type, place, span };
}

const bytesType = (length: number): Type => ({ kind: 'array', element: scalar('uchar'), length });
