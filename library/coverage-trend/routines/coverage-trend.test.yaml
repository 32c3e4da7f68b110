tests:
  - name: coverage that holds passes
    steps:
      measure:
        output: { lines: 91.5, change: 0.25, findings: [], history: {}, chart: <svg/>, summary: Up }
    expect:
      outputs: { lines: 91.5, change: 0.25, chart: out/coverage-trend.svg }
      steps: { refuse: skipped }

  - name: a drop fails, with the file and the line
    steps:
      measure:
        output:
          lines: 88
          change: -3.5
          findings: [{ file: src/cart.js, line: 12, message: 9 more lines are not covered., change: Test lines 12-20. }]
          history: {}
          chart: <svg/>
          summary: Down
      refuse: { error: The command exited with code 1. }
    expect:
      status: failed
      steps:
        refuse: { status: failed, inputs: { stdin: { $contains: "src/cart.js:12: 9 more lines are not covered. Test lines 12-20." } } }
