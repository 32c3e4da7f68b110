name: crawler
description: A planner picks the pages of a site that serve a goal, specialists collect records from them side by side, and a verifier checks the records against their pages.

inputs:
  url: { type: string, pattern: '^https?://', description: The page to start from. }
  goal: { type: string, minLength: 1, description: "What to collect, such as: the title and date of each news item." }
  max_pages: { type: integer, minimum: 1, maximum: 20, default: 5 }

constraints:
  max_cost: 3

# Pages are untrusted, so no agent here can run a command or read the project's other files.
agents:
  - name: crawl-planner
    role: >-
      Read the start page. Name the fields that each record needs, and the pages of the same site that hold the
      records, the most useful first. Give each page to the specialist that suits it.
    model: sonnet
    tools: [WebFetch]
    output_schema:
      type: object
      required: [fields, pages]
      properties:
        fields: { type: array, minItems: 1, items: { type: string } }
        pages:
          type: array
          minItems: 1
          items:
            type: object
            required: [url, specialist]
            properties:
              url: { type: string }
              # Only these can be called, whatever the planner writes.
              specialist: { type: string, enum: [article-reader, list-reader] }

  - name: article-reader
    role: The page is about one thing. Make one record of it. Copy values as they stand, and give null for one that is not there.
    model: haiku
    tools: [WebFetch]
    input_schema: &page
      type: object
      required: [url, goal, fields]
      properties:
        url: { type: string }
        goal: { type: string }
        fields: { type: array, items: { type: string } }
    output_schema: &records
      type: object
      required: [records]
      properties:
        records:
          type: array
          items:
            type: object
            required: [source, values]
            properties:
              source: { type: string, description: The address of the page. }
              values: { type: object, description: A value for each field. }

  - name: list-reader
    role: The page is a list or a table. Make a record of each row. Copy values as they stand, and give null for one that is not there.
    model: haiku
    tools: [WebFetch]
    input_schema: *page
    output_schema: *records

  - name: record-verifier
    role: >-
      Each line of the file is a record. Fetch its source, and report every value that the page does not bear out, and
      every record that repeats another. A value that you could not confirm is a finding.
    model: sonnet
    tools: [Read, WebFetch]
    allowed_paths: [./out/crawl.jsonl]
    output_schema:
      type: object
      required: [findings]
      properties:
        findings:
          type: array
          items:
            type: object
            required: [file, line, problem, change]
            properties:
              file: { type: string, minLength: 1 }
              line: { type: integer, minimum: 1 }
              problem: { type: string, minLength: 1 }
              change: { type: string, minLength: 1, description: The value to write instead. }

artifacts:
  - name: records
    type: file
    path: out/crawl.jsonl
    value: |-
      {% for record in output.records %}{{ record }}
      {% endfor %}

workflow:
  - step: plan
    agent: crawl-planner
    inputs:
      url: "{{ inputs.url }}"
      goal: "{{ inputs.goal }}"
      max_pages: "{{ inputs.max_pages }}"

  - step: read
    for_each: "{{ workflow.plan.output.pages }}"
    if: index < inputs.max_pages
    max_parallel: 3
    agent: "{{ item.specialist }}"
    inputs:
      url: "{{ item.url }}"
      goal: "{{ inputs.goal }}"
      fields: "{{ workflow.plan.output.fields }}"

  - step: collect
    agent: set
    inputs:
      records: "{{ workflow.read.output | compact | map: 'records' | flatten }}"
    check: output.records.size > 0
    outputs: [records]

  - step: verify
    agent: record-verifier
    inputs:
      file: "{{ artifacts.records.path }}"
      goal: "{{ inputs.goal }}"

outputs:
  file: "{{ artifacts.records.path }}"
  count: "{{ workflow.collect.output.records | size }}"
  findings: "{{ workflow.verify.output.findings }}"
