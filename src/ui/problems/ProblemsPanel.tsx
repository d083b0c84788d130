import { Undo2, WandSparkles } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { Button, Prose } from '../controls';
import { useStore } from '../store';
import { DiagnosticCard } from './DiagnosticCard';
import { undoFix, useLastFix } from './fixes';
import { RunSummary } from './RunSummary';
import { useProblems } from './useProblems';

const Card = memo(DiagnosticCard);

function LastFix(): ReactNode {
  const fix = useLastFix();
  const canUndo = useStore(({ pad }) => pad === fix?.after);
  if (!fix || !canUndo) return null;
  return (
    <div className="summary">
      <WandSparkles aria-hidden />
      <div>
        Applied: <Prose text={fix.title} />
      </div>
      <Button small icon={Undo2} onClick={() => undoFix(fix.before)}>
        Undo
      </Button>
    </div>
  );
}

export function ProblemsPanel(): ReactNode {
  const problems = useProblems();
  return (
    <div className="problems">
      <div role="status">
        <LastFix />
        <RunSummary />
      </div>
      {problems.map((problem, index) => (
        <Card key={index} {...problem} />
      ))}
    </div>
  );
}
