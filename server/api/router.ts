import { account, session, tokens } from './routers/access';
import { agents } from './routers/agents';
import { artifacts } from './routers/artifacts';
import { audit } from './routers/audit';
import { comments } from './routers/comments';
import { describe } from './routers/describe';
import { events } from './routers/events';
import { files } from './routers/files';
import { healing } from './routers/healing';
import { knowledge } from './routers/knowledge';
import { library } from './routers/library';
import { live } from './routers/live';
import { logs } from './routers/logs';
import { notifications } from './routers/notifications';
import { people } from './routers/people';
import { publishing } from './routers/publishing';
import { replay } from './routers/replay';
import { retention } from './routers/retention';
import { reviews } from './routers/reviews';
import { routines } from './routers/routines';
import { runs } from './routers/runs';
import { schedules } from './routers/schedules';
import { secrets } from './routers/secrets';
import { doctor, providers, sandbox, trust } from './routers/settings';
import { teach } from './routers/teach';
import { tests } from './routers/tests';
import { workers } from './routers/workers';
import { router } from './trpc';

export const appRouter = router({
  session,
  tokens,
  account,
  people,
  routines,
  agents,
  artifacts,
  files,
  library,
  tests,
  replay,
  publishing,
  describe,
  knowledge,
  runs,
  schedules,
  workers,
  reviews,
  comments,
  audit,
  events,
  teach,
  logs,
  healing,
  live,
  providers,
  secrets,
  trust,
  retention,
  sandbox,
  doctor,
  notifications,
});

export type AppRouter = typeof appRouter;
