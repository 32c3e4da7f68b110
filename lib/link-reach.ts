const LOOPBACK_LINK = /^https?:\/\/(([^/]+\.)?localhost|127(\.\d+){3}|\[::1\])([:/]|$)/;

/** What to say beside a link that is to be passed on, if nobody elsewhere could open it. */
export function warningOfReach(link: string): string | undefined {
  if (!LOOPBACK_LINK.test(link)) return undefined;
  return "This link opens only on the server's own machine. For someone elsewhere, set ROUTINELY_PUBLIC_URL to an address that they can reach, restart the server and make a new link.";
}
