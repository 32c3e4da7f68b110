tests:
  - name: it announces the pull request
    inputs: { number: 7, title: Mend the build }
    steps:
      announce: { output: "1" }
    expect:
      steps:
        announce: { inputs: { event: example.pr_opened, payload: { number: 7, title: Mend the build } } }
