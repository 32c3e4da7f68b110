tests:
  - name: a clean release has nothing to commit
    inputs: { version: 1.4.0 }
    steps:
      inspect: { output: { findings: [] } }
      versions: { output: { findings: [] } }
      lint: { output: {} }
      test: { output: {} }
      build: { output: {} }
      changes: { output: { stdout: "" } }
    expect:
      outputs: { tag: v1.4.0, to_commit: [] }

  - name: after a finding of the inspection, no file is changed and nothing runs
    inputs: { version: 1.4.0 }
    steps:
      inspect: { error: "src/cart.js:12: A conflict marker is left. Finish the merge, and remove the markers." }
    expect:
      status: failed
      steps: { versions: blocked, test: blocked }

  - name: a broken build fails the check
    inputs: { version: 1.4.0 }
    steps:
      inspect: { output: { findings: [] } }
      versions: { output: { findings: [] } }
      lint: { output: {} }
      test: { output: {} }
      build: { error: "src/cart.ts(3,1): error TS2304: Cannot find name 'total'." }
    expect:
      status: failed
      steps: { build: failed, changes: blocked }
