import { randomUUID } from 'node:crypto';
import type { Scene } from './scene';

type Call = (scene: Scene) => Promise<unknown>;

/** The interfaces that a feature has. */
interface Ways {
  tRPC?: Call;
  REST?: Call;
  MCP?: Call;
  command?(scene: Scene): string[];
  page?(scene: Scene): string;
}

const rest =
  (path: string, body?: unknown, method?: string): Call =>
  ({ read }) =>
    read(`/api/v1${path}`, body, method);

const mcp =
  (method: string, params = {}): Call =>
  async ({ read }) => {
    const answer = await read('/api/mcp', { jsonrpc: '2.0', id: 1, method, params });
    if (!answer.includes('"result"') || answer.includes('"isError":true')) throw new Error(`${method}: ${answer}`);
  };

const words = (line: string) => (): string[] => line.split(' ');

async function save({ trpc, source }: Scene, name: string): Promise<void> {
  const file = await trpc.files.read.query({ name });
  await trpc.files.save.mutate({
    name,
    baseHash: file.state === 'text' ? file.hash : null,
    text: `${source}# ${randomUUID()}\n`,
  });
}

/** Those with no suite of their own. */
export const FEATURES: Record<string, Ways> = {
  overview: { page: () => '/' },
  'list routines': {
    tRPC: ({ trpc }) => trpc.routines.list.query(),
    REST: rest('/routines'),
    MCP: mcp('tools/list'),
    page: () => '/routines',
  },
  'run a small routine': {
    tRPC: ({ trpc }) => trpc.runs.execute.mutate({ routine: 'small', wait: true }),
    REST: ({ run }) => run('small'),
    MCP: mcp('tools/call', { name: 'small', arguments: {} }),
    command: words('run small'),
  },
  plan: {
    tRPC: ({ trpc }) => trpc.runs.plan.mutate({ routine: 'flow' }),
    REST: rest('/routines/flow/plan', {}),
    command: words('run flow --dry-run'),
  },
  replay: { tRPC: ({ trpc }) => trpc.replay.run.mutate({ name: 'flow' }), command: words('replay flow') },
  'a run as a test': {
    tRPC: ({ trpc, runs }) => trpc.replay.toTest.mutate({ run: runs[0] }),
    command: ({ runs }) => ['runs', 'to-test', runs[0], '--print'],
  },
  'list runs': {
    tRPC: ({ trpc }) => trpc.runs.list.query({}),
    REST: rest('/runs'),
    command: words('runs list'),
    page: () => '/runs',
  },
  'show a run': {
    tRPC: ({ trpc, runs }) => trpc.runs.report.query({ id: runs[0] }),
    REST: ({ read, runs }) => read(`/api/v1/runs/${runs[0]}`),
    command: ({ runs }) => ['runs', 'show', runs[0]],
    page: ({ runs }) => `/runs/${runs[0]}`,
  },
  'compare runs': {
    tRPC: ({ trpc, runs: [a, b] }) => trpc.runs.compare.query({ a, b }),
    REST: ({ read, runs: [a, b] }) => read(`/api/v1/runs/${a}/compare/${b}`),
    command: ({ runs }) => ['runs', 'compare', ...runs],
    page: ({ runs: [a, b] }) => `/runs/compare?a=${a}&b=${b}`,
  },
  'list comments': {
    tRPC: ({ trpc, runs }) => trpc.comments.list.query({ kind: 'run', id: runs[0] }),
    REST: ({ read, runs }) => read(`/api/v1/runs/${runs[0]}/comments`),
    command: ({ runs }) => ['runs', 'comments', runs[0]],
  },
  'list reviews': {
    tRPC: ({ trpc }) => trpc.reviews.list.query({}),
    REST: rest('/reviews'),
    command: words('reviews list'),
    page: () => '/reviews',
  },
  approve: {
    tRPC: ({ trpc, nextReview }) =>
      trpc.reviews.decide.mutate({ ids: [nextReview()], decision: { action: 'approve' } }),
    REST: ({ read, nextReview }) => read(`/api/v1/reviews/${nextReview()}/decide`, { action: 'approve' }),
    command: ({ nextReview }) => ['reviews', 'approve', nextReview()],
  },
  'save a routine': { tRPC: (scene) => save(scene, 'edited') },
  'list its versions': { tRPC: ({ trpc }) => trpc.files.history.query({ name: 'edited' }) },
  'plan a push': {
    tRPC: ({ trpc, files }) => trpc.publishing.push.mutate({ files, dryRun: true }),
    REST: ({ read, files }) => read('/api/v1/push', { files, dryRun: true }),
  },
  'save a draft': { tRPC: (scene) => save(scene, 'guarded') },
  'preview a publication': {
    tRPC: ({ trpc }) => trpc.publishing.preview.query({ name: 'guarded' }),
    command: words('publish diff guarded'),
  },
  'list protections': {
    tRPC: ({ trpc }) => trpc.publishing.list.query(),
    REST: rest('/protected'),
    command: words('publish list'),
  },
  'list secrets': {
    tRPC: ({ trpc }) => trpc.secrets.list.query(),
    REST: rest('/secrets'),
    command: words('secret list'),
    page: () => '/settings/secrets',
  },
  'set a secret': {
    tRPC: ({ trpc }) => trpc.secrets.set.mutate({ name: 'KEY_0', value: randomUUID() }),
    REST: rest('/secrets/development/KEY_0', { value: 'another value' }, 'PUT'),
  },
  'list schedules': {
    tRPC: ({ trpc }) => trpc.schedules.list.query(),
    REST: rest('/schedules'),
    command: words('schedules list'),
  },
  'pause a schedule': {
    tRPC: ({ trpc }) => trpc.schedules.pause.mutate({ routine: 'report-0' }),
    REST: rest('/schedules/report-1/pause', {}),
    command: words('schedules pause report-2'),
  },
  webhook: { REST: rest('/hooks/hooked', { action: 'opened' }) },
  'emit an event': {
    tRPC: ({ trpc }) => trpc.events.emit.mutate({ name: 'noted' }),
    REST: rest('/events', { name: 'noted' }),
    command: words('events emit noted'),
  },
  'list events': {
    tRPC: ({ trpc }) => trpc.events.list.query({}),
    REST: rest('/events'),
    command: words('events list'),
    page: () => '/events',
  },
  'list agents': { tRPC: ({ trpc }) => trpc.agents.list.query(), command: words('list-agents'), page: () => '/agents' },
  'call an agent': {
    tRPC: ({ trpc }) => trpc.agents.execute.mutate({ name: 'set', inputs: { n: 1 } }),
    REST: rest('/agents/set', { inputs: { n: 1 } }),
  },
  'heal report': { REST: rest('/heals/report'), page: () => '/healing' },
  'search the articles': {
    tRPC: ({ trpc }) => trpc.knowledge.list.query({ search: 'limit' }),
    page: () => '/knowledge',
  },
  'list people and invitations': {
    tRPC: ({ trpc }) => Promise.all([trpc.people.directory.query(), trpc.people.links.query()]),
    REST: rest('/people'),
    command: words('people list'),
    page: () => '/settings/people',
  },
  'list tokens': { tRPC: ({ trpc }) => trpc.tokens.list.query(), command: words('token list') },
  'audit log': {
    tRPC: ({ trpc }) => trpc.audit.list.query({}),
    REST: rest('/audit'),
    command: words('audit'),
    page: () => '/settings/audit',
  },
  doctor: { tRPC: ({ trpc }) => trpc.doctor.all.query(), page: () => '/settings' },
  metrics: { REST: ({ read }) => read('/metrics') },
  OpenAPI: { REST: rest('/openapi.json'), page: () => '/settings/api' },
  'list the library': {
    tRPC: ({ trpc }) => trpc.library.list.query(),
    command: words('init --list-templates'),
    page: () => '/library',
  },
  'install from the library': { tRPC: ({ trpc, nextEntry }) => trpc.library.install.mutate({ name: nextEntry() }) },
};
