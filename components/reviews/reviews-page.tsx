'use client';

import { ArrowLeft, Inbox as InboxIcon } from 'lucide-react';
import type { ReactNode } from 'react';
import { Loaded } from '@/components/api/loaded';
import { PageHeader } from '@/components/shell/page-header';
import { Button, buttonClass } from '@/components/ui/button';
import { cn } from '@/components/ui/cn';
import { Select } from '@/components/ui/fields';
import { Link } from '@/components/ui/link';
import { PaneBar } from '@/components/ui/pane-bar';
import { setSearchParams } from '@/components/ui/search-params';
import { Segmented } from '@/components/ui/segmented';
import { EmptyState } from '@/components/ui/states';
import { REVIEW_KINDS } from '@/lib/review/review';
import { BulkBar } from './decide/bulk-bar';
import { ReviewList } from './review-list';
import { ReviewPane } from './review-pane';
import { type Inbox, useInbox } from './use-inbox';
import { usePeople } from './use-people';
import { KINDS } from './words';

const VIEWS_ALONE = [
  { value: 'mine', label: 'Open' },
  { value: 'closed', label: 'Closed' },
];

const VIEWS_OF_A_TEAM = [
  { value: 'mine', label: 'Mine' },
  { value: 'open', label: 'All open' },
  { value: 'closed', label: 'Closed' },
];

function show(changes: { status?: string; kind?: string }): void {
  setSearchParams({ id: undefined, ...changes }, 'push');
}

export function ReviewsPage(): ReactNode {
  const inbox = useInbox();
  const { selected, isWide } = inbox;
  const actions = selected && !isWide && (
    <Button icon={ArrowLeft} onClick={() => inbox.select(undefined)}>
      All reviews
    </Button>
  );
  return (
    <>
      <PageHeader title="Reviews" actions={actions} />
      <div className="flex min-h-0 flex-1">
        <div className={cn('flex min-w-0 flex-col', selected ? 'w-96 shrink-0 border-r max-lg:hidden' : 'flex-1')}>
          <Filters inbox={inbox} />
          <List inbox={inbox} />
          <BulkBar inbox={inbox} />
        </div>
        {selected && <ReviewPane key={selected} id={selected} hasKeys={inbox.ticked.size === 0} onNext={inbox.next} />}
      </div>
    </>
  );
}

function Filters({ inbox }: { inbox: Inbox }): ReactNode {
  const { isTeam } = usePeople();
  return (
    <PaneBar className="justify-between pl-2">
      <Segmented
        label="Status"
        value={inbox.status === 'open' && !isTeam ? 'mine' : inbox.status}
        options={
          isTeam ? VIEWS_OF_A_TEAM.filter(({ value }) => value !== 'mine' || inbox.home === 'mine') : VIEWS_ALONE
        }
        onChange={(status) => show({ status: status === 'mine' ? undefined : status })}
      />
      <Select
        aria-label="Kind"
        className="h-7 w-32"
        value={inbox.kind ?? ''}
        onChange={(event) => show({ kind: event.target.value || undefined })}
      >
        <option value="">All kinds</option>
        {REVIEW_KINDS.map((kind) => (
          <option key={kind} value={kind}>
            {KINDS[kind].plural}
          </option>
        ))}
      </Select>
    </PaneBar>
  );
}

function List({ inbox }: { inbox: Inbox }): ReactNode {
  const { query, sections } = inbox;
  return (
    <div className="flex min-h-0 flex-1 flex-col overflow-auto">
      <Loaded query={query} what="the reviews">
        {() =>
          sections.length === 0 ? (
            <NoReviews inbox={inbox} />
          ) : (
            <ReviewList
              sections={sections}
              selected={inbox.selected}
              ticked={inbox.ticked}
              onTick={inbox.tick}
              onSelect={inbox.select}
              onUnfold={inbox.unfold}
            />
          )
        }
      </Loaded>
      {query.hasNextPage && (
        <Button className="m-3" busy={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
          Load older reviews
        </Button>
      )}
    </div>
  );
}

function NoReviews({ inbox: { kind, status } }: { inbox: Inbox }): ReactNode {
  const { isTeam } = usePeople();
  if (isTeam && status === 'mine') {
    const all = <Button onClick={() => show({ status: 'open' })}>Show all open reviews</Button>;
    const title = kind ? `No ${KINDS[kind].plural.toLowerCase()} wait for you` : 'Nothing waits for you';
    return (
      <EmptyState icon={InboxIcon} title={title} action={all}>
        What is assigned to you appears here, with all that you can decide and nobody else has taken.
      </EmptyState>
    );
  }
  if (kind) {
    const clear = <Button onClick={() => show({ kind: undefined })}>Show all kinds</Button>;
    return (
      <EmptyState
        icon={InboxIcon}
        title={`No ${status === 'closed' ? status : 'open'} ${KINDS[kind].plural.toLowerCase()}`}
        action={clear}
      >
        They appear here as they happen.
      </EmptyState>
    );
  }
  const failedRuns = (
    <Link href="/runs?status=failed" className={buttonClass()}>
      See the failed runs
    </Link>
  );
  return status !== 'closed' ? (
    <EmptyState icon={InboxIcon} title="Nothing needs a person" action={failedRuns}>
      Approvals, patches and failures whose heals are spent appear here. A failure with no known cure is fixed on its
      run's page.
    </EmptyState>
  ) : (
    <EmptyState icon={InboxIcon} title="No closed reviews">
      A review is kept here once it is decided, with who decided and why.
    </EmptyState>
  );
}
