import { useQuery } from '@tanstack/react-query';
import { FileX, Play } from 'lucide-react';
import dynamic from 'next/dynamic';
import { type ReactNode, useMemo, useState } from 'react';
import { api, type Outputs } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { ConfirmDialog } from '@/components/ui/dialog';
import { useWideScreen } from '@/components/ui/measure';
import { PaneBar } from '@/components/ui/pane-bar';
import { Split } from '@/components/ui/panes';
import { Segmented } from '@/components/ui/segmented';
import { EmptyState, Skeleton } from '@/components/ui/states';
import { useDocument } from '../document/context';
import { ConflictDialog } from '../file/conflict-dialog';
import { useRoutineFile } from '../file/context';
import { LoadFailure } from '../text/yaml-editor';
import { Results } from './results';
import type { TestEditorProps } from './test-editor';
import { type TestFile, useTestFile } from './use-test-file';
import { type TestRun, useTestRun } from './use-test-run';

const TestEditor = dynamic<TestEditorProps>(
  () =>
    import('./test-editor').then(
      (module) => module.TestEditor,
      () => LoadFailure,
    ),
  { ssr: false, loading: () => <Skeleton rows={3} /> },
);

const SIDES = [
  { value: 'results', label: 'Results' },
  { value: 'file', label: 'File' },
];

export function TestsPane(): ReactNode {
  const { name } = useRoutineFile();
  const { isReadOnly } = useDocument();
  const projectId = useQuery(api.files.context.queryOptions()).data?.projectId;
  const query = useQuery(api.tests.read.queryOptions({ name }));
  // A reader is shown the saved tests, and leaves alone what an author has left in this browser.
  const shelf = isReadOnly ? 'read-only' : projectId;
  return (
    <section aria-label="Tests" className="flex min-h-0 flex-1 flex-col">
      <Loaded query={query} what="the tests" skeletonRows={3}>
        {(disk) =>
          disk.state === 'unreadable' ? (
            <EmptyState icon={FileX} title={`${disk.file} cannot be read`}>
              {disk.fault}
            </EmptyState>
          ) : (
            shelf && <Bench shelf={shelf} disk={disk} />
          )
        }
      </Loaded>
    </section>
  );
}

function Bench({ shelf, disk }: { shelf: string; disk: Outputs['tests']['read'] }): ReactNode {
  const { isReadOnly } = useDocument();
  const file = useTestFile(shelf, useRoutineFile().name, disk);
  const run = useTestRun(file.text);
  const isWide = useWideScreen();
  const [side, setSide] = useState(isReadOnly && file.text ? 'file' : 'results');
  const [reveal, setReveal] = useState<{ line: number }>();
  const { data } = run.query;
  const checked = useMemo(() => (data?.result ? { text: data.tests, tests: data.result.tests } : undefined), [data]);

  function showLine(line: number): void {
    setSide('file');
    setReveal({ line });
  }

  const results = <Results file={file} run={run} onShowLine={showLine} />;
  const editor = (
    <div className="relative h-full">
      <TestEditor
        text={file.text}
        {...{ isReadOnly, checked, reveal }}
        onChange={file.edit}
        onSave={() => file.save()}
      />
    </div>
  );
  const panes = [
    { name: 'results', size: '52%', minSize: isWide ? 200 : 0, content: results },
    { name: 'file', size: '48%', minSize: isWide ? 200 : 0, content: editor },
  ];
  const showsBoth = isWide && !isReadOnly;
  return (
    <>
      <PaneBar className="h-auto min-h-10 flex-wrap py-1.5 pl-3">
        {!showsBoth && !isReadOnly && <Segmented label="Show" value={side} options={SIDES} onChange={setSide} />}
        {!isReadOnly && <Tally run={run} />}
        <span className="min-w-0 flex-1 truncate text-right font-mono text-faint @max-md:invisible">{file.file}</span>
        {isReadOnly ? <span className="text-faint">Running tests needs the author role.</span> : <Saving file={file} />}
      </PaneBar>
      <div className="min-h-0 flex-1">
        <Split
          id="designer-tests"
          orientation="horizontal"
          panes={panes.filter(({ name }) => showsBoth || name === side)}
        />
      </div>
    </>
  );
}

function Tally({ run }: { run: TestRun }): ReactNode {
  const { passed = 0, failed = 0 } = (run.canRun && run.query.data?.result) || {};
  return (
    <>
      <Button icon={Play} busy={run.isBusy} disabled={!run.canRun} onClick={run.runNow}>
        <span className="@max-md:sr-only">Run tests</span>
      </Button>
      <span role="status" aria-label="Tally" className="flex gap-1">
        {failed > 0 && <Badge tone="bad">{failed} failed</Badge>}{' '}
        {passed > 0 && <Badge tone="good">{passed} passed</Badge>}
      </span>
    </>
  );
}

function Saving({ file }: { file: TestFile }): ReactNode {
  const [isDiscarding, setDiscarding] = useState(false);
  const { conflict } = file;
  return (
    <>
      {file.isDirty && (
        <>
          <Badge tone="warn">Unsaved</Badge>
          <Button variant="ghost" onClick={() => setDiscarding(true)}>
            Discard
          </Button>
        </>
      )}
      <Button busy={file.isSaving} disabled={!file.isDirty} onClick={() => file.save()}>
        Save tests
      </Button>
      {isDiscarding && (
        <ConfirmDialog
          title="Discard your changes to the tests?"
          description={`${file.file} stays as it was last saved.`}
          confirm="Discard"
          onConfirm={file.discard}
          onClose={() => setDiscarding(false)}
        />
      )}
      {conflict && (
        <ConflictDialog
          file={file.file}
          texts={{ base: conflict.base.text, mine: file.text, theirs: conflict.theirs.text }}
          note="A test file has no history, so the text that you do not choose is lost."
          isWriting={file.isSaving}
          onTakeTheirs={file.discard}
          onKeepMine={() => file.save(file.text, conflict.theirs)}
          onMerge={(merged) => file.save(merged, conflict.theirs)}
          onClose={file.stopComparing}
        />
      )}
    </>
  );
}
