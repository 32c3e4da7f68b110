tests:
  - name: leaves the baseline alone unless asked
    steps:
      scan: { output: { checked: 3, findings: [] } }
    expect:
      outputs: { passed: true, checked: 3 }
      steps:
        scan: { inputs: { baseline: dependency-baseline.json, update: false } }
  - name: a new package fails the run
    steps:
      scan:
        output:
          checked: 3
          findings:
            - check: dependency-baseline
              severity: error
              rule: new-package
              file: package-lock.json
              line: 12
              message: left-pad 1.3.0 is not in the baseline.
              change: Remove it, or accept it.
    expect:
      status: failed
      steps: { scan: succeeded, gate: failed }
