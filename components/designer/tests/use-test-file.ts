import { useMutation } from '@tanstack/react-query';
import { useEffect, useState } from 'react';
import { toast } from 'sonner';
import { api, messageOf, type Outputs, queryClient } from '@/components/api/client';
import { type Base, type Draft, Drafts } from '../file/drafts';
import { baseOf } from '../file/open-file';

export type TestFile = ReturnType<typeof useTestFile>;

const draftsOf = (projectId: string): Drafts => new Drafts(`tests-of-${projectId}`);

/** Unsaved tests follow a rename, as the routine's unsaved text does. */
export function renameTestDrafts(projectId: string, from: string, to: string): void {
  const drafts = draftsOf(projectId);
  for (const draft of drafts.all()) if (draft.name === from) drafts.write({ ...draft, name: to });
}

/** A routine's test file with what was typed into it, which this browser keeps until it is saved. */
export function useTestFile(projectId: string, name: string, disk: Outputs['tests']['read']) {
  const [drafts] = useState(() => draftsOf(projectId));
  const [draft, setDraft] = useState<Omit<Draft, 'at'> | undefined>(
    () => drafts.ofThisTab(name) ?? drafts.all().find((each) => each.name === name),
  );
  const [newKey] = useState(() => drafts.newKey());
  const [isComparing, setComparing] = useState(false);
  const saved = baseOf(disk);
  const text = draft?.text ?? saved.text;
  const isDirty = text !== saved.text;

  useEffect(() => {
    if (!draft) return;
    if (!isDirty) {
      drafts.remove(draft.key);
      setDraft(undefined);
    } else if (!drafts.write(draft)) {
      toast.warning('This browser has no room for the unsaved tests. Save them before you close the panel.', {
        id: newKey,
      });
    }
  }, [drafts, draft, isDirty, newKey]);

  const saving = useMutation(
    api.tests.save.mutationOptions({
      async onSuccess({ isSaved, disk }) {
        const queryKey = api.tests.read.queryKey({ name });
        await queryClient.cancelQueries({ queryKey });
        queryClient.setQueryData(queryKey, disk);
        // What was typed meanwhile starts from what was saved.
        if (isSaved) setDraft((draft) => draft && { ...draft, base: baseOf(disk) });
        setComparing(!isSaved);
      },
      onError: (error) => toast.error('Could not save the tests', { description: messageOf(error) }),
    }),
  );
  const edit = (text: string): void => setDraft((draft) => ({ key: newKey, name, base: saved, ...draft, text }));

  return {
    file: disk.file,
    text,
    isDirty,
    isSaving: saving.isPending,
    /** The file has changed since the unsaved text began. */
    conflict: isComparing && draft ? { base: draft.base, theirs: saved } : undefined,
    edit,
    save(mine = text, over: Base = draft?.base ?? saved): void {
      if (saving.isPending || !isDirty) return;
      setDraft({ key: draft?.key ?? newKey, name, text: mine, base: over });
      saving.mutate({ name, text: mine, baseHash: over.hash });
    },
    discard(): void {
      edit(saved.text);
      setComparing(false);
    },
    stopComparing: () => setComparing(false),
  };
}
