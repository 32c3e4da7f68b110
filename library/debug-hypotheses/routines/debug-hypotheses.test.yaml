tests:
  - name: the judge sees only what was not refuted
    inputs: &inputs { symptom: The total is a cent too low. }
    steps:
      hypothesise: &two
        output:
          hypotheses:
            - { claim: A price is stale., prediction: Prices are cached. }
            - { claim: The total is rounded down., prediction: A call of Math.floor. }
      investigate:
        - &refuted
          output:
            claim: A price is stale.
            verdict: refuted
            evidence: [{ file: price.js, line: 4, shows: Each call reads the database. }]
        - output: &supported
            claim: The total is rounded down.
            verdict: supported
            evidence: [{ file: total.js, line: 9, shows: A call of Math.floor. }]
      decide:
        output:
          cause: The total is rounded down.
          confidence: high
          findings: &findings [{ file: total.js, line: 9, problem: It rounds down., change: Call Math.round. }]
    expect:
      outputs: { findings: *findings, ruled_out: [A price is stale.] }
      steps:
        decide: { inputs: { hypotheses: [*supported] } }

  - name: if every hypothesis is refuted, no cause is invented
    inputs: *inputs
    steps:
      hypothesise: *two
      investigate: *refuted
    expect:
      status: failed
      steps: { survivors: failed, decide: blocked }
