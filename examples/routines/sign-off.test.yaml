tests:
  - name: an approved version is announced
    inputs: { version: 2.0.0 }
    steps:
      sign-off: { approve: true }
      announce: { output: { stdout: "To team: Version 2.0.0 is out.\n" } }
    expect:
      steps:
        announce: { status: succeeded, inputs: { command: { $contains: Version 2.0.0 is out. } } }

  - name: a rejected one is not
    steps:
      sign-off: { approve: false }
    expect:
      status: failed
      steps: { announce: blocked }
