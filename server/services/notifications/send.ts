import { randomUUID } from 'node:crypto';
import type { Message } from '@/lib/notifications/message';
import type { Channel } from '@/server/platform/database/generated/client';
import { UserError } from '@/server/platform/errors';
import { readDirectory } from '../accounts/directory';
import type { Actor, App } from '../app';
import { audit } from '../audit/audit';
import { readPagesUrl } from '../settings/pages-url';
import { findChannel, sealOwner, takesSecret, targetOf } from './channels';
import type { Refusal } from './refusal';

const TIMEOUT_MS = 20_000;

export async function originOfLinks(app: App): Promise<string> {
  return app.settings.publicUrl ?? (await readPagesUrl(app.database)) ?? 'http://127.0.0.1:7420';
}

/** One try. The clients are loaded here, so that a server with no channel never loads them. */
export async function send(
  app: App,
  channel: Channel,
  letter: { id: string; to: string; message: Message },
  stopping?: AbortSignal,
): Promise<Refusal | undefined> {
  const target = targetOf(channel);
  let secret = '';
  if (takesSecret(target)) {
    const what = target.kind === 'slack' ? 'URL' : 'password';
    try {
      secret = app.key.unseal(channel.sealed ?? '', sealOwner(channel.id));
    } catch {
      return {
        reason: `This server's key cannot read the channel's ${what}. Restore the key, or enter the ${what} again.`,
      };
    }
  }
  const timeout = new AbortController();
  const timer = setTimeout(() => timeout.abort(), TIMEOUT_MS);
  const signal = stopping ? AbortSignal.any([timeout.signal, stopping]) : timeout.signal;
  try {
    if (target.kind === 'slack') return await (await import('./webhook')).postToWebhook(secret, letter.message, signal);
    return await (await import('./mail')).sendMail(target, secret, letter, signal);
  } finally {
    clearTimeout(timer);
    // Frees the listeners, which `stopping` would keep alive.
    timeout.abort();
  }
}

/** E-mail goes to one address: the one given, or the caller's, or the channel's first. */
export async function sendTest(
  app: App,
  actor: Actor,
  { name, to }: { name: string; to?: string },
): Promise<{ ok: boolean; message: string }> {
  const channel = await findChannel(app, name);
  const target = targetOf(channel);
  const own = (await readDirectory(app.database)).people.find((person) => person.name === actor.name)?.email;
  const recipient = target.kind === 'slack' ? target.host : (to ?? own ?? target.to[0]);
  if (!recipient) {
    const way = `"routinely notifications test ${name} --to ADDRESS" takes one.`;
    throw new UserError('invalid', `Neither you nor the channel has an address to send the test to. ${way}`);
  }
  const url = `${await originOfLinks(app)}/settings/notifications`;
  const message = { title: `A test of the channel "${name}"`, detail: `Sent by ${actor.name}.`, url };
  const refusal = await send(app, channel, { id: randomUUID(), to: recipient, message });
  await audit(app, actor, { action: 'channel.tested', subject: name, detail: { recipient, ok: !refusal } });
  return { ok: !refusal, message: refusal?.reason ?? `Sent a test to ${recipient}.` };
}
