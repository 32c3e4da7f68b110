import { ChevronRight, TriangleAlert } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { STATUSES, StatusIcon } from '@/components/status/status';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { scrollable } from '@/components/ui/scrollable';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import type { TestProblem, TestResult } from '@/lib/routine-tests/result';

interface Actions {
  onShowLine: (line: number) => void;
  onShowStep: (step: string) => void;
  /** Writes a stand-in that is missing into its test. */
  onAdd: (test: TestResult, yaml: string) => void;
}

export function TestResults({ tests, ...actions }: { tests: TestResult[] } & Actions): ReactNode {
  return (
    <ul aria-label="Test results" className="divide-y border-b">
      {tests.map((test, index) => (
        <TestRow key={`${index} ${test.name}`} test={test} {...actions} />
      ))}
    </ul>
  );
}

function TestRow({ test, ...actions }: { test: TestResult } & Actions): ReactNode {
  const { name, status, problems, warnings, steps, line } = test;
  const isWanted = useSearchParam('test') === name;
  const [chosen, setChosen] = useState<boolean>();
  const isOpen = chosen ?? (isWanted || problems.length + warnings.length > 0);

  function toggle(): void {
    setChosen(!isOpen);
    setSearchParams({ test: isOpen ? undefined : name });
  }

  return (
    <li>
      <div className="flex items-center pr-3 hover:bg-hover">
        <button
          type="button"
          aria-expanded={isOpen}
          onClick={toggle}
          className="flex min-h-8 min-w-0 flex-1 items-center gap-2 px-3 py-1 text-left -outline-offset-2"
        >
          <ChevronRight className={cn('size-3.5 shrink-0 text-faint transition-transform', isOpen && 'rotate-90')} />
          <StatusIcon status={status === 'passed' ? 'succeeded' : 'failed'} />
          <span className="wrap-anywhere font-medium">{name}</span>
          <span className="sr-only">{status}</span>
        </button>
        <LineLink line={line} {...actions} />
      </div>
      {isOpen && (
        <div className="space-y-2.5 pt-0.5 pr-3 pb-3 pl-8.5">
          {[...problems, ...warnings].map((problem, index) => (
            <Problem key={index} test={test} problem={problem} isWarning={index >= problems.length} {...actions} />
          ))}
          <Path steps={steps} {...actions} />
        </div>
      )}
    </li>
  );
}

function LineLink({ line, onShowLine }: { line: number } & Actions): ReactNode {
  return (
    <button
      type="button"
      title="Show this line of the test file"
      onClick={() => onShowLine(line)}
      className="whitespace-nowrap text-faint text-xs hover:text-accent hover:underline"
    >
      line {line}
    </button>
  );
}

const CODE = 'max-h-60 overflow-auto rounded-md border bg-sunken py-1 font-mono text-xs leading-5';

function Problem(props: { test: TestResult; problem: TestProblem; isWarning: boolean } & Actions): ReactNode {
  const { message, line, diff, add } = props.problem;
  return (
    <div className="space-y-1.5">
      <p className="wrap-anywhere">
        {props.isWarning && <TriangleAlert aria-label="Warning" className="-mt-0.5 mr-1.5 inline size-3.5 text-warn" />}
        {message} {line !== props.test.line && <LineLink {...props} line={line} />}
      </p>
      {diff !== undefined && <Diff text={diff} />}
      {add !== undefined && (
        <div className="flex items-start gap-2">
          <pre ref={scrollable} className={cn(CODE, 'flex-1 px-2')}>
            {add.trimEnd()}
          </pre>
          {/* A repair belongs to one turn of a stand-in, which only its author can choose. */}
          {!add.startsWith('repair:') && <Button onClick={() => props.onAdd(props.test, add)}>Add it</Button>}
        </div>
      )}
    </div>
  );
}

const SIDES = {
  '-': { Tag: 'del', word: 'expected', tone: 'bg-good/10' },
  '+': { Tag: 'ins', word: 'got', tone: 'bg-bad/10' },
  ' ': { Tag: 'span', word: '', tone: 'text-muted' },
} as const;

function Diff({ text }: { text: string }): ReactNode {
  const lines = text.trimEnd().split('\n');
  return (
    <div ref={scrollable} className={CODE}>
      {lines.map((line, index) => {
        const sign = line[0];
        const { Tag, word, tone } = SIDES[sign === '-' || sign === '+' ? sign : ' '];
        return (
          <div key={index} className={cn('flex px-2', tone)}>
            <span className="w-16 shrink-0 select-none font-sans text-muted">
              {lines[index - 1]?.[0] !== sign && word}
            </span>
            <Tag className="wrap-anywhere min-w-0 whitespace-pre-wrap no-underline">{line.slice(2)}</Tag>
          </div>
        );
      })}
    </div>
  );
}

/** How each step ended. */
function Path({ steps, onShowStep }: Pick<TestResult, 'steps'> & Actions): ReactNode {
  return (
    <ol ref={scrollable} aria-label="Path taken" className="flex max-h-32 flex-wrap gap-1 overflow-auto empty:hidden">
      {Object.entries(steps).map(([id, status]) => (
        <li key={id} className="min-w-0">
          <button
            type="button"
            title="Show this step"
            onClick={() => onShowStep(id)}
            className="flex h-6 max-w-full items-center gap-1.5 rounded-md border bg-raised px-1.5 text-xs -outline-offset-2 hover:bg-hover"
          >
            <StatusIcon status={status} />
            <span className="truncate">{id}</span>{' '}
            <span className={status === 'succeeded' ? 'sr-only' : 'text-faint'}>
              {STATUSES[status].label.toLowerCase()}
            </span>
          </button>
        </li>
      ))}
    </ol>
  );
}
