tests:
  - name: compares with the base that it is given
    inputs: { base: v1.0.0 }
    steps:
      scan: { output: { checked: 3, findings: [], details: { branch: main } } }
    expect:
      outputs: { passed: true, checked: 3 }
      steps:
        scan: { inputs: { base: v1.0.0 } }
  - name: a change that is not committed fails the run
    inputs: { base: v1.0.0 }
    steps:
      scan:
        output:
          checked: 3
          findings:
            - check: context-snapshot
              severity: error
              rule: uncommitted
              file: src/app.js
              line: 1
              message: This change is not committed.
              change: Commit it.
    expect:
      status: failed
      steps: { scan: succeeded, gate: failed }
