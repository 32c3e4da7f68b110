// The program behind the agent `delivery-check`. A check is a module whose default export takes its inputs and a
// report, and may return details for later steps.
import { json } from 'node:stream/consumers';
import { CannotCheck, Report } from './report.mjs';

const { script, ...inputs } = await json(process.stdin);
const { default: check } = await import(`../${script}/check.mjs`);
const report = new Report(script);
let details;
try {
  details = await check(inputs, report);
} catch (error) {
  if (!(error instanceof CannotCheck)) throw error;
  report.error('cannot-check', error.place, error.message, error.change);
}

const { checked, findings } = report.close();
for (const { file, line, severity, message, change, rule } of findings) {
  console.error(`${file}:${line}: ${severity}: ${message} ${change} [${rule}]`);
}
console.error(`Checked: ${checked}. Findings: ${findings.length}.`);
console.log(JSON.stringify({ checked, findings, details }));
