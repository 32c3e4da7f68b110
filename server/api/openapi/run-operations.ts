import { uploadQuery } from '../rest/artifacts';
import { commentBody, runQuery } from '../rest/history';
import { planBody, resumeBody, startBody } from '../rest/run-bodies';
import { agentCall } from '../routers/agents';
import { logName } from '../routers/logs';
import { ANSWERS, anyObject, listOf, pageOf } from './answers';
import type { Operation } from './operation';

export const START_ROUTINE = {
  route: 'POST /api/v1/routines/{name}/runs',
  id: 'startRun',
  role: 'operator',
  summary: 'Start a routine',
  description:
    'The answer is 200 for a failed run too, so read `status`. Closing the connection does not cancel the run.',
  takesIdempotencyKey: true,
  body: startBody,
  answer: ANSWERS.Run,
} satisfies Operation;

export const CALL_AGENT = {
  route: 'POST /api/v1/agents/{name}',
  id: 'callAgent',
  role: 'operator',
  summary: 'Call one agent',
  description:
    "Starts a run of one step, whose output is `outputs.result`. It needs `author` for built-ins, models that can do more than read, programs that hold a secret, and agents that are not files of the project's own.",
  takesIdempotencyKey: true,
  body: agentCall,
  answer: ANSWERS.Run,
} satisfies Operation;

export const RUN_OPERATIONS: Operation[] = [
  {
    route: 'GET /api/v1/routines',
    id: 'listRoutines',
    role: 'viewer',
    summary: 'List the routines',
    answer: listOf(ANSWERS.Routine),
  },
  START_ROUTINE,
  {
    route: 'POST /api/v1/routines/{name}/plan',
    id: 'planRun',
    role: 'operator',
    summary: 'See what a run would do',
    description: 'Nothing runs and nothing is stored. What only a run can tell reads `«unknown: STEP»`.',
    body: planBody,
    answer: ANSWERS.Plan,
  },
  CALL_AGENT,
  {
    route: 'GET /api/v1/runs',
    id: 'listRuns',
    role: 'viewer',
    summary: 'List runs, newest first',
    description:
      'A page may be short or empty: go on until `next_cursor` is null. Child runs are listed with `children`, `parent` or `routine`.',
    query: runQuery,
    answer: pageOf(ANSWERS.RunSummary),
  },
  { route: 'GET /api/v1/runs/{id}', id: 'getRun', role: 'viewer', summary: 'Read a run', answer: ANSWERS.Run },
  {
    route: 'POST /api/v1/runs/{id}/cancel',
    id: 'cancelRun',
    role: 'operator',
    summary: 'Ask a run to stop',
    statuses: [202],
    answer: ANSWERS.Run,
  },
  {
    route: 'POST /api/v1/runs/{id}/resume',
    id: 'resumeRun',
    role: 'operator',
    summary: 'Ask a run to go on',
    statuses: [202],
    body: resumeBody,
    answer: ANSWERS.Run,
  },
  {
    route: 'GET /api/v1/runs/{id}/log',
    id: 'getRunLog',
    role: 'viewer',
    summary: "Download a run's log",
    query: logName.pick({ step: true }),
    answer: ['text/plain'],
  },
  {
    route: 'GET /api/v1/runs/{id}/compare/{other}',
    id: 'compareRuns',
    role: 'viewer',
    summary: 'Compare two runs',
    answer: anyObject.describe('How the two runs differ.'),
  },
  {
    route: 'GET /api/v1/runs/{id}/comments',
    id: 'listRunComments',
    role: 'viewer',
    summary: "List a run's comments, oldest first",
    answer: listOf(ANSWERS.Comment),
  },
  {
    route: 'POST /api/v1/runs/{id}/comments',
    id: 'commentOnRun',
    role: 'operator',
    summary: 'Comment on a run',
    body: commentBody,
    statuses: [201],
    answer: ANSWERS.Comment,
  },
  {
    route: 'GET /api/v1/runs/{id}/artifacts',
    id: 'listArtifacts',
    role: 'viewer',
    summary: "List a run's artifacts",
    answer: listOf(ANSWERS.Artifact),
  },
  {
    route: 'GET /api/v1/runs/{id}/artifacts/{name}',
    id: 'getArtifact',
    role: 'viewer',
    summary: 'Download an artifact',
    answer: ['*/*'],
  },
  {
    route: 'POST /api/v1/uploads',
    id: 'upload',
    role: 'operator',
    summary: 'Upload a file for a run',
    description: 'The file is the whole body, of up to 1 GB.',
    query: uploadQuery,
    body: 'application/octet-stream',
    statuses: [201],
    answer: ANSWERS.Upload,
  },
];
