import { type BenchProject, type BenchServer, inProject } from './project';
import { dataFlow, GATE } from './routines';

/** A served project in which everything is counted in `size`, and what the features need to know of it. */
export interface Scene extends BenchServer {
  /** The text of the routines `flow`, `edited` and `guarded`, each of `size` steps. */
  source: string;
  /** Its routines, as `push` sends them. */
  files: Record<string, string>;
  /** Two runs of `flow`. */
  runs: [string, string];
  /** One is used up by each call. */
  nextReview(): string;
  nextEntry(): string;
}

/** Each has a schedule, a secret and an event of its own. */
const fillerOf = (n: number): string => `description: Report ${n}
schedule: ${n % 60} ${n % 24} 29 2 *
triggers: [{ event: report-${n} }]
workflow:
  - { step: send, agent: shell, inputs: { command: "report ${n} {{ secrets.KEY_${n} }}" } }
`;

function routinesOf(source: string, size: number): Record<string, string> {
  return {
    flow: source,
    edited: source,
    guarded: source,
    gate: GATE,
    small: dataFlow(1),
    hooked: `triggers: [{ webhook: {} }]\n${dataFlow(1)}`,
    ...Object.fromEntries(Array.from({ length: size }, (_, n) => [`report-${n}`, fillerOf(n)])),
  };
}

export function inScene(size: number, work: (scene: Scene, project: BenchProject) => Promise<void>): Promise<void> {
  return inProject((project) => {
    const routines = routinesOf(dataFlow(size), size);
    for (const [name, text] of Object.entries(routines)) project.define(name, text);
    return project.serving(async (server) => work(await setScene(server, routines, size), project));
  });
}

async function setScene(server: BenchServer, routines: Record<string, string>, size: number): Promise<Scene> {
  const { trpc, run } = server;
  const runs: Scene['runs'] = [(await run('flow')).id, (await run('flow')).id];
  await trpc.publishing.protect.mutate({ name: 'guarded' });
  const reviews: string[] = [];
  for (let n = 0; n < size; n++) {
    const [gate] = await Promise.all([
      trpc.runs.execute.mutate({ routine: 'gate', wait: true }),
      trpc.secrets.set.mutate({ name: `KEY_${n}`, value: `the value of key ${n}` }),
      trpc.events.emit.mutate({ name: 'noted', payload: { n } }),
      trpc.comments.add.mutate({ kind: 'run', id: runs[0], text: `Comment ${n}` }),
      trpc.people.invite.mutate({ email: `person-${n}@example.com` }),
      trpc.tokens.create.mutate({ name: `service-${n}`, role: 'viewer' }),
    ]);
    reviews.push(...gate.reviews.map(({ id }) => id));
  }
  const entries = (await trpc.library.list.query()).map(({ name }) => name);
  const files = Object.fromEntries(Object.entries(routines).map(([name, text]) => [`routines/${name}.yaml`, text]));
  return {
    ...server,
    source: dataFlow(size),
    files,
    runs,
    nextReview: () => reviews.pop() ?? '',
    nextEntry: () => entries.pop() ?? '',
  };
}
