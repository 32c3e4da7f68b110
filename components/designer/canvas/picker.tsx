import { Command } from 'cmdk';
import { Search } from 'lucide-react';
import { type DragEvent, type ReactNode, useState } from 'react';
import { CommandField } from '@/components/ui/command-field';
import { formatNumber } from '@/components/ui/format';
import { matching } from '@/components/ui/rank';

export interface Choice {
  key: string;
  label: string;
  detail?: string;
  icon: ReactNode;
  pick(): void;
  onDragStart?(event: DragEvent): void;
}

interface PickerProps {
  title: string;
  placeholder: string;
  choices: Choice[];
  /** What to say when there is nothing to choose from at all. */
  none?: string;
  footer?: string;
  onClose(): void;
}

const MAX_SHOWN = 50;

/** A searchable list over the canvas. It is not modal, so that a choice can be dragged out of it. */
export function Picker({ title, placeholder, choices, none, footer, onClose }: PickerProps): ReactNode {
  const [search, setSearch] = useState('');
  const [isDragging, setIsDragging] = useState(false);
  const matches = matching(choices, search);
  const note =
    matches.length > MAX_SHOWN ? `${formatNumber(matches.length - MAX_SHOWN)} more. Type to narrow.` : footer;
  return (
    <Command
      role="dialog"
      aria-label={title}
      label={placeholder}
      shouldFilter={false}
      loop
      data-dragging={isDragging}
      // It makes way for the drop, but not at once: browsers give up a drag whose source vanishes as it starts.
      onDragStart={() => setTimeout(setIsDragging, 0, true)}
      onDragEnd={() => setIsDragging(false)}
      className="absolute top-11 left-2 z-10 flex max-h-[min(28rem,calc(100%-3.25rem))] w-88 max-w-[calc(100%-1rem)] flex-col rounded-lg border border-line-strong bg-raised shadow-xl outline-none data-[dragging=true]:pointer-events-none data-[dragging=true]:opacity-0 motion-safe:animate-enter"
      onKeyDown={(event) => {
        if (event.key !== 'Escape' || event.nativeEvent.isComposing) return;
        event.preventDefault();
        onClose();
      }}
    >
      <h2 className="shrink-0 truncate px-3 pt-2 font-medium text-faint text-xs">{title}</h2>
      <div className="flex shrink-0 items-center gap-2 border-b px-3">
        <Search className="size-3.5 text-faint" />
        <CommandField
          autoFocus
          value={search}
          onValueChange={setSearch}
          placeholder={placeholder}
          className="h-9 min-w-0 flex-1 outline-none placeholder:text-faint"
        />
      </div>
      <Command.List className="min-h-0 scroll-py-1 overflow-auto p-1">
        <Command.Empty className="wrap-anywhere px-2 py-3 text-muted">
          {choices.length === 0 ? none : `Nothing matches "${search}".`}
        </Command.Empty>
        {matches.slice(0, MAX_SHOWN).map(({ key, label, detail, icon, pick, onDragStart }) => (
          <Command.Item
            key={key}
            value={key}
            draggable={onDragStart !== undefined}
            onDragStart={onDragStart}
            onSelect={() => {
              onClose();
              pick();
            }}
            className="flex cursor-pointer items-center gap-2.5 rounded-md px-2 py-1.5 data-[selected=true]:bg-pressed"
          >
            <span className="grid size-7 shrink-0 place-items-center rounded-md bg-current/10 text-faint">{icon}</span>
            <span className="min-w-0">
              <span className="block truncate font-medium leading-4.5">{label}</span>
              <span className="wrap-anywhere line-clamp-2 text-faint text-xs" title={detail}>
                {detail}
              </span>
            </span>
          </Command.Item>
        ))}
      </Command.List>
      {note && <p className="shrink-0 border-t px-3 py-1.5 text-faint text-xs">{note}</p>}
    </Command>
  );
}
