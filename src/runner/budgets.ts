/** What an exercise may put a limit on. */
import type { Budgets } from '../pad/schema';

export type BudgetName = Exclude<keyof Budgets, 'kernel'>;

export const BUDGET_LABELS: Record<BudgetName, string> = {
  globalReadsPerItem: 'Global reads per work-item',
  globalWritesPerItem: 'Global writes per work-item',
  globalAtomicsPerItem: 'Global atomics per work-item',
  localReadsPerItem: 'Local reads per work-item',
  barriersPerItem: 'Barriers per work-item',
  localBytesPerGroup: 'Local bytes per group',
  busiestItemAccesses: 'Accesses by the busiest work-item',
};

export const BUDGET_NAMES = Object.keys(BUDGET_LABELS) as BudgetName[];

export interface BudgetUse {
  name: BudgetName;
  used: number;
  limit: number;
  isMet: boolean;
}

/** Averages are seldom whole. */
export const amountText = (amount: number): string => `${Number(amount.toFixed(3))}`;
