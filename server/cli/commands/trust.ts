import { createInterface } from 'node:readline/promises';
import type { TrustItem } from '@/lib/trust/definition';
import { readSettings } from '@/server/platform/settings';
import { loadProject } from '@/server/project/project';
import { grantTrust, listTrust, revokeTrust } from '@/server/services/settings/trust';
import { type CommonOptions, isRemote, withClient } from '../connect';
import { EXIT } from '../exit';
import { harmless, paint, printJson } from '../terminal';

type TrustOptions = CommonOptions & { yes?: boolean; revoke?: boolean };

interface Ledger {
  list(): Promise<TrustItem[]>;
  grant(ids: string[]): Promise<TrustItem[]>;
  revoke(): Promise<TrustItem[]>;
}

/** On this machine it opens no database, so it also serves `run --local` in CI. */
export function trust(options: TrustOptions): Promise<number> {
  if (isRemote()) {
    return withClient(options, ({ trust }) =>
      decide(options, {
        list: () => trust.list.query(),
        grant: (ids) => trust.grant.mutate({ ids }),
        revoke: () => trust.revoke.mutate({ ids: 'all' }),
      }),
    );
  }
  const project = async () => loadProject(readSettings(options.project, process.env).projectDir);
  return decide(options, {
    list: async () => listTrust(await project()),
    grant: async (ids) => grantTrust(await project(), ids, 'owner'),
    revoke: async () => revokeTrust(await project(), 'all'),
  });
}

async function decide({ yes, revoke, json }: TrustOptions, ledger: Ledger): Promise<number> {
  const finish = (items: TrustItem[], message: string, code: number = EXIT.succeeded) => {
    if (json) printJson(items);
    (json || code !== EXIT.succeeded ? console.error : console.log)(message);
    return code;
  };
  if (revoke) return finish(await ledger.revoke(), 'Nothing in this project is trusted now.');

  const items = await ledger.list();
  if (items.length === 0) return finish(items, 'This project has nothing that needs trust.');
  if (!json) console.log(items.map(describe).join('\n'));
  const ids = items.filter(({ trusted }) => !trusted).map(({ id }) => id);
  if (ids.length === 0) return finish(items, 'All are trusted. "routinely trust --revoke" takes that back.');

  const canAsk = process.stdin.isTTY && !json;
  if (!yes && !(canAsk && (await confirms(ids.length)))) {
    return finish(
      items,
      `Nothing was changed.${canAsk ? '' : ' To trust these without being asked, add --yes.'}`,
      EXIT.failed,
    );
  }
  return finish(await ledger.grant(ids), `Trusted ${ids.length}. A definition that changes needs trust again.`);
}

function describe({ title, source, lines, trusted }: TrustItem): string {
  const style = paint(process.stdout);
  const state = trusted ? style('green', '✓ trusted') : style('yellow', '? not trusted');
  return [
    `${state}  ${style('bold', title)}  ${style('dim', harmless(source))}`,
    ...lines.map((line) => `    ${line}`),
    '',
  ].join('\n');
}

async function confirms(count: number): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  const question = `Until there are authors, these act as you, outside the sandbox. Trust ${count === 1 ? 'it' : `all ${count}`}? [y/N] `;
  // Ctrl-C and Ctrl-D are a no.
  const closed = new Promise<string>((resolve) => terminal.once('close', () => resolve('')));
  const answer = await Promise.race([terminal.question(question).catch(() => ''), closed]);
  terminal.close();
  return /^y(es)?$/i.test(answer.trim());
}
