import { initTRPC, type TRPC_ERROR_CODE_KEY, TRPCError } from '@trpc/server';
import { ZodError } from 'zod';
import { hasRole, type Role } from '@/lib/roles';
import { messageOf, outageIn, type Problem, UserError, type UserErrorKind } from '@/server/platform/errors';
import { warn } from '@/server/platform/log';
import type { Actor, App } from '@/server/services/app';
import { announce } from '@/server/services/audit/intents';
import { AUDITED_IN_COMMIT, NOT_AUDITED } from './audited';

export interface Context {
  app: App;
  actor: Actor | undefined;
  /** Recorded as the trigger of the runs that it starts. */
  via: 'page' | 'api' | 'command';
  /** Asks again who the caller is, for answers that outlast a token or a session. */
  identifyAgain?(): Promise<Actor | undefined>;
}

const CODES: Record<UserErrorKind, TRPC_ERROR_CODE_KEY> = {
  invalid: 'BAD_REQUEST',
  'not-found': 'NOT_FOUND',
  conflict: 'CONFLICT',
  unauthenticated: 'UNAUTHORIZED',
  forbidden: 'FORBIDDEN',
  unavailable: 'SERVICE_UNAVAILABLE',
};

const t = initTRPC.context<Context>().create({
  // Keeps stack traces out of answers.
  isDev: false,
  sse: { ping: { enabled: true, intervalMs: 5_000 }, client: { reconnectAfterInactivityMs: 15_000 } },
  errorFormatter: ({ shape, error }) => ({ ...shape, data: { ...shape.data, problems: problemsOf(error) } }),
});

export const router = t.router;

/** The only way to make a procedure, so none exists without a declared right. */
export function procedureFor(role: Role) {
  return t.procedure.use(async ({ ctx, next, path, type }) => {
    const actor: Actor = { ...authorised(ctx.actor, role), via: ctx.via };
    const needsIntent = type === 'mutation' && !(path in NOT_AUDITED || path in AUDITED_IN_COMMIT);
    const intent = needsIntent
      ? await announce(ctx.app.database, actor.name, ctx.via, path).catch((error) => {
          throw toTrpcError(error, path);
        })
      : undefined;
    const result = await next({ ctx: { actor } });
    const error = result.ok ? undefined : toTrpcError(result.error.cause ?? result.error, path);
    const isCutOff = error?.code === 'INTERNAL_SERVER_ERROR' || outageIn(error);
    const ending = isCutOff ? intent?.record() : intent?.withdraw();
    // An intent that stays is recorded later.
    if (ending) await ending.catch((fault) => warn(`cannot close the audit of ${path}`, fault));
    if (error) throw error;
    return result;
  });
}

export function authorised(actor: Actor | undefined, role: Role): Actor {
  if (!actor) {
    const message =
      'Sign in, or send a valid token as "Authorization: Bearer TOKEN". "routinely token create NAME" makes one.';
    throw new TRPCError({ code: 'UNAUTHORIZED', message });
  }
  if (hasRole(actor.role, role)) return actor;
  throw new TRPCError({ code: 'FORBIDDEN', message: `This needs the role "${role}", and you have "${actor.role}".` });
}

export function toTrpcError(error: unknown, doing: string): TRPCError {
  if (error instanceof TRPCError) return error;
  const cause = error instanceof ZodError ? fromZod(error) : error;
  if (cause instanceof UserError) return new TRPCError({ code: CODES[cause.kind], message: cause.message, cause });
  warn(`cannot answer ${doing}`, error);
  const outage = outageIn(error);
  if (outage) {
    const message = `${outage.summary} Try again shortly; the server's log says more.`;
    return new TRPCError({ code: 'SERVICE_UNAVAILABLE', message, cause: outage });
  }
  // Prisma puts the source of the failed query first, and the cause last.
  const message = `The server could not do that: ${messageOf(error).trim().split('\n').at(-1)}`;
  return new TRPCError({ code: 'INTERNAL_SERVER_ERROR', message });
}

function fromZod(error: ZodError): UserError {
  const problems = error.issues.map(({ path, message }) => ({ path: path.join('.'), message }));
  const text = problems.map(({ path, message }) => (path ? `"${path}": ${message}` : message)).join('\n');
  return new UserError('invalid', text, problems);
}

export function problemsOf(error: TRPCError): Problem[] {
  return error.cause instanceof UserError ? error.cause.problems : [];
}
