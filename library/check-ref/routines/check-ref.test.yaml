tests:
  - name: a clean ref passes
    steps:
      commit: &commit { output: { stdout: "4f2a9c1 Mend the build\n" } }
      no-conflict-markers: { output: {} }
    expect:
      outputs: { checked: 4f2a9c1 Mend the build }

  - name: a conflict marker fails the check
    steps:
      commit: *commit
      no-conflict-markers: { error: "sum.js:3:<<<<<<< HEAD" }
    expect:
      status: failed
