import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { SMTPServer } from 'smtp-server';
import { onTestFinished } from 'vitest';

/** An SMTP server on loopback until the test ends. It refuses `gone@` for good, and repeats a wrong password. */
export async function serveMail(password, options = {}) {
  const [letters, logins] = [[], []];
  const server = new SMTPServer({
    allowInsecureAuth: true,
    disableReverseLookup: true,
    closeTimeout: 1,
    onAuth(auth, _, done) {
      logins.push(auth.username);
      done(auth.password === password ? null : new Error(`Not ${auth.password}`), { user: auth.username });
    },
    onRcptTo: ({ address }, _, done) => done(address.startsWith('gone@') ? new Error('No such mailbox') : null),
    async onData(stream, { envelope }, done) {
      letters.push({ to: envelope.rcptTo.map(({ address }) => address).join(), raw: await text(stream) });
      done();
    },
    ...options,
  });
  // A client that refuses the certificate hangs up.
  server.on('error', () => {});
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => new Promise((resolve) => server.close(resolve)));
  return { port: server.server.address().port, letters, logins };
}
