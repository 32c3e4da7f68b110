tests:
  - name: asks for a summary and for testing by default
    inputs: { title: Add search }
    steps:
      scan: { output: { checked: 3, findings: [] } }
    expect:
      outputs: { passed: true, checked: 3 }
      steps:
        scan: { inputs: { title: Add search, sections: [Summary, Testing] } }
  - name: an empty section fails the run
    inputs: { title: Add search }
    steps:
      scan:
        output:
          checked: 3
          findings:
            - check: pr-description-check
              severity: error
              rule: empty-section
              file: description
              line: 4
              message: The section "Testing" is empty.
              change: Fill it in.
    expect:
      status: failed
      steps: { scan: succeeded, gate: failed }
