tests:
  - name: warnings pass, and a skipped check adds nothing
    inputs:
      reports: [{ checked: 2, findings: [{ severity: warning }] }, null, { checked: 1, findings: [] }]
    expect:
      outputs: { passed: true, checked: 3, findings: [{ severity: warning }] }
      steps: { announce: skipped }
  - name: an error is announced, and fails the run
    inputs:
      reports: [{ checked: 2, findings: [{ severity: warning }, { severity: error }] }]
    expect:
      status: failed
      steps:
        announce: { status: succeeded, inputs: { event: delivery.failed, payload: { errors: 1 } } }
  - name: checking nothing is no pass
    inputs: { reports: [null] }
    expect: { status: failed, steps: { stop: failed } }
  - name: without enforce, an error is only reported
    inputs:
      enforce: false
      reports: [{ checked: 2, findings: [{ severity: error }] }]
    expect:
      outputs: { passed: false }
      steps: { announce: skipped }
