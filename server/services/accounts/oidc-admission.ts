import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import type { User } from '@/server/platform/database/generated/client';
import type { App } from '../app';
import { audit } from '../audit/audit';
import { folded, NO_ADDRESS } from './directory';
import { groupNames } from './groups';
import { freeNameFor, type Tables, withNamesLocked } from './names';
import type { OidcSettings } from './oidc-settings';
import { actorOf, changePerson, createPerson } from './people';

export const PROVIDER = 'oidc';

type Claims = Record<string, unknown>;

/** A subject means something only at its issuer. */
export function subjectOf({ issuer }: OidcSettings, claims: Claims): string {
  return `${issuer} ${claims.sub}`;
}

export function verifiedEmailIn(claims: Claims): string | undefined {
  const email = z.email().safeParse(claims.email).data?.toLowerCase();
  return String(claims.email_verified) === 'true' && email !== NO_ADDRESS ? email : undefined;
}

/** Who the provider's claims are here, if anyone. The first time, only a verified address can say. */
export async function admit(app: App, settings: OidcSettings, claims: Claims): Promise<User | undefined> {
  const account = { providerId: PROVIDER, accountId: subjectOf(settings, claims) };
  const { person, action } = await withNamesLocked(app.database, async (tables) => {
    const known = await tables.account.findFirst({ where: account, include: { user: true } });
    const email = verifiedEmailIn(claims);
    if (known || !email) return { person: known?.user };
    const member = await tables.user.findUnique({ where: { email } });
    // Someone else at the provider has been given the address.
    const atThisIssuer = { providerId: PROVIDER, accountId: { startsWith: subjectOf(settings, { sub: '' }) } };
    if (member && (await tables.account.count({ where: { ...atThisIssuer, userId: member.id } }))) return {};
    const person = member ?? (await newcomer(tables, settings, email, displayNameIn(claims)));
    if (person) await tables.account.create({ data: { ...account, id: randomUUID(), userId: person.id } });
    return { person, action: member ? ('person.linked' as const) : ('person.joined' as const) };
  });
  if (!person) return undefined;
  if (action) await audit(app, actorOf(person), { action, subject: person.name, detail: { issuer: settings.issuer } });
  if (settings.groupsClaim) {
    // Keycloak gives a group as a path.
    const claimed = [claims[settings.groupsClaim] ?? []].flat().map((name) => folded(String(name)).replace(/^\//, ''));
    const groups = (await groupNames(app.database.prisma)).filter((name) => claimed.includes(name));
    await changePerson(app, actorOf(person), person.name, { groups });
  }
  return person;
}

async function newcomer(tables: Tables, { domains, role }: OidcSettings, email: string, displayName: string) {
  const invitation = await tables.accountLink.findUnique({
    where: { email, kind: 'invitation', expiresAt: { gt: new Date() } },
  });
  await tables.accountLink.deleteMany({ where: { email } });
  if (invitation) return createPerson(tables, { ...invitation, displayName });
  const isAllowed = domains.includes(email.slice(email.lastIndexOf('@') + 1));
  if (!isAllowed || (await tables.name.count({ where: { formerEmail: email } }))) return undefined;
  return createPerson(tables, { name: await freeNameFor(tables, email), email, role, groups: [], displayName });
}

function displayNameIn({ name }: Claims): string {
  return typeof name === 'string'
    ? name
        .replace(/\p{Cc}/gu, '')
        .slice(0, 100)
        .toWellFormed()
    : '';
}
