tests:
  - name: it notes the free space
    steps:
      disk: { output: { stdout: 12G free } }
    expect:
      outputs: { disk: 12G free }
