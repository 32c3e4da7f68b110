import { join } from 'node:path';
import { PACKAGE_DIR } from '@/server/platform/package';
import { runProcess } from '@/server/platform/spawn';
import { invalid } from '../tools/define';
import type { Extraction, ExtractionAnswer, ExtractionJob } from './extraction';

/** In a process of its own, so that a file made to unpack without end costs the server nothing. */
export async function extract(job: ExtractionJob, shown: string, signal: AbortSignal): Promise<Extraction> {
  let printed = '';
  const { exitCode } = await runProcess({
    command: { argv: [process.execPath, join(PACKAGE_DIR, 'dist', 'extractor.js')] },
    cwd: '/',
    stdin: JSON.stringify(job),
    signal,
    onOutput(stream, text) {
      if (stream === 'stdout') printed += text;
    },
  });
  const answer: ExtractionAnswer = printed.endsWith('\n')
    ? JSON.parse(printed)
    : { fault: `its reader ended with code ${exitCode}` };
  if ('fault' in answer) throw invalid(`${shown} cannot be read: ${answer.fault}.`);
  return answer;
}
