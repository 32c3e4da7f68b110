tests:
  - name: the counts keep the order of the texts
    inputs: { texts: [one two, three] }
    steps:
      count: [{ output: { json: 2 } }, { output: { json: 1 } }]
    expect:
      outputs: { counts: [2, 1], total: 3 }
      steps:
        count[1]: { inputs: { stdin: three } }
