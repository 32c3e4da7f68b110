import type { Outputs } from '@/components/api/client';

export type Directory = Outputs['people']['directory'];
export type Person = Directory['people'][number];

/** The line under a person's display name. */
export function personDetail({ name, displayName, email, groups }: Person): string {
  return [name !== displayName && name, email, groups.join(', ')].filter(Boolean).join(' · ');
}
