# For OpenShift's restricted-v2 constraint, which assigns each Pod its user and group.
podSecurityContext:
  runAsUser: null
  runAsGroup: null

manager:
  image:
    pullPolicy: Always

# An Ingress with this annotation and no path becomes a Route that passes TLS through, and with it
# client certificates. Add `enabled: true` and `hosts: [{host: NAME}]`.
proxy:
  ingress:
    annotations:
      route.openshift.io/termination: passthrough
