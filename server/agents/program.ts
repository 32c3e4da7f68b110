import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { CONFIG_VARIABLE } from '@/lib/routine/config';
import type { ProgramAgent } from '@/lib/routine/model';
import type { Agent } from '@/server/engine/agent';
import { PACKAGE_DIR } from '@/server/platform/package';
import { exitFailure, runCommand } from './command';
import { readJson } from './read-json';

const ROUTINELY_TOOLS = pathToFileURL(join(PACKAGE_DIR, 'dist', 'program-tools.js')).href;

export const programAgent: Agent<ProgramAgent> = {
  safety: () => 'once',
  async call({ agent, inputs }, context) {
    const result = await runCommand(
      {
        command: { argv: agent.command },
        cwd: resolve(context.workDir, agent.cwd ?? '.'),
        env: { [CONFIG_VARIABLE]: JSON.stringify(agent.config ?? {}), ROUTINELY_TOOLS, ...agent.env },
        stdin: `${JSON.stringify(inputs)}\n`,
        logged: ['stderr'],
        needed: ['stdout'],
      },
      context,
    );
    if ('failure' in result) return result;

    const json = readJson(result.stdout, `The stdout of "${agent.name}"`, context);
    if (result.exitCode !== 0) {
      const failure = exitFailure(`"${agent.name}"`, result, context);
      return json.failure ? { failure } : { failure, output: json.value };
    }
    if (!json.failure) return { output: json.value };
    // A program that only acts has nothing to say.
    if (!agent.outputSchema && !result.stdout.trim()) return { output: null };
    const advice = 'A program prints one JSON value on stdout, and its log on stderr.';
    return { failure: { ...json.failure, message: `${json.failure.message}\n${advice}` } };
  },
};
