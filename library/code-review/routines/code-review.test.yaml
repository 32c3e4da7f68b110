tests:
  - name: the judge gets every reviewer's findings
    steps: &one-blocker
      diff: &diff { output: { stdout: "+  return a - b;" } }
      review:
        - output:
            findings: &findings
              - { file: sum.js, line: 2, code: return a - b;, severity: blocker, problem: It subtracts., change: Write a + b. }
        - output: { findings: [] }
      judge: { output: { findings: *findings } }
      locate: { output: { findings: *findings, unplaced: [] } }
    expect:
      outputs: { findings: *findings }
      steps:
        review[1]: { inputs: { angle: security } }
        judge: { inputs: { findings: *findings } }

  - name: a blocker fails a strict review
    inputs: { strict: true }
    steps: *one-blocker
    expect:
      status: failed
      steps: { gate: failed }

  - name: with no findings, no judge is paid
    inputs: { strict: true }
    steps:
      diff: *diff
      review: { output: { findings: [] } }
      locate: &none { output: { findings: [], unplaced: [] } }
    expect:
      outputs: { findings: [] }
      steps: { judge: skipped }

  - name: with no changes, no model is asked
    steps:
      diff: { output: { stdout: "" } }
      locate: *none
    expect:
      outputs: { findings: [] }
      steps: { review: skipped, judge: skipped, locate: succeeded }
