// npx tsx scripts/backup-fixture.ts
// Makes a backup of a small project with the built command, and stores what the API says of it. The files are named
// after the newest migration. It takes up to a minute, since it waits for a schedule's tick.

import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { hostname, tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';
import { gunzipSync } from 'node:zlib';
import { readMigrations } from '@/server/platform/database/migrate';
import { PACKAGE_DIR } from '@/server/platform/package';
import { answerTo, type Expectation, FIXTURE_SECRET, FIXTURES_DIR } from '@/server/services/backup/testing/fixture';

const KEY = 'the key of the backup fixtures';

const FILES: Record<string, string> = {
  'routinely.yaml': 'config: { region: 华东 }\n',
  'agents/echo.yaml': 'description: Gives back its input\ncommand: [cat]\n',
  'routines/release.yaml': `
inputs: { note: { type: string } }
artifacts: [{ name: notes, type: file, path: notes.txt }]
workflow:
  - { step: write, agent: shell, outputs: [notes], inputs: { command: "echo 发布说明 > notes.txt" } }
  - { step: keep, agent: echo, inputs: { note: "{{ inputs.note }}" } }
  - { step: ask, agent: approval, depends_on: [write, keep], inputs: { title: 可以发布吗？ } }
  - step: ship
    agent: shell
    depends_on: [ask, notes]
    inputs: { command: "cat notes.txt; printf %s {{ secrets.DEPLOY_TOKEN }} | wc -c | tr -d ' '" }
outputs: { shipped: "{{ workflow.ship.output.stdout }}", note: "{{ workflow.keep.output.note }}" }`,
  'routines/报告.yaml': `
inputs: { text: { type: string } }
artifacts: [{ name: bytes, type: file, path: bytes.bin }]
workflow:
  - { step: large, agent: set, inputs: { text: "{{ inputs.text }}" } }
  - { step: print, agent: shell, outputs: [bytes], inputs: { command: "seq 50; printf '中\\\\0文\\\\n'; (head -c 600000 /dev/zero; printf '\\\\377\\\\n') > bytes.bin" } }
  - { step: each, agent: set, for_each: [1, 2], inputs: { n: "{{ item }}" } }
  - { step: child, agent: small }
  - { step: tell, agent: emit, inputs: { event: report.made, payload: { by: 报告 } } }
outputs: { text: "{{ workflow.large.output.text }}" }`,
  'routines/small.yaml': 'workflow: [{ step: one, agent: echo, cache: 1h, inputs: { n: 1 } }]\n',
  'routines/flaky.yaml': `
workflow:
  - { step: fetch, agent: shell, idempotent: true, inputs: { command: "test -e tried || { touch tried; echo 'Error: read ECONNRESET' >&2; exit 1; }" } }`,
  'routines/broken.yaml': 'workflow: [{ step: fail, agent: shell, inputs: { command: "echo 坏了 >&2; exit 3" } }]\n',
  'routines/slow.yaml': 'concurrency: 1\nworkflow: [{ step: sleep, agent: shell, inputs: { command: sleep 600 } }]\n',
  'routines/listener.yaml': 'triggers: [{ event: report.made }]\nworkflow: [{ step: hear, agent: set }]\n',
  'routines/minutely.yaml': 'schedule: "* * * * *"\nworkflow: [{ step: tick, agent: set }]\n',
};

const dir = mkdtempSync(join(tmpdir(), 'routinely-fixture-'));
const cli = join(PACKAGE_DIR, 'dist', 'cli.js');
const env = { PATH: process.env.PATH, HOME: dir, ROUTINELY_SECRET_KEY: KEY } as unknown as NodeJS.ProcessEnv;
const command = (args: string[], input = ''): string =>
  execFileSync(process.execPath, [cli, ...args], { cwd: dir, env, input, encoding: 'utf8' }).trim();

function write(file: string, text: string): void {
  mkdirSync(dirname(join(dir, file)), { recursive: true });
  writeFileSync(join(dir, file), text);
}

async function until(what: string, isSo: () => Promise<boolean>): Promise<void> {
  for (const end = Date.now() + 120_000; !(await isSo()); await sleep(200))
    if (Date.now() > end) throw new Error(`Waited in vain for ${what}.`);
}

let url = '';
async function serve(): Promise<() => Promise<unknown>> {
  const child = spawn(process.execPath, [cli, 'serve', '--port', '0', '--name', 'fixture'], {
    cwd: dir,
    env,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  const exited = once(child, 'exit');
  process.once('exit', () => child.kill('SIGKILL'));
  for await (const line of createInterface(child.stdout)) {
    url = /http:\/\/[^/\s]+/.exec(line)?.[0] ?? '';
    if (url) break;
  }
  return () => (child.kill('SIGKILL') ? exited : Promise.resolve());
}

process.once('exit', () => rmSync(dir, { recursive: true, force: true }));
for (const [file, text] of Object.entries(FILES)) write(file, text);
const token = command(['token', 'create', 'fixture', '--role', 'admin']);
const slack = createServer((_, response) => response.end('ok'));
await once(slack.listen(0, '127.0.0.1'), 'listening');

// biome-ignore lint/suspicious/noExplicitAny: each route has an answer of its own
async function call(path: string, body?: object, method = body ? 'POST' : 'GET'): Promise<any> {
  const address = `${url}${path.startsWith('/api/') ? '' : '/api/v1'}${path}`;
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json' };
  const response = await fetch(address, { method, headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error(`${path} answers ${response.status}: ${await response.text()}`);
  return response.json();
}
const reaches = (id: string, status: string) =>
  until(`${id} to be ${status}`, async () => (await call(`/runs/${id}`)).status === status);
const hasItems = (path: string) => until(path, async () => (await call(path)).items.length > 0);
async function run(routine: string, status: string, inputs = {}): Promise<string> {
  const { id } = await call(`/routines/${routine}/runs`, { inputs });
  await reaches(id, status);
  return id;
}
const isSleeping = (id: string) =>
  until('the step to start', async () => JSON.stringify((await call(`/runs/${id}`)).steps).includes('"running"'));

// A crash cuts a step off, which leaves its run to a person.
let kill = await serve();
const cutOff = await run('slow', 'running');
await isSleeping(cutOff);
await kill();
kill = await serve();
await reaches(cutOff, 'needs_review');

await call('/secrets/development/DEPLOY_TOKEN', { value: FIXTURE_SECRET }, 'PUT');
for (const role of ['operator', 'viewer']) {
  const { link } = await call('/invitations', { email: `${role}-1@example.com`, role, groups: ['release'] });
  const invitation = new URL(link).hash.slice(1);
  await call('/api/auth/link/accept', { token: invitation, password: `the password of the ${role}` });
}
command(['token', 'create', 'reader', '--role', 'viewer']);
const hook = `http://127.0.0.1:${(slack.address() as AddressInfo).port}/hook`;
command(['notifications', 'add', 'slack', 'ops', '--secret-file', '-', '--routines', 'broken'], hook);

write('routines/small.yaml', `description: 第二版\n${FILES['routines/small.yaml']}`);
await run('small', 'succeeded');
command(['protect', 'small', '--approvals', '1']);
const { hash, text } = (await call('/api/trpc/files.read?input={"name":"small"}')).result.data;
await call('/api/trpc/files.save', { name: 'small', baseHash: hash, text: `${text}# A draft.\n` });

const note = '你好\u0000世界 "\\ 🙂';
const report = await run('报告', 'succeeded', { text: note.repeat(5_000) });
await call(`/runs/${report}/comments`, { text: '看起来不错。' });
await call('/events', { event: 'note.left', payload: { note } });
await run('flaky', 'succeeded');
await run('broken', 'failed');
const cancelled = await run('release', 'waiting', { note });
await call(`/runs/${cancelled}/cancel`, {});
await reaches(cancelled, 'cancelled');

const approved = await run('release', 'waiting', { note });
const [review] = (await call(`/reviews?run=${approved}`)).items;
await call(`/reviews/${review.id}/decide`, { action: 'approve', comment: '同意' });
await reaches(approved, 'succeeded');
const waiting = await run('release', 'waiting', { note });

await hasItems('/runs?routine=listener&status=succeeded');
await hasItems('/runs?routine=minutely&status=succeeded');
await call('/schedules/minutely/pause', {});
await isSleeping(await run('slow', 'running'));
await run('slow', 'queued');

const name = (await readMigrations()).at(-1)?.name.slice(0, 4);
const backup = join(dir, 'fixture.backup');
command(['backup', backup]);

const day = (offset: number): string => new Date(Date.now() + offset * 86_400_000).toISOString().slice(0, 10);
const paths = [
  ...['/runs?children=true', '/reviews', '/reviews?state=closed', '/events', '/deliveries', '/routines', '/people'],
  ...['/secrets', '/schedules', '/protected', '/protected/small/publications', `/runs/${report}/comments`],
  ...['run', 'routine', 'review', 'person', 'token', 'secret'].map((action) => `/audit?action=${action}`),
  `/heals/export?from=${day(-1)}&to=${day(1)}&time_zone=UTC`,
];
for (const { id } of (await call('/runs?children=true')).items) {
  paths.push(`/runs/${id}`, `/runs/${id}/log`, `/runs/${id}/artifacts`);
  for (const artifact of (await call(`/runs/${id}/artifacts`)).items)
    paths.push(`/runs/${id}/artifacts/${artifact.name}`);
}
const expectation: Expectation = {
  key: KEY,
  token,
  waiting: { run: waiting, outputs: (await call(`/runs/${approved}`)).outputs },
  answers: {},
};
for (const path of [...paths.map((each) => `/api/v1${each}`), '/api/trpc/files.history?input={"name":"small"}'])
  expectation.answers[path] = await answerTo(url, token, path);
await kill();
slack.close();

const [bytes, json] = [readFileSync(backup), `${JSON.stringify(expectation)}\n`];
const content = gunzipSync(bytes).toString() + json;
const leak = [dir, PACKAGE_DIR, dirname(process.execPath), `"${hostname()}"`, `"${hostname()}-`, FIXTURE_SECRET].find(
  (each) => content.includes(each),
);
if (leak) throw new Error(`The fixture holds "${leak}": …${content.slice(content.indexOf(leak) - 200).slice(0, 400)}…`);
const target = join(FIXTURES_DIR, `${name}.backup`);
writeFileSync(target, bytes);
writeFileSync(join(FIXTURES_DIR, `${name}.expected`), `${JSON.stringify(expectation, null, 1)}\n`);
console.log(`Wrote ${target}, and ${name}.expected beside it.`);
