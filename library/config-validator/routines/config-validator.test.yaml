tests:
  - name: hands the schema to the check
    inputs: { schema: config/schema.json }
    steps:
      scan: { output: { checked: 3, findings: [] } }
    expect:
      outputs: { passed: true, checked: 3 }
      steps:
        scan: { inputs: { schema: config/schema.json, same_keys: false } }
  - name: a value of the wrong type fails the run
    inputs: { schema: config/schema.json }
    steps:
      scan:
        output:
          checked: 3
          findings:
            - check: config-validator
              severity: error
              rule: schema
              file: config/production.yaml
              line: 2
              message: The port needs an integer.
              change: Make it fit config/schema.json.
    expect:
      status: failed
      steps: { scan: succeeded, gate: failed }
