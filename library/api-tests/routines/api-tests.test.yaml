tests:
  - name: calls each generated case, and hands the answers to the judge
    inputs: { url: "https://api.example.com/v1" }
    steps:
      generate: { output: { checked: 1, findings: [], details: { cases: [{ path: /users/7, query: {} }] } } }
      call: { output: { status: 200, body: { id: 7 } } }
      judge: { output: { checked: 1, findings: [] } }
    expect:
      outputs: { passed: true }
      steps:
        call[0]: { inputs: { url: "https://api.example.com/v1/users/7" } }
  - name: without a document nothing is called, and the run fails
    inputs: { url: "https://api.example.com/v1" }
    steps:
      generate:
        output:
          checked: 0
          findings:
            - check: api-tests
              severity: error
              rule: cannot-check
              file: openapi.yaml
              line: 1
              message: There is no such file.
              change: Name it.
    expect:
      status: failed
      steps: { call: skipped, gate: failed }
