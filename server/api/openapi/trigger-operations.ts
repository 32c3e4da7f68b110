import { z } from 'zod';
import { eventBody } from '../rest/events';
import { deliveryFilter, eventFilter } from '../routers/events';
import { ticksPage } from '../routers/schedules';
import { ANSWERS, listOf, pageOf } from './answers';
import type { Operation } from './operation';

export const EVENT_OPERATIONS: Operation[] = [
  {
    route: 'POST /api/v1/events',
    id: 'emitEvent',
    role: 'operator',
    summary: 'Emit an event',
    takesIdempotencyKey: true,
    body: eventBody,
    answer: ANSWERS.Event,
  },
  {
    route: 'GET /api/v1/events',
    id: 'listEvents',
    role: 'viewer',
    summary: 'List events',
    description: 'Newest first, or with `after` oldest first from that `number` on.',
    query: eventFilter,
    answer: pageOf(ANSWERS.Event, z.number().int()),
  },
  { route: 'GET /api/v1/events/{id}', id: 'getEvent', role: 'viewer', summary: 'Read an event', answer: ANSWERS.Event },
  {
    route: 'POST /api/v1/hooks/{routine}',
    id: 'deliverWebhook',
    role: 'operator',
    summary: 'Deliver a webhook',
    description:
      "In the place of a token, sign the body with the trigger's secret in `X-Hub-Signature-256`, or send that secret as the token or in `X-Gitlab-Token`. The answer is 202 if a run started.",
    takesIdempotencyKey: true,
    body: '*/*',
    statuses: [200, 202],
    answer: ANSWERS.Verdict,
  },
  {
    route: 'GET /api/v1/deliveries',
    id: 'listDeliveries',
    role: 'viewer',
    summary: 'List what triggers did, newest first',
    query: deliveryFilter,
    answer: pageOf(ANSWERS.Delivery),
  },
];

export const SCHEDULE_OPERATIONS: Operation[] = [
  {
    route: 'GET /api/v1/schedules',
    id: 'listSchedules',
    role: 'viewer',
    summary: 'List the schedules',
    answer: listOf(ANSWERS.Schedule),
  },
  {
    route: 'GET /api/v1/schedules/{routine}',
    id: 'getSchedule',
    role: 'viewer',
    summary: 'Read a schedule',
    answer: ANSWERS.Schedule,
  },
  {
    route: 'GET /api/v1/schedules/{routine}/ticks',
    id: 'listTicks',
    role: 'viewer',
    summary: "List a schedule's ticks, newest first",
    query: ticksPage,
    answer: pageOf(ANSWERS.Tick),
  },
  {
    route: 'POST /api/v1/schedules/{routine}/pause',
    id: 'pauseSchedule',
    role: 'operator',
    summary: 'Pause a schedule',
    answer: ANSWERS.Schedule,
  },
  {
    route: 'POST /api/v1/schedules/{routine}/resume',
    id: 'resumeSchedule',
    role: 'operator',
    summary: 'Resume a schedule',
    answer: ANSWERS.Schedule,
  },
];
