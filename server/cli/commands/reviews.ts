import type { Comment } from '@/lib/comments';
import { formatDuration } from '@/lib/duration';
import { type Json, textOf } from '@/lib/json';
import type { PublishRequest } from '@/lib/publishing/publishing';
import type { DecisionAction } from '@/lib/review/decision';
import {
  describeClosing,
  type ReviewDetail,
  type ReviewKind,
  type ReviewSummary,
  type StepCase,
} from '@/lib/review/review';
import { partsOfCall } from '@/lib/review/tool-call';
import type { Tally } from '@/lib/review/voting';
import type { Pause } from '@/lib/run/pause';
import { describeHours, hoursOf } from '@/lib/suggestion/hours';
import type { Suggestion } from '@/lib/suggestion/suggestion';
import { localTimeZone } from '@/lib/time-zone';
import { clip } from '@/lib/words';
import { type CommonOptions, withClient } from '../connect';
import { EXIT } from '../exit';
import { harmless, printJson, table } from '../terminal';
import { originText, proposalText } from './publish';

const MAX_TITLE_LENGTH = 72;
const MAX_VALUE_LENGTH = 4_000;

/** What to type for each decision, with the review's id in the place of `ID`. */
const COMMANDS: Record<DecisionAction, string> = {
  approve: 'approve ID',
  accept: 'approve ID',
  reject: 'reject ID',
  fail: 'reject ID',
  retry: 'retry ID',
  edit: 'retry ID --input NAME=VALUE',
  supply: 'supply ID --output JSON',
  skip: 'skip ID',
};

export async function listReviews(
  options: CommonOptions & {
    closed?: boolean;
    mine?: boolean;
    kind?: ReviewKind;
    routine?: string;
    run?: string;
    limit: number;
  },
): Promise<number> {
  const { closed, mine, kind, routine, run, limit } = options;
  const filter = { state: closed ? ('closed' as const) : ('open' as const), mine, kind, routine, run, limit };
  const { items, next_cursor } = await withClient(options, (client) => client.reviews.list.query(filter));
  const hasAssignees = !closed && items.some(({ assignee }) => assignee);
  const rows = items.map((review) =>
    [
      review.id,
      review.kind,
      review.routine,
      review.step,
      `${formatDuration(Math.max(1000, Date.now() - Date.parse(review.created_at)))} ago`,
      ...(review.closed ? [describeClosing(review.closed)] : []),
      ...(hasAssignees ? [review.assignee ?? ''] : []),
      clip(titleWithType(review), MAX_TITLE_LENGTH),
    ].map((cell) => harmless(cell)),
  );
  const head = [
    'REVIEW',
    'KIND',
    'ROUTINE',
    'STEP',
    'OPENED',
    ...(closed ? ['OUTCOME'] : []),
    ...(hasAssignees ? ['ASSIGNEE'] : []),
    'TITLE',
  ];
  if (options.json) printJson(items);
  else if (rows.length > 0) console.log(table([head, ...rows]));
  else console.log(closed || mine || kind || routine || run ? 'No review matches.' : 'Nothing waits for a person.');
  if (next_cursor) console.error(`These are the newest ${limit}. Raise --limit to see more.`);
  return EXIT.succeeded;
}

function titleWithType({ error_type: type, title }: ReviewSummary): string {
  return type && !title.includes(type) ? `${type}: ${title}` : title;
}

export async function showReview(id: string, options: CommonOptions): Promise<number> {
  const { detail, ...more } = await withClient(options, async (client) => {
    const detail = await client.reviews.get.query({ id });
    const log = detail.case && !options.json ? await client.logs.read.query(detail.case.log) : undefined;
    const comments = options.json ? [] : await client.comments.list.query({ kind: 'review', id });
    const isRequest = detail.review?.kind === 'publish' && !options.json;
    const request = isRequest ? await client.publishing.get.query({ id }) : null;
    return { detail, request, comments, tail: log?.lines.map(({ text }) => text) ?? [] };
  });
  if (options.json) printJson(detail);
  else console.log(harmless(sectionsOf(id, detail, more).join('\n\n')));
  return EXIT.succeeded;
}

function sectionsOf(
  id: string,
  detail: ReviewDetail,
  { tail, comments, request }: { tail: string[]; comments: Comment[]; request: PublishRequest | null },
): string[] {
  const { review, case: found, suggestion, choices, hash, tally } = detail;
  const commands = choices.map(({ action, refusal }) => [
    action,
    refusal ?? `routinely reviews ${COMMANDS[action].replace('ID', id)}${hintOn(action, found?.pause)}`,
  ]);
  return [
    ...(review ? [headOf(review)] : []),
    ...(found ? caseSections(found) : []),
    ...section('Request', request && originText(request)),
    ...section('Change', request && proposalText(request)),
    ...section('Suggestion', suggestion && adviceOf(suggestion as Suggestion)),
    ...section('End of the log', tail.join('\n')),
    ...(tally ? tallySections(tally) : []),
    ...section(
      'Comments',
      comments.map(({ author, text }) => `${author}: ${text.replaceAll('\n', '\n  ')}`).join('\n'),
    ),
    ...section('Decisions', table(commands)),
    ...section('To decide only on what is shown here, add', hash && `--hash ${hash}`),
  ];
}

function tallySections({ approvers, quorum, votes, approved_by, awaited, impasse, values }: Tally): string[] {
  const lines = [
    approvers.length > 0 && `Approvers: ${approvers.join(', ')}`,
    ...votes.map(({ who, at, comment, lapsed }) =>
      lapsed ? `${who}: lapsed. ${lapsed}` : `${who} approved at ${at}${comment ? `: ${comment}` : ''}`,
    ),
    impasse ?? (awaited.length > 0 && `Can approve: ${awaited.join(', ')}`),
  ];
  return [
    ...section(`Approvals: ${approved_by.length} of ${quorum}`, lines.filter(Boolean).join('\n')),
    ...section('Values that are being approved', values && whole(values)),
  ];
}

function hintOn(action: DecisionAction, pause: Pause | null | undefined): string {
  if (pause?.type === 'budget' && action === 'approve') return ` [--input ${pause.unit}=${pause.suggested}]`;
  return pause?.type === 'tool' && action === 'reject' ? ' [--comment "what the model should do instead"]' : '';
}

function adviceOf({ advice }: Suggestion): string {
  if (advice.type !== 'hours') return advice.type === 'edit' ? advice.diff : advice.reason;
  const timeZone = localTimeZone();
  return `${describeHours(hoursOf(advice.failed_at, advice.passed_at, timeZone))}\nHours are those of ${timeZone}.`;
}

function headOf({ title, kind, routine, step, run, expires_at, closed, assignee }: ReviewSummary): string {
  const subject = kind === 'publish' ? `request to publish ${routine}` : `${kind} of step "${step}" in ${routine}`;
  const lines = [title, `${subject}${run ? `, run ${run}` : ''}`];
  if (assignee && !closed) lines.push(`assigned to ${assignee}`);
  if (closed) lines.push(`${describeClosing(closed)} at ${closed.at}${closed.comment ? `: ${closed.comment}` : ''}`);
  else if (expires_at) lines.push(`${Date.parse(expires_at) > Date.now() ? 'expires' : 'expired'} at ${expires_at}`);
  return lines.join('\n');
}

function pauseSections(pause: Pause, { error }: StepCase): string[] {
  if (pause.type === 'tool') {
    const parts = partsOfCall(pause.tool, pause.input).flatMap(({ label, text }) => section(label, text || '(empty)'));
    return [...section('Tool', pause.tool), ...section('Why it asks', pause.reason), ...parts];
  }
  return section('Why it waits', error?.message ?? null);
}

function caseSections(found: StepCase): string[] {
  const { pause, approval, error, diagnosis, remedy, tried, inputs, repeats, skips } = found;
  if (pause) return pauseSections(pause, found);
  if (approval) {
    const { details, form } = approval;
    return [...section('Details', details === null ? null : whole(details)), ...section('Form', form && whole(form))];
  }
  const attempts = tried.map(({ number, failure, heal }) => [
    String(number),
    heal?.errorType ?? failure?.type ?? (failure ? 'failed' : 'succeeded'),
    heal?.outcome === 'retry' ? `${heal.remedy.action} ${heal.remedy.detail}` : '',
  ]);
  return [
    ...section('Error', error && `${error.type}: ${error.message}`),
    ...section(
      diagnosis?.model ? `Diagnosis by the model ${diagnosis.model.name}` : 'Diagnosis',
      diagnosis && [diagnosis.rootCause, ...diagnosis.evidence.map((e) => `- ${e}`)].join('\n'),
    ),
    ...section('Attempts', table(attempts)),
    ...section('Inputs', inputs && pretty(inputs)),
    ...section('Patch', remedy && `${remedy.action} ${remedy.detail}\n${JSON.stringify(remedy.patch)}`),
    ...section('Going on runs these again', repeats.join(', ')),
    ...section('A skip also skips', skips.join(', ')),
  ];
}

function section(heading: string, body: string | null): string[] {
  return body ? [`${heading}\n${body.trimEnd().replace(/^(?=.)/gm, '  ')}`] : [];
}

/** What a person approves is never cut short. */
function whole(value: Json): string {
  return typeof value === 'object' ? JSON.stringify(value, null, 2) : textOf(value);
}

function pretty(value: Json): string {
  return clip(whole(value), MAX_VALUE_LENGTH);
}
