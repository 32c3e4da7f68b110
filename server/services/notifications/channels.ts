import { randomUUID } from 'node:crypto';
import { type ChannelReport, EVENTS, type MailTarget, SMTP_PORTS, type Target } from '@/lib/notifications/channel';
import type { ChannelChange } from '@/lib/notifications/channel-change';
import type { Channel } from '@/server/platform/database/generated/client';
import { codeOf, UserError } from '@/server/platform/errors';
import { isLoopback } from '@/server/platform/http/network-rule';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';

export const targetOf = (channel: Channel): Target => JSON.parse(channel.target);

export const sealOwner = (id: string): string => `channel ${id}`;

export const takesSecret = (target: Target): boolean => target.kind === 'slack' || target.user !== '';

function reportOf(channel: Channel): ChannelReport {
  const { name, events, routines, environments, sealed } = channel;
  const target = targetOf(channel);
  const interests = { events, routines, environments } as Pick<ChannelReport, 'events' | 'routines' | 'environments'>;
  return { name, target, ...interests, needs_secret: takesSecret(target) && sealed === null };
}

export async function listChannels(app: App): Promise<ChannelReport[]> {
  return (await app.database.prisma.channel.findMany({ orderBy: { name: 'asc' } })).map(reportOf);
}

export async function findChannel(app: App, name: string): Promise<Channel> {
  const channel = await app.database.prisma.channel.findUnique({ where: { name } });
  if (channel) return channel;
  throw new UserError('not-found', `There is no channel "${name}". "routinely notifications list" shows them.`);
}

export async function addChannel(
  app: App,
  actor: Actor,
  kind: Target['kind'],
  change: ChannelChange,
): Promise<ChannelReport> {
  const blank: Channel = {
    id: randomUUID(),
    name: change.name,
    kind,
    events: [...EVENTS],
    routines: [],
    environments: [],
    target: JSON.stringify({ kind }),
    sealed: null,
    heldUntil: null,
    createdAt: new Date(app.engine.clock.now()),
  };
  const data = { ...blank, ...(await changed(app, blank, change)) };
  const channel = await app.database.prisma.channel.create({ data }).catch((error) => {
    if (codeOf(error) !== 'P2002') throw error;
    throw new UserError('conflict', `There is a channel "${change.name}" already. Edit it, or choose another name.`);
  });
  return announce(app, actor, 'channel.added', channel);
}

export async function editChannel(app: App, actor: Actor, change: ChannelChange): Promise<ChannelReport> {
  const before = await findChannel(app, change.name);
  const data = { ...(await changed(app, before, change)), heldUntil: null };
  return announce(
    app,
    actor,
    'channel.changed',
    await app.database.prisma.channel.update({ where: { id: before.id }, data }),
  );
}

export async function removeChannel(app: App, actor: Actor, name: string): Promise<ChannelReport> {
  const channel = await findChannel(app, name);
  await app.database.prisma.channel.deleteMany({ where: { id: channel.id } });
  return announce(app, actor, 'channel.removed', channel);
}

async function announce(
  app: App,
  actor: Actor,
  action: `channel.${'added' | 'changed' | 'removed'}`,
  channel: Channel,
): Promise<ChannelReport> {
  const { name, events, routines, environments } = channel;
  app.bus.publish({ type: 'notifications' });
  await audit(app, actor, { action, subject: name, detail: { ...targetOf(channel), events, routines, environments } });
  return reportOf(channel);
}

async function changed(app: App, before: Channel, change: ChannelChange) {
  const { events = before.events, routines = before.routines, environments = before.environments, secret } = change;
  const known = (await app.project()).routines;
  const unknown = routines.find((name) => !known.has(name) && !before.routines.includes(name));
  if (unknown) throw invalid(`There is no routine "${unknown}". Name none to hear of all.`);

  const target = before.kind === 'slack' ? webhookTarget(before, change) : mailTarget(before, change);
  if (secret && app.key.mismatch) throw new UserError('unavailable', app.key.mismatch);
  const sealed = secret ? app.key.seal(secret, sealOwner(before.id)) : before.sealed;
  return {
    events,
    routines,
    environments,
    target: JSON.stringify(target),
    sealed: takesSecret(target) ? sealed : null,
  };
}

const invalid = (message: string): UserError => new UserError('invalid', message);

function webhookTarget(before: Channel, { secret, mail = {} }: ChannelChange): Target {
  if (Object.values(mail).some((value) => value !== undefined)) throw invalid('A webhook takes no mail settings.');
  if (!secret && before.sealed) return targetOf(before);
  const url = URL.parse(secret ?? '');
  if (url?.protocol === 'https:' || url?.protocol === 'http:') return { kind: 'slack', host: url.host };
  throw invalid("Give the webhook's whole URL, such as https://hooks.slack.com/services/….");
}

function mailTarget(before: Channel, { secret, mail = {} }: ChannelChange): MailTarget {
  const old: Partial<MailTarget> = JSON.parse(before.target);
  const { host = old.host, from = old.from, security = old.security ?? 'starttls', user = old.user ?? '' } = mail;
  const { port = old.port ?? SMTP_PORTS[security], to = old.to ?? [], to_reviewers = old.to_reviewers ?? false } = mail;
  if (!host || !from) throw invalid('E-mail needs the host of an SMTP server, and an address to send from.');
  if (to.length === 0 && !to_reviewers) {
    throw invalid('Nobody would get these e-mails. Give an address, or send them to those whom a review waits for.');
  }
  if (secret && !user) throw invalid('A password needs a user name.');
  if (user && security === 'none' && !isLoopback(host)) {
    throw invalid(`The password would travel to ${host} unencrypted. Choose "starttls" or "tls".`);
  }
  // Or whoever may edit the channel could have the stored password sent to a server of their own.
  const keepsPassword = before.sealed && host === old.host && port === old.port && user === old.user;
  if (user && !secret && !keepsPassword) {
    throw invalid(`Give the password of "${user}". A stored one is kept only for the same host, port and user.`);
  }
  return { kind: 'email', host, port, security, user, from, to, to_reviewers };
}
