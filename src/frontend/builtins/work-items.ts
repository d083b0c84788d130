/** Work-item queries, synchronisation, atomics, async copies and `printf`. */
import { family, FIXED, NUMBERS, rows, type Builtin } from './builtin';

const WORDS = family(['int', 'uint'], [1]);
const ANY = family(NUMBERS);

/** Each under both its spellings. */
function atomics(operands: string, helps: Record<string, string>, types = WORDS): Builtin[] {
  return Object.entries(helps).flatMap(([name, change]) => {
    const help = `${change} in one indivisible step, and returns what \`*p\` held before. \`p\` points into \`__global\` or \`__local\` memory.`;
    return rows('atomic', types, `gentype(volatile gentype* p${operands})`, {
      [`atomic_${name}`]: help,
      [`atom_${name}`]: help,
    });
  });
}

const copies = (rest: string): string[] => [
  `event_t(__local gentype* to, __global const gentype* from, ${rest})`,
  `event_t(__global gentype* to, __local const gentype* from, ${rest})`,
];

const NO_WAITING = 'It makes nobody wait, so it cannot take the place of `barrier`.';

export const WORK_ITEMS: Builtin[] = [
  ...rows('workItem', FIXED, 'uint()', { get_work_dim: 'How many dimensions the launch has: 1, 2 or 3.' }),
  ...rows('workItem', FIXED, 'size_t(uint dimension)', {
    get_global_id: "This work-item's position in the whole launch, along dimension 0, 1 or 2.",
    get_global_size: 'How many work-items the whole launch has along a dimension.',
    get_global_offset: 'The global id of the first work-item along a dimension.',
    get_local_id: "This work-item's position within its work-group, from 0 to `get_local_size` - 1.",
    get_local_size: 'How many work-items one work-group has along a dimension.',
    get_group_id: "The position of this work-item's group among all the groups.",
    get_num_groups: 'How many work-groups the launch has along a dimension.',
  }),
  ...rows('barrier', FIXED, 'void(cl_mem_fence_flags flags)', {
    barrier:
      'Waits until every work-item of this group has arrived. ' +
      'They then see what each other wrote to local memory (`CLK_LOCAL_MEM_FENCE`), ' +
      'global memory (`CLK_GLOBAL_MEM_FENCE`) or both. All of them must reach the same barrier. ' +
      'It does nothing between groups.',
  }),
  ...rows('fence', FIXED, 'void(cl_mem_fence_flags flags)', {
    mem_fence: `Keeps this work-item's reads and writes before it ahead of those after it. ${NO_WAITING}`,
    read_mem_fence: `Keeps this work-item's reads before it ahead of those after it. ${NO_WAITING}`,
    write_mem_fence: `Keeps this work-item's writes before it ahead of those after it. ${NO_WAITING}`,
  }),
  ...atomics(', gentype value', {
    add: 'Adds `value` to `*p`',
    sub: 'Subtracts `value` from `*p`',
    min: 'Lowers `*p` to `value` if that is smaller,',
    max: 'Raises `*p` to `value` if that is larger,',
    and: 'Does `*p &= value`',
    or: 'Does `*p |= value`',
    xor: 'Does `*p ^= value`',
  }),
  ...atomics(', gentype value', { xchg: 'Stores `value` in `*p`' }, family(['int', 'uint', 'float'], [1])),
  ...atomics('', { inc: 'Adds 1 to `*p`', dec: 'Subtracts 1 from `*p`' }),
  ...atomics(', gentype expected, gentype value', { cmpxchg: 'Stores `value` in `*p` if that holds `expected`,' }),
  ...rows('asyncCopy', ANY, copies('size_t count, event_t event'), {
    async_work_group_copy:
      'Starts copying `count` elements between global and local memory. Every work-item of the group must call it with the same arguments, and then `wait_group_events`. Pass 0 for a new event.',
  }),
  ...rows('asyncCopy', ANY, copies('size_t count, size_t stride, event_t event'), {
    async_work_group_strided_copy: 'Like `async_work_group_copy`, with the elements in global memory `stride` apart.',
  }),
  ...rows('waitEvents', FIXED, 'void(int count, __private event_t* events)', {
    wait_group_events:
      'Waits until the async copies of these events are complete. Every work-item of the group must call it.',
  }),
  ...rows('nothing', ANY, 'void(__global const gentype* p, size_t count)', {
    prefetch: 'Hints that these elements will be read soon. It changes no result.',
  }),
  ...rows('printf', FIXED, 'int(__constant char* format, ...)', {
    printf:
      "Prints as C's `printf` does. `%v4f` prints a vector of four. The lines of different work-items come in any order.",
  }),
];
