import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'vitest';
import { testWorkspace } from '@/server/cli/testing/workspace';
import { PACKAGE_DIR } from '@/server/platform/package';

/** A folder with the command installed as npm would, and a way to run a script in it. */
export async function installedProject(files = {}, { hasDatabase = false } = {}) {
  // Copying an empty database saves the seconds that making one takes.
  const workspace = await testWorkspace(files, { storage: hasDatabase && {} });
  const bin = join(workspace.dir, 'node_modules/.bin');
  mkdirSync(bin, { recursive: true });
  symlinkSync(join(PACKAGE_DIR, 'dist/cli.js'), join(bin, 'routinely'));
  async function sh(script, env = {}) {
    const child = spawn('bash', ['-ec', `exec 2>&1\n${script}`], {
      cwd: workspace.dir,
      env: { ...workspace.env, ...env },
      stdio: ['ignore', 'pipe', 'ignore'],
    });
    const [output, [code]] = await Promise.all([text(child.stdout), once(child, 'close')]);
    return { code, output };
  }
  return { ...workspace, sh };
}

/** The commands of a `console` block, each with the output that is shown for it. */
export const exchangesIn = (block) =>
  Array.from(block.matchAll(/^\$ (.*)\n((?:(?!\$ ).*\n)*)/gm), ([, command, shown]) => ({ command, shown }));

const RUN_ID = /\b(?=[a-z]*\d)[0-9a-z]{16}\b/g;
const DURATION = /\b\d+(\.\d+)? ?m?s\b/g;

/** `…` stands for any text in a line, and alone on a line for any lines. Ids and times differ from run to run. */
function patternOf(shown) {
  const lines = shown.split('\n').slice(0, -1);
  const patterns = lines.map((line) => {
    if (line.trim() === '…') return '(?:.*\\n)*?';
    const literal = line.replace(DURATION, '…').replace(/[.*+?^${}()|[\]\\]/g, '\\$&');
    return `${literal.replace(RUN_ID, '(\\w{16})').replaceAll('…', '.*').replace(/ +/g, ' +')} *\\n`;
  });
  return new RegExp(`^${patterns.join('')}$`);
}

/** Follows a page as a reader does: saves each file, types each command, and compares what it prints. */
export async function readerOf(options = {}) {
  const project = await installedProject({}, options);
  const PATH = `${project.dir}/node_modules/.bin:${project.env.PATH}`;
  const realIds = new Map();
  const withRealIds = (command) => command.replace(RUN_ID, (id) => realIds.get(id) ?? id);

  function compare({ command, shown }, output) {
    const match = patternOf(shown).exec(output);
    if (!match) expect(output, command).toBe(shown);
    shown.match(RUN_ID)?.forEach((id, index) => void realIds.set(id, match[index + 1]));
  }

  async function type(exchange) {
    // npx would only find the same command, slowly.
    const command = withRealIds(exchange.command).replace(/^npx /, '');
    compare(exchange, (await project.sh(command, { PATH })).output);
  }

  async function follow({ lang, file, text }) {
    if (file) project.write({ [file]: text });
    if (lang === 'console') for (const exchange of exchangesIn(text)) await type(exchange);
  }
  return { project, follow, compare };
}
