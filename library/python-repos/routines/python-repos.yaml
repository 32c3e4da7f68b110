description: Calls the bundled routine filter-python as a child run, and keeps a slow step's output for ten minutes.
workflow:
  - step: list
    description: Stands in for a slow API. A second run within ten minutes does not call it.
    agent: shell
    cache: 10m
    inputs:
      parse: json
      command: |
        sleep 1
        echo '[{ "name": "scraper", "language": "Python" }, { "name": "site", "language": "TypeScript" }]'
  - step: python
    agent: filter-python
    inputs:
      repos: "{{ workflow.list.output.json }}"
# One template and no names, so a routine that calls this one gets the list itself.
outputs: "{{ workflow.python.output | map: 'name' }}"
