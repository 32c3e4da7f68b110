tests:
  - name: passing tests need no repair
    steps:
      test: { output: { stdout: 3 passed } }
    expect:
      heals: []

  - name: failing tests go to the fixer, and run again
    steps:
      test:
        - error: { type: test.failed, message: 1 test failed }
          repair: { output: Made sum add. }
        - output: { stdout: 3 passed }
    expect:
      heals: [{ step: test, action: repair }]
