tests:
  - name: a user's stars reach the report
    inputs: { user: someone }
    steps:
      fetch: { output: [{ id: 1, full_name: acme/kit }] }
      write: { output: { count: 1, new: [acme/kit], unmaintained: [], markdown: "# Starred", seen: {} } }
    expect:
      outputs: { count: 1, new: [acme/kit], report: out/starred.md }
      steps:
        fetch: { inputs: { path: /users/someone/starred } }
        write: { inputs: { repos: [{ id: 1, full_name: acme/kit }] } }

  - name: when GitHub refuses the token, the last report stays
    steps:
      fetch: { error: HTTP 401 Unauthorized }
    expect:
      status: failed
      steps: { fetch: { inputs: { path: /user/starred } }, write: blocked }
