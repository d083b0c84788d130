import { Tabs } from 'radix-ui';
import { useEffect, useMemo, useState, type ReactNode } from 'react';
import { grouped } from '../../ir/words';
import { printedText, PrintfPanel } from '../printf/PrintfPanel';
import { ProblemsPanel } from '../problems/ProblemsPanel';
import { useProblems } from '../problems/useProblems';
import { useStore } from '../store';

export function MessageTabs(): ReactNode {
  const [tab, setTab] = useState('problems');
  const problems = useProblems();
  const worst = problems.at(0)?.diagnostic.severity;
  const printed = useStore(printedText);
  const lineCount = useMemo(() => printed.replace(/\n$/, '').split('\n').length, [printed]);

  // Problems says why a new pad has not run.
  const opening = useStore((state) => state.opening);
  useEffect(() => setTab('problems'), [opening]);

  // A run that ends with an error must not leave it behind the other tab.
  const hasFailed = useStore(({ run }) => run?.status === 'finished') && worst === 'error';
  useEffect(() => {
    if (hasFailed) setTab('problems');
  }, [hasFailed]);

  return (
    <Tabs.Root className="pane" value={tab} onValueChange={setTab}>
      <div className="pane-bar">
        <Tabs.List className="tabs" aria-label="Messages">
          <Tabs.Trigger value="problems">
            Problems {worst && <span className={`badge ${worst}`}>{problems.length}</span>}
          </Tabs.Trigger>
          <Tabs.Trigger value="printf">
            printf {printed && <span className="badge">{grouped(lineCount)}</span>}
          </Tabs.Trigger>
        </Tabs.List>
      </div>
      <Tabs.Content className="pane-body" value="problems">
        <ProblemsPanel />
      </Tabs.Content>
      <Tabs.Content className="pane-body" value="printf">
        <PrintfPanel />
      </Tabs.Content>
    </Tabs.Root>
  );
}
