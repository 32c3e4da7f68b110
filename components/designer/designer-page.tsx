'use client';

import { type KeyboardEvent, memo, type ReactNode } from 'react';
import { Split } from '@/components/ui/panes';
import { setSearchParams } from '@/components/ui/search-params';
import { isShortcut } from '@/components/ui/shortcuts';
import { useSteadyCallback } from '@/components/ui/steady-callback';
import { Address, useView } from './address';
import { Canvas } from './canvas/canvas';
import { focusCanvas } from './canvas/focus';
import { usePositionsFollowRenames } from './canvas/use-steps';
import { useIsDescribing } from './describe/address';
import { DescribePane } from './describe/describe-pane';
import { useDescriber } from './describe/use-describer';
import { DesignerHeader } from './designer-header';
import { Dock } from './dock';
import { useDocument } from './document/context';
import { FileNotices } from './file/notices';
import { RoutineFileProvider } from './file/provider';
import { PublishingNotices } from './file/publishing';
import { Inspector } from './panels/inspector';
import { YamlEditor } from './text/yaml-editor';

export function DesignerPage({ name }: { name: string }): ReactNode {
  return (
    <RoutineFileProvider key={name} name={name}>
      <DesignerHeader />
      <FileNotices />
      <PublishingNotices />
      <Views />
      <Address />
      <PositionKeeper />
    </RoutineFileProvider>
  );
}

function PositionKeeper(): ReactNode {
  usePositionsFollowRenames();
  return null;
}

function Views(): ReactNode {
  const { view, views } = useView();
  const isNarrow = views.includes('details');
  const editStep = useSteadyCallback(() => {
    if (isNarrow) setSearchParams({ view: 'details' });
    else document.getElementById('inspector-first-field')?.focus();
  });

  const canvas = { name: 'canvas', size: '52%', minSize: 220, content: <Canvas onEditStep={editStep} /> };
  const yaml = { name: 'YAML', size: '48%', minSize: 220, content: <YamlEditor /> };
  const details = { name: 'details', size: '100%', minSize: 0, content: <InspectorPane /> };
  const shown = { canvas: [canvas], both: [canvas, yaml], yaml: [yaml], details: [details] }[view];
  const main = (
    <Dock>
      <Split id="designer-views" orientation="horizontal" panes={shown} />
    </Dock>
  );
  return <Columns main={main} isNarrow={isNarrow} hasInspector={!isNarrow && view !== 'yaml'} />;
}

/** Apart from the views, so that typing a description does not render them again. */
function Columns(props: { main: ReactNode; isNarrow: boolean; hasInspector: boolean }): ReactNode {
  const describer = useDescriber();
  const { isReadOnly } = useDocument();
  const isDescribing = useIsDescribing() && !isReadOnly;
  const describe = { name: 'description', size: '38%', minSize: 320, content: <DescribePane describer={describer} /> };
  const inspector = { name: 'inspector', size: '27%', minSize: 280, content: <InspectorPane /> };
  if (isDescribing && props.isNarrow) return <div className="min-h-0 flex-1">{describe.content}</div>;
  const side = isDescribing ? [describe] : props.hasInspector ? [inspector] : [];
  return (
    <Split
      id="designer-columns"
      orientation="horizontal"
      panes={[
        { name: 'main', size: isDescribing ? '62%' : '73%', minSize: props.isNarrow ? 0 : 450, content: props.main },
        ...side,
      ]}
    />
  );
}

/** Enter on the canvas leads here, and Escape leads back. */
const InspectorPane = memo(function InspectorPane(): ReactNode {
  function onKeyDown(event: KeyboardEvent): void {
    if (!isShortcut('deselect', event) || event.defaultPrevented || event.nativeEvent.isComposing) return;
    event.preventDefault();
    focusCanvas();
  }
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: it only hears a key that the fields inside it left alone
    <div className="h-full" onKeyDown={onKeyDown}>
      <Inspector />
    </div>
  );
});
