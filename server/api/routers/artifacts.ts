import { z } from 'zod';
import { PIECE_BYTES } from '@/lib/artifacts/pieces';
import { LIMITS } from '@/lib/limits';
import { blobsOf, listArtifacts, readPiece, uploadOf } from '@/server/services/runs/artifacts';
import { procedureFor, router } from '../trpc';
import { name } from './inputs';

const position = z.number().int().min(0).max(LIMITS.artifactBytes);
const upload = z.object({ id: z.uuid() });
const base64 = z
  .string()
  .max(Math.ceil(PIECE_BYTES / 3) * 4)
  .transform((text) => Buffer.from(text, 'base64'))
  .refine((bytes) => bytes.length > 0, 'A piece cannot be empty.');

export const artifacts = router({
  list: procedureFor('viewer')
    .input(z.object({ run: name }))
    .query(({ ctx, input }) => listArtifacts(ctx.app, input.run)),
  read: procedureFor('viewer')
    .input(z.object({ run: name, name, from: position }))
    .query(({ ctx, input }) => readPiece(ctx.app, input)),

  beginUpload: procedureFor('operator').mutation(async ({ ctx }) => ({ id: await blobsOf(ctx.app).begin() })),
  appendUpload: procedureFor('operator')
    .input(upload.extend({ position, base64 }))
    .mutation(({ ctx, input }) => blobsOf(ctx.app).append(input.id, input.position, input.base64)),
  finishUpload: procedureFor('operator')
    .input(upload.extend({ name: z.string().min(1).max(4_096) }))
    .mutation(async ({ ctx, input }) => uploadOf(input.name, await blobsOf(ctx.app).finish(input.id))),
});
