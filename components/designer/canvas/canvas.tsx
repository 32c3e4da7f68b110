import { ReactFlowProvider, useViewportStore } from '@xyflow/react';
import { memo, type ReactNode, useLayoutEffect, useMemo, useRef, useState } from 'react';
import { DOWNWARD } from '@/components/graph/geometry';
import { OverlayContext } from '@/components/graph/overlay';
import { useFraming } from '@/components/graph/use-framing';
import { ViewControls } from '@/components/graph/view-controls';
import { useSize } from '@/components/ui/measure';
import { useDocument, useDocumentState, useIsLocked } from '../document/context';
import type { Selection } from '../document/state';
import { useWatchedRun } from '../run/watched-run';
import { CanvasNotes, SelectionAnnouncer } from './canvas-notes';
import { commandsOf } from './commands';
import { Flow, MIN_ZOOM } from './flow';
import { CANVAS_ID, focusCanvas } from './focus';
import { AskContext, addStep, type Destination, type Link, type Question, selectSteps } from './gestures';
import { QuestionPicker } from './questions';
import { RenameField } from './rename-field';
import { StartNote } from './start-note';
import { Toolbar } from './toolbar';
import { useCanvasKeys, useClipboard } from './use-keys';
import { usePlacement } from './use-placement';
import { useSteps } from './use-steps';
import '@xyflow/react/base.css';
import '@/components/graph/graph.css';
import './canvas.css';

/** Clear of the toolbar. */
const MARGIN = { x: 24, y: 56 };
const FAR_ZOOM = 0.35;

export const Canvas = memo(function Canvas({ onEditStep }: { onEditStep: () => void }): ReactNode {
  return (
    <ReactFlowProvider>
      <Overlay>
        <Surface onEditStep={onEditStep} />
      </Overlay>
    </ReactFlowProvider>
  );
});

/** A run's progress reaches the cards from here, past the nodes and all that makes them. */
function Overlay({ children }: { children: ReactNode }): ReactNode {
  const states = useWatchedRun().data?.state.steps;
  const selected = useDocumentState(({ selection: { steps } }) => (steps.length === 1 ? steps[0] : undefined));
  return <OverlayContext value={useMemo(() => ({ selected, states }), [selected, states])}>{children}</OverlayContext>;
}

function Surface({ onEditStep }: { onEditStep: () => void }): ReactNode {
  const document = useDocument();
  const selection = useDocumentState((state) => state.selection);
  const isLocked = useIsLocked();
  const isFar = useViewportStore(({ transform }) => transform[2] < FAR_ZOOM);
  const steps = useSteps();
  const placement = usePlacement(steps);
  const [question, ask] = useState<Question>();
  /** The last choice made by pointer. It holds for as long as the document's selection is still that one. */
  const [pointed, setPointed] = useState<{ selection: Selection; link?: Link }>();
  const isPointed = pointed?.selection === selection;
  const selected = selection.steps;
  const isDrawn = ({ from, to }: Link): boolean =>
    steps.some(({ id, dependencies }) => id === to && dependencies.some(({ step }) => step === from));
  const link = isPointed && pointed.link && isDrawn(pointed.link) ? pointed.link : undefined;

  const frame = useRef<HTMLElement>(null);
  const framing = useFraming({
    positions: placement.positions,
    geometry: DOWNWARD,
    // What is under the pointer must not move away from it.
    followed: isPointed ? undefined : selected.at(-1),
    pane: useSize(frame),
    minZoom: MIN_ZOOM,
    margin: MARGIN,
  });

  function point(ids: string[], link?: Link): void {
    selectSteps(document, ids);
    setPointed({ selection: document.getState().selection, link });
  }

  function add(agent: string, destination: Destination): void {
    ask(undefined);
    const id = addStep(document, agent, destination);
    if (id === undefined || !destination.at) return;
    framing.keepView();
    placement.pin([[id, destination.at]]);
  }

  const deselect = (): void => point([]);
  const situation = { document, isLocked, steps, selected, link, placement, framing, deselect, editStep: onEditStep };
  const commands = commandsOf({ ...situation, ask });
  useCanvasKeys(commands, steps, placement);
  useClipboard();
  useFocusAfter(question);
  const renamedAt = question?.type === 'rename' && placement.positions.get(question.step);

  return (
    <section
      ref={frame}
      id={CANVAS_ID}
      role="application"
      aria-label="Canvas"
      aria-description="The arrow keys move between steps. Press the question mark for all shortcuts."
      // biome-ignore lint/a11y/noNoninteractiveTabindex: the canvas takes keys, and its steps come and go with the view
      tabIndex={0}
      data-far={isFar}
      className="designer-canvas @container relative size-full overflow-clip outline-none after:pointer-events-none after:absolute after:inset-0 after:border-accent/60 focus-visible:after:border-2"
      onPointerDownCapture={({ target }) => {
        if (target instanceof Element && target.closest('[role=dialog], form')) return;
        focusCanvas();
        ask(undefined);
      }}
      onFocus={({ target }) => target.closest('.react-flow__node, .react-flow__edge') && focusCanvas()}
      onBlur={({ relatedTarget, currentTarget }) => {
        if (relatedTarget && !currentTarget.contains(relatedTarget)) ask(undefined);
      }}
    >
      <AskContext value={ask}>
        <Flow
          {...{ steps, placement, selected, link }}
          isReadOnly={isLocked}
          onPoint={point}
          onAdd={add}
          onMove={framing.keepView}
        >
          {renamedAt && <RenameField step={question.step} at={renamedAt} onClose={() => ask(undefined)} />}
        </Flow>
      </AskContext>
      <CanvasNotes steps={steps} onAdd={commands.addStep} />
      <Toolbar commands={commands} />
      <StartNote />
      <ViewControls framing={framing} />
      {question && <QuestionPicker key={JSON.stringify(question)} {...{ question, steps, ask, add }} />}
      <SelectionAnnouncer steps={steps} selected={selected} />
    </section>
  );
}

/** An answered question takes its field away, and the focus would be left nowhere. */
function useFocusAfter(question: Question | undefined): void {
  useLayoutEffect(() => {
    if (question) return () => queueMicrotask(() => document.activeElement === document.body && focusCanvas());
  }, [question]);
}
