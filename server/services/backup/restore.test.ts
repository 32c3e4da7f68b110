import { randomUUID } from 'node:crypto';
import { createWriteStream, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { applyMissing, migrate, readMigrations } from '@/server/platform/database/migrate';
import { connectDatabase } from '@/server/platform/database/open';
import { createStorage, POSTGRES_URL } from '@/server/platform/database/testing/storage';
import { readSettings } from '@/server/platform/settings';
import { writeFiles } from '@/server/project/testing/folder';
import { writeBackup } from './backup';
import { checkBackup, restoreBackup } from './restore';
import { refuseIfInUse } from './target';
import { FIXTURES_DIR } from './testing/fixture';

const FIXTURE = join(FIXTURES_DIR, readdirSync(FIXTURES_DIR).sort()[0]);
const root = mkdtempSync(join(tmpdir(), 'routinely-restore-'));
const textOf = (path) => gunzipSync(readFileSync(path)).toString();

function fileOf(bytes) {
  const path = join(root, randomUUID());
  writeFileSync(path, bytes);
  return path;
}
const edited = (change) => fileOf(gzipSync(change(textOf(FIXTURE))));

function withWrongLetter() {
  const bytes = gzipSync(textOf(FIXTURE), { level: 0 });
  bytes.write('S', bytes.indexOf('succeeded'));
  return bytes;
}

/** On a server, as the database's owner and no more. */
async function openSite(options = {}) {
  const { env, remove } = await createStorage(options);
  if (env.ROUTINELY_DATABASE_URL) {
    const url = new URL(env.ROUTINELY_DATABASE_URL);
    const name = url.pathname.slice(1);
    const admin = await connectDatabase(readSettings(root, env));
    await admin.script(`CREATE ROLE ${name} LOGIN PASSWORD 'test'; ALTER DATABASE ${name} OWNER TO ${name}`);
    await admin.close();
    env.ROUTINELY_DATABASE_URL = Object.assign(url, { username: name, password: 'test' }).href;
  }
  const settings = readSettings(mkdtempSync(join(root, 'project-')), env);
  const database = await connectDatabase(settings);
  return {
    settings,
    database,
    restore: async (path, options = {}) =>
      restoreBackup(settings, database, { path, summary: await checkBackup(path) }, options),
    async backUp() {
      const path = join(root, randomUUID());
      await writeBackup({ database, settings }, { name: 'owner' }, () => createWriteStream(path));
      return path;
    },
    close: () => database.close().then(remove),
  };
}

afterAll(() => rmSync(root, { recursive: true }));

it.each([
  ['cut short', () => fileOf(readFileSync(FIXTURE).subarray(0, -4)), /cut short or damaged/],
  ['empty', () => fileOf(''), /cut short or damaged/],
  ['with a wrong letter', () => fileOf(withWrongLetter()), /damaged: incorrect data check/],
  ['without its end', () => edited((text) => text.replace(/\["end".*\n/, '')), /its end is missing/],
  ['without a row', () => edited((text) => text.replace(/^\{.*\n/m, '')), /what its last line counts/],
  ['with a path that leaves the project', () => edited((text) => text.replace('"agents/', '"agents/../../')), /format/],
  ['that is not gzip', () => fileOf('-- a dump\n'), /is not a file that "routinely backup" wrote/],
  ['that is other gzip', () => fileOf(gzipSync('-- a dump\n')), /is not a file that/],
  ['that is not there', () => join(root, 'none'), /Cannot read .*ENOENT/],
  ['of a newer format', () => edited((text) => text.replace('"version":1', '"version":2')), /newer Routinely/],
  ['of a newer schema', () => edited((text) => text.replace('"0001_', '"9999_next","0001_')), /newer Routinely/],
])('refuses a file %s', (_, make, message) => expect(checkBackup(make())).rejects.toThrow(message));

// With a server these use both databases. Without one they would only repeat that, at many times the cost.
describe.runIf(POSTGRES_URL)('a restore', () => {
  let site: Awaited<ReturnType<typeof openSite>>;
  beforeAll(async () => {
    site = await openSite();
  });
  afterAll(() => site.close());

  const column = async (text) => (await site.database.query(text, [])).map((row) => Object.values(row)[0]);
  /** All but what a backup and a restore themselves add. */
  const contentOf = (path) =>
    textOf(path)
      .split('\n')
      .filter((line) => !/^\["(routinely-backup|end)"|"action":"backup\.|AuditEntry_id_seq/.test(line))
      .sort();

  it('changes nothing when a row does not fit', async () => {
    const orphans = edited((text) => text.replaceAll('"snapshotHash":"', '"snapshotHash":"x'));
    await expect(site.restore(orphans)).rejects.toThrow(/foreign key.*Nothing was changed/);
    expect(await column(`SELECT tablename FROM pg_tables WHERE schemaname = 'public'`)).toEqual([]);
    expect(readdirSync(site.settings.projectDir)).toEqual([]);
  });

  it("keeps the folder's own files and other tables, fires no trigger, and leaves the schema as it was", async () => {
    const schema = () =>
      column(`SELECT tgname || tgenabled::text FROM pg_trigger WHERE NOT tgisinternal
      UNION ALL SELECT conname || pg_get_constraintdef(oid) FROM pg_constraint WHERE contype = 'f' ORDER BY 1`);
    await migrate(site.database);
    await site.database.script('CREATE TABLE visitor AS SELECT 1 AS n');
    const [before, { projectDir }] = [await schema(), site.settings];
    writeFiles(projectDir, {
      'routines/small.yaml': 'older',
      'routines/gone.yaml': 'older',
      'agents/.env': 'A=hidden',
    });

    const { project_files: files, held } = await site.restore(FIXTURE, { moved: true });
    expect(files).toMatchObject({ different: ['routines/small.yaml'], only_in_folder: ['routines/gone.yaml'] });
    expect(readFileSync(join(projectDir, 'routines/small.yaml'), 'utf8')).toBe('older');
    expect(readFileSync(join(files.copies_in, 'routines/small.yaml'), 'utf8')).toContain('第二版');
    expect(existsSync(join(projectDir, 'routines/报告.yaml'))).toBe(true);
    expect([held, await schema(), await column('SELECT n FROM visitor')]).toEqual([null, before, [1]]);
    const { rows } = await checkBackup(FIXTURE);
    const counts = await column(
      'SELECT count(*)::int FROM "AuditEntry" UNION ALL SELECT count(*)::int FROM "Happening"',
    );
    expect(counts).toEqual([rows.AuditEntry + 1, rows.Happening]);

    await expect(site.restore(FIXTURE)).rejects.toThrow(/already holds data \(in .*Run.*--replace/);
    const again = await site.backUp();
    expect((await checkBackup(again)).left_out).toEqual(['the table visitor']);
    expect(textOf(again)).not.toContain('.env');
  });

  it("keeps what it was to replace when the file names somebody else's sequence", async () => {
    await site.database.script('CREATE SEQUENCE theirs');
    const before = await column('SELECT id FROM "Run" ORDER BY id');
    const reaching = edited((text) => text.replace('"name":"AuditEntry_id_seq"', '"name":"theirs"'));
    await expect(site.restore(reaching, { replace: true })).rejects.toThrow(/no sequence theirs.*Nothing was changed/);
    expect(await column(`SELECT nextval('theirs')::int`)).toEqual([1]);
    expect(await column('SELECT id FROM "Run" ORDER BY id')).toEqual(before);
  });

  it('sees a process that has connected since its first look', async () => {
    const looks = site.database.transaction(async (sql) => {
      await refuseIfInUse(sql);
      const late = await connectDatabase(site.settings);
      await refuseIfInUse(sql).finally(late.close);
    });
    await expect(looks).rejects.toThrow('in use');
  });

  it('moves every row and sequence to the embedded database and back', async () => {
    await site.database.script(`SELECT setval('"StaleRun_id_seq"', 9007199254740993);
    INSERT INTO "RunAccount" SELECT min(id), 'odd', 'x', '{"a,b","{\\"}"}', 'Infinity', 0.1::float8 + 0.2, 1e-300 FROM "Run"`);
    const first = await site.backUp();
    const other = await openSite({ embedded: true });
    onTestFinished(other.close);
    await other.restore(first, { moved: true });
    await site.restore(await other.backUp(), { moved: true, replace: true });
    expect(contentOf(await site.backUp())).toEqual(contentOf(first));
    expect(await column(`SELECT nextval('"StaleRun_id_seq"')::text`)).toEqual(['9007199254740994']);
    expect(await column(`SELECT spent FROM "RunAccount" WHERE unit = 'odd'`)).toEqual([0.1 + 0.2]);
  });

  it('leaves no tick, trigger, notification or pruning of the past to fire', async () => {
    await site.database.script(`
    UPDATE "Schedule" SET "pausedAt" = NULL, "nextAt" = date_trunc('minute', now() AT TIME ZONE 'UTC') - interval '3 minutes';
    UPDATE "Tick" SET outcome = 'starting';
    INSERT INTO "Setting" VALUES ('retention', '{"runs":1}') ON CONFLICT DO NOTHING;
    UPDATE "StreamEvent" SET "isPending" = true;
    INSERT INTO "RunEnd" VALUES ('ended', 1, 'succeeded', NULL, now());
    UPDATE "Notice" SET status = 'waiting', "nextAt" = now()`);
    const { held } = await site.restore(await site.backUp(), { replace: true });
    expect(held).toMatchObject({ schedules: ['minutely'], run_ends: ['ended'], notifications: 1 });
    expect([held.runs.length, held.events.length]).toEqual([4, 2]);
    const due = await column(`
    SELECT 'tick' FROM "Tick" WHERE outcome = 'starting'
    UNION SELECT 'cursor' FROM "Schedule" WHERE "nextAt" < now() AT TIME ZONE 'UTC' - interval '50 seconds'
    UNION SELECT 'event' FROM "StreamEvent" WHERE "isPending" UNION SELECT 'end' FROM "RunEnd"
    UNION SELECT 'notice' FROM "Notice" WHERE "nextAt" IS NOT NULL UNION SELECT 'happening' FROM "Happening"
    UNION SELECT 'pruning' FROM "Setting" WHERE name = 'retention'`);
    expect(due).toEqual([]);
  });

  it('loads an older backup at its own schema, and then migrates it', async () => {
    const migrations = await readMigrations();
    const header = { ...(await checkBackup(FIXTURE)), migrations: migrations.slice(0, 12).map(({ name }) => name) };
    const lines = [
      ['routinely-backup', header],
      ['table', 'Token'],
      { hash: 'h', name: 'early', role: 'viewer', createdAt: '2027-01-01T00:00:00' },
      ['end', { files: 0, rows: { Token: 1 } }],
    ];
    const older = fileOf(gzipSync(lines.map((line) => `${JSON.stringify(line)}\n`).join('')));
    expect((await site.restore(older, { replace: true })).migrated).toEqual(
      migrations.slice(12).map(({ name }) => name),
    );
    // The thirteenth gives each token an id, and adds the owner.
    expect(await column('SELECT length(id) FROM "Token"')).toEqual([36]);
    expect(await column('SELECT name FROM "User"')).toEqual(['owner']);
  });

  it("does not replace a newer version's database", async () => {
    await applyMissing(site.database, [...(await readMigrations()), { name: '9999_next', sql: 'SELECT' }]);
    await expect(site.restore(FIXTURE, { replace: true })).rejects.toThrow(/belongs to a newer Routinely/);
  });
});
