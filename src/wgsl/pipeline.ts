/** The passes, in order. docs/wgsl.md has the same list. */
import { optimise } from '../ir/passes';
import type { Expression, FunctionDefinition, Place, Variable } from '../ir/tree';
import { validateKernel } from '../ir/validate';
import { keepOrders } from './atomics/ordering';
import { lowerWideAtomics } from './atomics/wide';
import { repairBarriers, runItemsInTurn } from './barriers/repair';
import { callSubGroupFunctions, exchangeInLocalMemory } from './collectives';
import { FORMS, type FormName } from './forms';
import { boundLoops } from './loops/bounds';
import { countGroupTurns, countSteps } from './loops/stepLimit';
import type { Lowering } from './lowering';
import { Memory } from './memory';
import { numberGroups } from './memory/localBudget';
import { openArrays } from './memory/openArrays';
import { budgetPrivateMemory } from './memory/privateBudget';
import { findRoots, inlineConstants } from './memory/roots';
import { hideIntMax, protectCancellation, roundLargeUnsigned } from './numeric';
import { lowerAsyncCopies } from './passes/asyncCopies';
import { reshapeBranches } from './passes/branches';
import { flattenExpressions } from './passes/expressions';
import { avoidForks } from './passes/forks';
import { runGroupsInTurn } from './passes/groupsInTurn';
import { bindArguments } from './passes/kernelArguments';
import { splitLanes } from './passes/lanes';
import { bundleParameters } from './passes/parameters';
import { simplify } from './passes/simplify';
import { dropUnusedVariables } from './passes/unusedVariables';
import { findWarnings } from './passes/warnings';
import { unrollingOf } from './tuning';
import { inlineHelpers } from './tuning/inline';
import { batchTurns, repeatTurns } from './tuning/partialUnrolling';
import { moveArraysToWorkgroup } from './tuning/privateArrays';
import { splitIntoScalars } from './tuning/scalars';
import { shareClamps } from './tuning/sharedClamps';
import { unrollShortLoops } from './tuning/shortLoops';
import { splitStructStores } from './tuning/structBytes';
import { bindAsUniform } from './tuning/uniformBuffers';
import { useRanges } from './tuning/useRanges';
import { joinWords } from './tuning/wholeWords';
import { widenAccesses } from './tuning/wideAccesses';

interface Pass {
  name: string;
  needs?: FormName[];
  leaves?: FormName[];
  /** Passes that must not come later, for a reason that the tree does not show. */
  follows?: string[];
  when?: (lowering: Lowering) => boolean | undefined;
  run: (kernel: FunctionDefinition, lowering: Lowering) => FunctionDefinition;
}

const unrolls = ({ unrolling }: Lowering): boolean => unrolling > 0;

function simplifyFully(
  kernel: FunctionDefinition,
  { isTuned, isMemory, memory, unrolling }: Pick<Lowering, 'isTuned' | 'isMemory' | 'memory' | 'unrolling'>,
): FunctionDefinition {
  if (!isTuned) return simplify(kernel);
  const constantAt = (place: Place): Expression | undefined => memory.constantAt(place);
  return simplify(kernel, { propagates: (variable) => !isMemory(variable), constantAt, unrolling });
}

const PASSES: Pass[] = [
  { name: 'optimise', leaves: ['32-bit indices'], run: (_, { launch }) => optimise(launch) },
  { name: 'coarsen', follows: ['optimise'], run: (kernel, { coarseKernel }) => coarseKernel ?? kernel },
  { name: 'inline', follows: ['coarsen'], when: ({ isTuned }) => isTuned, run: inlineHelpers },
  { name: 'share out copies', leaves: ['no asynchronous copies'], run: lowerAsyncCopies },
  { name: 'exchange in memory', follows: ['optimise'], run: exchangeInLocalMemory },
  { name: 'bind arguments', follows: ['optimise'], run: bindArguments },
  { name: 'inline constants', run: (kernel, { launch }) => inlineConstants(kernel, launch.program) },
  { name: 'budget private memory', follows: ['bind arguments'], run: budgetPrivateMemory },
  {
    name: 'number groups',
    when: ({ reservedWorkgroupBytes }) => reservedWorkgroupBytes !== undefined,
    run: numberGroups,
  },
  {
    name: 'lower ids',
    needs: ['no asynchronous copies'],
    leaves: ['no work-item queries'],
    follows: ['exchange in memory', 'bind arguments', 'budget private memory', 'number groups'],
    run: (kernel, { workItems }) => workItems.lower(kernel),
  },
  {
    name: 'run groups in turn',
    needs: ['no work-item queries'],
    when: ({ geometry }) => geometry.groupsPerWorkgroup > 1,
    run: (kernel, { workItems, geometry }) => runGroupsInTurn(kernel, workItems.groupTurn, geometry.groupsPerWorkgroup),
  },
  {
    name: 'fold',
    run: (kernel, { isTuned, isMemory }) =>
      simplify(kernel, { propagates: (variable) => isTuned && variable.space === 'private' && !isMemory(variable) }),
  },
  {
    name: 'warn',
    follows: ['fold'],
    run(kernel, { diagnostics }) {
      diagnostics.push(...findWarnings(kernel));
      return kernel;
    },
  },
  { name: 'open arrays', needs: ['no work-item queries'], run: openArrays },
  { name: 'split lanes', leaves: ['single lanes'], run: splitLanes },
  {
    name: 'find roots',
    leaves: ['no union values'],
    follows: ['bind arguments', 'open arrays'],
    run: (kernel, { launch, roots }) => findRoots(kernel, launch.program, roots),
  },
  {
    name: 'remove pointers',
    needs: ['32-bit indices', 'no asynchronous copies', 'single lanes', 'no union values'],
    leaves: ['no pointers'],
    run: (kernel, lowering) => (lowering.memory = new Memory(kernel, lowering)).kernel,
  },
  { name: 'simplify', needs: ['no pointers'], run: simplifyFully },
  {
    name: 'split into scalars',
    needs: ['no pointers'],
    when: ({ isTuned }) => isTuned,
    run(kernel, lowering) {
      const split = splitIntoScalars(kernel, lowering);
      return split === kernel ? kernel : simplifyFully(split, lowering);
    },
  },
  {
    name: 'unroll short loops',
    needs: ['no pointers', 'no work-item queries'],
    when: unrolls,
    run: (kernel, lowering) => unrollShortLoops(kernel, lowering, lowering.unrolling),
  },
  {
    name: 'use ranges',
    needs: ['no pointers', 'no work-item queries'],
    when: ({ isTuned }) => isTuned,
    run: (kernel, lowering) => simplifyFully(useRanges(kernel, lowering), { ...lowering, unrolling: 0 }),
  },
  {
    name: 'drop unused variables',
    needs: ['no pointers'],
    run: (kernel, { isTuned, isMemory }) =>
      dropUnusedVariables(kernel, (variable) => !isMemory(variable) && (isTuned || Boolean(variable.isTemporary))),
  },
  { name: 'keep orders', needs: ['no pointers'], follows: ['simplify'], run: keepOrders },
  { name: 'lower wide atomics', leaves: ['32-bit atomics'], follows: ['keep orders'], run: lowerWideAtomics },
  {
    name: 'use sub-groups',
    needs: ['no pointers'],
    leaves: ['no collectives'],
    when: ({ geometry }) => geometry.subGroups !== undefined,
    run: callSubGroupFunctions,
  },
  {
    name: 'protect cancellation',
    follows: ['simplify'],
    when: ({ launch }) => !launch.program.fastMath,
    run: protectCancellation,
  },
  {
    name: 'round large uints',
    needs: ['no pointers'],
    follows: ['simplify'],
    when: ({ options }) => options.isForSoftware,
    run: roundLargeUnsigned,
  },
  { name: 'bound loops', needs: ['no pointers', 'no work-item queries'], follows: ['simplify'], run: boundLoops },
  { name: 'hide INT_MAX', needs: ['no pointers'], follows: ['bound loops'], run: hideIntMax },
  {
    name: 'repeat turns',
    follows: ['bound loops'],
    when: unrolls,
    run: (kernel, { options }) => repeatTurns(kernel, unrollingOf(options)),
  },
  { name: 'count steps', needs: ['no collectives', '32-bit atomics'], follows: ['bound loops'], run: countSteps },
  {
    name: 'batch turns',
    follows: ['count steps'],
    when: unrolls,
    run: (kernel, { options }) => batchTurns(kernel, unrollingOf(options)),
  },
  {
    name: 'join words',
    needs: ['no pointers'],
    follows: ['batch turns'],
    when: ({ isTuned }) => isTuned,
    run: (kernel, lowering) => joinWords(splitStructStores(kernel, lowering), lowering),
  },
  {
    name: 'widen accesses',
    needs: ['no pointers'],
    follows: ['join words'],
    when: ({ isTuned }) => isTuned,
    run: widenAccesses,
  },
  {
    name: 'bind as uniform',
    follows: ['widen accesses'],
    when: ({ isTuned, options }) => isTuned && options.tuning?.hasUniformBuffers,
    run: bindAsUniform,
  },
  {
    name: 'move arrays',
    needs: ['no pointers', 'no work-item queries'],
    when: ({ isTuned, options }) => isTuned && options.tuning?.hasWorkgroupArrays,
    run: moveArraysToWorkgroup,
  },
  {
    name: 'share clamps',
    needs: ['no pointers', 'no work-item queries'],
    follows: ['bind as uniform'],
    when: ({ isTuned }) => isTuned,
    run: shareClamps,
  },
  { name: 'bundle parameters', needs: ['no pointers'], leaves: ['few parameters'], run: bundleParameters },
  {
    name: 'flatten expressions',
    needs: ['no pointers'],
    leaves: ['selectable ?:'],
    run: (kernel, { isMemory }) => flattenExpressions(kernel, isMemory),
  },
  { name: 'reshape branches', leaves: ['32-bit switches'], follows: ['flatten expressions'], run: reshapeBranches },
  { name: 'avoid forks', follows: ['reshape branches'], when: ({ options }) => options.isForSoftware, run: avoidForks },
  {
    name: 'repair barriers',
    needs: ['no pointers', 'no work-item queries'],
    follows: ['count steps', 'avoid forks'],
    run: (kernel, { geometry, workItems, isVolatile }) =>
      geometry.itemsPerInvocation > 1
        ? runItemsInTurn(kernel, workItems.turn, geometry.itemsPerInvocation)
        : repairBarriers(kernel, (variable) => isVolatile(variable) || workItems.differsWithinGroup(variable)),
  },
  { name: 'count group turns', follows: ['repair barriers'], run: countGroupTurns },
];

/** Gives a kernel in every form, which is what the printer takes. */
export function runPasses(lowering: Lowering): FunctionDefinition {
  return PASSES.reduce((kernel, pass, index) => {
    const result = pass.when && !pass.when(lowering) ? kernel : pass.run(kernel, lowering);
    // Builds drop this branch.
    if (import.meta.env.MODE === 'test') checkPass(index, result, lowering);
    return result;
  }, lowering.launch.kernel);
}

function checkPass(index: number, result: FunctionDefinition, { isMemory, workItems }: Lowering): void {
  const [earlier, { name, needs = [], follows = [], leaves = [] }] = [PASSES.slice(0, index), PASSES[index]];
  const given = earlier.flatMap((pass) => pass.leaves ?? []);
  const left = [...given, ...leaves];
  const broken = [
    ...needs.filter((form) => !given.includes(form)).map((form) => `it needs "${form}"`),
    ...follows.filter((other) => !earlier.some((pass) => pass.name === other)).map((other) => `it follows "${other}"`),
    ...validateKernel(result, {
      forms: left.map((form) => ({ name: form, ...FORMS[form] })),
      isOuter: (variable: Variable) =>
        variable.space !== 'private' || isMemory(variable) || [workItems.turn, workItems.groupTurn].includes(variable),
      pointersAreInts: left.includes('no pointers'),
    }),
  ];
  if (broken.length > 0) throw new Error(`The pass "${name}" is at fault:\n${broken.join('\n')}`);
}
