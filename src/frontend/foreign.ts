/** Words from CUDA, OpenCL 2.0 and host C, with what OpenCL C 1.2 has in their place. */

export interface ForeignWord {
  /** Completes "`word` is ...". */
  origin: string;
  advice: string;
  /** Text that can stand exactly where the word does. */
  replacement?: string;
}

const CUDA = 'CUDA';
const OPENCL_2 = 'from OpenCL 2.0';
const HOST = 'from host C';

const renamed = (origin: string, replacement: string): ForeignWord => ({
  origin,
  advice: `Write \`${replacement}\`.`,
  replacement,
});
const needless = (origin: string, advice: string): ForeignWord => ({ origin, advice, replacement: '' });

/** These stand among the specifiers of a declaration. */
export const FOREIGN_QUALIFIERS = new Map<string, ForeignWord>([
  ['__global__', renamed(CUDA, '__kernel')],
  ['__shared__', renamed(CUDA, '__local')],
  ['__constant__', renamed(CUDA, '__constant')],
  ['__forceinline__', renamed(CUDA, 'inline')],
  ['__device__', needless(CUDA, 'Leave it out: every function in a kernel file runs on the device.')],
  ['__host__', needless(CUDA, 'Leave it out: every function in a kernel file runs on the device.')],
  ['__generic', needless(OPENCL_2, 'Name the address space: `__global`, `__local`, `__constant` or `__private`.')],
]);

/** CUDA's index variables, whose `.x`, `.y` and `.z` are dimensions 0, 1 and 2. */
export const CUDA_INDICES = new Map([
  ['threadIdx', 'get_local_id'],
  ['blockIdx', 'get_group_id'],
  ['blockDim', 'get_local_size'],
  ['gridDim', 'get_num_groups'],
]);

const MATH_WITH_F =
  /^(a?(?:sin|cos|tan)h?|atan2|sqrt|rsqrt|cbrt|exp(?:2|10)?|log(?:2|10)?|pow|fabs|floor|ceil|round|trunc|fmin|fmax|fmod|fma|erfc?|hypot)f$/;
const THROUGH_LOCAL = 'Exchange the values through a `__local` array, with a `barrier` between writing and reading.';

const PATTERNS: [RegExp, (match: string[]) => ForeignWord][] = [
  [/^__syncthreads$/, () => ({ origin: CUDA, advice: 'Write `barrier(CLK_LOCAL_MEM_FENCE)`.' })],
  [/^__threadfence(_block)?$/, () => ({ origin: CUDA, advice: 'Write `mem_fence(CLK_GLOBAL_MEM_FENCE)`.' })],
  [/^atomic(Add|Sub|Min|Max|And|Or|Xor|Inc|Dec)$/, ([, name]) => renamed(CUDA, `atomic_${name.toLowerCase()}`)],
  [/^atomicExch$/, () => renamed(CUDA, 'atomic_xchg')],
  [/^atomicCAS$/, () => renamed(CUDA, 'atomic_cmpxchg')],
  [/^make_([a-z]+[234])$/, ([, type]) => renamed(CUDA, `(${type})`)],
  [/^__(sin|cos|tan|exp|log|log2)f$/, ([, name]) => renamed(CUDA, `native_${name}`)],
  [/^__u?mul24$/, () => renamed(CUDA, 'mul24')],
  [/^__popc$/, () => renamed(CUDA, 'popcount')],
  [/^__(?:float|u?int)_as_(float|u?int)$/, ([, type]) => renamed(CUDA, `as_${type}`)],
  [
    /^(__shfl\w*|__ballot\w*|__syncwarp|warpSize)$/,
    () => ({ origin: CUDA, advice: `OpenCL C 1.2 has no warps. ${THROUGH_LOCAL}` }),
  ],
  [MATH_WITH_F, ([, name]) => renamed(`${HOST} and CUDA`, name)],
  [/^work_group_barrier$/, () => renamed(OPENCL_2, 'barrier')],
  [/^get_enqueued_local_size$/, () => renamed(OPENCL_2, 'get_local_size')],
  [
    /^get_(global|local)_linear_id$/,
    ([, of]) => ({
      origin: OPENCL_2,
      advice: `In two dimensions, write \`get_${of}_id(1) * get_${of}_size(0) + get_${of}_id(0)\`.`,
    }),
  ],
  [
    /^(work_group|sub_group|get_sub_group|get_num_sub|get_max_sub)_\w+$/,
    () => ({ origin: OPENCL_2, advice: THROUGH_LOCAL }),
  ],
  [
    /^atomic_fetch_(add|sub|min|max|and|or|xor)(_explicit)?$/,
    ([, name]) => ({ origin: OPENCL_2, advice: `Write \`atomic_${name}(pointer, value)\`.` }),
  ],
  [/^atomic_(u?int)$/, ([, type]) => renamed(OPENCL_2, `volatile ${type}`)],
  [
    /^atomic_(load|store|init|exchange|compare_exchange|flag|float|work_item_fence)\w*$/,
    () => ({
      origin: OPENCL_2,
      advice: 'Use `atomic_xchg`, `atomic_cmpxchg` or `atomic_add` on a plain `int` or `uint`.',
    }),
  ],
  [/^ctz$/, () => ({ origin: OPENCL_2, advice: 'Write `popcount(~x & (x - 1))`.' })],
  [/^(to_global|to_local|to_private|generic)$/, () => FOREIGN_QUALIFIERS.get('__generic')!],
  [
    /^(enqueue_kernel|get_default_queue|queue_t|ndrange_t|pipe|read_pipe|write_pipe)$/,
    () => ({ origin: OPENCL_2, advice: 'Add a second launch, and pass the data through a buffer.' }),
  ],
  [
    /^(u?)int(8|16|32|64)_t$/,
    ([, u, bits]) => renamed(HOST, u + { 8: 'char', 16: 'short', 32: 'int', 64: 'long' }[bits]),
  ],
  [/^cl_((?:u?(?:char|short|int|long)|float|double)\d*)$/, ([, type]) => renamed(HOST, type)],
  [
    /^(malloc|calloc|free|alloca|new)$/,
    () => ({ origin: HOST, advice: 'A kernel cannot allocate. Use an array of fixed size, or pass a buffer.' }),
  ],
  [/^(memcpy|memset)$/, () => ({ origin: HOST, advice: 'Use a loop.' })],
  [
    /^s?rand$/,
    () => ({ origin: HOST, advice: 'Hash `get_global_id(0)` with a seed, or pass a buffer of random numbers.' }),
  ],
];

export function foreignWord(word: string): ForeignWord | undefined {
  const query = CUDA_INDICES.get(word);
  if (query)
    return { origin: CUDA, advice: `\`${word}.x\` is \`${query}(0)\`, and \`.y\` and \`.z\` are dimensions 1 and 2.` };
  for (const [pattern, describe] of PATTERNS) {
    const match = pattern.exec(word);
    if (match) return describe(match);
  }
  return FOREIGN_QUALIFIERS.get(word);
}

export const foreignMessage = (word: string, { origin }: ForeignWord): string =>
  `\`${word}\` is ${origin}, and OpenCL C 1.2 does not have it.`;
