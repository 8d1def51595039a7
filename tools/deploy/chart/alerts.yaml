# Alert rules for Prometheus. The chart installs them with prometheusRule.enabled; elsewhere, list this file in rule_files.
groups:
  - name: puzzled
    rules:
      - alert: PuzzledNoHealthyReplica
        expr: max by (component) (puzzled_healthy_replicas) == 0 and max by (component) (max_over_time(puzzled_replicas[1d])) > 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "No replica of {{ $labels.component }} is serving."
      - alert: PuzzledServerErrors
        expr: >
          sum by (component) (rate(puzzled_calls_total{code=~"INTERNAL|UNAVAILABLE|UNKNOWN|DATA_LOSS"}[5m]))
          / sum by (component) (rate(puzzled_calls_total[5m])) > 0.05
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "Over 5% of the calls to {{ $labels.component }} fail through a fault of the server."
      - alert: PuzzledCallsWaiting
        expr: max by (component) (puzzled_gateway_queue_oldest_wait_seconds or puzzled_queue_oldest_wait_seconds) > 60
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Calls wait over a minute for a worker of {{ $labels.component }}. Add replicas."
      - alert: PuzzledJobsWaiting
        expr: max by (component) (puzzled_job_oldest_wait_seconds) > 900
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "Jobs wait over 15 minutes for a worker of {{ $labels.component }}. Add replicas."
      - alert: PuzzledJobStoreDown
        expr: puzzled_job_store_up == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot read or write its job store."
      - alert: PuzzledMemoryNearlyReserved
        expr: puzzled_reserved_memory_bytes / puzzled_memory_budget_bytes > 0.9
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has reserved over 90% of its memory budget, and will refuse calls as busy."
