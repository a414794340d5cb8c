apiVersion: v2
name: tenantgate
description: A multi-tenancy proxy, admission webhook and controller for Capsule's resources
type: application
version: 0.1.0
appVersion: 0.1.0
# Webhooks' match conditions are stable from 1.30.
kubeVersion: ">=1.30.0-0"
keywords: [multi-tenancy, capsule, proxy, admission]
