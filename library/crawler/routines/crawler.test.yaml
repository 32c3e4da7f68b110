tests:
  - name: each page goes to its specialist, up to max_pages, and the verifier's findings come out
    inputs: { url: "https://example.com/news", goal: the title of each item, max_pages: 2 }
    steps:
      plan: &plan
        output:
          fields: [title]
          pages:
            - { url: "https://example.com/news", specialist: list-reader }
            - { url: "https://example.com/news/3", specialist: article-reader }
            - { url: "https://example.com/news/4", specialist: article-reader }
      read:
        - output:
            records:
              - { source: "https://example.com/news", values: { title: One } }
              - { source: "https://example.com/news", values: { title: Two } }
        - output: { records: [{ source: "https://example.com/news/3", values: { title: Tree } }] }
      verify:
        output:
          findings: &findings
            - { file: out/crawl.jsonl, line: 3, problem: The page says Three., change: Write "Three". }
    expect:
      outputs: { count: 3, findings: *findings }
      steps:
        read[1]: { inputs: { url: "https://example.com/news/3", fields: [title] } }
        read[2]: skipped

  - name: a crawl that finds nothing fails, and no verifier is paid
    inputs: { url: "https://example.com/news", goal: the title of each item }
    steps:
      plan: *plan
      read: { output: { records: [] } }
    expect:
      status: failed
      steps: { collect: failed, verify: blocked }
