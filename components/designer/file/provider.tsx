'use client';

import { useMutation, useQuery } from '@tanstack/react-query';
import {
  type ReactNode,
  useCallback,
  useEffect,
  useEffectEvent,
  useLayoutEffect,
  useMemo,
  useState,
  useSyncExternalStore,
} from 'react';
import { toast } from 'sonner';
import { api, messageOf, type Outputs } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { ChecklistPage } from '@/components/routines/checklist-page';
import { PageHeader } from '@/components/shell/page-header';
import { NotFound } from '@/components/ui/states';
import { hasRole } from '@/lib/roles';
import type { CheckContext } from '@/lib/routine/check';
import { DocumentContext } from '../document/context';
import { createDocument } from '../document/create';
import { OpenFileContext, type Positions, type RoutineFile, RoutineFileContext } from './context';
import { Drafts } from './drafts';
import { type DiskFile, OpenFile } from './open-file';
import { saveFile } from './requests';

type Project = Outputs['files']['context'];

interface ProviderProps {
  name: string;
  children: ReactNode;
}

/** Renders its children once there is a text to edit: the routine's file, or unsaved work on one that is gone. */
export function RoutineFileProvider(props: ProviderProps): ReactNode {
  return <Loader key={props.name} {...props} />;
}

function Loader({ name, children }: ProviderProps): ReactNode {
  // Nothing is kept from an earlier visit, which would open as the file and then be replaced.
  const disk = useQuery(api.files.read.queryOptions({ name }, { gcTime: 0 }));
  const positions = useQuery(api.files.positions.queryOptions({ name }, { gcTime: 0, staleTime: 'static' }));
  const project = useQuery(api.files.context.queryOptions());
  const me = useQuery(api.session.me.queryOptions(undefined, { staleTime: 60_000 }));
  if (disk.data && positions.data && project.data && me.data) {
    const isReadOnly = !hasRole(me.data.role, 'author');
    return (
      <Opener
        key={String(isReadOnly)}
        isReadOnly={isReadOnly}
        name={name}
        disk={disk.data}
        project={project.data}
        positions={positions.data}
      >
        {children}
      </Opener>
    );
  }
  const queries = [disk, positions, project, me];
  const error = disk.error ?? positions.error ?? project.error ?? me.error;
  const refetch = () => Promise.all(queries.map((query) => query.refetch()));
  return (
    <Placeholder name={name}>
      <Loaded query={{ data: undefined, error, refetch }} what="the routine">
        {() => null}
      </Loaded>
    </Placeholder>
  );
}

interface OpenerProps extends ProviderProps {
  disk: DiskFile;
  project: Project;
  positions: Positions;
  isReadOnly: boolean;
}

function Opener(props: OpenerProps): ReactNode {
  const { name, disk, project, isReadOnly } = props;
  const context = useMemo(() => checkContextOf(project, disk.file), [project, disk.file]);
  // A reader is shown the saved text, and leaves alone what an author has left in this browser.
  const shelf = isReadOnly ? 'read-only' : project.projectId;
  const drafts = useMemo(() => new Drafts(shelf), [shelf]);
  // Once open it stays so, whatever becomes of the file.
  const [hasText, setHasText] = useState(() => drafts.all().some((draft) => draft.name === name));
  if (!hasText && disk.state === 'text') setHasText(true);

  const [open, setOpen] = useState<OpenFile>();
  const create = useEffectEvent(
    () => new OpenFile(name, disk, drafts, (text) => createDocument({ text, context, isReadOnly })),
  );
  useLayoutEffect(() => {
    if (!hasText) return;
    const opened = create();
    setOpen(opened);
    return () => opened.close();
  }, [hasText]);
  useEffect(() => open?.hear(disk), [open, disk]);
  useEffect(() => {
    if (open && open.document.getState().context !== context) open.document.setContext(context);
  }, [open, context]);

  if (open) {
    return (
      <Provided open={open} positions={props.positions}>
        {props.children}
      </Provided>
    );
  }
  if (hasText) return null;
  if (disk.file.toLowerCase().endsWith('.md')) return <ChecklistPage name={name} />;
  const [title, reason] =
    disk.state === 'unreadable'
      ? [`${disk.file} cannot be edited here`, disk.fault]
      : [`There is no routine "${name}"`, 'Its file may have been renamed, archived or removed.'];
  return (
    <Placeholder name={name}>
      <NotFound title={title} href="/routines" label="See all routines">
        {reason}
      </NotFound>
    </Placeholder>
  );
}

function Provided(props: { open: OpenFile; positions: Positions; children: ReactNode }): ReactNode {
  const { open } = props;
  const { name } = open;
  const isDirty = useSyncExternalStore(open.subscribe, () => open.getState().isDirty);
  const file = useSyncExternalStore(open.subscribe, () => open.getState().disk.file);
  const [positions, setPositions] = usePositions(name, props.positions);
  useEffect(() => guardDraft(open), [open]);

  const routineFile = useMemo<RoutineFile>(
    () => ({ name, file, isDirty, save: () => saveFile(open), positions, setPositions }),
    [open, name, file, isDirty, positions, setPositions],
  );
  return (
    <OpenFileContext value={open}>
      <RoutineFileContext value={routineFile}>
        <DocumentContext value={open.document}>{props.children}</DocumentContext>
      </RoutineFileContext>
    </OpenFileContext>
  );
}

function usePositions(name: string, stored: Positions): [Positions, (all: Positions) => void] {
  const [positions, setPositions] = useState(stored);
  const { mutate } = useMutation(
    api.files.setPositions.mutationOptions({
      // In order, so that the last drag is the one that stays.
      scope: { id: `positions ${name}` },
      onError: (error) => toast.error('Could not keep the layout', { id: 'positions', description: messageOf(error) }),
    }),
  );
  const store = useCallback(
    (all: Positions) => {
      setPositions(all);
      mutate({ name, positions: all });
    },
    [name, mutate],
  );
  return [positions, store];
}

/** Leaving needs no question, unless the draft could not be kept. */
function guardDraft(open: OpenFile): () => void {
  const listening = new AbortController();
  const { signal } = listening;
  const onLeave = (event: Event): void => {
    open.keepDraft();
    if (open.getState().isDraftAtRisk) event.preventDefault();
  };
  addEventListener('beforeunload', onLeave, { signal });
  document.addEventListener('visibilitychange', open.keepDraft, { signal });
  addEventListener('storage', ({ key, newValue }) => newValue === null && open.draftWasRemoved(key), { signal });
  return () => listening.abort();
}

function Placeholder({ name, children }: ProviderProps): ReactNode {
  return (
    <>
      <PageHeader parent={{ href: '/routines', label: 'Routines' }} title={name} />
      {children}
    </>
  );
}

function checkContextOf(project: Project, file: string): CheckContext {
  return {
    file,
    agents: new Map(project.agents.map((agent) => [agent.name, agent])),
    brokenAgents: new Map(project.brokenAgents),
    routineNames: new Set(project.routineNames),
    routineCalls: new Map(project.routineCalls),
    config: project.config,
    hasBrokenSettings: project.hasBrokenSettings,
    providers: project.providers,
  };
}
