/** A device's limits under OpenCL's names. */
import { SUB_GROUP_SIZES } from '../ir/launch';
import { DEVICE } from '../runtime/limits';
import { DEFAULT_LIMITS, type ShaderLimits, type SubGroupSupport } from '../wgsl/shader';

export interface DeviceInfo {
  /** As `clGetDeviceInfo` names it. */
  name: string;
  value: string | number;
  /** Where the value comes from. */
  source: string;
}

export interface DeviceDescription {
  name: string;
  /** It runs on the CPU, so its times say nothing about a GPU. */
  isSoftware: boolean;
  hasTimestamps: boolean;
  limits: ShaderLimits;
  subGroups?: SubGroupSupport;
  uniformBufferSize?: number;
  info: DeviceInfo[];
}

export const largestBuffer = ({ limits }: GPUDevice): number =>
  Math.min(limits.maxBufferSize, limits.maxStorageBufferBindingSize, DEVICE.maxAllocationSize);

function subGroupsOf({ features, adapterInfo }: GPUDevice): SubGroupSupport | undefined {
  const { subgroupMinSize: narrowest, subgroupMaxSize: widest } = adapterInfo;
  if (!features.has('subgroups') || !narrowest || !widest) return undefined;
  return { narrowest, widest, canPin: features.has('subgroup-size-control') };
}

export function describeDevice(device: GPUDevice, wgsl: WGSLLanguageFeatures | undefined): DeviceDescription {
  const { vendor, architecture, device: model, description, isFallbackAdapter } = device.adapterInfo;
  const words = `${vendor} ${model || architecture}`.split(/[\s-]+/).filter(Boolean);
  const name = [...new Set(words)].join(' ') || description || 'WebGPU device';
  const isSoftware =
    isFallbackAdapter || /swiftshader|llvmpipe|software/i.test(`${name} ${architecture} ${description}`);
  const names = Object.keys(DEFAULT_LIMITS) as (keyof ShaderLimits)[];
  const limits = Object.fromEntries(names.map((limit) => [limit, device.limits[limit]])) as ShaderLimits;

  const invocations = limits.maxComputeInvocationsPerWorkgroup;
  const groupSource = `\`maxComputeInvocationsPerWorkgroup\` is ${invocations}${invocations < DEVICE.maxWorkGroupSize ? '; past that, one invocation runs several work-items' : ''}`;
  const bufferSource = "the least of `maxBufferSize`, `maxStorageBufferBindingSize` and Kernelpad's own limit";
  const subGroups = subGroupsOf(device);
  const subGroupSource = `Kernelpad; ${subGroups ? `the device's own are from ${subGroups.narrowest} to ${subGroups.widest} wide` : 'they go through local memory'}`;
  const rows: [string, string | number, string][] = [
    ['NAME', name, '`adapterInfo`'],
    ['TYPE', isSoftware ? 'CL_DEVICE_TYPE_CPU' : 'CL_DEVICE_TYPE_GPU', '`adapterInfo`'],
    ['OPENCL_C_VERSION', 'OpenCL C 1.2', 'Kernelpad; `-cl-std=CL2.0` and `-cl-std=CL3.0` ask for more'],
    ['SUB_GROUP_SIZES_INTEL', SUB_GROUP_SIZES.join(', '), subGroupSource],
    ['ADDRESS_BITS', 64, 'Kernelpad; a pad may ask for 32, and a host program sees 32'],
    ['MAX_WORK_ITEM_DIMENSIONS', 3, 'WGSL'],
    ['MAX_WORK_GROUP_SIZE', DEVICE.maxWorkGroupSize, groupSource],
    ['MAX_WORK_ITEM_SIZES', Array(3).fill(DEVICE.maxWorkGroupSize).join(', '), 'Kernelpad'],
    ['LOCAL_MEM_SIZE', localMemorySize(limits), '`maxComputeWorkgroupStorageSize`'],
    ['MAX_MEM_ALLOC_SIZE', largestBuffer(device), bufferSource],
    ['MAX_CONSTANT_BUFFER_SIZE', largestBuffer(device), '`__constant` buffers are read-only storage'],
    ['GLOBAL_MEM_SIZE', DEVICE.globalMemorySize, "Kernelpad's own limit; WebGPU does not say"],
    ['MAX_PARAMETER_SIZE', DEVICE.maxParameterSize, 'Kernelpad'],
    ['IMAGE2D_MAX_WIDTH', DEVICE.maxImageSide, 'Kernelpad'],
  ];
  return {
    name,
    isSoftware,
    hasTimestamps: device.features.has('timestamp-query'),
    limits,
    subGroups,
    uniformBufferSize: wgsl?.has('uniform_buffer_standard_layout')
      ? device.limits.maxUniformBufferBindingSize
      : undefined,
    info: rows.map(([suffix, value, source]) => ({ name: `CL_DEVICE_${suffix}`, value, source })),
  };
}

export const localMemorySize = (limits: ShaderLimits): number =>
  Math.min(limits.maxComputeWorkgroupStorageSize, DEVICE.localMemorySize);
