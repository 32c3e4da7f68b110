tests:
  - name: judges the way back to the release that it is given
    inputs: { to: v1.0.0 }
    steps:
      scan: { output: { checked: 3, findings: [], details: { target: v1.0.0 } } }
    expect:
      outputs: { passed: true, checked: 3 }
      steps:
        scan: { inputs: { to: v1.0.0 } }
  - name: a dropped column fails the run
    inputs: { to: v1.0.0 }
    steps:
      scan:
        output:
          checked: 3
          findings:
            - check: rollback-check
              severity: error
              rule: drop
              file: migrations/2.sql
              line: 1
              message: This drops what v1.0.0 may read.
              change: Drop it in a later release.
    expect:
      status: failed
      steps: { scan: succeeded, gate: failed }
