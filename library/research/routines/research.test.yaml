tests:
  - name: the question reaches the researcher, and its answer comes out
    inputs: { question: Where are totals rounded? }
    steps:
      research: { output: "In total.js:9." }
    expect:
      outputs: { answer: "In total.js:9." }
      steps:
        research: { inputs: { question: Where are totals rounded? } }
