# Alert rules for the files that `fairshare --format prometheus` writes for node_exporter.
# docs/dashboards.md has the cron lines that they expect. For other thresholds, edit a copy.
groups:
  - name: fairshare
    rules:
      # `check` has samples only for starved shares. The plain gauge serves where the unit is not known.
      - alert: FairshareShareStarved
        expr: |
          (fairshare_starved_queued_cores or fairshare_starved_queued_gpus or fairshare_starved_queued_bytes or fairshare_starved_queued_units)
          or ignoring (resource) fairshare_starved_queued
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: >-
            {{ $labels.share }} is starved{{ with $labels.resource }} of {{ . }}{{ end }}{{ with $labels.partition }} in the partition {{ . }}{{ end }}{{ with $labels.qos }} in the QOS {{ . }}{{ end }}.
          description: It has work queued, and runs far less than it is entitled to. `fairshare queue` says why its jobs wait.

      # A branch's sum is nobody's grant, and one that has ended is no cause for alarm.
      # The files of `budget` and `budget --before` give one alert between them.
      - alert: FairshareGrantRunsOut
        expr: |
          min without (before) (
            (fairshare_budget_runs_out_timestamp_seconds - time() > 0 < 30 * 86400)
            unless fairshare_budget_own == 0
            unless fairshare_budget_valid_to_timestamp_seconds <= time()
          )
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: The {{ or $labels.resource "cpu" }} grant of {{ $labels.share }} runs out in {{ $value | humanizeDuration }}.
          description: At the present rate it is used up before it ends. `fairshare budget` says what is left.

      - alert: FairshareGrantUsedUp
        expr: |
          min without (before) (
            fairshare_budget_runs_out_timestamp_seconds <= time()
            unless fairshare_budget_own == 0
            unless fairshare_budget_valid_to_timestamp_seconds <= time()
          )
        labels:
          severity: critical
        annotations:
          summary: The {{ or $labels.resource "cpu" }} grant of {{ $labels.share }} has run out.
          description: It is used up, or its running jobs may take the rest. `fairshare budget` says what is left.

      # The limit allows for a nightly snapshot or load. The jobs of a past period are old by rights.
      - alert: FairshareDataStale
        expr: fairshare_data_age_seconds{command=~"report|check|budget"} > 26 * 3600
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: The jobs behind `fairshare {{ $labels.command }}` are {{ $value | humanizeDuration }} old.
          description: The export, snapshot or load that it reads may have stopped.

      # A run that fails leaves the old file, in which all looks well.
      - alert: FairshareMetricsNotRewritten
        expr: time() - node_textfile_mtime_seconds{file=~"(.*/)?fairshare[^/]*"} > 2 * 3600
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: '{{ $labels.file }} was last written {{ $value | humanizeDuration }} ago.'
          description: Its cron job has stopped or fails, so the other alerts rest on old figures.

      # One file that was there within a day, or all of them.
      - alert: FairshareMetricsMissing
        expr: |
          (
            last_over_time(node_textfile_mtime_seconds{file=~"(.*/)?fairshare[^/]*"}[1d])
            unless node_textfile_mtime_seconds
          )
          or on () absent(node_textfile_mtime_seconds{file=~"(.*/)?fairshare[^/]*"})
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Prometheus gets no metrics from {{ or $labels.file "any file named fairshare*.prom" }}.
          description: The file is gone, or node_exporter is down or cannot read it, so the other alerts cannot fire.
