import type { EnvironmentName } from '@/lib/environments';
import { type Json, type JsonObject, sortedJson } from '@/lib/json';
import { UserError } from '@/server/platform/errors';
import { sha256 } from '@/server/platform/hash';
import type { Actor, App } from '../app';
import type { RoutineSource } from '../launch/find-routine';

export interface AgentCalled {
  name: string;
  /** The routine that declares it, if it is not shared. */
  home?: string;
  value: Json;
}

interface KeyedRequest {
  /** It stands for the routine, whose text varies with the value. */
  agentCall?: AgentCalled;
  routine: RoutineSource;
  inputs: JsonObject;
  environment?: EnvironmentName;
  idempotencyKey?: string;
}

/** A key counts for one caller and one routine. The inputs are compared as they were sent, in any order. */
export function idempotencyOf(
  actor: Actor,
  { routine, inputs, environment, idempotencyKey, agentCall }: KeyedRequest,
): { idempotencyKey?: string; requestHash?: string } {
  if (idempotencyKey === undefined) return {};
  return {
    idempotencyKey: sha256(
      JSON.stringify([actor.name, agentCall ? [agentCall.home, agentCall.name] : routine, idempotencyKey]),
    ),
    requestHash: sha256(sortedJson([inputs, environment, agentCall?.value])),
  };
}

/** The id of the run that this request's key has already started, if it has. */
export async function runStartedBy(
  { database }: App,
  actor: Actor,
  request: KeyedRequest,
): Promise<string | undefined> {
  const { idempotencyKey, requestHash } = idempotencyOf(actor, request);
  if (idempotencyKey === undefined) return undefined;
  const run = await database.prisma.run.findUnique({
    where: { idempotencyKey },
    select: { id: true, requestHash: true },
  });
  if (!run || run.requestHash === requestHash) return run?.id;
  throw new UserError(
    'conflict',
    `This Idempotency-Key started run ${run.id}, with other inputs or in another environment. Use a new key.`,
  );
}
