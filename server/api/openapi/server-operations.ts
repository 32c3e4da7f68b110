import { z } from 'zod';
import { EXPORT_FORMATS } from '@/server/services/export-formats';
import { exportQuery } from '../rest/export';
import { secretBody, secretPlace } from '../rest/secrets';
import { auditFilter, auditPage } from '../routers/audit';
import { healFilter } from '../routers/healing';
import { invitation } from '../routers/people';
import { ANSWERS, anyObject, listOf, pageOf } from './answers';
import type { Operation } from './operation';

const EXPORTS = Object.values(EXPORT_FORMATS).map(({ type }) => type);

export const ADMIN_OPERATIONS: Operation[] = [
  {
    route: 'GET /api/v1/secrets',
    id: 'listSecrets',
    role: 'viewer',
    summary: "List the secrets' names",
    answer: anyObject.describe('`items`, `missing` and `key_problem`: the names and what uses them, never a value.'),
  },
  {
    route: 'PUT /api/v1/secrets/{environment}/{name}',
    id: 'setSecret',
    role: 'admin',
    summary: 'Store a secret',
    params: secretPlace,
    body: secretBody,
    answer: secretPlace,
  },
  {
    route: 'DELETE /api/v1/secrets/{environment}/{name}',
    id: 'removeSecret',
    role: 'admin',
    summary: 'Remove a secret',
    params: secretPlace,
    answer: secretPlace,
  },
  {
    route: 'GET /api/v1/workers',
    id: 'listWorkers',
    role: 'viewer',
    summary: 'List the servers and workers',
    answer: listOf(anyObject),
  },
  {
    route: 'GET /api/v1/people',
    id: 'listPeople',
    role: 'viewer',
    summary: 'List the people',
    answer: listOf(anyObject),
  },
  {
    route: 'POST /api/v1/invitations',
    id: 'invite',
    role: 'admin',
    summary: 'Invite a person',
    body: invitation,
    answer: anyObject.describe('The invitation, with its `link`.'),
  },
  {
    route: 'DELETE /api/v1/people/{person}',
    id: 'removePerson',
    role: 'admin',
    summary: 'Remove a person, by name or address',
    answer: z.object({ removed: z.unknown() }),
  },
  {
    route: 'GET /api/v1/audit',
    id: 'listAudit',
    role: 'admin',
    summary: 'List the audit log, newest first',
    query: auditPage,
    answer: pageOf(ANSWERS.AuditEntry),
  },
  {
    route: 'GET /api/v1/audit/export',
    id: 'exportAudit',
    role: 'admin',
    summary: 'Download the audit log',
    query: auditFilter.safeExtend(exportQuery.shape),
    answer: EXPORTS,
  },
  {
    route: 'POST /api/v1/backup',
    id: 'backUp',
    role: 'admin',
    summary: 'Download a backup',
    answer: ['application/gzip'],
  },
];

export const MONITORING_OPERATIONS: Operation[] = [
  {
    route: 'GET /api/v1/heals/report',
    id: 'getHealReport',
    role: 'viewer',
    summary: 'Read the figures on healing',
    query: healFilter,
    answer: anyObject.describe('The figures of the healing page.'),
  },
  {
    route: 'GET /api/v1/heals/export',
    id: 'exportHeals',
    role: 'viewer',
    summary: 'Download the diagnosed failures',
    query: healFilter.safeExtend(exportQuery.shape),
    answer: EXPORTS,
  },
  {
    route: 'GET /metrics',
    id: 'getMetrics',
    role: 'viewer',
    summary: 'Read the metrics, for Prometheus',
    answer: ['text/plain'],
  },
  {
    route: 'GET /healthz',
    id: 'getHealth',
    role: null,
    summary: 'Check that the database answers',
    statuses: [200, 503],
    answer: z.object({ status: z.string() }).describe('`ok` with 200, or the fault with 503.'),
  },
  {
    route: 'GET /api/v1/openapi.json',
    id: 'getOpenApi',
    role: 'viewer',
    summary: 'Read this document',
    answer: anyObject.describe('An OpenAPI 3.1 document.'),
  },
];
