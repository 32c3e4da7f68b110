import { FlaskConical, Terminal } from 'lucide-react';
import type { ReactNode } from 'react';
import { toast } from 'sonner';
import { Loaded } from '@/components/api/loaded';
import { TestResults } from '@/components/routine-tests/test-results';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { EmptyState } from '@/components/ui/states';
import { addToTest, firstTestFor } from '@/lib/routine-tests/edit';
import type { TestResult } from '@/lib/routine-tests/result';
import { useDocument } from '../document/context';
import { showStep } from '../run/show-step';
import { HasErrors } from './has-errors';
import type { TestFile } from './use-test-file';
import type { TestRun } from './use-test-run';

interface ResultsProps {
  file: TestFile;
  run: TestRun;
  onShowLine: (line: number) => void;
}

export function Results(props: ResultsProps): ReactNode {
  const { isBusy } = props.run;
  return (
    <div aria-busy={isBusy} className={cn('flex h-full flex-col overflow-auto', isBusy && 'opacity-60')}>
      <Content {...props} />
    </div>
  );
}

function Content({ file, run, onShowLine }: ResultsProps): ReactNode {
  const document = useDocument();

  function start(): void {
    file.edit(firstTestFor(document.getState().routine));
    onShowLine(2);
  }

  function add({ name }: TestResult, yaml: string): void {
    const text = addToTest(file.text, name, yaml);
    if (text === undefined) toast.warning('It could not be placed in this test. Copy it there yourself.');
    else file.edit(text);
  }

  if (file.text.trim() === '') {
    const write = !document.isReadOnly && <Button onClick={start}>Write a test</Button>;
    return (
      <EmptyState icon={FlaskConical} title="It has no tests yet" action={write}>
        A test runs the routine with stand-ins for the outside world. Save as test, on a run’s page, makes one from that
        run.
      </EmptyState>
    );
  }
  if (run.hasErrors) return <HasErrors />;
  return (
    <Loaded query={run.query} what="the results" skeletonRows={3}>
      {({ result }) =>
        result ? (
          <TestResults
            tests={result.tests}
            onShowLine={onShowLine}
            onShowStep={(id) => showStep(document, id)}
            onAdd={add}
          />
        ) : (
          <EmptyState icon={Terminal} title="These tests start a program">
            One says <code>run: true</code>, so they run only when you press Run tests.
          </EmptyState>
        )
      }
    </Loaded>
  );
}
