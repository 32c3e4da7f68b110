import { refusalToVote } from '@/lib/review/voting';
import type { Channel } from '@/server/platform/database/generated/client';
import { UserError } from '@/server/platform/errors';
import { type Person, readDirectory } from '../accounts/directory';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { targetOf } from './channels';
import type { News, Occasion } from './news';

/** Those who have an address, and have not turned their e-mail off. */
export async function readReachable(app: App): Promise<Person[]> {
  const declined = new Set((await app.database.prisma.mailOptOut.findMany()).map(({ name }) => name));
  return (await readDirectory(app.database)).people.filter(({ name, email }) => email && !declined.has(name));
}

/** Whom a channel tells. A webhook's one recipient is the empty text. */
export function recipientsOf(channel: Channel, news: News, people: Person[]): string[] {
  const told = new Set(news.causes.flatMap((cause) => hearers(channel, cause, people)));
  return [...new Set(hearers(channel, news, people))].filter((recipient) => !told.has(recipient));
}

function hearers(channel: Channel, occasion: Occasion, people: Person[]): string[] {
  const { event, routine, environment, at } = occasion;
  const admits = (list: string[], value: string | null) => value === null || list.length === 0 || list.includes(value);
  const isWanted =
    at >= channel.createdAt &&
    channel.events.includes(event) &&
    admits(channel.routines, routine) &&
    admits(channel.environments, environment);
  if (!isWanted) return [];
  const target = targetOf(channel);
  if (target.kind === 'slack') return [''];
  const awaited = target.to_reviewers ? people.filter((person) => isAwaited(person, occasion)) : [];
  return [...target.to, ...awaited.flatMap(({ email }) => email ?? [])];
}

function isAwaited(person: Person, { event, review }: Occasion): boolean {
  if (!review) return false;
  if (event === 'assigned') return person.name === review.assignee;
  return !refusalToVote(review, { ...person, kind: 'person', email: person.email ?? undefined }, 'approve');
}

export interface OwnMail {
  /** Whether any channel writes to those whom a review waits for. */
  is_offered: boolean;
  address: string | null;
  is_on: boolean;
}

export async function readOwnMail(app: App, { name }: Actor): Promise<OwnMail> {
  const { prisma } = app.database;
  const targets = (await prisma.channel.findMany()).map(targetOf);
  return {
    is_offered: targets.some((target) => target.kind === 'email' && target.to_reviewers),
    address: (await readDirectory(app.database)).people.find((person) => person.name === name)?.email ?? null,
    is_on: (await prisma.mailOptOut.count({ where: { name } })) === 0,
  };
}

export async function setOwnMail(app: App, actor: Actor, isOn: boolean): Promise<OwnMail> {
  if (actor.kind === 'service') throw new UserError('invalid', 'A service gets no e-mail. Use a personal token.');
  const { mailOptOut } = app.database.prisma;
  const row = { name: actor.name };
  await (isOn ? mailOptOut.deleteMany({ where: row }) : mailOptOut.createMany({ data: row, skipDuplicates: true }));
  await audit(app, actor, { action: 'person.mail_changed', subject: actor.name, detail: { is_on: isOn } });
  return readOwnMail(app, actor);
}
