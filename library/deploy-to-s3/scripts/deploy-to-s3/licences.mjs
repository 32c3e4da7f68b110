import { existsSync, readFileSync } from 'node:fs';

const LOCK = 'package-lock.json';

/** Whether an SPDX expression, such as "(MIT OR GPL-3.0) AND ISC", can be met with the allowed licences alone. */
function isAllowed(expression, allowed) {
  const holds = (flat) =>
    flat.split(/ or /).some((choice) => choice.split(/ and /).every((name) => ['✓', ...allowed].includes(name.trim())));
  let rest = expression.toLowerCase();
  const innermost = /\(([^()]*)\)/;
  while (innermost.test(rest)) rest = rest.replace(innermost, (_, inner) => (holds(inner) ? ' ✓ ' : ' ✗ '));
  return holds(rest);
}

/** Judges the packages that ship, which are those of the lock file that are not only for development. */
export function checkLicences({ licences, exempt_packages }) {
  const read = (file) => (existsSync(file) ? readFileSync(file, 'utf8').trimStart() : '{}');
  const text = read(LOCK);
  const { packages } = JSON.parse(text);
  if (!packages) {
    const message = 'Without a lock file of npm 7 or later, the licences are not known.';
    const finding = { file: LOCK, line: null, message, change: 'Run "npm install --package-lock-only".' };
    const needsLock = Object.keys(JSON.parse(read('package.json')).dependencies ?? {}).length > 0;
    return { packages: 0, findings: needsLock ? [finding] : [] };
  }
  const lineOf = new Map(text.split('\n').map((line, index) => [/^\s*"(.*)": \{/.exec(line)?.[1], index + 1]));
  const allowed = licences.map((name) => name.toLowerCase());
  const shipped = Object.entries(packages).filter(
    ([path, { dev, link }]) => path.includes('node_modules/') && !dev && !link,
  );
  const findings = shipped.flatMap(([path, { version, license }]) => {
    const name = path.split('node_modules/').at(-1);
    // Old packages give an object, or a list to choose from.
    const licence = [license ?? []]
      .flat()
      .map((one) => one.type ?? one)
      .join(' OR ');
    if (exempt_packages.includes(name) || isAllowed(licence, allowed)) return [];
    return {
      file: LOCK,
      line: lineOf.get(path) ?? null,
      message: `${name} ${version} ${licence ? `is under ${licence}, which the policy does not allow` : 'names no licence'}.`,
      change: 'Replace the package, or add it to constraints.exempt_packages.',
    };
  });
  return { packages: shipped.length, findings };
}
