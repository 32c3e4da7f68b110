tests:
  - name: takes each sample, and judges them together
    inputs: { url: "https://app.example.com/health", samples: 2 }
    steps:
      probe: { output: { status: 200, body: ok } }
      scan: { output: { checked: 2, findings: [] } }
    expect:
      outputs: { passed: true, checked: 2 }
      steps: { "probe[1]": succeeded }
  - name: a 503 is counted, not retried
    inputs: { url: "https://app.example.com/health", samples: 1 }
    steps:
      probe: { error: HTTP 503 Service Unavailable }
      scan:
        output:
          checked: 1
          findings:
            - check: deployment-sentinel
              severity: error
              rule: unhealthy
              file: app.example.com/health
              line: 1
              message: 1 of 1 samples was bad.
              change: Roll back.
    expect:
      status: failed
      heals: []
      steps:
        scan: { inputs: { answers: [null] } }
