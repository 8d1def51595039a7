# promtool test rules tools/deploy/alerts-test.yaml
# csp is in trouble. knight is switched off and jigsaw only gets bad input, so neither may raise an alert.
rule_files: [chart/alerts.yaml]
tests:
  - interval: 1m
    input_series:
      - { series: 'puzzled_healthy_replicas{component="csp"}', values: 0x20 }
      - { series: 'puzzled_replicas{component="csp"}', values: 2x20 }
      - { series: 'puzzled_healthy_replicas{component="knight"}', values: 0x20 }
      - { series: 'puzzled_replicas{component="knight"}', values: 0x20 }
      - { series: 'puzzled_calls_total{component="csp",code="INTERNAL"}', values: 0+10x20 }
      - { series: 'puzzled_calls_total{component="csp",code="OK"}', values: 0+90x20 }
      - { series: 'puzzled_calls_total{component="jigsaw",code="INVALID_ARGUMENT"}', values: 0+50x20 }
      - { series: 'puzzled_gateway_queue_oldest_wait_seconds{component="csp"}', values: 90x20 }
      - { series: 'puzzled_queue_oldest_wait_seconds{component="jigsaw"}', values: 5x20 }
      - { series: 'puzzled_job_oldest_wait_seconds{component="csp"}', values: 1000x20 }
      - { series: 'puzzled_job_store_up{instance="a"}', values: 0x20 }
      - { series: 'puzzled_job_store_up{instance="b"}', values: 1x20 }
      - { series: 'puzzled_reserved_memory_bytes{instance="a"}', values: 95x20 }
      - { series: 'puzzled_memory_budget_bytes{instance="a"}', values: 100x20 }
    alert_rule_test:
      - eval_time: 20m
        alertname: PuzzledNoHealthyReplica
        exp_alerts:
          - exp_labels: { component: csp, severity: critical }
            exp_annotations: { summary: "No replica of csp is serving." }
      - eval_time: 20m
        alertname: PuzzledServerErrors
        exp_alerts:
          - exp_labels: { component: csp, severity: warning }
            exp_annotations: { summary: "Over 5% of the calls to csp fail through a fault of the server." }
      - eval_time: 20m
        alertname: PuzzledCallsWaiting
        exp_alerts:
          - exp_labels: { component: csp, severity: warning }
            exp_annotations: { summary: "Calls wait over a minute for a worker of csp. Add replicas." }
      - eval_time: 20m
        alertname: PuzzledJobsWaiting
        exp_alerts:
          - exp_labels: { component: csp, severity: warning }
            exp_annotations: { summary: "Jobs wait over 15 minutes for a worker of csp. Add replicas." }
      - eval_time: 20m
        alertname: PuzzledJobStoreDown
        exp_alerts:
          - exp_labels: { instance: a, severity: critical }
            exp_annotations: { summary: "a cannot read or write its job store." }
      - eval_time: 20m
        alertname: PuzzledMemoryNearlyReserved
        exp_alerts:
          - exp_labels: { instance: a, severity: warning }
            exp_annotations: { summary: "a has reserved over 90% of its memory budget, and will refuse calls as busy." }
