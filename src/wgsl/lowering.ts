/** What the passes and the printer share while one launch becomes a shader. */
import { between, type Interval } from '../ir/analysis/interval';
import { analyseRanges, type Ranges } from '../ir/analysis/ranges';
import type { Diagnostic } from '../ir/diagnostic';
import type { Launch } from '../ir/launch';
import type { FunctionDefinition, Place, Variable } from '../ir/tree';
import { coarsen } from './coarsening';
import type { Memory } from './memory';
import { Roots } from './memory/roots';
import { chooseGeometry, coarsened } from './passes/geometry';
import { Uniforms } from './passes/uniforms';
import { WorkItems } from './passes/workItems';
import type { Geometry, Reporter, ShaderOptions } from './shader';
import { unrollingOf } from './tuning';

export class Lowering {
  readonly isTuned: boolean;
  readonly geometry: Geometry;
  /** Made first, because the geometry depends on whether it can be. */
  readonly coarseKernel: FunctionDefinition | undefined;
  /** Scales how far a loop may grow by being written out whole. Each work-item of an invocation has its share. */
  readonly unrolling: number;
  readonly roots = new Roots();
  readonly uniforms: Uniforms;
  readonly workItems: WorkItems;
  readonly reporters: Reporter[] = [];
  readonly diagnostics: Diagnostic[] = [];
  /** The work-item's number in the launch, in a kernel whose private memory may have to move to a buffer. */
  itemNumber: Variable | undefined;
  /** The group's number, in a kernel whose local memory may have to. */
  groupNumber: Variable | undefined;
  /** Set when pointers are removed. */
  memory!: Memory;

  constructor(
    readonly launch: Launch,
    readonly options: ShaderOptions,
    /** What the routines need, where a first attempt has run out of workgroup memory. */
    readonly reservedWorkgroupBytes?: number,
  ) {
    this.isTuned = options.tuned ?? false;
    const geometry = chooseGeometry(launch, options);
    const items = this.isTuned && !geometry.hasLinearItems ? (options.tuning?.coarsening ?? 1) : 1;
    const coarse = items > 1 ? coarsen(launch, items, options.tuning!.neighboursIn) : undefined;
    this.coarseKernel = coarse?.kernel;
    this.geometry = coarse ? coarsened(geometry, coarse.coarsening) : geometry;
    this.unrolling = unrollingOf(options) * (coarse ? items : 1);
    this.uniforms = new Uniforms(launch, this.isTuned);
    this.workItems = new WorkItems(launch, this.geometry, this.uniforms);
  }

  /** Whether it is a root, or a storage of roots. */
  readonly isMemory = (variable: Variable): boolean =>
    this.roots.get(variable) !== undefined || this.memory?.storageOf(variable) !== undefined;

  /** Whether something other than a function's own assignments can change it. */
  readonly isVolatile = (variable: Variable): boolean => this.isMemory(variable) && !this.memory?.isReadOnly(variable);

  /** For a kernel whose arguments and ids are bound. What it takes from the launch is noted for `fits`. */
  rangesOf(kernel: FunctionDefinition): Ranges {
    return analyseRanges(kernel, { fixed: (place) => this.boundsOf(place), isVolatile: this.isVolatile });
  }

  private boundsOf(place: Place): Interval | undefined {
    const [whole, lanes] = place.kind === 'lanes' ? [place.base, place.lanes] : [place, [0]];
    if (whole.kind !== 'variable' || place.type.kind !== 'scalar') return undefined;
    const field = this.uniforms.fields.get(whole.variable);
    const bounds = field ? this.uniforms.assume(field, lanes[0]) : this.workItems.boundsOf(whole.variable, lanes[0]);
    return bounds && between(...bounds);
  }
}
