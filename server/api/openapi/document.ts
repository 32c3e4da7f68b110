import type { JsonObject } from '@/lib/json';
import { ROLES } from '@/lib/roles';
import { VERSION } from '@/server/platform/package';
import type { App } from '@/server/services/app';
import { liveProject } from '@/server/services/publishing/live';
import { asJson, describeOperation, ERRORS, type Operation } from './operation';
import { AGENTS_TAG, describeCall, describeStart, ROUTINES_TAG } from './project-operations';
import { PUBLISHING_OPERATIONS, REVIEW_OPERATIONS } from './review-operations';
import { RUN_OPERATIONS } from './run-operations';
import { Components, SCHEMAS_AT } from './schemas';
import { ADMIN_OPERATIONS, MONITORING_OPERATIONS } from './server-operations';
import { EVENT_OPERATIONS, SCHEDULE_OPERATIONS } from './trigger-operations';

/** By tag. openapi.test.ts fails for a route that is not here. */
const OPERATIONS: Record<string, Operation[]> = {
  Runs: RUN_OPERATIONS,
  Reviews: REVIEW_OPERATIONS,
  Events: EVENT_OPERATIONS,
  Schedules: SCHEDULE_OPERATIONS,
  Publishing: PUBLISHING_OPERATIONS,
  Administration: ADMIN_OPERATIONS,
  Monitoring: MONITORING_OPERATIONS,
};

const GENERAL = Object.entries(OPERATIONS).flatMap(([tag, operations]) =>
  operations.map((operation) => [operation.route, describeOperation(operation, tag)] as const),
);

const RESPONSES = Object.fromEntries(
  Object.values(ERRORS).map(([name, description]) => [
    name,
    { description, content: asJson({ $ref: `${SCHEMAS_AT}Error` }) },
  ]),
);

const TOKEN = {
  type: 'http',
  scheme: 'bearer',
  description: `\`routinely token create NAME --role ROLE\` makes one. An operation names its lowest role: ${ROLES.join(', ')}.`,
};

/** The REST API, with the routines as they would run now: a protected one has its publication's inputs. */
export async function openApiDocument(app: App): Promise<object> {
  const project = await liveProject(app);
  const components = new Components();
  const byName = (a: { name: string }, b: { name: string }): number => a.name.localeCompare(b.name);
  const routines = [...project.routines.values()].flatMap(({ name, routine }) => (routine ? { ...routine, name } : []));
  const operations = [
    ...GENERAL,
    ...routines.sort(byName).map((routine) => describeStart(routine, components)),
    ...[...project.agents.values()].sort(byName).map((agent) => describeCall(agent, components)),
  ];
  const paths: Record<string, JsonObject> = {};
  for (const [route, operation] of operations) {
    const [method = '', path = ''] = route.split(' ');
    paths[path] = { ...paths[path], [method.toLowerCase()]: operation };
  }
  return {
    openapi: '3.1.0',
    info: { title: 'Routinely', version: VERSION, description: 'Starts routines and agents, and reads their runs.' },
    servers: [{ url: app.settings.publicUrl ?? '/' }],
    tags: [...Object.keys(OPERATIONS), ROUTINES_TAG, AGENTS_TAG].map((name) => ({ name })),
    paths,
    components: { securitySchemes: { token: TOKEN }, responses: RESPONSES, schemas: components.schemas },
  };
}
