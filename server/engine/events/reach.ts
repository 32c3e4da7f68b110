import { DEFAULT_ENVIRONMENT, ENVIRONMENTS, type EnvironmentName } from '@/lib/environments';

// A trial must set nothing real going. So a run's events and its end reach only what ranks no higher than it does:
// drafts rank lowest, and then the environments in their order. An event that a person sends reaches everything.

const DRAFT = 'draft';
const RANKS: string[] = [DRAFT, ...ENVIRONMENTS];

/** Why a run cannot trigger a routine of this environment, if it cannot. */
export function refusalToReach(
  source: { isDraft: boolean; environment: string },
  environment: EnvironmentName = DEFAULT_ENVIRONMENT,
): string | undefined {
  if (RANKS.indexOf(environment) <= RANKS.indexOf(source.isDraft ? DRAFT : source.environment)) return undefined;
  return source.isDraft
    ? 'It came from the run of a draft, which triggers nothing.'
    : `It came from a run in ${source.environment}, which triggers nothing in ${environment}.`;
}

const rankOf = (run: string): string =>
  `array_position('{${RANKS}}'::text[], CASE WHEN ${run}."isDraft" THEN '${DRAFT}' ELSE ${run}.environment END)`;

/** SQL that is true where an event of the run `sourceId`, which may be null, counts for a wait of the run `waiterId`. */
export function reachesSql(sourceId: string, waiterId: string): string {
  return `NOT EXISTS (SELECT 1 FROM "Run" source, "Run" waiter
    WHERE source.id = ${sourceId} AND waiter.id = ${waiterId} AND ${rankOf('waiter')} > ${rankOf('source')})`;
}
