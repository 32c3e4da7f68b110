tests:
  - name: a finding goes to the fixer, and the work is verified again
    inputs: { goal: Add a sum function. }
    steps:
      plan:
        output:
          tasks:
            - { task: Write sum., files: [sum.js] }
            - { task: Test sum., files: [sum.test.js] }
      requirements: { output: { requirements: [An empty list gives 0.] } }
      execute:
        - output: { changed: [sum.js] }
        - output: { changed: [sum.js, sum.test.js] }
      verify:
        - output:
            findings: [{ file: sum.js, line: 1, problem: An empty list throws., change: Start from 0. }]
          repair: { output: Started from 0. }
        - output: { findings: [] }
    expect:
      outputs: { changed: [sum.js, sum.test.js] }
      heals: [{ step: verify, action: repair }]
