/** Checks a program against what src/ir/tree.ts promises the engines. */
import type { Program } from '../../src/ir/tree';
import { BOOL, INT, laneCount, sameType, typeName, UINT } from '../../src/ir/types';
import { mapOperands, visiting } from '../../src/ir/walk';

const isIndex = ({ type }) => sameType(type, INT) || sameType(type, UINT);
const isBool = ({ type }) => sameType(type, BOOL);
const alike = (...nodes) => nodes.every(({ type }) => sameType(type, nodes[0].type));

function partsFit({ type, parts, unionMember }) {
  if (type.kind === 'array') return parts.length <= type.length && alike({ type: type.element }, ...parts);
  if (type.kind === 'struct') {
    const members = unionMember ? [unionMember] : type.members;
    return (
      type.isUnion === Boolean(unionMember) &&
      members.length === parts.length &&
      members.every((member, index) => alike(member, parts[index]))
    );
  }
  const lanes = parts.reduce((sum, part) => sum + laneCount(part.type), 0);
  return (
    (lanes === 1 || lanes === type.length) &&
    parts.every((part) => sameType(part.type.element ?? part.type, type.element))
  );
}

const EXPRESSION_RULES = {
  constant: ({ type, value }) => (typeof value === 'bigint') === type.name.endsWith('long'),
  zero: ({ type }) => type.kind !== 'void',
  load: (node) => alike(node, node.place) && node.type.kind !== 'void',
  address: ({ type, place }) => sameType(type.target, place.type) && type.space === place.space,
  unary: (node) => alike(node, ...node.operands) && isBool(node) === (node.operator === '!'),
  binary: (node) => alike(node, ...node.operands) && !isBool(node),
  compare: ({ operands }) => alike(...operands),
  convert: ({ type, operands }) => laneCount(type) === laneCount(operands[0].type),
  offset: (node) => alike(node, node.pointer) && isIndex(node.index),
  difference: ({ left, right }) => alike(left, right),
  comparePointers: ({ left, right }) => alike(left, right),
  cast: ({ type, value }) =>
    type.space && value.type.space ? type.space === value.type.space : sameType(type.space ? value.type : type, UINT),
  logical: ({ left, right }) => isBool(left) && isBool(right),
  conditional: (node) => isBool(node.condition) && alike(node, node.ifTrue, node.ifFalse),
  compose: partsFit,
};

const STATEMENT_RULES = {
  declare: ({ variable, initial }) => !initial || alike(variable, initial),
  store: ({ place, value }) => alike(place, value) && place.space !== 'constant',
  call: ({ callee, args, result }) =>
    args.every((arg, index) => alike(arg, callee.parameters[index])) &&
    (!result || sameType(result.type, callee.returnType)),
  atomic: ({ pointer, operands, result }) =>
    alike({ type: pointer.type.target }, ...operands, ...(result ? [result] : [])),
  if: ({ condition }) => isBool(condition),
  loop: ({ condition }) => isBool(condition),
};

/** Gives a line for each broken promise. */
export function brokenInvariants({ functions, constants }: Program): string[] {
  const broken = [];
  const require = (holds, what, { span, type }) =>
    holds || broken.push(`line ${span.line}: ${what} ${type ? typeName(type) : ''}`);
  functions.forEach((definition, position) => {
    const live = new Set([
      ...definition.parameters,
      ...definition.localVariables,
      ...constants.map(({ variable }) => variable),
    ]);
    const operands = visiting({
      expression: (node) => require(EXPRESSION_RULES[node.kind]?.(node) ?? true, node.kind, node),
      place(place) {
        if (place.kind === 'variable')
          require(live.has(place.variable) && alike(place, place.variable), place.variable.name, place);
        if (place.kind === 'element') require(isIndex(place.index), 'index', place);
        if (place.kind === 'lanes') require(place.base.kind !== 'lanes', 'lanes of lanes', place);
      },
    });
    const checkList = (list, jumps, inside = () => {}) => {
      for (const statement of list) check(statement, jumps);
      inside();
      for (const { kind, variable } of list) if (kind === 'declare') live.delete(variable);
    };
    const check = (node, jumps) => {
      const { kind } = node;
      require(STATEMENT_RULES[kind]?.(node) ?? true, kind, node);
      require(!node.result || live.has(node.result), 'result', node);
      if (kind === 'break' || kind === 'continue') require(jumps.includes(kind), kind, node);
      if (kind === 'call') require(functions.slice(0, position).includes(node.callee), 'order of functions', node);
      if (kind === 'return') require(sameType(node.value?.type ?? { kind: 'void' }, definition.returnType), kind, node);
      if (kind !== 'loop') mapOperands(node, operands);
      if (kind === 'declare') live.add(node.variable);
      if (kind === 'if' || kind === 'block')
        for (const body of [node.ifTrue, node.ifFalse, node.body]) checkList(body ?? [], jumps);
      if (kind === 'switch') for (const { body } of node.cases) checkList(body, [...jumps, 'break']);
      if (kind !== 'loop') return;
      checkList(node.init, [], () => {
        checkList(node.test, [], () => mapOperands(node, operands));
        checkList(node.body, ['break', 'continue']);
        checkList(node.step, []);
      });
    };
    checkList(definition.body, []);
  });
  return broken;
}
