import { createHash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { linesOf } from '../delivery-gate/files.mjs';
import { askGit, changesSince, commitOf, git, gitList, listFiles, previousTag } from '../delivery-gate/git.mjs';
import { CannotCheck } from '../delivery-gate/report.mjs';
import { withoutSecrets } from '../delivery-gate/secrets.mjs';

const LOCK_FILES = ['package-lock.json', 'pnpm-lock.yaml', '*.lock', 'go.sum', 'requirements*.txt'];
const MAX_COMMITS = 200;

export default function check({ base: named, require_clean }, report) {
  const commit = git('rev-parse', 'HEAD').trim();
  const base = named || previousTag();
  const baseCommit = base && commitOf(base);
  if (base && !baseCommit)
    throw new CannotCheck({ file: '.' }, `Git does not know "${base}".`, 'Fetch it, or name another base.');
  report.checked++;

  const edited = gitList('diff', '-z', '--name-only', '--relative', 'HEAD');
  const uncommitted = [...edited, ...gitList('ls-files', '-z', '--others', '--exclude-standard')];
  for (const file of uncommitted) {
    const message = 'This change is not committed, so the commit does not describe it.';
    report.add(
      require_clean ? 'error' : 'warning',
      'uncommitted',
      { file },
      message,
      'Commit it, undo it or ignore it.',
    );
  }

  const log = git('log', `-${MAX_COMMITS}`, '--format=%h %s', baseCommit ? `${baseCommit}..HEAD` : 'HEAD', '--');
  const checksum = (file) => [file, createHash('sha256').update(readFileSync(file)).digest('hex')];
  return {
    commit,
    branch: askGit('symbolic-ref', '--short', 'HEAD') ?? null,
    base: base ?? null,
    commits: linesOf(withoutSecrets(log)).filter(Boolean),
    changes: baseCommit ? changesSince(baseCommit) : null,
    uncommitted,
    lock_files: Object.fromEntries(listFiles(LOCK_FILES.map((name) => `**/${name}`)).map(checksum)),
  };
}
