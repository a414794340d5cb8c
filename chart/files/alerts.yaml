# Prometheus alert rules. Every replica reports the capsule_* series of objects, so they are
# aggregated with max, and one object raises one alert.
groups:
  - name: tenantgate
    rules:
      - alert: TenantgateDown
        expr: absent(tenantgate_ready == 1)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No replica of Tenantgate is ready
          description: No replica is both scraped and ready, so tenants cannot use the proxy and the webhook may block their writes.
      - alert: TenantgateReplicaNotReady
        expr: tenantgate_ready == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A replica of Tenantgate is not ready
          description: '{{ $labels.instance }} takes no requests. Its /readyz names what it waits for.'
      - alert: TenantgateIndexOutOfStep
        expr: tenantgate_index_in_step == 0
        for: 5m
        labels:
          severity: warning
        annotations:
          summary: A replica cannot watch part of the cluster
          description: '{{ $labels.instance }} cannot list or watch {{ $labels.source }}. Its log gives the cause.'
      - alert: TenantgateNoLeader
        expr: max(tenantgate_leader) == 0
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: No replica of Tenantgate reconciles
          description: Nobody holds the Lease, so changes to owners, quotas and replications do not reach namespaces.
      - alert: TenantgateRequestErrors
        expr: |
          sum(rate(capsule_proxy_requests_total{status=~"5.."}[5m]))
            / sum(rate(capsule_proxy_requests_total[5m])) > 0.05
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Requests through the proxy fail
          description: '{{ $value | humanizePercentage }} of requests get a server error, from Tenantgate or from the API server.'
      - alert: TenantgateAdmissionErrors
        expr: |
          sum by (door) (rate(tenantgate_admission_reviews_total{verdict="error"}[5m]))
            / sum by (door) (rate(tenantgate_admission_reviews_total[5m])) > 0.05
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Admission reviews reach no verdict
          description: '{{ $value | humanizePercentage }} of reviews at the {{ $labels.door }} door end in an error.'
      - alert: TenantgateReconcileFailing
        expr: sum by (kind) (rate(tenantgate_reconciles_total{result="error"}[5m])) > 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: Reconciling keeps failing
          description: Jobs of the kind {{ $labels.kind }} keep failing. The log of the leader names the objects.
      - alert: TenantgateCertificateExpiring
        expr: min by (port) (tenantgate_certificate_expiry_timestamp_seconds) - time() < 14 * 86400
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A serving certificate expires within two weeks
          description: The certificate of the {{ $labels.port }} port has {{ $value | humanizeDuration }} left.
      - alert: TenantgateCertificateExpiring
        expr: min by (port) (tenantgate_certificate_expiry_timestamp_seconds) - time() < 2 * 86400
        for: 15m
        labels:
          severity: critical
        annotations:
          summary: A serving certificate expires within two days
          description: The certificate of the {{ $labels.port }} port has {{ $value | humanizeDuration }} left.
      - alert: TenantgateAuditLinesLost
        expr: increase(tenantgate_audit_lines_lost_total[15m]) > 0
        labels:
          severity: critical
        annotations:
          summary: The audit log has a gap
          description: '{{ $labels.instance }} dropped audit lines because their file was slow or full.'
  - name: tenantgate-tenants
    rules:
      - alert: CapsuleTenantNotReady
        expr: max by (tenant) (capsule_tenant_condition{condition="Ready"}) == 0
        for: 15m
        labels:
          severity: warning
        annotations:
          summary: A Tenant is not Ready
          description: The status of the Tenant {{ $labels.tenant }} gives the cause.
      - alert: TenantgateRefusedObjects
        expr: max by (tenant) (tenantgate_refused_objects) > 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: A Tenant refuses objects that are in its namespaces
          description: >-
            {{ $value }} objects of the Tenant {{ $labels.tenant }} could not be created again.
            tenantgate check --cluster -f lists them.
      - alert: CapsuleTenantQuotaHighUsage
        expr: |
          100 * max by (tenant, resource, resourcequotaindex) (capsule_tenant_resource_usage)
            / max by (tenant, resource, resourcequotaindex) (capsule_tenant_resource_limit > 0) > 90
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A Tenant is near a quota
          description: '{{ $labels.tenant }} uses {{ $value | printf "%.0f" }}% of its {{ $labels.resource }}.'
      - alert: CapsuleGlobalResourceQuotaHighUsage
        expr: max by (global_resource_quota, resource) (capsule_global_resource_quota_usage_percentage) > 90
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A GlobalResourceQuota is nearly used up
          description: '{{ $value | printf "%.0f" }}% of the {{ $labels.resource }} of {{ $labels.global_resource_quota }} is in use.'
      - alert: CapsuleGlobalCustomQuotaHighUsage
        expr: |
          100 * max by (custom_quota) (capsule_global_custom_quota_resource_usage)
            / max by (custom_quota) (capsule_global_custom_quota_resource_limit > 0) > 90
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A GlobalCustomQuota is nearly used up
          description: '{{ $value | printf "%.0f" }}% of {{ $labels.custom_quota }} is in use.'
      - alert: CapsuleCustomQuotaHighUsage
        expr: |
          100 * max by (custom_quota, target_namespace) (capsule_custom_quota_resource_usage)
            / max by (custom_quota, target_namespace) (capsule_custom_quota_resource_limit > 0) > 90
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A CustomQuota is nearly used up
          description: '{{ $value | printf "%.0f" }}% of {{ $labels.custom_quota }} in {{ $labels.target_namespace }} is in use.'
  - name: tenantgate-pools
    rules:
      - alert: CapsuleResourcePoolHighUsageWarning
        expr: max by (pool, resource) (capsule_pool_usage_percentage) > 90
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A pool is running low
          description: '{{ $value | printf "%.0f" }}% of the {{ $labels.resource }} of {{ $labels.pool }} is claimed.'
      - alert: CapsuleResourcePoolHighUsageCritical
        expr: max by (pool, resource) (capsule_pool_usage_percentage) > 95
        for: 10m
        labels:
          severity: critical
        annotations:
          summary: A pool has almost nothing left
          description: '{{ $value | printf "%.0f" }}% of the {{ $labels.resource }} of {{ $labels.pool }} is claimed.'
      - alert: CapsuleResourcePoolExhausted
        expr: max by (pool) (capsule_pool_condition{condition="Exhausted"}) == 1
        for: 1h
        labels:
          severity: critical
        annotations:
          summary: Claims queue at a pool
          description: '{{ $labels.pool }} has too little left for the claims that wait.'
      - alert: CapsuleResourcePoolNotReady
        expr: max by (pool) (capsule_pool_condition{condition="Ready"}) == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: A pool is not Ready
          description: The status of the ResourcePool {{ $labels.pool }} gives the cause.
      - alert: CapsuleResourcePoolClaimExhausted
        expr: max by (name, target_namespace) (capsule_claim_condition{condition="Exhausted"}) == 1
        for: 24h
        labels:
          severity: critical
        annotations:
          summary: A claim has waited for a day
          description: '{{ $labels.name }} in {{ $labels.target_namespace }} asks for more than its pool has left.'
      - alert: CapsuleResourcePoolClaimNotReady
        expr: max by (name, target_namespace) (capsule_claim_condition{condition="Ready"}) == 0
        for: 1h
        labels:
          severity: warning
        annotations:
          summary: A claim is not Ready
          description: The status of {{ $labels.name }} in {{ $labels.target_namespace }} gives the cause.
