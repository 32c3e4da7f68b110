import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { basename, resolve } from 'node:path';
import { hashOfCopy } from '@/lib/artifacts/copies';
import { overLimit, PIECE_BYTES } from '@/lib/artifacts/pieces';
import type { Json, JsonObject } from '@/lib/json';
import { LIMITS } from '@/lib/limits';
import type { Routine } from '@/lib/routine/model';
import { codeOf, UserError } from '@/server/platform/errors';
import type { Client } from './connect';

/** Stores a file, and gives the path that an input takes. */
export type Uploader = (name: string, pieces: AsyncIterable<Buffer>) => Promise<string>;

export function uploaderOn({ artifacts }: Client): Uploader {
  return async (name, pieces) => {
    const { id } = await artifacts.beginUpload.mutate();
    let position = 0;
    for await (const piece of pieces) {
      await artifacts.appendUpload.mutate({ id, position, base64: piece.toString('base64') });
      position += piece.length;
    }
    return (await artifacts.finishUpload.mutate({ id, name })).path;
  };
}

/** Uploads the files that the caller's inputs name. */
export async function withUploads(
  routine: Routine,
  given: JsonObject,
  project: string,
  upload: Uploader,
): Promise<JsonObject> {
  async function send(input: string, value: Json): Promise<Json> {
    if (typeof value !== 'string' || value === '' || hashOfCopy(value)) return value;
    const refuse = (message: string) =>
      new UserError('invalid', `Input "${input}": ${message}`, [{ path: input, message }]);
    const statOf = (path: string) => stat(path).catch(() => undefined);
    // With --project, a path may be meant from there.
    const path = (await statOf(value)) ? value : resolve(project, value);
    const stats = await statOf(path);
    if (!stats) throw refuse(`There is no file ${value}.`);
    if (stats.isDirectory()) throw refuse(`${value} is a folder. Pack it first, with tar or zip.`);
    if (stats.size > LIMITS.artifactBytes) throw refuse(overLimit(value));
    async function* pieces(): AsyncGenerator<Buffer> {
      yield* createReadStream(path, { highWaterMark: PIECE_BYTES });
    }
    return upload(basename(path), pieces()).catch((error) => {
      throw codeOf(error) === 'EACCES' ? refuse(`${value} cannot be read. Check its permissions.`) : error;
    });
  }

  const inputs = { ...given };
  for (const input of routine.artifacts?.fileInputs.filter((name) => Object.hasOwn(given, name)) ?? []) {
    const value = given[input] ?? null;
    inputs[input] = await (Array.isArray(value)
      ? Promise.all(value.map((each) => send(input, each)))
      : send(input, value));
  }
  return inputs;
}
