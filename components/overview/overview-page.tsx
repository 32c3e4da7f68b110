'use client';

import { useQuery } from '@tanstack/react-query';
import { CircleCheck, Coffee } from 'lucide-react';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { CARD_GRID, Card, CardRows, CardsSkeleton } from '@/components/healing/card';
import { DeliveryTrouble } from '@/components/notifications/delivery-trouble';
import { RunTable } from '@/components/runs/run-table';
import { SchedulesCard } from '@/components/schedules/schedules-card';
import { PageHeader } from '@/components/shell/page-header';
import { ReviewsCard, StatusCard } from './cards';
import { SpendingCard } from './spending';
import { Trend } from './trend';
import { Welcome } from './welcome';

export function OverviewPage(): ReactNode {
  const recent = useQuery(api.runs.list.queryOptions({ limit: 5 }));
  return (
    <>
      <PageHeader title="Overview" />
      <div className="relative flex flex-1 flex-col overflow-auto">
        <DeliveryTrouble />
        <Loaded query={recent} what="the overview" skeleton={<CardsSkeleton />}>
          {({ items }) =>
            items.length === 0 ? (
              <Welcome />
            ) : (
              <div className={CARD_GRID}>
                <ReviewsCard />
                <StatusCard
                  title="In progress"
                  statuses={['running', 'waiting', 'queued']}
                  icon={Coffee}
                  empty="Nothing is running."
                />
                <SchedulesCard />
                <Trend />
                <SpendingCard />
                <StatusCard title="Failed" statuses={['failed']} icon={CircleCheck} empty="No run has failed." />
                <Card title="Recent runs" link={{ href: '/runs', label: 'See all' }}>
                  <CardRows>
                    <RunTable label="Recent runs" runs={items} />
                  </CardRows>
                </Card>
              </div>
            )
          }
        </Loaded>
      </div>
    </>
  );
}
