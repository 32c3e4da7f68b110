tests:
  - name: a clean change passes, and nothing is deployed unless asked
    steps: &clean
      snapshot: &snapshot
        output: { passed: true, checked: 1, findings: [], context: { commit: 4f2a9c1, base: v1.0.0, commits: [] } }
      config: &passed { output: { passed: true, checked: 2, findings: [] } }
      security: *passed
      dependencies: *passed
      contract: *passed
      docs: { output: { passed: true, checked: 2, findings: [], files: [] } }
      rollback: { output: { passed: true, checked: 2, findings: [], target: v1.0.0 } }
      list: {}
    expect:
      outputs: { checked: 13, deployed: false }
      steps: { sign-off: skipped, deploy: skipped, roll-back: skipped }
  - name: one error keeps anyone from being asked to deploy
    inputs: { deploy: true }
    config: &settings { deploy_command: ./up, rollback_command: ./down, health_url: "https://app.example.com/health" }
    steps:
      <<: *clean
      security:
        output:
          passed: false
          checked: 2
          findings:
            - { check: security-audit, severity: error, rule: secret, file: a.js, line: 3, message: A token., change: Revoke it. }
    expect:
      status: failed
      steps:
        list: { inputs: { stdin: "a.js:3: error: A token. Revoke it. [security-audit: secret]\n" } }
        gate: failed
        sign-off: blocked
        roll-back: skipped
  - name: an unhealthy deployment is rolled back to the last release
    inputs: { deploy: true }
    config: *settings
    steps:
      <<: *clean
      sign-off: { approve: true }
      unchanged: *snapshot
      deploy: { output: { stdout: up } }
      watch: { error: 6 of 6 samples went wrong. }
      roll-back: { output: { stdout: down } }
    expect:
      status: failed
      steps:
        roll-back: { status: succeeded, inputs: { env: { TARGET: v1.0.0 } } }
  - name: a commit that arrives during the approval is not deployed
    inputs: { deploy: true }
    config: *settings
    steps:
      <<: *clean
      sign-off: { approve: true }
      unchanged: { output: { passed: true, checked: 1, findings: [], context: { commit: 77b0e3d } } }
    expect:
      status: failed
      steps: { deploy: blocked }
