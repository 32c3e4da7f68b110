import { useQuery } from '@tanstack/react-query';
import { useSearchParams } from 'next/navigation';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { FilterGrid, FilterInput, FilterSelect } from '@/components/ui/filter-fields';
import { ENVIRONMENTS } from '@/lib/environments';
import { RUN_TRIGGERS } from '@/lib/run/filter';
import { localTimeZone } from '@/lib/time-zone';

/** The parameters of the address that the fields below set. */
export const FIELD_NAMES = ['person', 'trigger', 'version', 'environment', 'error_type', 'from', 'to'] as const;

export function useRunSearch() {
  const params = useSearchParams();
  const given = (name: string): string | undefined => params.get(name)?.trim() || undefined;
  return {
    person: given('person'),
    trigger: RUN_TRIGGERS.find((known) => known === given('trigger')),
    version: Number(given('version')) || undefined,
    environment: ENVIRONMENTS.find((known) => known === given('environment')),
    error_type: given('error_type'),
    from: given('from'),
    to: given('to'),
    text: given('text'),
    time_zone: localTimeZone(),
  };
}

/** People and service tokens, as runs and the audit log name them. */
export function useActorNames(): string[] {
  const { people = [], services = [] } = useQuery(api.people.directory.queryOptions()).data ?? {};
  return [...people.map(({ name }) => name), ...services.map((name) => `token:${name}`)];
}

export function RunFilters(): ReactNode {
  return (
    <FilterGrid className="border-b px-4 pt-2 pb-3">
      <FilterSelect name="person" label="Started by" options={useActorNames()} />
      <FilterSelect name="trigger" label="Trigger" options={RUN_TRIGGERS} />
      <FilterInput name="version" label="Version" type="number" />
      <FilterSelect name="environment" label="Environment" options={ENVIRONMENTS} />
      <FilterInput name="error_type" label="Error type" />
      <FilterInput name="from" label="From" type="date" />
      <FilterInput name="to" label="To" type="date" />
    </FilterGrid>
  );
}
