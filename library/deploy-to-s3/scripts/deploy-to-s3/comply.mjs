// Checks what is about to be deployed against the routine's policy. A finding never quotes a secret.
import { existsSync, lstatSync, readdirSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { checkLicences } from './licences.mjs';

const { SECRET_FORMS } = await import(process.env.ROUTINELY_TOOLS);

const MEGABYTE = 1024 * 1024;
const PRIVATE_NAME = /^(\.env(\..*)?|\.git|\.npmrc|\.netrc|id_(rsa|ecdsa|ed25519)|.*\.(p12|pfx))$/i;
const SOURCE_MAP = /\.([cm]?js|css)\.map$/i;
const SECRETS = [
  // A library that reads keys holds the first line alone.
  ['a private key', /-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----(?:\s|\\[rn]){1,20}(?:[A-Za-z\d+/]{40}|Proc-Type)/],
  // A web page's Google API key is meant to be seen.
  ...SECRET_FORMS.filter(([kind]) => kind !== 'a private key' && kind !== 'a Google API key'),
];

const { policy } = JSON.parse(readFileSync(0, 'utf8'));
const findings = [];
const find = (file, message, change, line = null) => findings.push({ file, line, message, change });

/** The files below a folder. A link is not followed. */
function filesIn(folder) {
  return readdirSync(folder)
    .sort()
    .flatMap((name) => {
      const path = join(folder, name);
      const stats = lstatSync(path);
      if (PRIVATE_NAME.test(name)) find(path, 'Files of this kind hold secrets.', 'Leave it out of the build.');
      else if (stats.isDirectory()) return filesIn(path);
      else if (stats.isFile()) return { path, size: stats.size };
      else find(path, 'It is not a plain file, so what it leads to is not checked.', 'Copy the file itself.');
      return [];
    });
}

function checkFile(path) {
  const text = readFileSync(path, 'latin1');
  const lineAt = (offset) => text.slice(0, offset).split('\n').length;
  for (const [kind, pattern] of SECRETS) {
    const at = text.search(pattern);
    if (at >= 0) find(path, `It holds ${kind}.`, 'Revoke it, and read it from the environment instead.', lineAt(at));
  }
  if (policy.allow_source_maps) return;
  const change = 'Build without source maps, or set constraints.allow_source_maps.';
  const inline = text.search(/\/[/*]# sourceMappingURL=data:application\/json[\w;=-]{0,30},eyJ/);
  if (SOURCE_MAP.test(basename(path))) find(path, 'A source map publishes the source.', change);
  else if (inline >= 0) find(path, 'An inline source map publishes the source.', change, lineAt(inline));
}

const files = existsSync(policy.folder) ? filesIn(policy.folder) : [];
const bytes = files.reduce((total, { size }) => total + size, 0);
if (files.length === 0) {
  find(policy.folder, 'The build left no file here.', 'Set constraints.folder to the folder that it writes.');
} else if (bytes > policy.largest_megabytes * MEGABYTE) {
  const largest = files.reduce((a, b) => (b.size > a.size ? b : a));
  const message = `The build has ${Math.ceil(bytes / MEGABYTE)} MB, and this is its largest file.`;
  find(largest.path, message, `Stay within ${policy.largest_megabytes} MB, or raise constraints.largest_megabytes.`);
} else {
  for (const { path } of files) checkFile(path);
}
const licences = checkLicences(policy);
findings.push(...licences.findings);

for (const { file, line, message, change } of findings) {
  console.error(`${file}${line ? `:${line}` : ''}: ${message} ${change}`);
}
console.log(JSON.stringify({ files: files.length, bytes, packages: licences.packages, findings }));
process.exitCode = findings.length > 0 ? 1 : 0;
