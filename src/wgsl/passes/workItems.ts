/**
 * Turns `get_global_id` and its kin into constants, uniforms and parameters. The ids travel as separate parameters,
 * because WGSL takes anything in a module-scope private variable to differ between invocations.
 */
import { compare, load, variablePlace } from '../../ir/build';
import type { Size3, Span } from '../../ir/diagnostic';
import { groupCounts, volume, type Launch } from '../../ir/launch';
import type { Expression, ExpressionOf, FunctionDefinition, Statement, Variable } from '../../ir/tree';
import { UINT, withLanes } from '../../ir/types';
import { mapFunctions, mentionedIn, rewrite, rewriteOperands } from './functions';
import type { Geometry } from './geometry';
import { arithmetic, choose, declare, read, temporary, uint, when, withNote } from './nodes';
import type { Uniforms } from './uniforms';

const UINT3 = withLanes(UINT, 3);

export class WorkItems {
  /** The parameters that WebGPU fills, each with its `@builtin` name. */
  readonly builtins = new Map<Variable, string>();
  /** For each vector of ids, what every lane stays below. */
  readonly bounds = new Map<Variable, Size3>();
  /** Which of its work-items an invocation is running. A module-scope variable. */
  readonly turn: Variable;
  /** Which of its groups a workgroup is running. */
  readonly groupTurn: Variable;
  private readonly groupId: Variable;
  private readonly localId: Variable;
  private readonly globalId: Variable;
  private readonly sizes = new Map<string, Variable>();
  private readonly span: Span;

  constructor(
    private readonly launch: Launch,
    private readonly geometry: Geometry,
    private readonly uniforms: Uniforms,
    private readonly foldsSizes: boolean,
  ) {
    this.span = launch.kernel.span;
    this.turn = temporary('item', UINT, this.span);
    this.groupTurn = temporary('group_turn', UINT, this.span);
    this.globalId = temporary('global_id', UINT3, this.span);
    this.localId = temporary('local_id', UINT3, this.span);
    this.groupId = temporary('group_id', UINT3, this.span);
    this.bounds.set(this.globalId, launch.globalSize.map((size, i) => size + launch.globalOffset[i]) as Size3);
    this.bounds.set(this.localId, launch.localSize);
    this.bounds.set(this.groupId, groupCounts(launch));
  }

  lower(kernel: FunctionDefinition): FunctionDefinition {
    const ids = [this.globalId, this.localId, this.groupId];
    const passIds = (statement: Statement): Statement => {
      if (statement.kind !== 'call') return statement;
      const wanted = statement.callee.parameters.slice(statement.args.length);
      return { ...statement, args: [...statement.args, ...wanted.map((id) => read(id, statement.span))] };
    };
    return mapFunctions(kernel, (definition, isEntry) => {
      let body = rewriteOperands(rewrite(definition.body, passIds), {
        expression: (expression) => (expression.kind === 'workItem' ? this.query(expression) : expression),
      });
      if (isEntry) body = this.withIds(body);
      const mentioned = mentionedIn(body);
      const added = (isEntry ? [...this.builtins.keys()] : ids).filter((id) => mentioned.has(id));
      return { ...definition, parameters: [...definition.parameters, ...added], body };
    });
  }

  differsWithinGroup(variable: Variable): boolean {
    return (
      variable === this.globalId ||
      variable === this.localId ||
      this.builtins.get(variable) === 'local_invocation_index'
    );
  }

  private query(node: ExpressionOf<'workItem'>): Expression {
    const { query, dimension, span } = node;
    if (query === 'get_work_dim') return uint(this.launch.workDim, span);
    if (dimension.kind === 'constant') return this.answer(node, Number(dimension.value));
    return [2, 1, 0].reduce(
      (others, value) => choose(compare('==', dimension, uint(value, span)), this.answer(node, value), others),
      this.answer(node, 3),
    );
  }

  private answer({ query, span }: ExpressionOf<'workItem'>, dimension: number): Expression {
    const { launch } = this;
    if (dimension >= launch.workDim) return uint(/size|num/.test(query) ? 1 : 0, span);
    switch (query) {
      case 'get_global_id':
        return lane(this.globalId, dimension, span);
      case 'get_local_id':
        return lane(this.localId, dimension, span);
      case 'get_group_id':
        return lane(this.groupId, dimension, span);
      case 'get_local_size':
        return uint(launch.localSize[dimension], span);
      case 'get_global_size':
        return this.size('global_size', launch.globalSize, dimension, span);
      case 'get_num_groups':
        return this.size('num_groups', groupCounts(launch), dimension, span);
      default:
        return this.offset(dimension, span);
    }
  }

  private size(name: string, values: Size3, dimension: number, span: Span): Expression {
    if (this.foldsSizes) return uint(values[dimension], span);
    if (!this.sizes.has(name)) this.sizes.set(name, this.uniforms.add(name, UINT3, values, this.span));
    return lane(this.sizes.get(name)!, dimension, span);
  }

  private offset(dimension: number, span: Span): Expression {
    const { globalOffset } = this.launch;
    return globalOffset[dimension] === 0 ? uint(0, span) : this.size('global_offset', globalOffset, dimension, span);
  }

  /** Puts first whatever computes the ids that WebGPU's own do not match. */
  private withIds(body: Statement[]): Statement[] {
    const { hasLinearGroups, hasLinearItems } = this.geometry;
    const prologue: Statement[] = [];
    const isGlobalIdDirect = !hasLinearGroups && !hasLinearItems && this.launch.globalOffset.every((at) => at === 0);
    if (isGlobalIdDirect) this.builtins.set(this.globalId, 'global_invocation_id');
    if (!hasLinearItems) this.builtins.set(this.localId, 'local_invocation_id');
    if (hasLinearGroups) prologue.push(...this.unfoldGroups());
    else this.builtins.set(this.groupId, 'workgroup_id');
    if (hasLinearItems) prologue.push(...this.unfoldItems());
    if (!isGlobalIdDirect) prologue.push(this.computeGlobalId());
    return [...prologue, ...body];
  }

  private unfoldGroups(): Statement[] {
    const { span } = this;
    const dispatched = temporary('workgroup_id', UINT3, span);
    this.builtins.set(dispatched, 'workgroup_id');
    const { workgroupCount, groupsPerWorkgroup } = this.geometry;
    const [width, height] = workgroupCount;
    const row = height > 1 ? arithmetic('*', lane(dispatched, 1, span), uint(width, span)) : uint(0, span);
    const first = arithmetic('*', arithmetic('+', lane(dispatched, 0, span), row), uint(groupsPerWorkgroup, span));
    const index = groupsPerWorkgroup > 1 ? arithmetic('+', first, read(this.groupTurn)) : first;
    const note = `The groups are numbered in one sequence, over ${width} × ${height} workgroups: WebGPU allows 65535 in a row.`;
    const count = width * height * groupsPerWorkgroup;
    return this.unfold(this.groupId, temporary('group_index', UINT, span), index, count, note);
  }

  private unfoldItems(): Statement[] {
    const { span } = this;
    const invocation = temporary('invocation', UINT, span);
    this.builtins.set(invocation, 'local_invocation_index');
    const { itemsPerInvocation, workgroupSize } = this.geometry;
    const earlier =
      itemsPerInvocation > 1 ? arithmetic('*', read(this.turn), uint(workgroupSize[0], span)) : uint(0, span);
    const index = arithmetic('+', earlier, read(invocation));
    const note = `The adapter has no workgroup of this shape, so the work-items are numbered in one row.`;
    return this.unfold(
      this.localId,
      temporary('local_index', UINT, span),
      index,
      itemsPerInvocation * workgroupSize[0],
      note,
    );
  }

  /** Declares `ids` from a linear index, of which `dispatched` run. Those past the last id leave. */
  private unfold(ids: Variable, index: Variable, value: Expression, dispatched: number, note: string): Statement[] {
    const { span } = this;
    const shape = this.bounds.get(ids)!;
    let below = 1;
    const parts = shape.map((size) => {
      const above = arithmetic('/', read(index), uint(below, span));
      below *= size;
      return size > 1 && below === volume(shape) ? above : arithmetic('%', above, uint(size, span));
    });
    const leave = when(compare('>=', read(index), uint(volume(shape), span)), [{ kind: 'return', span }]);
    return [
      withNote(declare(index, value), note),
      ...(dispatched > volume(shape) ? [leave] : []),
      declare(ids, { kind: 'compose', type: UINT3, parts, span }),
    ];
  }

  private computeGlobalId(): Statement {
    const { span, launch } = this;
    const parts = launch.localSize.map((size, dimension) => {
      if (dimension >= launch.workDim) return uint(0, span);
      const first = arithmetic('*', lane(this.groupId, dimension, span), uint(size, span));
      return arithmetic('+', arithmetic('+', first, lane(this.localId, dimension, span)), this.offset(dimension, span));
    });
    return declare(this.globalId, { kind: 'compose', type: UINT3, parts, span });
  }
}

function lane(vector: Variable, dimension: number, span: Span): Expression {
  const base = variablePlace(vector, span);
  return load({ kind: 'lanes', base, lanes: [dimension], type: UINT, space: base.space, span });
}
