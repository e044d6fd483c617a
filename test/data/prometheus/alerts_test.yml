# Unit tests of the alert rules, for promtool. Time begins at 0.
rule_files:
  - ../../../prometheus/alerts.yml
evaluation_interval: 5m

tests:
  - name: a share is named once for each resource, after an hour
    interval: 5m
    input_series:
      - {series: 'fairshare_starved_queued{share="hep"}', values: 8x20}
      - {series: 'fairshare_starved_queued_cores{share="hep",resource="cpu"}', values: 8x20}
      - {series: 'fairshare_starved_queued_gpus{share="hep",resource="gpu",partition="p"}', values: 1x20}
      - {series: 'fairshare_starved_queued{share="plain"}', values: 8x20}
      - {series: 'fairshare_starved_queued{share="brief"}', values: 8x6 stale}
    alert_rule_test:
      - {eval_time: 55m, alertname: FairshareShareStarved, exp_alerts: []}
      - eval_time: 65m
        alertname: FairshareShareStarved
        exp_alerts:
          - exp_labels: {severity: warning, share: hep, resource: cpu}
            exp_annotations:
              summary: hep is starved of cpu.
              description: &starved It has work queued, and runs far less than it is entitled to. `fairshare queue` says why its jobs wait.
          - exp_labels: {severity: warning, share: hep, resource: gpu, partition: p}
            exp_annotations: {summary: hep is starved of gpu in the partition p., description: *starved}
          - exp_labels: {severity: warning, share: plain}
            exp_annotations: {summary: plain is starved., description: *starved}
      - {eval_time: 2h, alertname: FairshareShareStarved, exp_alerts: []}

  - name: only a share's own grant that has not ended gives an alert
    interval: 5m
    input_series:
      - {series: 'fairshare_budget_runs_out_timestamp_seconds{share="soon"}', values: 871200x30}
      - {series: 'fairshare_budget_runs_out_timestamp_seconds{share="soon",before="30d"}', values: 871200x30}
      - {series: 'fairshare_budget_own{share="soon"}', values: 1x30}
      - {series: 'fairshare_budget_runs_out_timestamp_seconds{share="late"}', values: 2700000x30}
      - {series: 'fairshare_budget_runs_out_timestamp_seconds{share="sum"}', values: 871200x30}
      - {series: 'fairshare_budget_own{share="sum"}', values: 0x30}
      - {series: 'fairshare_budget_runs_out_timestamp_seconds{share="sum",resource="gpu"}', values: 60x30}
      - {series: 'fairshare_budget_own{share="sum",resource="gpu"}', values: 0x30}
      - {series: 'fairshare_budget_runs_out_timestamp_seconds{share="spent",resource="gpu"}', values: 60x30}
      - {series: 'fairshare_budget_valid_to_timestamp_seconds{share="spent",resource="gpu"}', values: 8000x30}
    alert_rule_test:
      - eval_time: 2h
        alertname: FairshareGrantRunsOut
        exp_alerts:
          - exp_labels: {severity: warning, share: soon}
            exp_annotations:
              summary: The cpu grant of soon runs out in 10d 0h 0m 0s.
              description: At the present rate it is used up before it ends. `fairshare budget` says what is left.
      - eval_time: 2h
        alertname: FairshareGrantUsedUp
        exp_alerts:
          - exp_labels: {severity: critical, share: spent, resource: gpu}
            exp_annotations:
              summary: The gpu grant of spent has run out.
              description: It is used up, or its running jobs may take the rest. `fairshare budget` says what is left.
      - {eval_time: 140m, alertname: FairshareGrantUsedUp, exp_alerts: []}

  - name: old jobs are stale for the present, and not for a past period
    interval: 5m
    input_series:
      - {series: 'fairshare_data_age_seconds{command="check"}', values: 172800x6}
      - {series: 'fairshare_data_age_seconds{command="budget"}', values: 86400x6}
      - {series: 'fairshare_data_age_seconds{command="report_period"}', values: 2000000x6}
    alert_rule_test:
      - eval_time: 20m
        alertname: FairshareDataStale
        exp_alerts:
          - exp_labels: {severity: warning, command: check}
            exp_annotations:
              summary: The jobs behind `fairshare check` are 2d 0h 0m 0s old.
              description: The export, snapshot or load that it reads may have stopped.

  - name: one file stands still, and another goes
    interval: 5m
    input_series:
      - {series: 'node_textfile_mtime_seconds{file="/var/lib/x/fairshare-check.prom"}', values: 0+300x40}
      - {series: 'node_textfile_mtime_seconds{file="fairshare-budget.prom"}', values: 0x40}
      - {series: 'node_textfile_mtime_seconds{file="/var/lib/x/fairshare-waits.prom"}', values: 0+300x12 stale}
      - {series: 'node_textfile_mtime_seconds{file="/var/lib/fairshare/apt.prom"}', values: 0x40}
      - {series: 'node_textfile_mtime_seconds{file="/var/lib/x/smart.prom"}', values: 0 stale}
    alert_rule_test:
      - {eval_time: 1h, alertname: FairshareMetricsMissing, exp_alerts: []}
      - {eval_time: 2h, alertname: FairshareMetricsNotRewritten, exp_alerts: []}
      - eval_time: 3h
        alertname: FairshareMetricsNotRewritten
        exp_alerts:
          - exp_labels: {severity: warning, file: fairshare-budget.prom}
            exp_annotations:
              summary: fairshare-budget.prom was last written 3h 0m 0s ago.
              description: Its cron job has stopped or fails, so the other alerts rest on old figures.
      - eval_time: 3h
        alertname: FairshareMetricsMissing
        exp_alerts:
          - exp_labels: {severity: warning, file: /var/lib/x/fairshare-waits.prom}
            exp_annotations:
              summary: Prometheus gets no metrics from /var/lib/x/fairshare-waits.prom.
              description: &missing The file is gone, or node_exporter is down or cannot read it, so the other alerts cannot fire.

  - name: no file was ever there
    interval: 5m
    input_series:
      - {series: 'node_textfile_mtime_seconds{file="apt.prom"}', values: 0x6}
    alert_rule_test:
      - eval_time: 20m
        alertname: FairshareMetricsMissing
        exp_alerts:
          - exp_labels: {severity: warning}
            exp_annotations: {summary: Prometheus gets no metrics from any file named fairshare*.prom., description: *missing}
