import { Bot, Check, KeyRound, Zap } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Outputs } from '@/components/api/client';
import { Badge } from '@/components/ui/badge';
import { setSearchParams } from '@/components/ui/search-params';

export type Entry = Outputs['library']['list'][number];

export function openEntry(name: string): void {
  setSearchParams({ entry: name }, 'push');
}

export function EntryCard({ entry, isInProject }: { entry: Entry; isInProject: boolean }): ReactNode {
  const { name, title, summary, needs, starts } = entry;
  return (
    <li className="relative flex min-w-0 flex-col gap-1 rounded-lg border bg-raised p-3.5 hover:bg-hover">
      <h3 className="font-medium">
        <button type="button" onClick={() => openEntry(name)} className="text-left after:absolute after:inset-0">
          {title}
        </button>
      </h3>
      <p className="line-clamp-3 text-muted text-xs">{summary}</p>
      <div className="mt-auto flex flex-wrap items-center gap-1.5 pt-2">
        <span className="mr-auto font-mono text-2xs text-faint">{name}</span>
        {needs.model && (
          <Badge tone="accent">
            <Bot className="size-3" /> Model
          </Badge>
        )}
        {needs.secrets.length > 0 && (
          <Badge tone="neutral" title={needs.secrets.join(', ')}>
            <KeyRound className="size-3" /> {needs.secrets.length === 1 ? 'Secret' : 'Secrets'}
          </Badge>
        )}
        {starts.length > 0 && (
          <Badge tone="neutral" title={starts.join('\n')}>
            <Zap className="size-3" /> Starts itself
          </Badge>
        )}
        {isInProject && (
          <Badge tone="good">
            <Check className="size-3" /> In the project
          </Badge>
        )}
      </div>
    </li>
  );
}
