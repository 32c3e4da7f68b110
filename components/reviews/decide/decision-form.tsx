import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { Button } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { DialogFooter } from '@/components/ui/dialog';
import { FIELD_CLASS, isComposing } from '@/components/ui/fields';
import { KeyHint } from '@/components/ui/key-hint';
import { Notice } from '@/components/ui/notice';
import { isShortcut } from '@/components/ui/shortcuts';

interface DecisionFormProps {
  confirm: string;
  commentHint?: string;
  isBusy: boolean;
  /** Why it was refused, unless a field already says so. */
  fault: string | undefined;
  onSubmit: (comment: string | undefined) => void;
  onClose: () => void;
  children?: ReactNode;
}

/** Enter in a field adds a line. A decision cannot be undone, so it takes the button or a chord. */
export function DecisionForm({
  confirm,
  commentHint,
  isBusy,
  fault,
  onSubmit,
  onClose,
  children,
}: DecisionFormProps): ReactNode {
  const form = useRef<HTMLFormElement>(null);
  const [comment, setComment] = useState('');
  const [tries, setTries] = useState(0);

  function submit(): void {
    if (isBusy) return;
    setTries(tries + 1);
    onSubmit(comment.trim() || undefined);
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || isComposing(event)) return;
    event.stopPropagation();
    if (isShortcut('confirm', event)) {
      event.preventDefault();
      submit();
    } else if (event.target instanceof HTMLInputElement) {
      event.preventDefault();
    }
  }

  useEffect(() => {
    const find = (selector: string): HTMLElement | null | undefined => form.current?.querySelector(selector);
    if (!isBusy) (find('[aria-invalid=true]') ?? find('[aria-invalid]') ?? find('textarea'))?.focus();
  }, [tries, isBusy]);

  return (
    <form
      ref={form}
      noValidate
      className="flex min-h-0 flex-col"
      onKeyDownCapture={onKeyDown}
      onSubmit={(event) => event.preventDefault()}
    >
      <div className="space-y-4 overflow-auto border-t p-5">
        {children}
        <label className="block space-y-1.5">
          <span className="block font-medium">Comment</span>
          <textarea
            rows={1}
            value={comment}
            placeholder={commentHint ?? 'Optional. It is kept with the decision.'}
            onChange={(event) => setComment(event.target.value)}
            className={cn(FIELD_CLASS, 'field-sizing-content block max-h-40 resize-none py-1.25')}
          />
        </label>
        {fault && <Notice tone="bad">{fault}</Notice>}
      </div>
      <DialogFooter>
        <Button onClick={onClose}>Go back</Button>
        <Button variant="primary" busy={isBusy} onClick={submit}>
          {confirm} <KeyHint shortcut="confirm" />
        </Button>
      </DialogFooter>
    </form>
  );
}
