import { lineAt, linesOf } from '../delivery-gate/files.mjs';
import { askGit, changesSince, commitOf, git, previousTag } from '../delivery-gate/git.mjs';
import { CannotCheck } from '../delivery-gate/report.mjs';

const LATER = 'Stop using it in this release, and remove it in a later one.';
const BESIDE = 'Add the new one beside it, and remove the old one in a later release.';
// Each is tried on one clause: a statement, or one action of an ALTER TABLE.
const HAZARDS = [
  [
    'drop',
    /\bDROP\s+(?!(?:INDEX|CONSTRAINT|DEFAULT|NOT\s+NULL|TRIGGER|POLICY|FOREIGN|PRIMARY|KEY|CHECK)\b)\S/i,
    'drops what',
    LATER,
  ],
  ['rename', /\bRENAME\s+(?!(?:INDEX|CONSTRAINT)\b)\S/i, 'renames what', BESIDE],
  [
    'type-change',
    /\bALTER\s+(?:COLUMN\s+)?(?!TABLE\b)\S+\s+(?:SET\s+DATA\s+)?TYPE\b|\b(?:MODIFY|CHANGE)\s+COLUMN\b/i,
    'changes a type that',
    BESIDE,
  ],
  ['delete', /\b(?<!(?:BEFORE|AFTER|OR|GRANT|REVOKE)\s)TRUNCATE\b|\bDELETE\s+FROM\b/i, 'deletes rows that', LATER],
  [
    'not-null',
    /\bSET\s+NOT\s+NULL\b|\bADD\s+(?!\s|(?:CONSTRAINT|CHECK)\b)(?![\s\S]*\b(?:DEFAULT|GENERATED)\b)[\s\S]*\bNOT\s+NULL\b/i,
    'forbids nulls that',
    'Give the column a default, or require it in a later release.',
  ],
];
const IS_DOWN = /(?:^|[/._-])down\.sql$/i;
const DOWN_PART = /^--\s*(?:\+goose down|\+migrate down|migrate:down)[\s\S]*/im;
const NOT_CODE = /--.*|\/\*[\s\S]*?\*\/|'[^']*'/g;

export default function check({ to, migrations }, report) {
  git('rev-parse', 'HEAD');
  const target = to || previousTag();
  const commit = target && commitOf(target);
  if (!commit) {
    const message = target ? `Git does not know "${target}".` : 'There is no earlier tag to go back to.';
    throw new CannotCheck(
      { file: '.' },
      message,
      'Fetch the history with its tags, or name a release in the input "to".',
    );
  }
  if (commit === commitOf('HEAD') || askGit('merge-base', '--is-ancestor', commit, 'HEAD') === undefined) {
    throw new CannotCheck(
      { file: '.' },
      `${target} does not come before HEAD.`,
      'Name an earlier release in the input "to".',
    );
  }
  report.checked++;
  if (!askGit('ls-files', '--', ...migrations.map((glob) => `:(glob)${glob}`))) {
    const message = `No migration matches, so all that is known is that ${target} exists.`;
    report.warning(
      'no-migrations',
      { file: '.' },
      message,
      'If there is a database, name them in the input "migrations".',
    );
  }

  for (const { status, file } of changesSince(commit, migrations)) {
    if (IS_DOWN.test(file) || /\.(?:json|toml|md|sum)$/.test(file)) continue;
    report.checked++;
    if (status !== 'A') {
      report.error(
        'rewritten',
        { file },
        `This migration has changed since ${target} ran it.`,
        'Restore it, and add a new one.',
      );
    } else if (/\.sql$/i.test(file)) checkMigration(file, target, report);
    else
      report.warning(
        'not-sql',
        { file },
        'This migration is not SQL, and was not judged.',
        `Check that ${target} works after it.`,
      );
  }
  return { target };
}

function checkMigration(file, target, report) {
  const down = file.replace(/(?<=^|[/._-])up\.sql$/, 'down.sql');
  if (askGit('cat-file', '-e', `HEAD:./${down}`) === undefined) {
    report.error('no-down', { file }, 'Nothing undoes this migration.', `Add ${down}.`);
  }
  const text = git('show', `HEAD:./${file}`);
  const lines = linesOf(text);
  const blank = (part) => part.replace(/[^\n]/g, ' ');
  // Commas in brackets, as in numeric(10, 2), do not end a clause.
  const code = text
    .replace(DOWN_PART, '')
    .replace(NOT_CODE, blank)
    .replace(/\([^()]*\)/g, (part) => part.replaceAll(',', ' '));
  for (const { 0: clause, index } of code.matchAll(/[^;,]+/g)) {
    for (const [rule, pattern, does, change] of HAZARDS) {
      const offset = clause.search(pattern);
      if (offset < 0) continue;
      const line = lineAt(code, index + offset);
      const isAccepted = /--\s*rollback-ok/.test(lines[line - 1]) || /^\s*--\s*rollback-ok/.test(lines[line - 2] ?? '');
      if (!isAccepted) report.error(rule, { file, line }, `This ${does} ${target} may rely on.`, change);
    }
  }
}
