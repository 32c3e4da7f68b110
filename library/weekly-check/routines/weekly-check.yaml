name: weekly-check
description: Note the free disk space. While a server is up, this runs by itself on Mondays. It changes nothing.

# "routinely schedules pause weekly-check" stops it.
schedule:
  cron: 0 9 * * MON
  timezone: UTC
  catch_up: none

workflow:
  - step: disk
    agent: shell
    inputs:
      command: df -h .
    idempotent: true

outputs:
  # A run that is started by hand has no tick.
  at: "{{ trigger.scheduled_at | default: run.started_at }}"
  disk: "{{ workflow.disk.output.stdout }}"
