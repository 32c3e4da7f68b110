tests:
  - name: it gives the commit of the merge
    inputs: { number: 7 }
    steps:
      merged: { output: { number: 7, commit: 4f2a9c1 } }
    expect:
      outputs: { commit: 4f2a9c1 }
