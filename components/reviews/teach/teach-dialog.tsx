import { keepPreviousData, useMutation, useQuery } from '@tanstack/react-query';
import { type KeyboardEvent, type ReactNode, useEffect, useId, useRef, useState } from 'react';
import { api, client, messageOf, type Outputs } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { Dialog, DialogFooter } from '@/components/ui/dialog';
import { FIELD_CLASS } from '@/components/ui/fields';
import { KeyHint } from '@/components/ui/key-hint';
import { Notice } from '@/components/ui/notice';
import { isShortcut } from '@/components/ui/shortcuts';
import { hasErrors } from '@/lib/finding';
import { SafeToRepeat } from '../safe-to-repeat';
import { RuleFindings, RuleMatches } from './rule-preview';

interface TeachProps {
  run: string;
  step: string;
  onSaved: (message: string) => void;
  onClose: () => void;
}

const PAUSE_MS = 250;

export function TeachDialog(props: TeachProps): ReactNode {
  const { run, step } = props;
  const draft = useQuery(
    api.teach.draft.queryOptions({ run, step }, { gcTime: 0, staleTime: Number.POSITIVE_INFINITY }),
  );
  return (
    <Dialog
      wide
      title="Teach a rule"
      description={`Drafted from the failure of "${step}" and from what was done about it. Change it as you like.`}
      onClose={props.onClose}
    >
      <Loaded query={draft} what="a draft">
        {(loaded) => <RuleForm {...props} draft={loaded} />}
      </Loaded>
    </Dialog>
  );
}

function RuleForm({
  run,
  step,
  draft,
  onSaved,
  onClose,
}: TeachProps & { draft: Outputs['teach']['draft'] }): ReactNode {
  const id = useId();
  const editor = useRef<HTMLTextAreaElement>(null);
  const [name, setName] = useState(draft.name);
  const [text, setText] = useState(draft.text);
  const [tried, setTried] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setTried(text), PAUSE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  useEffect(() => editor.current?.focus(), []);

  const preview = useQuery({
    queryKey: ['rule-preview', run, step, tried],
    queryFn: ({ signal }) => client.teach.preview.mutate({ run, step, text: tried }, { signal }),
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const findings = preview.data?.findings ?? [];
  const heldBack =
    draft.heldBackBy &&
    `${draft.heldBackBy} is protected, and uses it only after its next publication. Press "Request to publish" on the routine's page.`;
  const save = useMutation(
    api.teach.save.mutationOptions({
      onSuccess: ({ file }) => {
        onSaved(`Saved as ${file}. ${heldBack ?? 'Runs that start from now on use it.'}`);
        onClose();
      },
    }),
  );

  function onKeyDown(event: KeyboardEvent): void {
    if (!isShortcut('confirm', event)) return;
    event.preventDefault();
    if (!save.isPending) save.mutate({ name, text });
  }

  function reveal({ start, end }: { start: number; end: number }): void {
    editor.current?.focus();
    editor.current?.setSelectionRange(start, end);
  }

  return (
    <form className="flex min-h-0 flex-col" onKeyDown={onKeyDown} onSubmit={(event) => event.preventDefault()}>
      <div className="grid min-h-0 overflow-auto border-t md:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
        <div className="min-w-0 space-y-3 p-5">
          <div className="flex items-center gap-1 font-mono text-muted text-xs">
            classifiers/
            <input
              aria-label="File name"
              value={name}
              autoComplete="off"
              spellCheck={false}
              onChange={(event) => setName(event.target.value)}
              className={cn(FIELD_CLASS, 'h-7 min-w-0 px-1.5 text-ink')}
            />
            .yaml
          </div>
          <textarea
            ref={editor}
            aria-label="Rule"
            aria-invalid={hasErrors(findings)}
            aria-describedby={id}
            value={text}
            spellCheck={false}
            autoCapitalize="off"
            wrap="off"
            onChange={(event) => setText(event.target.value)}
            className={cn(
              FIELD_CLASS,
              'field-sizing-content block max-h-96 min-h-48 resize-none bg-sunken py-2 font-mono text-xs leading-5',
            )}
          />
          <div id={id} aria-live="polite" className="empty:hidden">
            <RuleFindings findings={findings} onReveal={reveal} />
          </div>
          {draft.cautions.map((caution) => (
            <Notice key={caution} tone="warn">
              {caution}
            </Notice>
          ))}
          {draft.heldBackBy && (
            <Notice tone="warn">
              {draft.heldBackBy} is protected, and will use this rule only after its next publication.
            </Notice>
          )}
          {draft.waitsForPerson && <SafeToRepeat routine={draft.routine} step={step} />}
        </div>
        <div className="min-w-0 bg-sunken p-5 max-md:border-t md:border-l">
          <Loaded query={preview} what="the matches" skeletonRows={3}>
            {(loaded) => <RuleMatches preview={loaded} />}
          </Loaded>
        </div>
      </div>
      {save.error && (
        <div className="border-t px-5 py-3">
          <Notice tone="bad">{messageOf(save.error)}</Notice>
        </div>
      )}
      <DialogFooter>
        <Button onClick={onClose}>Cancel</Button>
        <Button variant="primary" busy={save.isPending} onClick={() => save.mutate({ name, text })}>
          Save the rule <KeyHint shortcut="confirm" />
        </Button>
      </DialogFooter>
    </form>
  );
}
