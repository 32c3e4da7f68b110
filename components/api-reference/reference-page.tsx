'use client';

import { useQuery } from '@tanstack/react-query';
import { ChevronRight, Download, SearchX } from 'lucide-react';
import { Fragment, type ReactNode, useEffect, useRef } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { Badge } from '@/components/ui/badge';
import { Button, buttonClass } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { Link } from '@/components/ui/link';
import { setSearchParams, useSearchParam } from '@/components/ui/search-params';
import { ShowMore } from '@/components/ui/show-more';
import { EmptyState } from '@/components/ui/states';
import { TONE_TEXT, type Tone } from '@/components/ui/tone';
import { type ApiDocument, DOCUMENT_PATH, fetchDocument, groupRoutes, type Route } from './document';
import { RouteDetails } from './route-details';

const METHOD_TONES: Record<string, Tone> = { GET: 'accent', POST: 'good', PUT: 'warn', DELETE: 'bad' };

export function ReferencePage(): ReactNode {
  // Under the agents' key, so that it is fetched again when the project changes.
  const query = useQuery({ queryKey: [...api.agents.pathKey(), DOCUMENT_PATH], queryFn: fetchDocument });
  const text = useSearchParam('q') ?? '';
  return (
    <>
      <div className="flex flex-wrap items-end gap-x-4 gap-y-3">
        <div className="min-w-64 flex-1">
          <h2 className="font-semibold">API reference</h2>
          <p className="text-muted text-xs">
            A request carries a token, which you can make under{' '}
            <Link href="/settings/account" className="text-accent underline">
              Account
            </Link>
            . Each route shows the lowest role that may use it. An error is{' '}
            <code className="whitespace-nowrap">{'{ error: { code, message, problems } }'}</code>.
          </p>
        </div>
        <a href={DOCUMENT_PATH} download className={buttonClass()}>
          <Download className="size-3.5" />
          OpenAPI
        </a>
      </div>
      <Loaded query={query} what="the API reference">
        {(document) => <Groups document={document} text={text} />}
      </Loaded>
    </>
  );
}

function Groups({ document, text }: { document: ApiDocument; text: string }): ReactNode {
  const chosen = useSearchParam('route');
  const groups = groupRoutes(document, text);
  if (groups.length === 0) {
    const clear = <Button onClick={() => setSearchParams({ q: undefined })}>Clear the search</Button>;
    return (
      <EmptyState icon={SearchX} title={`No route matches "${text}"`} action={clear}>
        Methods, paths and descriptions are searched.
      </EmptyState>
    );
  }
  return groups.map(([tag, routes]) => (
    <section key={tag} aria-label={tag}>
      <h2 className="mb-2.5 font-semibold">{tag}</h2>
      <div className="overflow-hidden rounded-lg border">
        <ShowMore
          items={routes}
          first={Math.max(50, routes.findIndex(({ operationId }) => operationId === chosen) + 1)}
          className="border-t p-1.5"
        >
          {(shown) => (
            <ul className="divide-y">
              {shown.map((route) => (
                <RouteRow
                  key={route.operationId}
                  document={document}
                  route={route}
                  isOpen={route.operationId === chosen}
                />
              ))}
            </ul>
          )}
        </ShowMore>
      </div>
    </section>
  ));
}

/** It wraps after a slash, and not inside a word. */
function Path({ path }: { path: string }): ReactNode {
  const parts = decodeURIComponent(path).split(/(?<=\/)/);
  return parts.map((part, index) => (
    <Fragment key={index}>
      {part}
      <wbr />
    </Fragment>
  ));
}

function RouteRow({ document, route, isOpen }: { document: ApiDocument; route: Route; isOpen: boolean }): ReactNode {
  const { method, path, summary, operationId } = route;
  const button = useRef<HTMLButtonElement>(null);
  // For a link to it, and for when a long one above it closes.
  useEffect(() => {
    if (!isOpen) return;
    button.current?.parentElement?.scrollIntoView({ block: 'nearest' });
    button.current?.scrollIntoView({ block: 'nearest' });
  }, [isOpen]);
  return (
    <li>
      <button
        ref={button}
        type="button"
        aria-expanded={isOpen}
        onClick={() => setSearchParams({ route: isOpen ? undefined : operationId })}
        className="flex w-full items-center gap-2 px-3 py-2 text-left text-xs -outline-offset-2 hover:bg-hover"
      >
        <ChevronRight className={cn('size-3.5 shrink-0 text-faint', isOpen && 'rotate-90')} />
        <span className={cn('w-11 shrink-0 font-mono font-semibold', TONE_TEXT[METHOD_TONES[method] ?? 'neutral'])}>
          {method}
        </span>{' '}
        <span className="flex min-w-0 flex-1 gap-x-3 max-md:flex-col">
          <span className="wrap-anywhere shrink-0 font-mono md:w-84">
            <Path path={path} />
          </span>{' '}
          <span className="wrap-anywhere text-muted">{summary}</span>
        </span>{' '}
        <Badge tone="neutral">{route['x-role'] ?? 'open'}</Badge>
      </button>
      {isOpen && <RouteDetails document={document} route={route} />}
    </li>
  );
}
