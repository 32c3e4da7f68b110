'use client';

import { Send } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { useCan } from '@/components/api/use-can';
import { RoutineFilter } from '@/components/runs/routine-filter';
import { PageHeader } from '@/components/shell/page-header';
import { useActions } from '@/components/ui/actions';
import { Button } from '@/components/ui/button';
import { SearchField, Select } from '@/components/ui/fields';
import { PaneBar } from '@/components/ui/pane-bar';
import { useRowKeys } from '@/components/ui/row-keys';
import { useSearchParam } from '@/components/ui/search-params';
import { Segmented } from '@/components/ui/segmented';
import { OUTCOMES, type Outcome } from '@/lib/triggers/delivery';
import { filterBy, showOnly } from './address';
import { DeliveryList } from './delivery-list';
import { EmitDialog } from './emit-dialog';
import { EventList } from './event-list';
import { OUTCOME_WORDS } from './parts';

const VIEWS = [
  { value: 'events', label: 'Stream' },
  { value: 'deliveries', label: 'Deliveries' },
];

export function EventsPage(): ReactNode {
  const showsDeliveries = useSearchParam('view') === 'deliveries';
  const name = useSearchParam('name');
  const routine = useSearchParam('routine');
  const outcomeParam = useSearchParam('outcome');
  const outcome = OUTCOMES.find((known) => known === outcomeParam);
  const [isEmitting, setEmitting] = useState(false);
  const mayEmit = useCan('operator');
  useActions(() => [{ label: 'Emit an event', act: mayEmit ? () => setEmitting(true) : undefined }]);
  useRowKeys();
  const emit = mayEmit && (
    <Button variant="primary" icon={Send} onClick={() => setEmitting(true)}>
      Emit an event
    </Button>
  );
  return (
    <>
      <PageHeader title="Events" actions={emit} />
      <PaneBar className="h-auto min-h-10 flex-wrap gap-y-1 px-2 py-0.75">
        <Segmented
          label="View"
          className="mr-auto shrink-0"
          value={showsDeliveries ? 'deliveries' : 'events'}
          options={VIEWS}
          onChange={(view) => showOnly(view === 'events' ? {} : { view })}
        />
        {showsDeliveries ? (
          <DeliveryFilters routine={routine} outcome={outcome} />
        ) : (
          <SearchField
            label="Event name"
            value={name ?? ''}
            onSearch={(text) => filterBy({ name: text || undefined })}
          />
        )}
      </PaneBar>
      {showsDeliveries ? (
        <DeliveryList routine={routine} outcome={outcome} />
      ) : (
        <EventList name={name?.trim() || undefined} />
      )}
      {isEmitting && <EmitDialog onClose={() => setEmitting(false)} />}
    </>
  );
}

function DeliveryFilters({ routine, outcome }: { routine?: string; outcome?: Outcome }): ReactNode {
  return (
    <div className="flex min-w-0 gap-2 max-sm:basis-full max-sm:pb-1 max-sm:*:flex-1">
      <RoutineFilter routine={routine} onChange={(routine) => filterBy({ routine })} />
      <Select
        aria-label="Outcome"
        className="h-7 w-36 min-w-0 text-xs"
        value={outcome ?? ''}
        onChange={(event) => filterBy({ outcome: event.target.value || undefined })}
      >
        <option value="">All outcomes</option>
        {OUTCOMES.map((each) => (
          <option key={each} value={each}>
            {OUTCOME_WORDS[each].label}
          </option>
        ))}
      </Select>
    </div>
  );
}
