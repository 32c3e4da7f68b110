tests:
  - name: the model gets the requirements, and its stories are traced back to them
    steps:
      read: { output: { checked: 1, findings: [], details: { requirements: [{ line: 3, text: Export as CSV }] } } }
      write:
        output:
          stories: [{ title: Export, story: "As an analyst, I want a CSV file.", criteria: [It opens.], covers: [3] }]
      trace: { output: { checked: 1, findings: [], details: { markdown: "## Export" } } }
    expect:
      outputs: { passed: true, markdown: "## Export" }
      steps:
        write: { inputs: { requirements: [{ line: 3, text: Export as CSV }] } }
        trace: succeeded
  - name: without requirements no model is paid, and the run fails
    steps:
      read:
        output:
          checked: 0
          findings:
            - check: user-stories
              severity: error
              rule: cannot-check
              file: REQUIREMENTS.md
              line: 1
              message: There is no such file.
              change: Add it.
    expect:
      status: failed
      steps: { write: skipped }
