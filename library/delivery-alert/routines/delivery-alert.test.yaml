tests:
  - name: the message names the check, the place and the change
    inputs:
      errors: 12
      findings: [{ check: security-audit, file: src/api.js, line: 3, message: A token is written out., change: Revoke it. }]
    steps:
      notify/post: { output: { status: 200, body: ok } }
    expect:
      outputs: { sent: true }
      steps:
        notify:
          inputs:
            title: "Delivery stopped: security-audit"
            text: "src/api.js:3: A token is written out. Revoke it.\nErrors in all: 12"
  - name: an alert that Slack refuses fails the run
    steps:
      notify/post: { error: HTTP 404 Not Found }
    expect: { status: failed }
