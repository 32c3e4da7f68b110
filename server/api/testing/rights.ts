// The lowest role that may use each way in. The test that walks them fails for one that is not listed.
// A REST route's role is the one that docs/api.md gives it.

const words = (text) => text.trim().split(/\s+/);

/** By router. */
const PROCEDURES = {
  account: { viewer: 'get rename setPassword createToken revokeToken revokeSignIn' },
  agents: { viewer: 'list', operator: 'execute' },
  artifacts: { viewer: 'list read', operator: 'beginUpload appendUpload finishUpload' },
  audit: { admin: 'list' },
  comments: { viewer: 'list', operator: 'add remove' },
  describe: { author: 'hasProvider round' },
  doctor: { viewer: 'database workers exposure notifications all' },
  events: { viewer: 'list get deliveries delivery causeOfRun publicUrl', operator: 'emit' },
  files: {
    viewer: 'read context history version examples successor archived positions',
    author: 'save restore create import rename archive unarchive setPositions',
  },
  healing: { viewer: 'report preview' },
  knowledge: { viewer: 'list get classify' },
  library: { viewer: 'list get', author: 'install' },
  live: { viewer: 'changes' },
  logs: { viewer: 'isPruned read search' },
  notifications: { viewer: 'ownMail setOwnMail', admin: 'channels add edit remove test deliveries resend trouble' },
  people: {
    viewer: 'directory',
    admin: 'links invite change remove resetLink revokeLink signOut changeGroup deleteGroup',
  },
  providers: { viewer: 'list', admin: 'save remove makeDefault test' },
  publishing: {
    viewer: 'list status preview get history previewRollback',
    author: 'request withdraw push',
    admin: 'protect unprotect rollback',
  },
  replay: { author: 'run toTest step' },
  reviews: { viewer: 'list count get', operator: 'hashes decide assign claim' },
  routines: { viewer: 'list get', author: 'check' },
  runs: {
    viewer: 'list get report compare slot placement root events value follow',
    operator: 'start execute plan cancel resume',
  },
  retention: { viewer: 'status', admin: 'preview confirm prune' },
  sandbox: { viewer: 'status', admin: 'change' },
  workers: { viewer: 'list' },
  schedules: { viewer: 'list get ticks', operator: 'pause resume' },
  secrets: { viewer: 'list usesEnvironments', admin: 'set remove' },
  session: { viewer: 'me', admin: 'createLink' },
  teach: { viewer: 'idempotence', author: 'draft preview save markIdempotent' },
  tests: { viewer: 'read', author: 'run save' },
  tokens: { admin: 'list create revoke' },
  trust: { author: 'list', admin: 'grant revoke' },
};

export const PROCEDURE_RIGHTS = Object.fromEntries(
  Object.entries(PROCEDURES).flatMap(([router, roles]) =>
    Object.entries(roles).flatMap(([role, names]) => words(names).map((name) => [`${router}.${name}`, role])),
  ),
);

/** The routes that are no procedure and no part of the REST API. */
export const OTHER_RIGHTS = {
  'GET /healthz': 'nobody',
  'GET /routine.schema.json': 'nobody',
  'GET /api/auth/sign-in': 'nobody',
  'GET /api/auth/methods': 'nobody',
  'POST /api/auth/password': 'nobody',
  'POST /api/auth/link/read': 'nobody',
  'POST /api/auth/link/accept': 'nobody',
  'GET /api/auth/oidc': 'nobody',
  'GET /api/auth/callback/oidc': 'nobody',
  'GET /metrics': 'viewer',
  'ALL /api/mcp': 'viewer',
  'POST /api/auth/sign-out': 'viewer',
  // Without a signature. With one, see webhooks.test.ts.
  'POST /api/v1/hooks/:routine': 'operator',
};
