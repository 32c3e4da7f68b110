import { ChevronRight, SearchX } from 'lucide-react';
import type { ReactNode } from 'react';
import type { Outputs } from '@/components/api/client';
import { Badge } from '@/components/ui/badge';
import { Button } from '@/components/ui/button';
import { useRowKeys } from '@/components/ui/row-keys';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { EmptyState } from '@/components/ui/states';
import { familyOf } from '@/lib/heal/rules/rule';
import { openArticle, search } from './place';

type Listed = Outputs['knowledge']['list'][number];

interface ListProps {
  articles: Listed[];
  current: string | undefined;
}

/** By family, or while there is a search in the order of their fit. */
export function ArticleList({ articles, text, current }: ListProps & { text: string }): ReactNode {
  useRowKeys();
  const chosen = useSearchParam('family') ?? (current && familyOf(current));
  if (articles.length === 0) {
    const clear = <Button onClick={() => search('')}>Clear the search</Button>;
    return (
      <EmptyState icon={SearchX} title={`No article matches "${text}"`} action={clear}>
        Names, titles, text and rules are searched. For a whole error message, use Classify an error.
      </EmptyState>
    );
  }
  const families = [...new Set(articles.map(({ errorType }) => familyOf(errorType)))];
  return (
    <>
      <p role="status" className="px-2 py-1.5 text-faint text-xs tabular-nums">
        {articles.length} {articles.length === 1 ? 'article' : 'articles'}
      </p>
      {text ? (
        <Rows articles={articles} current={current} />
      ) : (
        families.map((family) => (
          <Family
            key={family}
            name={family}
            isOpen={family === chosen}
            articles={articles.filter(({ errorType }) => familyOf(errorType) === family)}
            current={current}
          />
        ))
      )}
    </>
  );
}

function Family({ name, isOpen, articles, current }: ListProps & { name: string; isOpen: boolean }): ReactNode {
  return (
    <section aria-label={name}>
      <h2>
        <button
          type="button"
          data-row
          aria-expanded={isOpen}
          onClick={() => setSearchParams({ family: isOpen ? '' : name })}
          className="group flex h-7.5 w-full items-center gap-1.5 rounded-md px-2 font-medium hover:bg-hover"
        >
          <ChevronRight className="size-3.5 text-faint transition-transform group-aria-expanded:rotate-90" />
          <span className="truncate">{name}</span>{' '}
          {articles.some(({ isOwn }) => isOwn) && <Badge tone="accent">Project</Badge>}{' '}
          <span className="ml-auto font-normal text-faint text-xs tabular-nums">{articles.length}</span>
        </button>
      </h2>
      {isOpen && (
        <div className="mb-1 ml-3.75 border-l pl-1">
          <Rows articles={articles} current={current} />
        </div>
      )}
    </section>
  );
}

function reveal(row: HTMLElement | null): void {
  row?.scrollIntoView({ block: 'nearest' });
}

function Rows({ articles, current }: ListProps): ReactNode {
  return articles.map(({ errorType, title, isOwn, excerpt }) => (
    <button
      key={errorType}
      ref={errorType === current ? reveal : undefined}
      type="button"
      data-row
      aria-current={errorType === current || undefined}
      onClick={() => openArticle(errorType)}
      className="block w-full shrink-0 rounded-md px-2 py-1.5 text-left hover:bg-hover aria-[current]:bg-pressed"
    >
      <span className="wrap-anywhere line-clamp-2">{title}</span>{' '}
      <span className="flex items-center justify-between gap-2">
        <span className="truncate font-mono text-2xs text-faint">{errorType}</span>{' '}
        {isOwn && <Badge tone="accent">Project</Badge>}
      </span>{' '}
      {excerpt && <span className="wrap-anywhere mt-0.5 line-clamp-2 text-muted text-xs">{excerpt}</span>}
    </button>
  ));
}
