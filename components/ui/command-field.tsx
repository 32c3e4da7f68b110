import { Command, useCommandState } from 'cmdk';
import { type ComponentProps, type ReactNode, useEffect, useRef, useState } from 'react';

/** cmdk tells a screen reader of the selected row only once a key has moved it. This field tells of the first row too. */
export function CommandField(props: ComponentProps<typeof Command.Input>): ReactNode {
  const field = useRef<HTMLInputElement>(null);
  const selected = useCommandState(({ value }) => value);
  const [rowId, setRowId] = useState<string>();
  useEffect(() => {
    const root = field.current?.closest('[cmdk-root]');
    setRowId(selected ? root?.querySelector('[cmdk-item][aria-selected=true]')?.id : undefined);
  });
  return (
    <Command.Input {...props} asChild>
      <input ref={field} aria-activedescendant={rowId} />
    </Command.Input>
  );
}
