import { Redo2, Undo2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { useCan } from '@/components/api/use-can';
import { PageHeader } from '@/components/shell/page-header';
import { IconButton } from '@/components/ui/button';
import { setSearchParams } from '@/components/ui/search-params';
import { Segmented } from '@/components/ui/segmented';
import { useShortcut, withKeys } from '@/components/ui/shortcuts';
import { useView, type View } from './address';
import { DescribeButton } from './describe/describe-button';
import { useDocument, useDocumentState } from './document/context';
import { FileActions } from './file/actions';
import { useRoutineFile } from './file/context';
import { Standing } from './file/publishing';
import { RunButton } from './run/run-button';

const VIEW_LABELS: Record<View, string> = { canvas: 'Canvas', both: 'Both', yaml: 'YAML', details: 'Details' };

export function DesignerHeader(): ReactNode {
  const { name } = useRoutineFile();
  const { isReadOnly } = useDocument();
  const canRun = useCan('operator');
  const { view, views } = useView();
  useShortcut('switchView', () => setSearchParams({ view: views[(views.indexOf(view) + 1) % views.length] }));
  const actions = (
    <>
      {!isReadOnly && <UndoAndRedo />}
      {!isReadOnly && <DescribeButton />}
      <FileActions />
      {canRun && <RunButton />}
    </>
  );
  // A long name would push the buttons onto a line of their own.
  const title = (
    <span title={name} className="block truncate md:max-w-48 2xl:max-w-72">
      {name}
    </span>
  );
  return (
    <PageHeader parent={{ href: '/routines', label: 'Routines' }} title={title} actions={actions}>
      <Standing />
      <Segmented
        label="View"
        value={view}
        options={views.map((value) => ({ value, label: VIEW_LABELS[value] }))}
        // On a narrow screen the description stands in the place of the views.
        onChange={(view) => setSearchParams(views.includes('details') ? { view, describe: undefined } : { view })}
        className="rounded-lg border p-px"
      />
    </PageHeader>
  );
}

function UndoAndRedo(): ReactNode {
  const { undo, redo } = useDocument();
  const canUndo = useDocumentState((state) => state.canUndo);
  const canRedo = useDocumentState((state) => state.canRedo);
  useShortcut('undo', undo);
  useShortcut('redo', redo);
  return (
    <div className="flex">
      <IconButton label="Undo" title={withKeys('Undo', 'undo')} icon={Undo2} disabled={!canUndo} onClick={undo} />
      <IconButton label="Redo" title={withKeys('Redo', 'redo')} icon={Redo2} disabled={!canRedo} onClick={redo} />
    </div>
  );
}
