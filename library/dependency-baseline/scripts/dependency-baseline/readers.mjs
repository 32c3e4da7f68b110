import { createHash } from 'node:crypto';
import { linesOf, readMap, readText } from '../delivery-gate/files.mjs';
import { CannotCheck } from '../delivery-gate/report.mjs';

// Each gives a list of { name, version, facts, place }. `place` is a function, as finding a line takes time.

/** Without the path, and without credentials. */
const sourceOf = (url) => (URL.canParse(url) ? `${new URL(url).protocol}//${new URL(url).host}` : undefined);

/** Without a checksum, the rest of the address decides what is installed. It is hashed, as it may hold a token. */
function originOf(url, integrity) {
  const rest = !integrity && url?.replace(/^[^/]*\/\/[^/]*/, '');
  return { source: sourceOf(url), integrity: rest ? createHash('sha256').update(rest).digest('hex') : integrity };
}

function npm(file) {
  const { value, at } = readMap(file);
  if (!value.packages)
    throw new CannotCheck({ file }, 'This lock file is of version 1.', 'Write it anew with npm 7 or later.');
  return Object.entries(value.packages)
    .filter(([path, { link }]) => path.includes('node_modules/') && !link)
    .map(([path, { name, version, license, resolved, integrity, hasInstallScript }]) => ({
      name: name ?? path.split('node_modules/').at(-1),
      version,
      facts: { license, ...originOf(resolved, integrity), install_script: hasInstallScript },
      place: () => at('packages', path),
    }));
}

function pnpm(file) {
  const { value, at } = readMap(file);
  return Object.entries(value.packages ?? {}).map(([key, { resolution }]) => {
    const [, name = key, version] = /^\/?(@?[^@]+)@([^(]+)/.exec(key) ?? [];
    const facts = originOf(resolution?.tarball, resolution?.integrity);
    return { name, version, facts, place: () => at('packages', key) };
  });
}

const byLine = (read) => (file) =>
  linesOf(readText(file)).flatMap((text, index) => {
    const found = read(text.replace(/(?:^|\s)(?:#|\/\/).*|\\$/g, '').trim());
    return found ? [{ facts: {}, ...found, place: () => ({ file, line: index + 1 }) }] : [];
  });

const pip = byLine((line) => {
  if (!line || line.startsWith('--hash')) return undefined;
  const [, name, version] = /^([\w.-]+)(?:\[.*\])?\s*===?\s*([^\s;*,]+)(?:[\s;]|$)/.exec(line) ?? [];
  if (name) return { name: name.toLowerCase().replace(/[_.]/g, '-'), version };
  // An option or a URL decides what is installed too, so the line itself is what gets accepted.
  const text = line.replace(/(?<=:\/\/)[^/@\s]*@/g, '');
  return /^-|:\/\//.test(line) ? { name: text, version: '(as written)' } : { name: text };
});

const go = byLine((line) => {
  if (line.includes('=>')) return { name: line.replace(/^replace\s+/, ''), version: '(as written)' };
  const [, name, version] = /^(?:require\s+)?(\S+\.\S+)\s+(v\S+)$/.exec(line) ?? [];
  return name && { name, version };
});

export const READERS = { 'package-lock.json': npm, 'pnpm-lock.yaml': pnpm, 'requirements.txt': pip, 'go.mod': go };
