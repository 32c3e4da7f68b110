tests:
  - name: writes into docs/api by default
    steps:
      scan: { output: { checked: 3, findings: [], details: { files: [docs/api/types.ts] } } }
    expect:
      outputs: { passed: true, checked: 3 }
      steps:
        scan: { inputs: { folder: docs/api, write: true } }
  - name: types that are out of date fail the run
    steps:
      scan:
        output:
          checked: 3
          findings:
            - check: api-docs
              severity: error
              rule: stale
              file: docs/api/types.ts
              line: 5
              message: This is out of date.
              change: Run api-docs.
    expect:
      status: failed
      steps: { scan: succeeded, gate: failed }
