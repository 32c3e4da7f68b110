import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { CONTRACT, OPENAPI, placesIn } from '../testing/delivery';
import { installed } from '../testing/installed';

test('it passes in YAML and JSON alike, and names each field that a change breaks', async () => {
  const { run, write } = installed('api-contract-guard', {
    'api/openapi.json': JSON.stringify(parse(OPENAPI)),
    'api-contract.yaml': CONTRACT,
  });
  expect((await run()).outputs).toEqual({ passed: true, checked: 6, findings: [] });

  const broken = OPENAPI.replace('integer, readOnly', 'string, readOnly')
    .replace('required: [email]', 'required: [roles]')
    .replace('昵称', 'nick');
  write({ 'openapi.yaml': broken, 'api-contract.yaml': `${CONTRACT}DELETE /users:\n` });
  const bad = await run({ enforce: false });
  expect(placesIn(bad)).toEqual(
    ['3 type', '4 optional', '5 missing-field', '7 now-required', '8 missing-operation'].map(
      (end) => `api-contract.yaml:${end}`,
    ),
  );
  expect(bad.outputs.findings[0].change).toBe('Change openapi.yaml:7, or the client and this contract.');

  write({ 'openapi.yaml': OPENAPI.replace('    User:', '    Person:') });
  expect((await run()).log).toContain('openapi.yaml:13: error: #/components/schemas/User is not in this file.');
});
