tests:
  - name: notes that the log supports come out
    steps:
      log: &log { output: { stdout: "- Add a dark theme" } }
      draft: &draft { output: { title: Dark theme, changes: [A dark theme] } }
      verify: { output: { unsupported: [] } }
    expect:
      outputs: { title: Dark theme, changes: [A dark theme] }

  - name: an invented change fails the run
    steps:
      log: *log
      draft: *draft
      verify: { output: { unsupported: [A dark theme] } }
    expect:
      status: failed
      steps: { verify: failed }
