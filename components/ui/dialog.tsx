import { X } from 'lucide-react';
import { Dialog as Radix } from 'radix-ui';
import { type ReactNode, useState } from 'react';
import { Button, IconButton } from './button';
import { cn } from './cn';

interface DialogProps {
  title: string;
  description: string;
  onClose: () => void;
  wide?: boolean;
  children: ReactNode;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, description, onClose, wide, children }: DialogProps): ReactNode {
  const [opener] = useState(() => document.activeElement);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="fixed inset-0 z-40 bg-scrim" />
        <Radix.Content
          onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
          onEscapeKeyDown={(event) => event.isComposing && event.preventDefault()}
          className={cn(
            'fixed inset-x-3 top-3 z-50 mx-auto flex max-h-[calc(100dvh-1.5rem)] md:top-[10dvh] md:max-h-[82dvh] flex-col rounded-xl border border-line-strong bg-surface shadow-2xl outline-none motion-safe:animate-enter',
            wide ? 'max-w-5xl' : 'max-w-lg',
          )}
        >
          <div className="wrap-anywhere px-5 pt-4 pr-12 pb-4">
            <Radix.Title className="font-semibold text-base">{title}</Radix.Title>
            <Radix.Description className="mt-0.5 line-clamp-5 text-muted">{description}</Radix.Description>
          </div>
          {children}
          <IconButton label="Close" icon={X} onClick={onClose} className="absolute top-3.5 right-3.5" />
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

export function DialogFooter({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-wrap justify-end gap-2 rounded-b-xl border-t bg-sunken px-5 py-3 max-sm:[&>:is(a,button)]:h-10 max-sm:[&>:is(a,button)]:grow">
      {children}
    </div>
  );
}

export function ConfirmDialog(
  props: Omit<DialogProps, 'children'> & { confirm: string; onConfirm: () => void },
): ReactNode {
  function confirm(): void {
    props.onConfirm();
    props.onClose();
  }
  return (
    <Dialog title={props.title} description={props.description} onClose={props.onClose}>
      <DialogFooter>
        <Button onClick={props.onClose}>Go back</Button>
        <Button variant="primary" onClick={confirm}>
          {props.confirm}
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
