tests:
  - name: audits every file when there are no settings
    steps:
      scan: { output: { checked: 3, findings: [] } }
    expect:
      outputs: { passed: true, checked: 3 }
      steps:
        scan: { inputs: { files: ["**"] } }
  - name: a secret fails the run
    steps:
      scan:
        output:
          checked: 3
          findings:
            - check: security-audit
              severity: error
              rule: secret
              file: src/api.js
              line: 3
              message: This looks like a GitHub token.
              change: Revoke it.
    expect:
      status: failed
      steps: { scan: succeeded, gate: failed }
  - name: takes its settings from config
    config: { security_audit: { disable: [eval] } }
    steps:
      scan: { output: { checked: 1, findings: [] } }
    expect:
      steps:
        scan: { inputs: { settings: { disable: [eval] } } }
