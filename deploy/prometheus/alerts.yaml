# For a scrape job called "assay", and the default metrics-prefix.
groups:
  - name: assay
    rules:
      - alert: AssayServerDown
        expr: up{job="assay"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer"
      - alert: AssayNoRunner
        expr: max(assay_runner_ready) == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: Nothing can be graded; /admin shows why
      - alert: AssayQueueStuck
        expr: max(deriv(assay_queue_depth[15m])) >= 0 and max(min_over_time(assay_queue_depth[15m])) > 100
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: The queue has been long and has not shrunk for half an hour; add runners
      - alert: AssayServerErrors
        expr: sum(rate(assay_http_requests_total{status=~"5.."}[5m])) / sum(rate(assay_http_requests_total[5m])) > 0.02
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: More than 2% of requests fail through the server's fault
      - alert: AssayRunnerFaults
        expr: sum(rate(assay_submissions_total{verdict="RUNNER_UNAVAILABLE"}[10m])) / sum(rate(assay_submissions_total[10m])) > 0.01
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: More than 1% of submissions end without a verdict
      - alert: AssayProviderFaults
        expr: sum(rate(assay_submissions_total{verdict="GENERATION_FAILED"}[10m])) / sum(rate(assay_submissions_total[10m])) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: More than 10% of submissions get no reply from their model
