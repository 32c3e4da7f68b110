import ipaddr from 'ipaddr.js';
import { UserError } from '@/server/platform/errors';

type Range = [ipaddr.IPv4 | ipaddr.IPv6, number];

/** Reads ROUTINELY_TRUSTED_PROXIES: addresses and CIDR ranges. */
export function readProxies(setting = ''): Range[] {
  return (setting.match(/[^\s,]+/g) ?? []).map((entry) => {
    if (ipaddr.isValidCIDR(entry)) return ipaddr.parseCIDR(entry);
    if (!ipaddr.isValid(entry)) {
      throw new UserError(
        'invalid',
        `ROUTINELY_TRUSTED_PROXIES must list addresses or ranges such as 127.0.0.1 or 10.0.0.0/8, not "${entry}".`,
      );
    }
    const address = ipaddr.process(entry);
    return [address, address.kind() === 'ipv4' ? 32 : 128];
  });
}

/**
 * Each proxy appends its own peer to X-Forwarded-For, so the header is believed from its end, and only for as long
 * as a trusted proxy wrote it. An IPv6 client stands for its /64, since it may use any address in that.
 */
export function clientAddress(peer: string, forwardedFor: string | undefined, proxies: Range[]): string {
  const hops = forwardedFor?.split(',') ?? [];
  const isProxy = (address: Range[0]): boolean =>
    proxies.some((range) => range[0].kind() === address.kind() && address.match(range));
  let address = ipaddr.process(peer);
  while (isProxy(address)) {
    const hop = hops.pop()?.trim() ?? '';
    if (!ipaddr.isValid(hop)) break;
    address = ipaddr.process(hop);
  }
  return String(address.kind() === 'ipv4' ? address : ipaddr.IPv6.networkAddressFromCIDR(`${address}/64`));
}
