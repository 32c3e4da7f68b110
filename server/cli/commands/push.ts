import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { hasErrors } from '@/lib/finding';
import { LIMITS, MEGABYTE } from '@/lib/limits';
import type { PushResult } from '@/lib/publishing/publishing';
import { shortCommit } from '@/lib/run/standing';
import { UserError } from '@/server/platform/errors';
import { runProcess } from '@/server/platform/spawn';
import { listClaudePart } from '@/server/project/claude-folder';
import { CLAUDE_FOLDER, MEMORY_FILES } from '@/server/project/layout';
import { loadProject, type Project } from '@/server/project/project';
import { pushableIn } from '@/server/project/pushable';
import { isDefinitionPath, isTestPath, type Texts } from '@/server/project/texts';
import { type CommonOptions, isRemote, withClient } from '../connect';
import { EXIT } from '../exit';
import { formatFindings } from '../findings';
import { readText } from '../run-request';
import { harmless, hasColor, printJson, table } from '../terminal';

type PushOptions = CommonOptions & { dryRun?: boolean; prune?: boolean; request?: boolean };

export async function push(options: PushOptions): Promise<number> {
  if (!isRemote())
    throw new UserError(
      'invalid',
      "Set ROUTINELY_URL to the server's address, and ROUTINELY_TOKEN to a token of an author or admin.",
    );
  const project = await loadProject(options.project);
  refuseErrors(project);
  const files = await definitionsOf(project);
  const commit = await commitOf(project.dir, Object.keys(files));
  if (!commit) console.error('warning: This folder has no Git commit, so none is recorded.');
  else if (commit.endsWith('-dirty'))
    console.error(`warning: The definitions differ from the commit, so it is recorded as ${commit}.`);
  const { dryRun, prune, request } = options;
  const result = await withClient(options, (client) =>
    client.publishing.push.mutate({ files, commit, dryRun, prune, request }),
  );
  if (options.json) printJson(result);
  else console.log(describe(result));
  return EXIT.succeeded;
}

function refuseErrors({ files }: Project): void {
  const broken = files.filter(({ file, findings }) => !file.startsWith('~') && hasErrors(findings));
  if (broken.length === 0) return;
  for (const file of broken) console.error(formatFindings(file, { color: hasColor(process.stderr) }));
  const problems = broken.flatMap(({ file, findings }) =>
    findings
      .filter(({ severity }) => severity === 'error')
      .map(({ line, column, message }) => ({ path: `${file}:${line}:${column}`, message })),
  );
  throw new UserError('invalid', 'The project has errors, so nothing was pushed.', problems);
}

async function definitionsOf(project: Project): Promise<Texts> {
  const { dir, sources } = project;
  const rules = listClaudePart(join(dir, CLAUDE_FOLDER), 'rules').map((name) => `${CLAUDE_FOLDER}/rules/${name}`);
  const memory = [...MEMORY_FILES, ...rules].filter((file) => existsSync(join(dir, file)));
  const texts: Texts = {};
  for (const [file, { source, fault }] of await pushableIn(project)) {
    if (fault) throw new UserError('invalid', `${file}: ${fault.message}`);
    texts[file] = source;
  }
  for (const file of memory.filter(isDefinitionPath))
    texts[file] = await readText(join(dir, file), LIMITS.routineBytes);
  // With --prune, the wrong folder would empty the server.
  if (sources.routines.size === 0)
    throw new UserError(
      'invalid',
      `${dir} has no routines, so nothing was pushed. Name the project's folder with --project.`,
    );
  if (Buffer.byteLength(JSON.stringify(texts)) > LIMITS.requestBytes)
    throw new UserError(
      'invalid',
      `The definitions are over the limit of ${LIMITS.requestBytes / MEGABYTE} MB for one push.`,
    );
  return texts;
}

/** Only definitions and tests make it dirty: one that is changed, deleted, untracked or ignored. */
async function commitOf(cwd: string, sent: string[]): Promise<string | undefined> {
  async function git(...args: string[]): Promise<string> {
    const printed = { stdout: '', stderr: '' };
    const { exitCode } = await runProcess({
      command: { argv: ['git', ...args] },
      cwd,
      baseEnv: process.env,
      signal: new AbortController().signal,
      onOutput(stream, text) {
        printed[stream] += text;
      },
    });
    if (exitCode === 0) return printed.stdout;
    throw new UserError('unavailable', `"git ${args[0]}" failed, so nothing was pushed: ${printed.stderr.trim()}`);
  }
  const head = await git('rev-parse', '--verify', 'HEAD').catch(() => undefined);
  if (!head) return undefined;
  const tracked = new Set((await git('ls-files', '-z')).split('\0'));
  const changed = (await git('diff', '--name-only', '--no-renames', '--relative', '-z', 'HEAD', '--')).split('\0');
  const isDirty =
    changed.some((file) => isDefinitionPath(file) || isTestPath(file)) || sent.some((file) => !tracked.has(file));
  return head.trim() + (isDirty ? '-dirty' : '');
}

function describe({ isDryRun, isChange, commit, files, routines }: PushResult): string {
  const kept = files.filter(({ action }) => action === 'kept').length;
  const outcome = isChange
    ? `Pushed${commit ? ` commit ${shortCommit(commit)}` : ''}.`
    : 'The server has all of this already.';
  return [
    files.length > 0 && table(files.map(({ action, file }) => [action, harmless(file)])),
    kept > 0 && 'What is "kept" is only on the server. --prune removes it.',
    ...routines.map(({ name, action, request }) => {
      if (action === 'published')
        return `${harmless(name)} ${isDryRun ? 'would be' : 'is'} published without approvals, on an admin's token.`;
      return `${harmless(name)} is protected, and ${request ? `waits for approvals: routinely publish show ${request}` : 'would wait for approvals.'}`;
    }),
    isDryRun ? 'This was a dry run, so nothing has changed.' : outcome,
  ]
    .filter(Boolean)
    .join('\n');
}
