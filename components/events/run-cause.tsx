import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { api } from '@/components/api/client';
import { Loaded } from '@/components/api/loaded';
import { Fact, Facts } from '@/components/ui/section';
import { isJsonObject, type JsonObject } from '@/lib/json';
import type { RunOrigin } from '@/lib/run/report';
import { TRIGGER_TYPES } from '@/lib/triggers/trigger';
import { deliveriesPath, eventPath } from './address';
import { Data, TextLink } from './parts';

/** The webhook, event or run's end that started a run, if one did. */
export function RunCause({ origin }: { origin: RunOrigin }): ReactNode {
  const enabled = TRIGGER_TYPES.some((type) => type === origin.trigger) && !origin.parent;
  const query = useQuery(
    api.events.causeOfRun.queryOptions({ id: origin.id }, { enabled, staleTime: Number.POSITIVE_INFINITY }),
  );
  if (!enabled) return null;
  return (
    <Loaded query={query} what="the run's cause" skeletonRows={1}>
      {(data) =>
        data && (
          <>
            <Facts>
              <Fact name="Cause">
                <Cause origin={origin} data={data} />
              </Fact>
              {Array.isArray(data.chain) && data.chain.length > 0 && (
                <Fact name="Chain">{[...data.chain, origin.routine].join(' → ')}</Fact>
              )}
            </Facts>
            <Data title="Trigger's body" value={data.body ?? null} />
          </>
        )
      }
    </Loaded>
  );
}

function Cause({ origin, data: { event, body, headers } }: { origin: RunOrigin; data: JsonObject }): ReactNode {
  if (isJsonObject(event))
    return <TextLink href={eventPath(String(event.event_id))}>The event {String(event.name)}</TextLink>;
  if (origin.trigger === 'routine' && isJsonObject(body)) {
    return (
      <TextLink href={`/runs/${body.run_id}`}>
        A run of {String(body.routine)} that {body.status === 'cancelled' ? 'was cancelled' : String(body.status)}
      </TextLink>
    );
  }
  const kind = isJsonObject(headers) && headers['x-github-event'];
  return <TextLink href={deliveriesPath(origin.routine)}>A webhook{kind ? `: ${kind}` : ''}</TextLink>;
}
