/** Where to go after signing in: `next` if it is a path on this server, or else the first page. */
export function localPath(next = ''): string {
  return /^\/(?![/\\])[\x21-\x7e]*$/.test(next) ? next : '/';
}
