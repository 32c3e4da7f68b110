name: inventory
description: List the project's files as a table, and report how their number changed since the last run.
inputs:
  notes:
    type: string
    format: file
    default: null
    description: A text file to quote at the end of the report.
artifacts:
  - name: files
    type: file
    path: out/files.csv
  - name: count
    type: memory
    value: "{{ output.json }}"
  - name: report
    type: file
    path: out/inventory.md
    value: |
      # Inventory

      The project has **{{ output.now }}** files.
      {% if output.before == nil %}This is the first count.{% else %}The last run counted {{ output.before }}.{% endif %}

      {{ output.notes | default: "" }}
workflow:
  # It writes the file, so the file is the artifact.
  - step: list
    agent: shell
    inputs:
      command: |
        echo file,bytes > {{ artifacts.files.path }}
        find . -maxdepth 2 -type f ! -path '*/.*' ! -path './out/*' | sort | while read -r file; do
          echo "\"${file#./}\",$(wc -c < "$file")"
        done >> {{ artifacts.files.path }}
    outputs: [files]
  - step: measure
    agent: shell
    inputs:
      command: tail -n +2 -- {{ artifacts.files.path }} | wc -l
      parse: json
    outputs: [count]
  - step: read-notes
    agent: shell
    if: inputs.notes != nil
    inputs:
      command: head -c 2000 -- {{ inputs.notes }}
  # It writes no file, so "value" is written in its place.
  - step: summarise
    agent: set
    inputs:
      now: "{{ artifacts.count.value }}"
      before: "{{ artifacts.count.previous }}"
      notes: "{{ workflow.read-notes.output.stdout }}"
    outputs: [report]
outputs:
  files: "{{ artifacts.count.value }}"
  before: "{{ artifacts.count.previous }}"
  report: "{{ artifacts.report.path }}"
