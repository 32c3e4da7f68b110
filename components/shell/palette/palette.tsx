import { Command } from 'cmdk';
import { useRouter } from 'next/navigation';
import type { ComponentProps, ReactNode } from 'react';
import { CommandField } from '@/components/ui/command-field';
import { KeyHint } from '@/components/ui/key-hint';
import { matching, rankOf } from '@/components/ui/rank';
import { type Entry, type Group, useCommandGroups } from './entries';
import { useFound } from './found';
import type { PaletteProps } from './frame';

const MOST_IN_A_GROUP = 6;

interface Props extends PaletteProps {
  field: Pick<ComponentProps<'input'>, 'placeholder' | 'className'>;
  text: string;
  onText: (text: string) => void;
  onLeave: () => void;
}

export function Palette({ field, text, onText, onLeave, ...host }: Props): ReactNode {
  const router = useRouter();
  const search = text.trim();
  const commands = useCommandGroups(host);
  const { named, runs, note } = useFound(search, host);
  const groups = search ? [...bestFirst([...commands, ...named], search), runs] : commands;

  function choose({ href, act }: Entry): void {
    onLeave();
    if (href) router.push(href);
    act?.();
  }

  return (
    <Command label="Search" shouldFilter={false} vimBindings={false} loop className="outline-none">
      <CommandField {...field} value={text} onValueChange={onText} />
      <Command.List label="Results" className="max-h-[min(26rem,55dvh)] scroll-pt-9 scroll-pb-1.5 overflow-auto px-1.5">
        {groups
          .filter(({ entries }) => entries.length > 0)
          .map(({ title, entries }) => (
            <Command.Group
              key={title}
              heading={<div className="px-2.5 pt-2.5 pb-1 font-medium text-faint text-xs">{title}</div>}
              value={title}
              className="last:pb-1.5"
            >
              {entries.map((entry) => {
                const value = `${title} ${entry.key ?? entry.label}`;
                return <Row key={value} value={value} entry={entry} onSelect={() => choose(entry)} />;
              })}
            </Command.Group>
          ))}
      </Command.List>
      <p role="status" className="px-4 py-2.5 text-faint text-xs empty:p-0">
        {note}
      </p>
    </Command>
  );
}

/** Enter takes the first row, so the group with the best match leads. */
function bestFirst(groups: Group[], search: string): Group[] {
  const best = ({ entries }: Group): number => Math.min(...entries.map((entry) => rankOf(entry, search)));
  return groups
    .map(({ title, entries }) => ({ title, entries: matching(entries, search).slice(0, MOST_IN_A_GROUP) }))
    .filter(({ entries }) => entries.length > 0)
    .sort((a, b) => best(a) - best(b));
}

function Row({ value, entry, onSelect }: { value: string; entry: Entry; onSelect: () => void }): ReactNode {
  return (
    <Command.Item
      value={value}
      onSelect={onSelect}
      className="flex h-9 cursor-pointer items-center gap-2.5 rounded-md px-2.5 text-faint data-[selected=true]:bg-pressed max-md:h-11"
    >
      <span className="shrink-0 *:size-4">{entry.icon}</span>
      <span className="truncate text-ink">{entry.label}</span>{' '}
      <span className="flex-1 truncate text-xs">{entry.detail}</span>
      {entry.shortcut && <KeyHint shortcut={entry.shortcut} />}
    </Command.Item>
  );
}
