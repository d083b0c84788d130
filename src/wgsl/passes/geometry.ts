/** How an NDRange is laid onto WebGPU's workgroups and invocations, within the adapter's limits. */
import { fail, type Size3 } from '../../ir/diagnostic';
import { groupCounts, volume, type Launch } from '../../ir/launch';
import type { ShaderOptions } from '../shader';

export interface Geometry {
  workgroupSize: Size3;
  /** The group's shape does not fit, so its work-items are numbered along x. */
  hasLinearItems: boolean;
  /** Above 1, each invocation runs several work-items in turn between barriers. */
  itemsPerInvocation: number;
  workgroupCount: Size3;
  /** The groups are not dispatched in their own shape, but numbered through x and y. */
  hasLinearGroups: boolean;
  /** Above 1, each workgroup runs several groups one after another. */
  groupsPerWorkgroup: number;
}

/** A GPU starts only about one workgroup a nanosecond, which is what limits a short kernel with this many groups. */
const MANY_GROUPS = 32768;
const GROUPS_PER_WORKGROUP = 4;

export function chooseGeometry(launch: Launch, { limits, tuned }: ShaderOptions): Geometry {
  const items = volume(launch.localSize);
  const sizeLimits = [
    limits.maxComputeWorkgroupSizeX,
    limits.maxComputeWorkgroupSizeY,
    limits.maxComputeWorkgroupSizeZ,
  ];
  const hasLinearItems =
    items > limits.maxComputeInvocationsPerWorkgroup ||
    launch.localSize.some((size, dimension) => size > sizeLimits[dimension]);
  const widest = Math.min(limits.maxComputeInvocationsPerWorkgroup, limits.maxComputeWorkgroupSizeX);
  const itemsPerInvocation = hasLinearItems ? Math.ceil(items / widest) : 1;

  const groups = groupCounts(launch);
  const most = limits.maxComputeWorkgroupsPerDimension;
  const groupsPerWorkgroup = tuned && !hasLinearItems && volume(groups) >= MANY_GROUPS ? GROUPS_PER_WORKGROUP : 1;
  const hasLinearGroups = groupsPerWorkgroup > 1 || groups.some((count) => count > most);
  return {
    workgroupSize: hasLinearItems ? [Math.ceil(items / itemsPerInvocation), 1, 1] : launch.localSize,
    hasLinearItems,
    itemsPerInvocation,
    workgroupCount: hasLinearGroups ? foldGroups(Math.ceil(volume(groups) / groupsPerWorkgroup), most, launch) : groups,
    hasLinearGroups,
    groupsPerWorkgroup,
  };
}

function foldGroups(total: number, most: number, { kernel }: Launch): Size3 {
  const rows = Math.ceil(total / most);
  if (rows > most) {
    fail('limit', `This launch has ${total} work-groups. WebGPU can dispatch ${most * most} here.`, kernel.span);
  }
  return [Math.ceil(total / rows), rows, 1];
}
