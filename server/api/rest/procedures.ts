import type { HttpContext } from '../http-context';
import { appRouter } from '../router';

/** The tRPC procedures, called as whoever sent this request. */
export function procedures(c: HttpContext, signal?: AbortSignal): ReturnType<typeof appRouter.createCaller> {
  return appRouter.createCaller(c.var.context, { signal });
}
