tests:
  - name: the called routine keeps only Python
    steps:
      list:
        output:
          json: [{ name: scraper, language: Python }, { name: site, language: Go }]
    expect:
      outputs: { result: [scraper] }
