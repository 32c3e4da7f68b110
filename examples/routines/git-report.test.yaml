tests:
  - name: the report holds what Git said
    inputs: { commits: 10 }
    steps:
      head: { output: { stdout: "4f2a9c1 Mend the build\n" } }
      authors: { output: { stdout: "10 Release bot\n" } }
      busiest-files: { output: { stdout: "4 README.md\n" } }
      uncommitted: { output: { json: 2 } }
    expect:
      outputs:
        report: { $contains: "Latest commit: 4f2a9c1 Mend the build\nUncommitted changes: 2" }
