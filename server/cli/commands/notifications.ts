import type { EnvironmentName } from '@/lib/environments';
import { MEGABYTE } from '@/lib/limits';
import {
  type ChannelReport,
  describeInterests,
  describeTarget,
  type MailTarget,
  type NoticeEvent,
  type NoticeStatus,
  type Target,
} from '@/lib/notifications/channel';
import { type CommonOptions, withClient } from '../connect';
import { EXIT } from '../exit';
import { readText } from '../run-request';
import { harmless, printJson, table } from '../terminal';

/** An option that was given no value is `true`, and empties its list. */
type Listed<Item> = Item[] | true;

const listOf = <Item>(given: Listed<Item> | undefined) => (given === true ? [] : given);

interface ChannelOptions extends CommonOptions, Partial<Omit<MailTarget, 'kind' | 'to' | 'to_reviewers'>> {
  events?: NoticeEvent[];
  routines?: Listed<string>;
  to?: Listed<string>;
  environments?: Listed<EnvironmentName>;
  secretFile?: string;
  reviewers?: boolean;
}

function report(options: CommonOptions, value: unknown, text: string): number {
  if (options.json) printJson(value);
  else console.log(text);
  return EXIT.succeeded;
}

async function changeOf(name: string, options: ChannelOptions) {
  const { events, routines, environments, secretFile, host, port, security, user, from, to, reviewers } = options;
  const secret = secretFile && (await readText(secretFile, MEGABYTE)).replace(/[\r\n]+$/, '');
  const mail = { host, port, security, user, from, to: listOf(to), to_reviewers: reviewers };
  return { name, events, routines: listOf(routines), environments: listOf(environments), secret, mail };
}

const describe = (channel: ChannelReport): string =>
  harmless(`${describeTarget(channel.target)}. ${describeInterests(channel)}.`);

export async function list(options: CommonOptions): Promise<number> {
  const channels = await withClient(options, (client) => client.notifications.channels.query());
  const rows = channels.map((channel) => [
    channel.name,
    describeTarget(channel.target) + (channel.needs_secret ? ' (enter its secret again)' : ''),
    harmless(describeInterests(channel)),
  ]);
  const none = 'There is no channel. "routinely notifications add slack NAME --secret-file FILE" adds one.';
  return report(options, channels, rows.length > 0 ? table([['CHANNEL', 'TO', 'OF'], ...rows]) : none);
}

export async function add(kind: Target['kind'], name: string, options: ChannelOptions): Promise<number> {
  const change = await changeOf(name, options);
  const channel = await withClient(options, (client) => client.notifications.add.mutate({ kind, ...change }));
  return report(
    options,
    channel,
    `Added. ${describe(channel)}\nTry it with "routinely notifications test ${channel.name}".`,
  );
}

export async function edit(name: string, options: ChannelOptions): Promise<number> {
  const change = await changeOf(name, options);
  const channel = await withClient(options, (client) => client.notifications.edit.mutate(change));
  return report(options, channel, `Changed. ${describe(channel)}`);
}

export async function remove(name: string, options: CommonOptions): Promise<number> {
  const channel = await withClient(options, (client) => client.notifications.remove.mutate({ name }));
  return report(options, channel, `Removed ${channel.name}, with its deliveries.`);
}

export async function test(name: string, options: CommonOptions & { to?: string }): Promise<number> {
  const result = await withClient(options, (client) => client.notifications.test.mutate({ name, to: options.to }));
  report(options, result, harmless(result.message));
  return result.ok ? EXIT.succeeded : EXIT.failed;
}

export async function deliveries(
  options: CommonOptions & { channel?: string; status?: NoticeStatus; limit: number },
): Promise<number> {
  const { channel, status, limit } = options;
  const notices = await withClient(options, (client) =>
    client.notifications.deliveries.query({ channel, status, limit }),
  );
  const rows = notices.map(({ id, channel, recipient, status, tries, title, reason }) =>
    [id, recipient ? `${channel} (${recipient})` : channel, status, String(tries), title, reason ?? ''].map((cell) =>
      harmless(cell),
    ),
  );
  const head = ['DELIVERY', 'CHANNEL', 'STATUS', 'TRIES', 'MESSAGE', 'REASON'];
  return report(options, notices, rows.length > 0 ? table([head, ...rows]) : 'There are no such deliveries.');
}

export async function resend(id: string, options: CommonOptions): Promise<number> {
  const result = await withClient(options, (client) => client.notifications.resend.mutate({ id }));
  return report(options, result, 'It is in line again, for a server to send.');
}

export async function mine(state: 'on' | 'off' | undefined, options: CommonOptions): Promise<number> {
  const own = await withClient(options, ({ notifications }) =>
    state ? notifications.setOwnMail.mutate({ is_on: state === 'on' }) : notifications.ownMail.query(),
  );
  const note = own.is_offered ? (own.address ? '' : ' You have no address yet.') : ' No channel sends any yet.';
  return report(options, own, `E-mail about the reviews that wait for you is ${own.is_on ? 'on' : 'off'}.${note}`);
}
