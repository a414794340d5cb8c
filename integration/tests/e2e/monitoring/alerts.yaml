# For `promtool test rules`. Each case lists all that fires, so every other rule must be quiet.
rule_files: [../../../../chart/files/alerts.yaml]
evaluation_interval: 1m
tests:
  - name: a healthy pair, with a handover, a blip and limits of zero
    interval: 1m
    input_series:
      - {series: 'tenantgate_ready{instance="a"}', values: 1x10 0 0 1x20}
      - {series: 'tenantgate_ready{instance="b"}', values: 1x32}
      - {series: 'tenantgate_leader{instance="a"}', values: 1x10 0x22}
      - {series: 'tenantgate_leader{instance="b"}', values: 0x12 1x20}
      - {series: 'tenantgate_index_in_step{source="tenants"}', values: 1x28 0 0 1}
      - {series: 'capsule_proxy_requests_total{status="200"}', values: 0+100x32}
      - {series: 'capsule_proxy_requests_total{status="403"}', values: 0+100x32}
      - {series: 'capsule_proxy_requests_total{status="503"}', values: 0+1x32}
      - {series: 'tenantgate_admission_reviews_total{door="inline",verdict="denied"}', values: 0+9x32}
      - {series: 'tenantgate_admission_reviews_total{door="inline",verdict="error"}', values: 0x32}
      - {series: 'tenantgate_reconciles_total{kind="tenant",result="error"}', values: 0x24 3x8}
      - {series: 'tenantgate_certificate_expiry_timestamp_seconds{port="proxy"}', values: 2592000x32}
      - {series: tenantgate_audit_lines_lost_total, values: 7x32}
      - {series: 'capsule_tenant_condition{tenant="t",condition="Cordoned"}', values: 0x32}
      - {series: 'tenantgate_refused_objects{tenant="t"}', values: 0x32}
      - {series: 'capsule_tenant_resource_usage{tenant="t",resource="pods"}', values: 1x32}
      - {series: 'capsule_tenant_resource_limit{tenant="t",resource="pods"}', values: 0x32}
      - {series: 'capsule_pool_usage_percentage{pool="p",resource="pods"}', values: 90x32}
    promql_expr_test:
      - {expr: 'max_over_time(ALERTS{alertstate="firing"}[30m])', eval_time: 30m, exp_samples: []}

  - name: replicas that only proxy need no leader
    interval: 1m
    input_series:
      - {series: tenantgate_ready, values: 1x30}
    promql_expr_test:
      - {expr: ALERTS, eval_time: 30m, exp_samples: []}

  - name: nothing is scraped
    promql_expr_test:
      - expr: &firing count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 6m
        exp_samples:
          - {labels: '{alertname="TenantgateDown"}', value: 1}

  - name: all that can go wrong with a replica
    interval: 1m
    input_series:
      - {series: tenantgate_ready, values: 0x30}
      - {series: tenantgate_leader, values: 0x30}
      - {series: 'tenantgate_index_in_step{source="tenants"}', values: 0x30}
      - {series: 'capsule_proxy_requests_total{status="200"}', values: 0+90x30}
      - {series: 'capsule_proxy_requests_total{status="503"}', values: 0+10x30}
      - {series: 'tenantgate_admission_reviews_total{door="webhook",verdict="error"}', values: 0+1x30}
      - {series: 'tenantgate_reconciles_total{kind="tenant",result="error"}', values: 0+6x30}
      - {series: 'tenantgate_certificate_expiry_timestamp_seconds{port="proxy"}', values: 864000x30}
      - {series: 'tenantgate_certificate_expiry_timestamp_seconds{port="webhook"}', values: 86400x30}
      - {series: tenantgate_audit_lines_lost_total, values: 0x25 4x5}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="TenantgateDown"}', value: 1}
          - {labels: '{alertname="TenantgateReplicaNotReady"}', value: 1}
          - {labels: '{alertname="TenantgateNoLeader"}', value: 1}
          - {labels: '{alertname="TenantgateIndexOutOfStep"}', value: 1}
          - {labels: '{alertname="TenantgateRequestErrors"}', value: 1}
          - {labels: '{alertname="TenantgateAdmissionErrors"}', value: 1}
          - {labels: '{alertname="TenantgateReconcileFailing"}', value: 1}
          - {labels: '{alertname="TenantgateCertificateExpiring"}', value: 3}
          - {labels: '{alertname="TenantgateAuditLinesLost"}', value: 1}

  - name: an object raises one alert, however many replicas report it
    interval: 4m
    input_series:
      - {series: tenantgate_ready, values: 1x17}
      - {series: 'capsule_tenant_condition{instance="a",tenant="t",condition="Ready"}', values: 0x17}
      - {series: 'capsule_tenant_condition{instance="b",tenant="t",condition="Ready"}', values: 0x17}
      - {series: 'tenantgate_refused_objects{instance="a",tenant="t"}', values: 3x17}
      - {series: 'tenantgate_refused_objects{instance="a",tenant="clean"}', values: 0x17}
      - {series: 'capsule_tenant_resource_usage{instance="a",tenant="t",resource="pods"}', values: 19x17}
      - {series: 'capsule_tenant_resource_usage{instance="b",tenant="t",resource="pods"}', values: 19x17}
      - {series: 'capsule_tenant_resource_limit{instance="a",tenant="t",resource="pods"}', values: 20x17}
      - {series: 'capsule_tenant_resource_limit{instance="b",tenant="t",resource="pods"}', values: 20x17}
      - {series: 'capsule_global_resource_quota_usage_percentage{global_resource_quota="q"}', values: 91x17}
      - {series: 'capsule_global_custom_quota_resource_usage{custom_quota="q"}', values: 5x17}
      - {series: 'capsule_global_custom_quota_resource_limit{custom_quota="q"}', values: 5x17}
      - {series: 'capsule_custom_quota_resource_usage{custom_quota="q"}', values: 5x17}
      - {series: 'capsule_custom_quota_resource_limit{custom_quota="q"}', values: 5x17}
      - {series: 'capsule_pool_usage_percentage{instance="a",pool="p",resource="pods"}', values: 96x17}
      - {series: 'capsule_pool_usage_percentage{instance="b",pool="p",resource="pods"}', values: 96x17}
      - {series: 'capsule_pool_usage_percentage{instance="a",pool="q",resource="pods"}', values: 92x17}
      - {series: 'capsule_pool_condition{pool="p",condition="Exhausted"}', values: 1x17}
      - {series: 'capsule_pool_condition{pool="p",condition="Ready"}', values: 0x17}
      - {series: 'capsule_claim_condition{name="c",condition="Exhausted"}', values: 1x17}
      - {series: 'capsule_claim_condition{name="c",condition="Ready"}', values: 0x17}
    alert_rule_test:
      - alertname: CapsuleResourcePoolHighUsageCritical
        eval_time: 11m
        exp_alerts:
          - exp_labels: {pool: p, resource: pods, severity: critical}
            exp_annotations:
              summary: A pool has almost nothing left
              description: 96% of the pods of p is claimed.
    promql_expr_test:
      - expr: *firing
        eval_time: 65m
        exp_samples:
          - {labels: '{alertname="CapsuleTenantNotReady"}', value: 1}
          - {labels: '{alertname="TenantgateRefusedObjects"}', value: 1}
          - {labels: '{alertname="CapsuleTenantQuotaHighUsage"}', value: 1}
          - {labels: '{alertname="CapsuleGlobalResourceQuotaHighUsage"}', value: 1}
          - {labels: '{alertname="CapsuleGlobalCustomQuotaHighUsage"}', value: 1}
          - {labels: '{alertname="CapsuleCustomQuotaHighUsage"}', value: 1}
          - {labels: '{alertname="CapsuleResourcePoolHighUsageWarning"}', value: 2}
          - {labels: '{alertname="CapsuleResourcePoolHighUsageCritical"}', value: 1}
          - {labels: '{alertname="CapsuleResourcePoolExhausted"}', value: 1}
          - {labels: '{alertname="CapsuleResourcePoolNotReady"}', value: 1}
          - {labels: '{alertname="CapsuleResourcePoolClaimNotReady"}', value: 1}
      # A day of evaluations would take seconds.
      - expr: count by (alertname) (ALERTS{alertstate="pending"})
        eval_time: 65m
        exp_samples:
          - {labels: '{alertname="CapsuleResourcePoolClaimExhausted"}', value: 1}
