import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Select } from '@/components/ui/fields';

interface RoutineFilterProps {
  routine: string | undefined;
  onChange: (routine: string | undefined) => void;
}

export function RoutineFilter({ routine, onChange }: RoutineFilterProps): ReactNode {
  const listed = useQuery(api.routines.list.queryOptions()).data?.routines ?? [];
  // Runs and deliveries outlive their routine's file.
  const names = new Set([...listed.map(({ name }) => name), ...(routine ? [routine] : [])]);
  return (
    <Select
      aria-label="Routine"
      className="h-7 w-48 min-w-0 text-xs"
      value={routine ?? ''}
      onChange={(event) => onChange(event.target.value || undefined)}
    >
      <option value="">All routines</option>
      {[...names].map((name) => (
        <option key={name}>{name}</option>
      ))}
    </Select>
  );
}
