tests:
  - name: the first count has nothing to compare with
    steps:
      list: { output: {} }
      measure: { output: { json: 12 } }
    expect:
      outputs: { files: 12, before: null }
      steps: { read-notes: skipped }
