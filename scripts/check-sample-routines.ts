// Lints the sample routines, and compares with what their README expects: tsx scripts/check-sample-routines.ts FOLDER
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { loadProject } from '@/server/project/project';

/** For each routine, a pattern for each of its errors, and one for a warning that it must have. */
const EXPECTED: Record<string, { errors: RegExp[]; warning?: RegExp }> = {
  awkward: { errors: [] },
  crawler: { errors: [/target_url/] },
  deploy: { errors: [/config-template/], warning: /25/ },
  'release-check': { errors: [] },
  starred: { errors: [] },
};

const [folder] = process.argv.slice(2);
if (!folder) throw new Error('Name the folder of the sample routines.');
const dir = mkdtempSync(join(tmpdir(), 'routinely-samples-'));
try {
  for (const name of Object.keys(EXPECTED)) {
    const file = name === 'release-check' ? `${name}.md` : `${name}.yaml`;
    cpSync(join(folder, file), join(dir, 'routines', file));
  }
  const { routines } = await loadProject(dir);
  for (const [name, { errors, warning }] of Object.entries(EXPECTED)) {
    const { findings = [], routine } = routines.get(name) ?? {};
    const said = (severity: string) => findings.filter((it) => it.severity === severity).map((it) => it.message);
    const isRight =
      (routine !== undefined) === (errors.length === 0) &&
      said('error').length === errors.length &&
      errors.every((pattern, index) => pattern.test(said('error')[index] ?? '')) &&
      (!warning || said('warning').some((message) => warning.test(message)));
    console.log(`${name}: ${isRight ? 'as expected' : 'NOT as expected'}`);
    if (isRight) continue;
    for (const { severity, line, message } of findings) console.log(`  ${severity}, line ${line}: ${message}`);
    process.exitCode = 1;
  }
} finally {
  rmSync(dir, { recursive: true, force: true });
}
