tests:
  - name: the judge gets the objections of all three reviewers
    steps:
      draft: { output: { proposal: Deploy on every merge. } }
      review:
        - output: { objections: [No rollback.] }
        - output: { objections: [] }
        - output: { objections: [Two pipelines.] }
      decide: { output: { verdict: revise, reasons: Add a rollback. } }
    expect:
      outputs: { proposal: Deploy on every merge., verdict: revise }
      steps:
        decide: { inputs: { objections: [No rollback., Two pipelines.] } }
