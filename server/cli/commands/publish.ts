import { diffLines, splitLines } from '@/lib/diff';
import { type Proposal, type Protection, type PublishRequest, shortageOfApprovers } from '@/lib/publishing/publishing';
import { shortCommit } from '@/lib/run/standing';
import { formatCount } from '@/lib/words';
import { type Client, type CommonOptions, withClient } from '../connect';
import { EXIT } from '../exit';
import { harmless, paint, printJson, table } from '../terminal';
import { replayText } from './replay';

/** Unchanged lines above a change, which as a rule name its step. */
const LINES_ABOVE = 4;

async function reporting<Result>(
  options: CommonOptions,
  work: (publishing: Client['publishing'], client: Client) => Promise<Result>,
  words: (result: Result) => string,
): Promise<number> {
  const result = await withClient(options, (client) => work(client.publishing, client));
  if (options.json) printJson(result);
  else console.log(words(result));
  return EXIT.succeeded;
}

export function protect(name: string, options: CommonOptions & { approvals?: number }): Promise<number> {
  return reporting(
    options,
    async (api, client) => {
      const before = await api.status.query({ name });
      await api.protect.mutate({ name, approvals: options.approvals });
      const status = await api.status.query({ name });
      const lapsed = (before?.requests.length ?? 0) - (status?.requests.length ?? 0);
      if (lapsed > 0)
        console.error(
          `${formatCount(lapsed, 'request')} lapsed. To ask again: routinely publish request ${harmless(name)}`,
        );
      const { people } = await client.people.directory.query();
      const shortage = status && shortageOfApprovers(people, status.approvals);
      if (shortage) console.error(`warning: There are too few people to approve a change. ${shortage}`);
      return status;
    },
    (it) =>
      `${harmless(name)} is protected. Version ${it?.live.version} is live, and a change needs ${formatCount(it?.approvals ?? 0, 'approval')}.`,
  );
}

export function unprotect(name: string, options: CommonOptions): Promise<number> {
  return reporting(
    options,
    (api) => api.unprotect.mutate({ name }).then(() => ({ routine: name })),
    () => `${harmless(name)} is no longer protected. Its file runs as it is in the folder.`,
  );
}

function pendingOf({ hasDraft, latest, changedFiles, disk }: Protection): string {
  const draft = hasDraft ? [`version ${latest.version}`] : [];
  return harmless([...draft, ...changedFiles, ...(disk === 'same' ? [] : [`its file is ${disk}`])].join(', '));
}

export function listProtected(options: CommonOptions): Promise<number> {
  const cellsOf = (it: Protection) => [
    harmless(it.routine),
    String(it.live.version),
    String(it.approvals),
    pendingOf(it),
    it.requests.map(({ id }) => id).join(' '),
  ];
  return reporting(
    options,
    (api) => api.list.query(),
    (all) =>
      all.length > 0
        ? table([['ROUTINE', 'LIVE', 'APPROVALS', 'NOT PUBLISHED', 'REQUESTS'], ...all.map(cellsOf)])
        : 'No routine is protected. An admin can protect one: routinely protect NAME',
  );
}

function diffOf(title: string, before: string | null, after: string | null): string[] {
  const color = paint(process.stdout);
  const [old, now] = [splitLines(before ?? ''), splitLines(after ?? '')];
  const shown = (sign: string, line: string) => `${sign} ${harmless(line.replace(/\r?\n$/, ''))}`;
  return [
    '',
    color('bold', harmless(title)),
    ...diffLines(old, now).flatMap(({ start, end, lines }, index, hunks) => {
      const from = Math.max(start - LINES_ABOVE, hunks[index - 1]?.end ?? 0);
      return [
        color('dim', `line ${from + 1}`),
        ...old.slice(from, start).map((line) => shown(' ', line)),
        ...old.slice(start, end).map((line) => color('red', shown('-', line))),
        ...lines.map((line) => color('green', shown('+', line))),
      ];
    }),
  ];
}

export function proposalText({
  routine,
  version,
  liveVersion,
  changes,
  overwrites,
  checks,
  refusal,
  replay,
}: Proposal): string {
  return [
    `${harmless(routine)}: version ${version} in the place of version ${liveVersion}`,
    ...changes.flatMap(({ file, via, before, after, isWithheld }) =>
      diffOf(
        `${file}${via ? ` (as published with ${via})` : ''}${isWithheld ? ' (not shown to a viewer)' : ''}`,
        before,
        after,
      ),
    ),
    ...(overwrites === null
      ? []
      : diffOf('Its file was changed on disk, and this text is replaced too', overwrites, null)),
    '',
    ...checks.flatMap(({ name, summary = 'no findings', findings }) =>
      findings.length === 0
        ? `${name}: ${summary}.`
        : findings.map(({ file, line, severity, message }) => harmless(`${file}:${line}: ${severity}: ${message}`)),
    ),
    ...(replay ? [replayText(replay)] : []),
    ...(refusal ? [`It cannot be published. ${harmless(refusal)}`] : []),
  ].join('\n');
}

export function originText({ requestedBy, authors, commit, note }: PublishRequest): string {
  const lines = [
    `Asked by: ${requestedBy}`,
    authors.some((author) => author !== requestedBy) && `Written by: ${authors.join(', ')}`,
    commit && `Commit: ${shortCommit(commit)}`,
    note && `Note: ${note.replaceAll('\n', '\n  ')}`,
  ];
  return harmless(lines.filter(Boolean).join('\n'));
}

function requestText(request: PublishRequest): string {
  const { id, state, closed, votes, approvals, hash } = request;
  const voters = votes.length > 0 ? `: ${votes.map(({ who }) => who).join(', ')}` : '';
  return [
    proposalText(request),
    '',
    `Request ${id}`,
    originText(request),
    closed
      ? harmless(`It is ${state}. ${closed.comment ?? ''}`.trim())
      : `It has ${votes.length} of ${formatCount(approvals, 'approval')}${harmless(voters)}. To approve: routinely reviews approve ${id} --hash ${hash}`,
  ].join('\n');
}

type VersionOptions = CommonOptions & { number?: number; note?: string };

export function showDiff(name: string, options: VersionOptions): Promise<number> {
  return reporting(options, (api) => api.preview.query({ name, version: options.number }), proposalText);
}

export function request(name: string, options: VersionOptions): Promise<number> {
  return reporting(
    options,
    async (api) => {
      const { version, hash } = await api.preview.query({ name, version: options.number });
      return api.get.query(await api.request.mutate({ name, version, hash, note: options.note }));
    },
    requestText,
  );
}

export function showRequest(id: string, options: CommonOptions): Promise<number> {
  return reporting(options, (api) => api.get.query({ id }), requestText);
}

export function withdraw(id: string, options: CommonOptions): Promise<number> {
  return reporting(
    options,
    (api) => api.withdraw.mutate({ id }).then(() => api.get.query({ id })),
    () => `Withdrew ${harmless(id)}. Its version stays in the history.`,
  );
}

export function listPublications(name: string, options: CommonOptions): Promise<number> {
  return reporting(
    options,
    (api) => api.history.query({ name }),
    (all) => {
      const rows = all.map(({ number, version, origin, by, approvedBy, commit, createdAt }) =>
        [number, version, origin, by, approvedBy.join(', '), shortCommit(commit ?? ''), createdAt].map((cell) =>
          harmless(String(cell)),
        ),
      );
      if (rows.length === 0) return `${harmless(name)} has no publications. Only a protected routine has them.`;
      return table([['PUBLICATION', 'VERSION', 'HOW', 'BY', 'APPROVED BY', 'COMMIT', 'WHEN'], ...rows]);
    },
  );
}

export function rollBack(name: string, options: CommonOptions & { to?: number }): Promise<number> {
  return reporting(
    options,
    (api) => api.rollback.mutate({ name, to: options.to }).then(() => api.status.query({ name })),
    (it) =>
      `Version ${it?.live.version} of ${harmless(name)} is live again. Runs that have started go on as they were.`,
  );
}
