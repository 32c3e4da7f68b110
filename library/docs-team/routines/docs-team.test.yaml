tests:
  - name: the team is told its reader, and its pages are listed
    inputs: { reader: an operator }
    steps:
      write: { output: { result: guide/start.md, tasks: [] } }
    expect:
      outputs: { pages: guide/start.md }
      steps:
        write: { inputs: { goal: { $contains: for an operator }, lead: editor } }
