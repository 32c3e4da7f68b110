import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { sendStream } from '@/server/agents/model/testing/stream';
import { medianOf, type Suite } from '../measure';
import { inProject } from '../project';

const ROUTINE = `
agents:
  - { name: reader, role: Read the file., tools: [Read], max_turns: 1000 }
workflow:
  - { step: read, agent: reader, inputs: { file: notes.txt } }
`;

/** A provider that answers at once, so the time between two requests is Routinely's: two commits and a Read of 1 kB. */
export const models: Suite = async (report) => {
  let turns = 0;
  let arrivals: number[] = [];
  const provider = createServer(async (request, response) => {
    await once(request.resume(), 'end');
    const turn = arrivals.push(performance.now());
    const block =
      turn > turns
        ? ({ type: 'text', text: 'Done.' } as const)
        : ({ type: 'tool_use', id: `toolu_${turn}`, name: 'Read', input: { file_path: 'notes.txt' } } as const);
    sendStream(response, { model: 'claude-haiku-5-5', content: [block], usage: { input_tokens: 1, output_tokens: 1 } });
  }).listen(0, '127.0.0.1');
  await once(provider, 'listening');
  const { port } = provider.address() as AddressInfo;
  const env = { ANTHROPIC_BASE_URL: `http://127.0.0.1:${port}`, ANTHROPIC_API_KEY: 'bench' };

  try {
    await inProject(async ({ dir, define, serving }) => {
      define('read', ROUTINE);
      writeFileSync(join(dir, 'notes.txt'), `${'word '.repeat(10)}\n`.repeat(20));
      await serving(async ({ run }) => {
        for (turns of [20, 200]) {
          const value = await medianOf(async () => {
            arrivals = [];
            await run('read');
            return ((arrivals.at(-1) ?? Number.NaN) - (arrivals[0] ?? Number.NaN)) / turns;
          }, 3);
          report({ what: `overhead for each turn, ${turns} turns`, via: 'REST', value, unit: 'ms' });
        }
      });
    }, env);
  } finally {
    provider.close();
  }
};
