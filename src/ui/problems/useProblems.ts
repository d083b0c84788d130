import { useMemo } from 'react';
import { useStore } from '../store';
import { problemsOf, type Problem } from './problems';

export function useProblems(): Problem[] {
  const pad = useStore((state) => state.pad);
  const inspection = useStore((state) => state.inspection);
  const run = useStore((state) => state.run);
  return useMemo(() => problemsOf({ pad, inspection, run }), [pad, inspection, run]);
}
