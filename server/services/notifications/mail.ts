import { once } from 'node:events';
import { isIP, Socket } from 'node:net';
import { createTransport } from 'nodemailer';
import type { MailTarget } from '@/lib/notifications/channel';
import { mailParts } from '@/lib/notifications/formats';
import { asTitle, type Message } from '@/lib/notifications/message';
import { codeOf, messageOf } from '@/server/platform/errors';
import { isLoopback } from '@/server/platform/http/network-rule';
import type { Refusal } from './refusal';

interface Letter {
  /** The same for each try, so that a mailbox can drop a second copy. */
  id: string;
  to: string;
  message: Message;
}

export async function sendMail(
  { host, port, security, user, from }: MailTarget,
  password: string,
  { id, to, message }: Letter,
  signal: AbortSignal,
): Promise<Refusal | undefined> {
  // Our own, so that a server that stalls can be cut off.
  const socket = new Socket();
  const transport = createTransport({
    socket,
    // nodemailer asks DNS even for `localhost`, and the answer could lead a clear password off this machine.
    host: security === 'none' && isLoopback(host) && !isIP(host) ? '127.0.0.1' : host,
    port,
    secure: security === 'tls',
    requireTLS: security === 'starttls',
    ignoreTLS: security === 'none',
    auth: user ? { user, pass: password } : undefined,
  });
  try {
    signal.throwIfAborted();
    const sending = transport.sendMail({
      from: { name: 'Routinely', address: from },
      to: { name: '', address: to },
      messageId: `<${id}@${from.split('@')[1]}>`,
      headers: { 'Auto-Submitted': 'auto-generated' },
      ...mailParts(message),
    });
    await Promise.race([sending, once(signal, 'abort').then(() => signal.throwIfAborted())]);
    return undefined;
  } catch (error) {
    if (signal.aborted) return { reason: `${host}:${port} did not answer in time.` };
    const status = error instanceof Error && 'responseCode' in error ? Number(error.responseCode) : 0;
    return { reason: `${host}:${port} ${explain(error, status, user, password)}`, isPermanent: status >= 500 };
  } finally {
    socket.destroy();
  }
}

function explain(error: unknown, status: number, user: string, password: string): string {
  // The server's words are left out here, since they may repeat what it was sent.
  if (codeOf(error) === 'EAUTH') return `refused the user name or the password${status ? ` (${status})` : ''}.`;
  if (codeOf(error) === 'ETLS' && status) return 'does not offer STARTTLS, so nothing was sent.';
  const encoded = [password, `\0${user}\0${password}`].map((text) => Buffer.from(text).toString('base64'));
  const forms = password ? [...encoded, password] : [];
  return `failed: ${asTitle(forms.reduce((text, form) => text.replaceAll(form, '[hidden]'), messageOf(error)))}`;
}
