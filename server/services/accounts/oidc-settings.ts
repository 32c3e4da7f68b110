import { ROLES, type Role } from '@/lib/roles';
import { UserError } from '@/server/platform/errors';
import type { Environment } from '@/server/platform/settings';

export interface OidcSettings {
  issuer: string;
  clientId: string;
  clientSecret?: string;
  label: string;
  scopes: string[];
  /** Whose people join without an invitation, as `role`. */
  domains: string[];
  role: Role;
  groupsClaim?: string;
}

const LOOPBACK = ['localhost', '127.0.0.1', '[::1]'];

export function readOidcSettings(env: Environment): OidcSettings | undefined {
  const read = (name: string): string | undefined => env[`ROUTINELY_OIDC_${name}`]?.trim() || undefined;
  const list = (name: string): string[] => read(name)?.match(/[^\s,]+/g) ?? [];
  const [issuer, clientId] = [read('ISSUER'), read('CLIENT_ID')];
  if (!issuer && !clientId) return undefined;
  if (!issuer || !clientId) {
    throw new UserError('invalid', 'Single sign-on needs both ROUTINELY_OIDC_ISSUER and ROUTINELY_OIDC_CLIENT_ID.');
  }
  const url = URL.canParse(issuer) ? new URL(issuer) : undefined;
  if (url?.protocol !== 'https:' && !(url?.protocol === 'http:' && LOOPBACK.includes(url.hostname))) {
    throw new UserError('invalid', `ROUTINELY_OIDC_ISSUER must be an https:// address, not "${issuer}".`);
  }
  const role = ROLES.find((each) => each === (read('ROLE') ?? 'viewer'));
  if (!role) throw new UserError('invalid', `ROUTINELY_OIDC_ROLE must be one of ${ROLES.join(', ')}.`);
  return {
    issuer: issuer.replace(/\/$/, ''),
    clientId,
    clientSecret: read('CLIENT_SECRET'),
    label: read('LABEL') ?? 'single sign-on',
    scopes: [...new Set(['openid', 'email', 'profile', ...list('SCOPES')])],
    domains: list('DOMAINS').map((domain) => domain.toLowerCase().replace(/^@/, '')),
    role,
    groupsClaim: read('GROUPS_CLAIM'),
  };
}
