import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { Readable, type Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { constants, createGzip } from 'node:zlib';
import { atOneMoment, type Moment } from '@/server/platform/database/moment';
import { codeOf, UserError } from '@/server/platform/errors';
import { VERSION } from '@/server/platform/package';
import { fingerprintOfDatabase } from '@/server/platform/secrets/key';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { FORMAT_VERSION, lineOf } from './format';
import { listProjectFiles } from './project-files';

/** Like the queue, it tells of processes that a restored database does not have. */
const PROCESSES = 'Worker';

/** `open` is called once there is something to write, so that a refusal can still be answered as one. */
export async function writeBackup(app: App, actor: Pick<Actor, 'name' | 'via'>, open: () => Writable): Promise<void> {
  const { database, settings } = app;
  const fingerprint = (await fingerprintOfDatabase(database)) ?? '';
  const createdAt = new Date().toISOString();
  // First, since a backup that is broken off has still given data away.
  await audit(app, actor, { action: 'backup.started', subject: createdAt });
  const { files, leftOut } = listProjectFiles(settings.projectDir);

  async function* lines(moment: Moment): AsyncGenerator<string> {
    yield lineOf('routinely-backup', {
      version: FORMAT_VERSION,
      routinely: VERSION,
      created_at: createdAt,
      migrations: moment.migrations,
      key_fingerprint: fingerprint,
      left_out: [...leftOut, ...moment.otherTables.map((name) => `the table ${name}`)],
    });
    for (const { path, executable } of files) {
      const base64 = await readFile(join(settings.projectDir, path), 'base64').catch((error) => {
        throw new UserError('unavailable', `Cannot read ${path} for the backup (${codeOf(error)}).`);
      });
      yield lineOf('file', { path, executable, base64 });
    }
    const rows: Record<string, number> = {};
    for (const table of moment.tables.filter(({ name }) => name !== PROCESSES)) {
      yield lineOf('table', table.name);
      let total = 0;
      for await (const { lines, count } of moment.rowsOf(table)) {
        yield `${lines}\n`;
        total += count;
      }
      rows[table.name] = total;
    }
    for (const { name, value } of moment.sequences) if (value !== null) yield lineOf('sequence', { name, value });
    yield lineOf('end', { files: files.length, rows });
  }

  await atOneMoment(database, (moment) =>
    pipeline(
      Readable.from(lines(moment), { highWaterMark: 1 }),
      createGzip({ level: constants.Z_BEST_SPEED, chunkSize: 256 * 1024 }),
      open(),
    ),
  );
}
