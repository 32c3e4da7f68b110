tests:
  - name: reads api-contract.yaml by default
    steps:
      scan: { output: { checked: 3, findings: [] } }
    expect:
      outputs: { passed: true, checked: 3 }
      steps:
        scan: { inputs: { contract: api-contract.yaml } }
  - name: a field that is gone fails the run
    steps:
      scan:
        output:
          checked: 3
          findings:
            - check: api-contract-guard
              severity: error
              rule: missing-field
              file: api-contract.yaml
              line: 3
              message: The response of GET /users has no "email".
              change: Put it back.
    expect:
      status: failed
      steps: { scan: succeeded, gate: failed }
