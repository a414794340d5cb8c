---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    tenantgate.projectcapsule.dev/schema-hash: 41ca0bee32935cd2
  name: capsuleconfigurations.capsule.clastix.io
spec:
  group: capsule.clastix.io
  names:
    kind: CapsuleConfiguration
    plural: capsuleconfigurations
    singular: capsuleconfiguration
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: The cluster-wide settings of multi-tenancy.
        properties:
          spec:
            description: Settings that hold for every tenant.
            properties:
              administrators:
                description: Subjects that act as owners of every tenant.
                items:
                  description: A user, group or service account.
                  properties:
                    kind:
                      description: What the name refers to.
                      enum:
                      - User
                      - Group
                      - ServiceAccount
                      type: string
                    name:
                      description: >-
                        The name as authenticated; `system:serviceaccount:NAMESPACE:NAME` for a service
                        account.
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                type: array
              admission:
                description: The admission webhooks to register.
                nullable: true
                properties:
                  mutating:
                    description: The MutatingWebhookConfiguration.
                    nullable: true
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: The object's annotations.
                        type: object
                      client:
                        description: How the API server reaches the webhooks.
                        properties:
                          caBundle:
                            description: The PEM certificates to trust, in base64.
                            nullable: true
                            type: string
                          service:
                            description: The Service to call.
                            nullable: true
                            properties:
                              name:
                                description: Its name.
                                type: string
                              namespace:
                                description: Its namespace.
                                type: string
                              path:
                                description: The URL path to request.
                                nullable: true
                                type: string
                              port:
                                description: The port to call.
                                format: int64
                                nullable: true
                                type: integer
                            required:
                            - name
                            - namespace
                            type: object
                          url:
                            description: The webhook's HTTPS address.
                            nullable: true
                            type: string
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: The object's labels.
                        type: object
                      name:
                        description: The object's name.
                        maxLength: 63
                        nullable: true
                        type: string
                      webhooks:
                        description: The webhooks in it.
                        items:
                          description: An admission webhook that may change objects.
                          properties:
                            admissionReviewVersions:
                              description: The AdmissionReview versions it reads, preferred first.
                              items:
                                type: string
                              type: array
                            failurePolicy:
                              description: "What a failed call leads to: Fail or Ignore."
                              nullable: true
                              type: string
                            matchConditions:
                              description: CEL conditions that must all hold for it to be called.
                              items:
                                description: >-
                                  MatchCondition represents a condition which must by fulfilled for a request to
                                  be sent to a webhook.
                                properties:
                                  expression:
                                    description: |-
                                      Expression represents the expression which will be evaluated by CEL. Must evaluate to bool. CEL expressions have access to the contents of the AdmissionRequest and Authorizer, organized into CEL variables:

                                      'object' - The object from the incoming request. The value is null for DELETE requests. 'oldObject' - The existing object. The value is null for CREATE requests. 'request' - Attributes of the admission request(/pkg/apis/admission/types.go#AdmissionRequest). 'authorizer' - A CEL Authorizer. May be used to perform authorization checks for the principal (user or service account) of the request.
                                        See https://pkg.go.dev/k8s.io/apiserver/pkg/cel/library#Authz
                                      'authorizer.requestResource' - A CEL ResourceCheck constructed from the 'authorizer' and configured with the
                                        request resource.
                                      Documentation on CEL: https://kubernetes.io/docs/reference/using-api/cel/

                                      Required.
                                    type: string
                                  name:
                                    description: |-
                                      Name is an identifier for this match condition, used for strategic merging of MatchConditions, as well as providing an identifier for logging purposes. A good name should be descriptive of the associated expression. Name must be a qualified name consisting of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or '123-abc', regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]') with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')

                                      Required.
                                    type: string
                                required:
                                - expression
                                - name
                                type: object
                              type: array
                            matchPolicy:
                              description: "Whether the rules cover other versions of a resource: Exact or Equivalent."
                              nullable: true
                              type: string
                            name:
                              description: The webhook's fully qualified name.
                              type: string
                            namespaceSelector:
                              description: Narrows the calls by the labels of the namespace.
                              nullable: true
                              properties:
                                matchExpressions:
                                  description: >-
                                    matchExpressions is a list of label selector requirements. The requirements are
                                    ANDed.
                                  items:
                                    description: >-
                                      A label selector requirement is a selector that contains values, a key, and an
                                      operator that relates the key and values.
                                    properties:
                                      key:
                                        description: key is the label key that the selector applies to.
                                        type: string
                                      operator:
                                        description: >-
                                          operator represents a key's relationship to a set of values. Valid operators
                                          are In, NotIn, Exists and DoesNotExist.
                                        type: string
                                      values:
                                        description: >-
                                          values is an array of string values. If the operator is In or NotIn, the values
                                          array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                          array must be empty. This array is replaced during a strategic merge patch.
                                        items:
                                          type: string
                                        type: array
                                    required:
                                    - key
                                    - operator
                                    type: object
                                  type: array
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  description: >-
                                    matchLabels is a map of {key,value} pairs. A single {key,value} in the
                                    matchLabels map is equivalent to an element of matchExpressions, whose key field is
                                    "key", the operator is "In", and the values array contains only "value". The
                                    requirements are ANDed.
                                  type: object
                              type: object
                            objectSelector:
                              description: Narrows the calls by the labels of the object.
                              nullable: true
                              properties:
                                matchExpressions:
                                  description: >-
                                    matchExpressions is a list of label selector requirements. The requirements are
                                    ANDed.
                                  items:
                                    description: >-
                                      A label selector requirement is a selector that contains values, a key, and an
                                      operator that relates the key and values.
                                    properties:
                                      key:
                                        description: key is the label key that the selector applies to.
                                        type: string
                                      operator:
                                        description: >-
                                          operator represents a key's relationship to a set of values. Valid operators
                                          are In, NotIn, Exists and DoesNotExist.
                                        type: string
                                      values:
                                        description: >-
                                          values is an array of string values. If the operator is In or NotIn, the values
                                          array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                          array must be empty. This array is replaced during a strategic merge patch.
                                        items:
                                          type: string
                                        type: array
                                    required:
                                    - key
                                    - operator
                                    type: object
                                  type: array
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  description: >-
                                    matchLabels is a map of {key,value} pairs. A single {key,value} in the
                                    matchLabels map is equivalent to an element of matchExpressions, whose key field is
                                    "key", the operator is "In", and the values array contains only "value". The
                                    requirements are ANDed.
                                  type: object
                              type: object
                            opts:
                              description: Narrows the calls by who makes the request.
                              nullable: true
                              properties:
                                administrators:
                                  default: false
                                  description: Calls it for requests of administrators.
                                  type: boolean
                                capsuleUsers:
                                  default: false
                                  description: Calls it for requests of tenant users.
                                  type: boolean
                              required:
                              - administrators
                              - capsuleUsers
                              type: object
                            path:
                              description: The URL path that serves it.
                              type: string
                            reinvocationPolicy:
                              description: "Whether it is called again after later changes: Never or IfNeeded."
                              nullable: true
                              type: string
                            rules:
                              description: The operations and resources that it is called for.
                              items:
                                description: >-
                                  RuleWithOperations is a tuple of Operations and Resources. It is recommended to
                                  make sure that all the tuple expansions are valid.
                                properties:
                                  apiGroups:
                                    description: >-
                                      APIGroups is the API groups the resources belong to. '*' is all groups. If '*'
                                      is present, the length of the slice must be one. Required.
                                    items:
                                      type: string
                                    type: array
                                  apiVersions:
                                    description: >-
                                      APIVersions is the API versions the resources belong to. '*' is all versions.
                                      If '*' is present, the length of the slice must be one. Required.
                                    items:
                                      type: string
                                    type: array
                                  operations:
                                    description: >-
                                      Operations is the operations the admission hook cares about - CREATE, UPDATE,
                                      DELETE, CONNECT or * for all of those operations and any future admission
                                      operations that are added. If '*' is present, the length of the slice must be one.
                                      Required.
                                    items:
                                      type: string
                                    type: array
                                  resources:
                                    description: |-
                                      Resources is a list of resources this rule applies to.

                                      For example: 'pods' means pods. 'pods/log' means the log subresource of pods. '*' means all resources, but not subresources. 'pods/*' means all subresources of pods. '*/scale' means all scale subresources. '*/*' means all resources and their subresources.

                                      If wildcard is present, the validation rule will ensure resources do not overlap with each other.

                                      Depending on the enclosing object, subresources might not be allowed. Required.
                                    items:
                                      type: string
                                    type: array
                                  scope:
                                    description: >-
                                      scope specifies the scope of this rule. Valid values are "Cluster",
                                      "Namespaced", and "*" "Cluster" means that only cluster-scoped resources will match this
                                      rule. Namespace API objects are cluster-scoped. "Namespaced" means that only
                                      namespaced resources will match this rule. "*" means that there are no scope
                                      restrictions. Subresources match the scope of their parent resource. Default is "*".
                                    type: string
                                type: object
                              type: array
                            sideEffects:
                              description: "Whether calling it changes anything else: None or NoneOnDryRun."
                              type: string
                            timeoutSeconds:
                              description: How long the API server waits for an answer.
                              format: int64
                              nullable: true
                              type: integer
                          required:
                          - admissionReviewVersions
                          - name
                          - path
                          - sideEffects
                          type: object
                        type: array
                    required:
                    - client
                    type: object
                  serviceName:
                    default: capsule-webhook-service
                    description: The Service in front of the webhooks.
                    type: string
                  validating:
                    description: The ValidatingWebhookConfiguration.
                    nullable: true
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: The object's annotations.
                        type: object
                      client:
                        description: How the API server reaches the webhooks.
                        properties:
                          caBundle:
                            description: The PEM certificates to trust, in base64.
                            nullable: true
                            type: string
                          service:
                            description: The Service to call.
                            nullable: true
                            properties:
                              name:
                                description: Its name.
                                type: string
                              namespace:
                                description: Its namespace.
                                type: string
                              path:
                                description: The URL path to request.
                                nullable: true
                                type: string
                              port:
                                description: The port to call.
                                format: int64
                                nullable: true
                                type: integer
                            required:
                            - name
                            - namespace
                            type: object
                          url:
                            description: The webhook's HTTPS address.
                            nullable: true
                            type: string
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: The object's labels.
                        type: object
                      name:
                        description: The object's name.
                        maxLength: 63
                        nullable: true
                        type: string
                      webhooks:
                        description: The webhooks in it.
                        items:
                          description: An admission webhook.
                          properties:
                            admissionReviewVersions:
                              description: The AdmissionReview versions it reads, preferred first.
                              items:
                                type: string
                              type: array
                            failurePolicy:
                              description: "What a failed call leads to: Fail or Ignore."
                              nullable: true
                              type: string
                            matchConditions:
                              description: CEL conditions that must all hold for it to be called.
                              items:
                                description: >-
                                  MatchCondition represents a condition which must by fulfilled for a request to
                                  be sent to a webhook.
                                properties:
                                  expression:
                                    description: |-
                                      Expression represents the expression which will be evaluated by CEL. Must evaluate to bool. CEL expressions have access to the contents of the AdmissionRequest and Authorizer, organized into CEL variables:

                                      'object' - The object from the incoming request. The value is null for DELETE requests. 'oldObject' - The existing object. The value is null for CREATE requests. 'request' - Attributes of the admission request(/pkg/apis/admission/types.go#AdmissionRequest). 'authorizer' - A CEL Authorizer. May be used to perform authorization checks for the principal (user or service account) of the request.
                                        See https://pkg.go.dev/k8s.io/apiserver/pkg/cel/library#Authz
                                      'authorizer.requestResource' - A CEL ResourceCheck constructed from the 'authorizer' and configured with the
                                        request resource.
                                      Documentation on CEL: https://kubernetes.io/docs/reference/using-api/cel/

                                      Required.
                                    type: string
                                  name:
                                    description: |-
                                      Name is an identifier for this match condition, used for strategic merging of MatchConditions, as well as providing an identifier for logging purposes. A good name should be descriptive of the associated expression. Name must be a qualified name consisting of alphanumeric characters, '-', '_' or '.', and must start and end with an alphanumeric character (e.g. 'MyName',  or 'my.name',  or '123-abc', regex used for validation is '([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9]') with an optional DNS subdomain prefix and '/' (e.g. 'example.com/MyName')

                                      Required.
                                    type: string
                                required:
                                - expression
                                - name
                                type: object
                              type: array
                            matchPolicy:
                              description: "Whether the rules cover other versions of a resource: Exact or Equivalent."
                              nullable: true
                              type: string
                            name:
                              description: The webhook's fully qualified name.
                              type: string
                            namespaceSelector:
                              description: Narrows the calls by the labels of the namespace.
                              nullable: true
                              properties:
                                matchExpressions:
                                  description: >-
                                    matchExpressions is a list of label selector requirements. The requirements are
                                    ANDed.
                                  items:
                                    description: >-
                                      A label selector requirement is a selector that contains values, a key, and an
                                      operator that relates the key and values.
                                    properties:
                                      key:
                                        description: key is the label key that the selector applies to.
                                        type: string
                                      operator:
                                        description: >-
                                          operator represents a key's relationship to a set of values. Valid operators
                                          are In, NotIn, Exists and DoesNotExist.
                                        type: string
                                      values:
                                        description: >-
                                          values is an array of string values. If the operator is In or NotIn, the values
                                          array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                          array must be empty. This array is replaced during a strategic merge patch.
                                        items:
                                          type: string
                                        type: array
                                    required:
                                    - key
                                    - operator
                                    type: object
                                  type: array
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  description: >-
                                    matchLabels is a map of {key,value} pairs. A single {key,value} in the
                                    matchLabels map is equivalent to an element of matchExpressions, whose key field is
                                    "key", the operator is "In", and the values array contains only "value". The
                                    requirements are ANDed.
                                  type: object
                              type: object
                            objectSelector:
                              description: Narrows the calls by the labels of the object.
                              nullable: true
                              properties:
                                matchExpressions:
                                  description: >-
                                    matchExpressions is a list of label selector requirements. The requirements are
                                    ANDed.
                                  items:
                                    description: >-
                                      A label selector requirement is a selector that contains values, a key, and an
                                      operator that relates the key and values.
                                    properties:
                                      key:
                                        description: key is the label key that the selector applies to.
                                        type: string
                                      operator:
                                        description: >-
                                          operator represents a key's relationship to a set of values. Valid operators
                                          are In, NotIn, Exists and DoesNotExist.
                                        type: string
                                      values:
                                        description: >-
                                          values is an array of string values. If the operator is In or NotIn, the values
                                          array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                          array must be empty. This array is replaced during a strategic merge patch.
                                        items:
                                          type: string
                                        type: array
                                    required:
                                    - key
                                    - operator
                                    type: object
                                  type: array
                                matchLabels:
                                  additionalProperties:
                                    type: string
                                  description: >-
                                    matchLabels is a map of {key,value} pairs. A single {key,value} in the
                                    matchLabels map is equivalent to an element of matchExpressions, whose key field is
                                    "key", the operator is "In", and the values array contains only "value". The
                                    requirements are ANDed.
                                  type: object
                              type: object
                            opts:
                              description: Narrows the calls by who makes the request.
                              nullable: true
                              properties:
                                administrators:
                                  default: false
                                  description: Calls it for requests of administrators.
                                  type: boolean
                                capsuleUsers:
                                  default: false
                                  description: Calls it for requests of tenant users.
                                  type: boolean
                              required:
                              - administrators
                              - capsuleUsers
                              type: object
                            path:
                              description: The URL path that serves it.
                              type: string
                            rules:
                              description: The operations and resources that it is called for.
                              items:
                                description: >-
                                  RuleWithOperations is a tuple of Operations and Resources. It is recommended to
                                  make sure that all the tuple expansions are valid.
                                properties:
                                  apiGroups:
                                    description: >-
                                      APIGroups is the API groups the resources belong to. '*' is all groups. If '*'
                                      is present, the length of the slice must be one. Required.
                                    items:
                                      type: string
                                    type: array
                                  apiVersions:
                                    description: >-
                                      APIVersions is the API versions the resources belong to. '*' is all versions.
                                      If '*' is present, the length of the slice must be one. Required.
                                    items:
                                      type: string
                                    type: array
                                  operations:
                                    description: >-
                                      Operations is the operations the admission hook cares about - CREATE, UPDATE,
                                      DELETE, CONNECT or * for all of those operations and any future admission
                                      operations that are added. If '*' is present, the length of the slice must be one.
                                      Required.
                                    items:
                                      type: string
                                    type: array
                                  resources:
                                    description: |-
                                      Resources is a list of resources this rule applies to.

                                      For example: 'pods' means pods. 'pods/log' means the log subresource of pods. '*' means all resources, but not subresources. 'pods/*' means all subresources of pods. '*/scale' means all scale subresources. '*/*' means all resources and their subresources.

                                      If wildcard is present, the validation rule will ensure resources do not overlap with each other.

                                      Depending on the enclosing object, subresources might not be allowed. Required.
                                    items:
                                      type: string
                                    type: array
                                  scope:
                                    description: >-
                                      scope specifies the scope of this rule. Valid values are "Cluster",
                                      "Namespaced", and "*" "Cluster" means that only cluster-scoped resources will match this
                                      rule. Namespace API objects are cluster-scoped. "Namespaced" means that only
                                      namespaced resources will match this rule. "*" means that there are no scope
                                      restrictions. Subresources match the scope of their parent resource. Default is "*".
                                    type: string
                                type: object
                              type: array
                            sideEffects:
                              description: "Whether calling it changes anything else: None or NoneOnDryRun."
                              type: string
                            timeoutSeconds:
                              description: How long the API server waits for an answer.
                              format: int64
                              nullable: true
                              type: integer
                          required:
                          - admissionReviewVersions
                          - name
                          - path
                          - sideEffects
                          type: object
                        type: array
                    required:
                    - client
                    type: object
                type: object
              allowServiceAccountPromotion:
                default: false
                description: Lets owners promote service accounts of their tenant to owners.
                type: boolean
              cacheInvalidation:
                default: 24h
                description: How often caches are rebuilt, as a duration such as `90m`.
                type: string
              enableTLSReconciler:
                default: false
                description: Whether the controller issues the webhooks' certificate itself.
                type: boolean
              events:
                default:
                  namespace: default
                description: Where events are recorded.
                properties:
                  namespace:
                    default: default
                    description: The namespace for events about cluster-scoped objects.
                    type: string
                type: object
              forceTenantPrefix:
                default: false
                description: Requires namespace names to start with their tenant's name and a dash.
                type: boolean
              ignoreUserWithGroups:
                description: Members of these groups are not tenant users, even if listed as such.
                items:
                  type: string
                type: array
              impersonation:
                description: The identities under which resources are replicated.
                nullable: true
                properties:
                  caSecretKey:
                    default: ca.crt
                    description: The key of the CA in that Secret.
                    type: string
                  caSecretName:
                    description: The Secret that holds the endpoint's CA.
                    maxLength: 63
                    nullable: true
                    type: string
                  caSecretNamespace:
                    description: The namespace of that Secret.
                    maxLength: 253
                    nullable: true
                    type: string
                  endpoint:
                    description: The API server's address for impersonated requests.
                    nullable: true
                    type: string
                  globalDefaultServiceAccount:
                    description: The service account for GlobalTenantResources that name none.
                    maxLength: 63
                    nullable: true
                    type: string
                  globalDefaultServiceAccountNamespace:
                    description: The namespace of that service account.
                    maxLength: 253
                    nullable: true
                    type: string
                  skipTlsVerify:
                    default: false
                    description: Accepts any certificate from that address.
                    type: boolean
                  tenantDefaultServiceAccount:
                    description: The service account for TenantResources that name none, in their own namespace.
                    maxLength: 63
                    nullable: true
                    type: string
                type: object
              nodeMetadata:
                description: Node metadata that tenant users may not change.
                nullable: true
                properties:
                  forbiddenAnnotations:
                    description: Protected annotations.
                    nullable: true
                    properties:
                      denied:
                        description: Keys refused by exact name.
                        items:
                          type: string
                        type: array
                      deniedRegex:
                        description: Keys matching this regular expression are refused.
                        nullable: true
                        type: string
                    type: object
                  forbiddenLabels:
                    description: Protected labels.
                    nullable: true
                    properties:
                      denied:
                        description: Keys refused by exact name.
                        items:
                          type: string
                        type: array
                      deniedRegex:
                        description: Keys matching this regular expression are refused.
                        nullable: true
                        type: string
                    type: object
                type: object
              overrides:
                default:
                  TLSSecretName: capsule-tls
                  mutatingWebhookConfigurationName: capsule-mutating-webhook-configuration
                  validatingWebhookConfigurationName: capsule-validating-webhook-configuration
                description: Names of the objects that the webhooks rely on.
                properties:
                  TLSSecretName:
                    default: capsule-tls
                    description: The Secret with the serving certificate.
                    type: string
                  mutatingWebhookConfigurationName:
                    default: capsule-mutating-webhook-configuration
                    description: The MutatingWebhookConfiguration.
                    type: string
                  validatingWebhookConfigurationName:
                    default: capsule-validating-webhook-configuration
                    description: The ValidatingWebhookConfiguration.
                    type: string
                required:
                - TLSSecretName
                - mutatingWebhookConfigurationName
                - validatingWebhookConfigurationName
                type: object
              protectedNamespaceRegex:
                description: Tenants may not create namespaces whose names match this regular expression.
                nullable: true
                type: string
              rbac:
                default: {}
                description: The ClusterRoles that tenancy relies on.
                properties:
                  administrationClusterRoles:
                    default:
                    - capsule-namespace-deleter
                    description: ClusterRoles bound to administrators in every tenant.
                    items:
                      type: string
                    type: array
                  deleter:
                    default: capsule-namespace-deleter
                    description: The name of the ClusterRole that allows deleting a namespace.
                    type: string
                  promotionClusterRoles:
                    default:
                    - capsule-namespace-provisioner
                    - capsule-namespace-deleter
                    description: ClusterRoles bound to service accounts promoted to owners.
                    items:
                      type: string
                    type: array
                  provisioner:
                    default: capsule-namespace-provisioner
                    description: The name of the ClusterRole that allows creating namespaces.
                    type: string
                type: object
              userGroups:
                description: Groups that tenancy applies to; an older form of `users`.
                items:
                  type: string
                type: array
              userNames:
                description: Users that tenancy applies to; an older form of `users`.
                items:
                  type: string
                type: array
              users:
                description: The subjects that tenancy applies to.
                items:
                  description: A user, group or service account.
                  properties:
                    kind:
                      description: What the name refers to.
                      enum:
                      - User
                      - Group
                      - ServiceAccount
                      type: string
                    name:
                      description: >-
                        The name as authenticated; `system:serviceaccount:NAMESPACE:NAME` for a service
                        account.
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                type: array
            required:
            - cacheInvalidation
            - enableTLSReconciler
            - rbac
            type: object
          status:
            description: What the controller last saw of the configuration.
            nullable: true
            properties:
              conditions:
                description: The outcome of the last reconciliation.
                items:
                  description: >-
                    Condition contains details for one aspect of the current state of this API
                    Resource.
                  properties:
                    lastTransitionTime:
                      description: >-
                        lastTransitionTime is the last time the condition transitioned from one status
                        to another. This should be when the underlying condition changed.  If that is not
                        known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: >-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      type: string
                    observedGeneration:
                      description: >-
                        observedGeneration represents the .metadata.generation that the condition was
                        set based upon. For instance, if .metadata.generation is currently 12, but the
                        .status.conditions[x].observedGeneration is 9, the condition is out of date with
                        respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: >-
                        reason contains a programmatic identifier indicating the reason for the
                        condition's last transition. Producers of specific condition types may define expected
                        values and meanings for this field, and whether the values are considered a
                        guaranteed API. The value should be a CamelCase string. This field may not be empty.
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                nullable: true
                type: integer
              tenants:
                description: The names of all Tenants.
                items:
                  type: string
                type: array
              users:
                description: Every tenant user, including those added by TenantOwners.
                items:
                  description: A user, group or service account.
                  properties:
                    kind:
                      description: What the name refers to.
                      enum:
                      - User
                      - Group
                      - ServiceAccount
                      type: string
                    name:
                      description: >-
                        The name as authenticated; `system:serviceaccount:NAMESPACE:NAME` for a service
                        account.
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                type: array
            type: object
        required:
        - spec
        title: CapsuleConfiguration
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    tenantgate.projectcapsule.dev/schema-hash: e3461ff83eba76cb
  name: customquotas.capsule.clastix.io
spec:
  group: capsule.clastix.io
  names:
    kind: CustomQuota
    plural: customquotas
    shortNames:
    - cq
    singular: customquota
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.limit
      name: Limit
      type: string
    - jsonPath: .status.usage.used
      name: Used
      type: string
    - jsonPath: .status.usage.available
      name: Available
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: Limits the number of objects in this namespace, or the sum of a field of theirs.
        properties:
          spec:
            description: What is counted, and how much of it there may be.
            properties:
              limit:
                description: The most that the sources may add up to.
                x-kubernetes-int-or-string: true
              options:
                default:
                  emitMetricPerClaimUsage: false
                description: What is reported.
                properties:
                  emitMetricPerClaimUsage:
                    default: false
                    description: Adds a metric series for each object in `status.claims`.
                    type: boolean
                type: object
              scopeSelectors:
                description: Only objects whose labels match one of these count. With none, all do.
                items:
                  description: >-
                    A label selector is a label query over a set of resources. The result of
                    matchLabels and matchExpressions are ANDed. An empty label selector matches all
                    objects. A null label selector matches no objects.
                  properties:
                    matchExpressions:
                      description: >-
                        matchExpressions is a list of label selector requirements. The requirements are
                        ANDed.
                      items:
                        description: >-
                          A label selector requirement is a selector that contains values, a key, and an
                          operator that relates the key and values.
                        properties:
                          key:
                            description: key is the label key that the selector applies to.
                            type: string
                          operator:
                            description: >-
                              operator represents a key's relationship to a set of values. Valid operators
                              are In, NotIn, Exists and DoesNotExist.
                            type: string
                          values:
                            description: >-
                              values is an array of string values. If the operator is In or NotIn, the values
                              array must be non-empty. If the operator is Exists or DoesNotExist, the values
                              array must be empty. This array is replaced during a strategic merge patch.
                            items:
                              type: string
                            type: array
                        required:
                        - key
                        - operator
                        type: object
                      type: array
                    matchLabels:
                      additionalProperties:
                        type: string
                      description: >-
                        matchLabels is a map of {key,value} pairs. A single {key,value} in the
                        matchLabels map is equivalent to an element of matchExpressions, whose key field is
                        "key", the operator is "In", and the values array contains only "value". The
                        requirements are ANDed.
                      type: object
                  type: object
                type: array
              sources:
                description: What is counted. The amounts of all sources make one total.
                items:
                  description: One kind of object, and what each uses.
                  properties:
                    apiVersion:
                      description: >-
                        Such as `v1` or `apps/v1`; a group alone means its preferred version. Empty
                        means `v1`.
                      type: string
                    cel:
                      description: "In place of `path`: a CEL expression over `object` that gives a quantity, or a list of them."
                      type: string
                    kind:
                      description: A namespaced kind.
                      minLength: 1
                      type: string
                    op:
                      default: add
                      description: >-
                        Whether the quantities of `path` or `cel` are added or subtracted, or each
                        object counts as one.
                      enum:
                      - add
                      - sub
                      - count
                      type: string
                    path:
                      description: >-
                        A JSONPath as kubectl reads it, without braces. `add` and `sub` need this or
                        `cel`.
                      type: string
                    selectors:
                      description: Only objects that match one of these count. With none, all do.
                      items:
                        description: Requirements that an object must all meet.
                        properties:
                          celExpressions:
                            description: Each is a CEL expression over `object` that must be true.
                            items:
                              type: string
                            type: array
                          fieldSelectors:
                            description: >-
                              Each is a JSONPath that must give a true value, or `PATH=VALUE`, or
                              `PATH!=VALUE`.
                            items:
                              type: string
                            type: array
                          matchExpressions:
                            description: Requirements on its labels.
                            items:
                              description: >-
                                A label selector requirement is a selector that contains values, a key, and an
                                operator that relates the key and values.
                              properties:
                                key:
                                  description: key is the label key that the selector applies to.
                                  type: string
                                operator:
                                  description: >-
                                    operator represents a key's relationship to a set of values. Valid operators
                                    are In, NotIn, Exists and DoesNotExist.
                                  type: string
                                values:
                                  description: >-
                                    values is an array of string values. If the operator is In or NotIn, the values
                                    array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                    array must be empty. This array is replaced during a strategic merge patch.
                                  items:
                                    type: string
                                  type: array
                              required:
                              - key
                              - operator
                              type: object
                            nullable: true
                            type: array
                          matchLabels:
                            additionalProperties:
                              type: string
                            description: Labels that it must have.
                            nullable: true
                            type: object
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      type: array
                  required:
                  - kind
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
            required:
            - limit
            - sources
            type: object
          status:
            description: What is in use, and by which objects.
            nullable: true
            properties:
              claims:
                description: "The objects that count: the 1000 that use most, if there are more."
                items:
                  description: An object that counts.
                  properties:
                    group:
                      description: Its API group.
                      type: string
                    kind:
                      description: Its kind.
                      type: string
                    name:
                      description: Its name.
                      type: string
                    namespace:
                      description: Its namespace.
                      maxLength: 253
                      type: string
                    uid:
                      description: Its UID.
                      type: string
                    usage:
                      description: What it uses, which `sub` can make negative.
                      x-kubernetes-int-or-string: true
                    version:
                      description: The version in which it was read.
                      type: string
                  required:
                  - group
                  - kind
                  - name
                  - uid
                  - usage
                  - version
                  type: object
                type: array
              conditions:
                default: []
                description: Ready is false while a part of the quota cannot be counted or enforced.
                items:
                  description: >-
                    Condition contains details for one aspect of the current state of this API
                    Resource.
                  properties:
                    lastTransitionTime:
                      description: >-
                        lastTransitionTime is the last time the condition transitioned from one status
                        to another. This should be when the underlying condition changed.  If that is not
                        known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: >-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      type: string
                    observedGeneration:
                      description: >-
                        observedGeneration represents the .metadata.generation that the condition was
                        set based upon. For instance, if .metadata.generation is currently 12, but the
                        .status.conditions[x].observedGeneration is 9, the condition is out of date with
                        respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: >-
                        reason contains a programmatic identifier indicating the reason for the
                        condition's last transition. Producers of specific condition types may define expected
                        values and meanings for this field, and whether the values are considered a
                        guaranteed API. The value should be a CamelCase string. This field may not be empty.
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                nullable: true
                type: integer
              targets:
                default: []
                description: The sources, as they are in force.
                items:
                  description: A source, with its API version taken apart.
                  properties:
                    cel:
                      description: The source's expression.
                      type: string
                    group:
                      description: Empty for the core group.
                      type: string
                    kind:
                      description: The source's kind.
                      type: string
                    op:
                      default: add
                      description: The source's operation.
                      enum:
                      - add
                      - sub
                      - count
                      type: string
                    path:
                      description: The source's path.
                      type: string
                    scope:
                      description: "Always `namespace`: only namespaced kinds are counted."
                      type: string
                    selectors:
                      description: The source's selectors.
                      items:
                        description: Requirements that an object must all meet.
                        properties:
                          celExpressions:
                            description: Each is a CEL expression over `object` that must be true.
                            items:
                              type: string
                            type: array
                          fieldSelectors:
                            description: >-
                              Each is a JSONPath that must give a true value, or `PATH=VALUE`, or
                              `PATH!=VALUE`.
                            items:
                              type: string
                            type: array
                          matchExpressions:
                            description: Requirements on its labels.
                            items:
                              description: >-
                                A label selector requirement is a selector that contains values, a key, and an
                                operator that relates the key and values.
                              properties:
                                key:
                                  description: key is the label key that the selector applies to.
                                  type: string
                                operator:
                                  description: >-
                                    operator represents a key's relationship to a set of values. Valid operators
                                    are In, NotIn, Exists and DoesNotExist.
                                  type: string
                                values:
                                  description: >-
                                    values is an array of string values. If the operator is In or NotIn, the values
                                    array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                    array must be empty. This array is replaced during a strategic merge patch.
                                  items:
                                    type: string
                                  type: array
                              required:
                              - key
                              - operator
                              type: object
                            nullable: true
                            type: array
                          matchLabels:
                            additionalProperties:
                              type: string
                            description: Labels that it must have.
                            nullable: true
                            type: object
                        type: object
                      type: array
                    version:
                      description: Empty for the group's preferred version.
                      type: string
                  required:
                  - group
                  - kind
                  - version
                  type: object
                type: array
              usage:
                description: The total of all objects.
                nullable: true
                properties:
                  available:
                    description: What is left of the limit, and never less than zero.
                    nullable: true
                    x-kubernetes-int-or-string: true
                  used:
                    description: What exists uses this much.
                    nullable: true
                    x-kubernetes-int-or-string: true
                type: object
            type: object
        required:
        - spec
        title: CustomQuota
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    tenantgate.projectcapsule.dev/schema-hash: 9aa668f31581e9b3
  name: globalcustomquotas.capsule.clastix.io
spec:
  group: capsule.clastix.io
  names:
    kind: GlobalCustomQuota
    plural: globalcustomquotas
    shortNames:
    - gcq
    singular: globalcustomquota
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.limit
      name: Limit
      type: string
    - jsonPath: .status.usage.used
      name: Used
      type: string
    - jsonPath: .status.usage.available
      name: Available
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: >-
          Limits the number of objects in many namespaces, or the sum of a field of
          theirs.
        properties:
          spec:
            description: What is counted, where, and how much of it there may be.
            properties:
              limit:
                description: The most that the sources may add up to.
                x-kubernetes-int-or-string: true
              namespaceSelectors:
                description: Namespaces whose labels match one of these share the limit. With none, all do.
                items:
                  description: >-
                    A label selector is a label query over a set of resources. The result of
                    matchLabels and matchExpressions are ANDed. An empty label selector matches all
                    objects. A null label selector matches no objects.
                  properties:
                    matchExpressions:
                      description: >-
                        matchExpressions is a list of label selector requirements. The requirements are
                        ANDed.
                      items:
                        description: >-
                          A label selector requirement is a selector that contains values, a key, and an
                          operator that relates the key and values.
                        properties:
                          key:
                            description: key is the label key that the selector applies to.
                            type: string
                          operator:
                            description: >-
                              operator represents a key's relationship to a set of values. Valid operators
                              are In, NotIn, Exists and DoesNotExist.
                            type: string
                          values:
                            description: >-
                              values is an array of string values. If the operator is In or NotIn, the values
                              array must be non-empty. If the operator is Exists or DoesNotExist, the values
                              array must be empty. This array is replaced during a strategic merge patch.
                            items:
                              type: string
                            type: array
                        required:
                        - key
                        - operator
                        type: object
                      type: array
                    matchLabels:
                      additionalProperties:
                        type: string
                      description: >-
                        matchLabels is a map of {key,value} pairs. A single {key,value} in the
                        matchLabels map is equivalent to an element of matchExpressions, whose key field is
                        "key", the operator is "In", and the values array contains only "value". The
                        requirements are ANDed.
                      type: object
                  type: object
                type: array
              options:
                default:
                  emitMetricPerClaimUsage: false
                description: What is reported.
                properties:
                  emitMetricPerClaimUsage:
                    default: false
                    description: Adds a metric series for each object in `status.claims`.
                    type: boolean
                type: object
              scopeSelectors:
                description: Only objects whose labels match one of these count. With none, all do.
                items:
                  description: >-
                    A label selector is a label query over a set of resources. The result of
                    matchLabels and matchExpressions are ANDed. An empty label selector matches all
                    objects. A null label selector matches no objects.
                  properties:
                    matchExpressions:
                      description: >-
                        matchExpressions is a list of label selector requirements. The requirements are
                        ANDed.
                      items:
                        description: >-
                          A label selector requirement is a selector that contains values, a key, and an
                          operator that relates the key and values.
                        properties:
                          key:
                            description: key is the label key that the selector applies to.
                            type: string
                          operator:
                            description: >-
                              operator represents a key's relationship to a set of values. Valid operators
                              are In, NotIn, Exists and DoesNotExist.
                            type: string
                          values:
                            description: >-
                              values is an array of string values. If the operator is In or NotIn, the values
                              array must be non-empty. If the operator is Exists or DoesNotExist, the values
                              array must be empty. This array is replaced during a strategic merge patch.
                            items:
                              type: string
                            type: array
                        required:
                        - key
                        - operator
                        type: object
                      type: array
                    matchLabels:
                      additionalProperties:
                        type: string
                      description: >-
                        matchLabels is a map of {key,value} pairs. A single {key,value} in the
                        matchLabels map is equivalent to an element of matchExpressions, whose key field is
                        "key", the operator is "In", and the values array contains only "value". The
                        requirements are ANDed.
                      type: object
                  type: object
                type: array
              sources:
                description: What is counted. The amounts of all sources make one total.
                items:
                  description: One kind of object, and what each uses.
                  properties:
                    apiVersion:
                      description: >-
                        Such as `v1` or `apps/v1`; a group alone means its preferred version. Empty
                        means `v1`.
                      type: string
                    cel:
                      description: "In place of `path`: a CEL expression over `object` that gives a quantity, or a list of them."
                      type: string
                    kind:
                      description: A namespaced kind.
                      minLength: 1
                      type: string
                    op:
                      default: add
                      description: >-
                        Whether the quantities of `path` or `cel` are added or subtracted, or each
                        object counts as one.
                      enum:
                      - add
                      - sub
                      - count
                      type: string
                    path:
                      description: >-
                        A JSONPath as kubectl reads it, without braces. `add` and `sub` need this or
                        `cel`.
                      type: string
                    selectors:
                      description: Only objects that match one of these count. With none, all do.
                      items:
                        description: Requirements that an object must all meet.
                        properties:
                          celExpressions:
                            description: Each is a CEL expression over `object` that must be true.
                            items:
                              type: string
                            type: array
                          fieldSelectors:
                            description: >-
                              Each is a JSONPath that must give a true value, or `PATH=VALUE`, or
                              `PATH!=VALUE`.
                            items:
                              type: string
                            type: array
                          matchExpressions:
                            description: Requirements on its labels.
                            items:
                              description: >-
                                A label selector requirement is a selector that contains values, a key, and an
                                operator that relates the key and values.
                              properties:
                                key:
                                  description: key is the label key that the selector applies to.
                                  type: string
                                operator:
                                  description: >-
                                    operator represents a key's relationship to a set of values. Valid operators
                                    are In, NotIn, Exists and DoesNotExist.
                                  type: string
                                values:
                                  description: >-
                                    values is an array of string values. If the operator is In or NotIn, the values
                                    array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                    array must be empty. This array is replaced during a strategic merge patch.
                                  items:
                                    type: string
                                  type: array
                              required:
                              - key
                              - operator
                              type: object
                            nullable: true
                            type: array
                          matchLabels:
                            additionalProperties:
                              type: string
                            description: Labels that it must have.
                            nullable: true
                            type: object
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      type: array
                  required:
                  - kind
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
            required:
            - limit
            - sources
            type: object
          status:
            description: What is in use, where, and by which objects.
            nullable: true
            properties:
              claims:
                description: "The objects that count: the 1000 that use most, if there are more."
                items:
                  description: An object that counts.
                  properties:
                    group:
                      description: Its API group.
                      type: string
                    kind:
                      description: Its kind.
                      type: string
                    name:
                      description: Its name.
                      type: string
                    namespace:
                      description: Its namespace.
                      maxLength: 253
                      type: string
                    uid:
                      description: Its UID.
                      type: string
                    usage:
                      description: What it uses, which `sub` can make negative.
                      x-kubernetes-int-or-string: true
                    version:
                      description: The version in which it was read.
                      type: string
                  required:
                  - group
                  - kind
                  - name
                  - uid
                  - usage
                  - version
                  type: object
                type: array
              conditions:
                default: []
                description: Ready is false while a part of the quota cannot be counted or enforced.
                items:
                  description: >-
                    Condition contains details for one aspect of the current state of this API
                    Resource.
                  properties:
                    lastTransitionTime:
                      description: >-
                        lastTransitionTime is the last time the condition transitioned from one status
                        to another. This should be when the underlying condition changed.  If that is not
                        known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: >-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      type: string
                    observedGeneration:
                      description: >-
                        observedGeneration represents the .metadata.generation that the condition was
                        set based upon. For instance, if .metadata.generation is currently 12, but the
                        .status.conditions[x].observedGeneration is 9, the condition is out of date with
                        respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: >-
                        reason contains a programmatic identifier indicating the reason for the
                        condition's last transition. Producers of specific condition types may define expected
                        values and meanings for this field, and whether the values are considered a
                        guaranteed API. The value should be a CamelCase string. This field may not be empty.
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              namespaces:
                description: "The namespaces that are selected: the first 5000, if there are more."
                items:
                  type: string
                type: array
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                nullable: true
                type: integer
              targets:
                default: []
                description: The sources, as they are in force.
                items:
                  description: A source, with its API version taken apart.
                  properties:
                    cel:
                      description: The source's expression.
                      type: string
                    group:
                      description: Empty for the core group.
                      type: string
                    kind:
                      description: The source's kind.
                      type: string
                    op:
                      default: add
                      description: The source's operation.
                      enum:
                      - add
                      - sub
                      - count
                      type: string
                    path:
                      description: The source's path.
                      type: string
                    scope:
                      description: "Always `namespace`: only namespaced kinds are counted."
                      type: string
                    selectors:
                      description: The source's selectors.
                      items:
                        description: Requirements that an object must all meet.
                        properties:
                          celExpressions:
                            description: Each is a CEL expression over `object` that must be true.
                            items:
                              type: string
                            type: array
                          fieldSelectors:
                            description: >-
                              Each is a JSONPath that must give a true value, or `PATH=VALUE`, or
                              `PATH!=VALUE`.
                            items:
                              type: string
                            type: array
                          matchExpressions:
                            description: Requirements on its labels.
                            items:
                              description: >-
                                A label selector requirement is a selector that contains values, a key, and an
                                operator that relates the key and values.
                              properties:
                                key:
                                  description: key is the label key that the selector applies to.
                                  type: string
                                operator:
                                  description: >-
                                    operator represents a key's relationship to a set of values. Valid operators
                                    are In, NotIn, Exists and DoesNotExist.
                                  type: string
                                values:
                                  description: >-
                                    values is an array of string values. If the operator is In or NotIn, the values
                                    array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                    array must be empty. This array is replaced during a strategic merge patch.
                                  items:
                                    type: string
                                  type: array
                              required:
                              - key
                              - operator
                              type: object
                            nullable: true
                            type: array
                          matchLabels:
                            additionalProperties:
                              type: string
                            description: Labels that it must have.
                            nullable: true
                            type: object
                        type: object
                      type: array
                    version:
                      description: Empty for the group's preferred version.
                      type: string
                  required:
                  - group
                  - kind
                  - version
                  type: object
                type: array
              usage:
                description: The total of all objects.
                nullable: true
                properties:
                  available:
                    description: What is left of the limit, and never less than zero.
                    nullable: true
                    x-kubernetes-int-or-string: true
                  used:
                    description: What exists uses this much.
                    nullable: true
                    x-kubernetes-int-or-string: true
                type: object
            type: object
        required:
        - spec
        title: GlobalCustomQuota
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    tenantgate.projectcapsule.dev/schema-hash: 283e5eee81b7d4ea
  name: globalproxysettings.capsule.clastix.io
spec:
  group: capsule.clastix.io
  names:
    kind: GlobalProxySettings
    plural: globalproxysettings
    singular: globalproxysettings
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: Shows cluster-scoped objects to tenant users, by label.
        properties:
          spec:
            description: Which tenant users see which cluster-scoped objects, whatever their Tenants.
            properties:
              rules:
                description: A user sees what any rule that names them selects.
                items:
                  description: Subjects, and the objects that they see.
                  properties:
                    clusterResources:
                      description: An object is shown if any entry selects it.
                      items:
                        description: Cluster-scoped objects, by kind and label.
                        properties:
                          apiGroups:
                            description: "As in a ClusterRole: \"\" is the core group, and \"*\" is any."
                            items:
                              type: string
                            type: array
                          operations:
                            default:
                            - List
                            - Get
                            description: List allows get, list and watch. The others add nothing.
                            items:
                              description: What an entry of `clusterResources` may ask for.
                              enum:
                              - List
                              - Get
                              - Update
                              - Delete
                              type: string
                            type: array
                          resources:
                            description: Plural names, or "*" for any.
                            items:
                              type: string
                            type: array
                          selector:
                            description: The labels that an object must have. An empty selector selects every object.
                            properties:
                              matchExpressions:
                                description: >-
                                  matchExpressions is a list of label selector requirements. The requirements are
                                  ANDed.
                                items:
                                  description: >-
                                    A label selector requirement is a selector that contains values, a key, and an
                                    operator that relates the key and values.
                                  properties:
                                    key:
                                      description: key is the label key that the selector applies to.
                                      type: string
                                    operator:
                                      description: >-
                                        operator represents a key's relationship to a set of values. Valid operators
                                        are In, NotIn, Exists and DoesNotExist.
                                      type: string
                                    values:
                                      description: >-
                                        values is an array of string values. If the operator is In or NotIn, the values
                                        array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                        array must be empty. This array is replaced during a strategic merge patch.
                                      items:
                                        type: string
                                      type: array
                                  required:
                                  - key
                                  - operator
                                  type: object
                                type: array
                              matchLabels:
                                additionalProperties:
                                  type: string
                                description: >-
                                  matchLabels is a map of {key,value} pairs. A single {key,value} in the
                                  matchLabels map is equivalent to an element of matchExpressions, whose key field is
                                  "key", the operator is "In", and the values array contains only "value". The
                                  requirements are ANDed.
                                type: object
                            type: object
                        required:
                        - apiGroups
                        - resources
                        - selector
                        type: object
                      type: array
                    subjects:
                      description: Whom the rule is for. It has no effect on one who is not a tenant user.
                      items:
                        description: A user, group or service account.
                        properties:
                          kind:
                            description: What the name refers to.
                            enum:
                            - User
                            - Group
                            - ServiceAccount
                            type: string
                          name:
                            description: >-
                              The name as authenticated; `system:serviceaccount:NAMESPACE:NAME` for a service
                              account.
                            type: string
                        required:
                        - kind
                        - name
                        type: object
                      type: array
                  required:
                  - subjects
                  type: object
                minItems: 1
                type: array
            required:
            - rules
            type: object
          status:
            description: Whether the settings are in force.
            nullable: true
            properties:
              conditions:
                description: >-
                  Ready is false while a part cannot be used. Its message also names what has no
                  effect.
                items:
                  description: >-
                    Condition contains details for one aspect of the current state of this API
                    Resource.
                  properties:
                    lastTransitionTime:
                      description: >-
                        lastTransitionTime is the last time the condition transitioned from one status
                        to another. This should be when the underlying condition changed.  If that is not
                        known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: >-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      type: string
                    observedGeneration:
                      description: >-
                        observedGeneration represents the .metadata.generation that the condition was
                        set based upon. For instance, if .metadata.generation is currently 12, but the
                        .status.conditions[x].observedGeneration is 9, the condition is out of date with
                        respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: >-
                        reason contains a programmatic identifier indicating the reason for the
                        condition's last transition. Producers of specific condition types may define expected
                        values and meanings for this field, and whether the values are considered a
                        guaranteed API. The value should be a CamelCase string. This field may not be empty.
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                nullable: true
                type: integer
            type: object
        required:
        - spec
        title: GlobalProxySettings
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    tenantgate.projectcapsule.dev/schema-hash: 1ab95d7c1f2c9baf
  name: globalresourcequotas.capsule.clastix.io
spec:
  group: capsule.clastix.io
  names:
    kind: GlobalResourceQuota
    plural: globalresourcequotas
    shortNames:
    - globalquota
    - grq
    singular: globalresourcequota
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.namespaceCount
      name: Namespaces
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: >-
          A ResourceQuota whose limits hold for the sum over the namespaces that it
          selects.
        properties:
          spec:
            description: The limits, and the namespaces that share them.
            properties:
              namespaceSelectors:
                description: A namespace counts if any entry matches its labels. An empty entry matches all.
                items:
                  description: >-
                    A label selector is a label query over a set of resources. The result of
                    matchLabels and matchExpressions are ANDed. An empty label selector matches all
                    objects. A null label selector matches no objects.
                  properties:
                    matchExpressions:
                      description: >-
                        matchExpressions is a list of label selector requirements. The requirements are
                        ANDed.
                      items:
                        description: >-
                          A label selector requirement is a selector that contains values, a key, and an
                          operator that relates the key and values.
                        properties:
                          key:
                            description: key is the label key that the selector applies to.
                            type: string
                          operator:
                            description: >-
                              operator represents a key's relationship to a set of values. Valid operators
                              are In, NotIn, Exists and DoesNotExist.
                            type: string
                          values:
                            description: >-
                              values is an array of string values. If the operator is In or NotIn, the values
                              array must be non-empty. If the operator is Exists or DoesNotExist, the values
                              array must be empty. This array is replaced during a strategic merge patch.
                            items:
                              type: string
                            type: array
                        required:
                        - key
                        - operator
                        type: object
                      type: array
                    matchLabels:
                      additionalProperties:
                        type: string
                      description: >-
                        matchLabels is a map of {key,value} pairs. A single {key,value} in the
                        matchLabels map is equivalent to an element of matchExpressions, whose key field is
                        "key", the operator is "In", and the values array contains only "value". The
                        requirements are ANDed.
                      type: object
                  type: object
                type: array
              quota:
                description: The limits and scopes, as in a ResourceQuota.
                properties:
                  hard:
                    additionalProperties:
                      description: |-
                        Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                        The serialization format is:

                        ``` <quantity>        ::= <signedNumber><suffix>

                        	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                        <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                        	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                        <decimalSI>       ::= m | "" | k | M | G | T | P | E

                        	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                        <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                        No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                        When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                        Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                        - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                        The sign will be omitted unless the number is negative.

                        Examples:

                        - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                        Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                        Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                        This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                      x-kubernetes-int-or-string: true
                    description: "hard is the set of desired hard limits for each named resource. More info: https://kubernetes.io/docs/concepts/policy/resource-quotas/"
                    type: object
                  scopeSelector:
                    description: >-
                      scopeSelector is also a collection of filters like scopes that must match each
                      object tracked by a quota but expressed using ScopeSelectorOperator in
                      combination with possible values. For a resource to match, both scopes AND scopeSelector
                      (if specified in spec), must be matched.
                    properties:
                      matchExpressions:
                        description: A list of scope selector requirements by scope of the resources.
                        items:
                          description: >-
                            A scoped-resource selector requirement is a selector that contains values, a
                            scope name, and an operator that relates the scope name and values.
                          properties:
                            operator:
                              description: >-
                                Represents a scope's relationship to a set of values. Valid operators are In,
                                NotIn, Exists, DoesNotExist.
                              type: string
                            scopeName:
                              description: The name of the scope that the selector applies to.
                              type: string
                            values:
                              description: >-
                                An array of string values. If the operator is In or NotIn, the values array
                                must be non-empty. If the operator is Exists or DoesNotExist, the values array must
                                be empty. This array is replaced during a strategic merge patch.
                              items:
                                type: string
                              type: array
                          required:
                          - operator
                          - scopeName
                          type: object
                        type: array
                    type: object
                  scopes:
                    description: >-
                      A collection of filters that must match each object tracked by a quota. If not
                      specified, the quota matches all objects.
                    items:
                      type: string
                    type: array
                type: object
            required:
            - quota
            type: object
          status:
            description: What the selected namespaces use.
            nullable: true
            properties:
              conditions:
                description: Ready is true while the limits are in force.
                items:
                  description: >-
                    Condition contains details for one aspect of the current state of this API
                    Resource.
                  properties:
                    lastTransitionTime:
                      description: >-
                        lastTransitionTime is the last time the condition transitioned from one status
                        to another. This should be when the underlying condition changed.  If that is not
                        known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: >-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      type: string
                    observedGeneration:
                      description: >-
                        observedGeneration represents the .metadata.generation that the condition was
                        set based upon. For instance, if .metadata.generation is currently 12, but the
                        .status.conditions[x].observedGeneration is 9, the condition is out of date with
                        respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: >-
                        reason contains a programmatic identifier indicating the reason for the
                        condition's last transition. Producers of specific condition types may define expected
                        values and meanings for this field, and whether the values are considered a
                        guaranteed API. The value should be a CamelCase string. This field may not be empty.
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              namespaceCount:
                default: 0
                description: How many namespaces are selected.
                format: int64
                type: integer
              namespaceUsage:
                additionalProperties:
                  description: One namespace's part.
                  properties:
                    used:
                      additionalProperties:
                        description: |-
                          Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                          The serialization format is:

                          ``` <quantity>        ::= <signedNumber><suffix>

                          	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                          <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                          	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                          <decimalSI>       ::= m | "" | k | M | G | T | P | E

                          	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                          <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                          No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                          When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                          Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                          - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                          The sign will be omitted unless the number is negative.

                          Examples:

                          - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                          Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                          Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                          This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                        x-kubernetes-int-or-string: true
                      description: What its objects use.
                      type: object
                  type: object
                description: The part of each.
                type: object
              namespaces:
                description: Their names, in order.
                items:
                  type: string
                type: array
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                nullable: true
                type: integer
              total:
                default: {}
                description: The sum over all of them.
                properties:
                  available:
                    additionalProperties:
                      description: |-
                        Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                        The serialization format is:

                        ``` <quantity>        ::= <signedNumber><suffix>

                        	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                        <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                        	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                        <decimalSI>       ::= m | "" | k | M | G | T | P | E

                        	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                        <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                        No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                        When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                        Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                        - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                        The sign will be omitted unless the number is negative.

                        Examples:

                        - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                        Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                        Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                        This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                      x-kubernetes-int-or-string: true
                    description: What is left, and never less than zero.
                    type: object
                  hard:
                    additionalProperties:
                      description: |-
                        Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                        The serialization format is:

                        ``` <quantity>        ::= <signedNumber><suffix>

                        	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                        <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                        	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                        <decimalSI>       ::= m | "" | k | M | G | T | P | E

                        	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                        <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                        No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                        When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                        Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                        - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                        The sign will be omitted unless the number is negative.

                        Examples:

                        - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                        Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                        Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                        This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                      x-kubernetes-int-or-string: true
                    description: The limits.
                    type: object
                  used:
                    additionalProperties:
                      description: |-
                        Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                        The serialization format is:

                        ``` <quantity>        ::= <signedNumber><suffix>

                        	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                        <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                        	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                        <decimalSI>       ::= m | "" | k | M | G | T | P | E

                        	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                        <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                        No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                        When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                        Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                        - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                        The sign will be omitted unless the number is negative.

                        Examples:

                        - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                        Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                        Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                        This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                      x-kubernetes-int-or-string: true
                    description: What the objects that exist use.
                    type: object
                type: object
            type: object
        required:
        - spec
        title: GlobalResourceQuota
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    tenantgate.projectcapsule.dev/schema-hash: 45c0d24dc8d3b95f
  name: globaltenantresources.capsule.clastix.io
spec:
  group: capsule.clastix.io
  names:
    kind: GlobalTenantResource
    plural: globaltenantresources
    singular: globaltenantresource
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.size
      name: Items
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: Keeps objects in the namespaces of the Tenants that it selects.
        properties:
          spec:
            description: What to keep for which Tenants.
            properties:
              cordoned:
                default: false
                description: Pauses all writes and deletions.
                type: boolean
              dependsOn:
                description: Others of this kind, in the same namespace, that must be Ready first.
                items:
                  description: An object in the same namespace, or in none.
                  properties:
                    name:
                      description: Its name.
                      maxLength: 253
                      minLength: 1
                      type: string
                  required:
                  - name
                  type: object
                type: array
              pruningOnDelete:
                default: true
                description: >-
                  Whether an object that is no longer wanted is deleted or reverted. If not, it
                  is released.
                type: boolean
              resources:
                description: Blocks of items, each with the namespaces that it is for.
                items:
                  description: Items, and the namespaces that they are for.
                  properties:
                    additionalMetadata:
                      description: >-
                        Put on every item, over the item's own. Values may use {{tenant.name}} and
                        {{namespace}}.
                      nullable: true
                      properties:
                        annotations:
                          additionalProperties:
                            type: string
                          description: Annotations to set.
                          type: object
                        labels:
                          additionalProperties:
                            type: string
                          description: Labels to set.
                          type: object
                      type: object
                    context:
                      description: Objects for the generators to read.
                      nullable: true
                      properties:
                        resources:
                          description: Each becomes a list of objects.
                          items:
                            description: A list of objects, and its name in a template.
                            properties:
                              apiVersion:
                                description: |-
                                  A group and version; a group alone or with "/*" for its preferred one; "*" for every group.
                                  By default, "v1".
                                type: string
                              index:
                                description: >-
                                  The key under which a template finds the list. By default, its position, from
                                  "0".
                                type: string
                              kind:
                                description: The kind, or "*" for all.
                                type: string
                              name:
                                description: One object. By default, all that the selector matches.
                                type: string
                              namespace:
                                description: >-
                                  By default, a TenantResource's own namespace, and all for a
                                  GlobalTenantResource.
                                type: string
                              optional:
                                default: true
                                description: Whether the named object may be missing.
                                type: boolean
                              selector:
                                description: The labels that the objects must have.
                                nullable: true
                                properties:
                                  matchExpressions:
                                    description: >-
                                      matchExpressions is a list of label selector requirements. The requirements are
                                      ANDed.
                                    items:
                                      description: >-
                                        A label selector requirement is a selector that contains values, a key, and an
                                        operator that relates the key and values.
                                      properties:
                                        key:
                                          description: key is the label key that the selector applies to.
                                          type: string
                                        operator:
                                          description: >-
                                            operator represents a key's relationship to a set of values. Valid operators
                                            are In, NotIn, Exists and DoesNotExist.
                                          type: string
                                        values:
                                          description: >-
                                            values is an array of string values. If the operator is In or NotIn, the values
                                            array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                            array must be empty. This array is replaced during a strategic merge patch.
                                          items:
                                            type: string
                                          type: array
                                      required:
                                      - key
                                      - operator
                                      type: object
                                    type: array
                                  matchLabels:
                                    additionalProperties:
                                      type: string
                                    description: >-
                                      matchLabels is a map of {key,value} pairs. A single {key,value} in the
                                      matchLabels map is equivalent to an element of matchExpressions, whose key field is
                                      "key", the operator is "In", and the values array contains only "value". The
                                      requirements are ANDed.
                                    type: object
                                type: object
                            required:
                            - kind
                            type: object
                          type: array
                      type: object
                    generators:
                      description: Go templates that give manifests.
                      items:
                        description: A Go template that gives any number of YAML documents.
                        properties:
                          missingKey:
                            default: zero
                            description: "What a missing key gives: \"<no value>\", nothing, or a failure."
                            enum:
                            - invalid
                            - zero
                            - error
                            type: string
                          template:
                            default: ""
                            description: It reads `.tenant`, `.namespace` and the lists of the context.
                            type: string
                        type: object
                      type: array
                    namespaceSelector:
                      description: The namespaces that get these items. By default, all of the Tenant.
                      nullable: true
                      properties:
                        matchExpressions:
                          description: >-
                            matchExpressions is a list of label selector requirements. The requirements are
                            ANDed.
                          items:
                            description: >-
                              A label selector requirement is a selector that contains values, a key, and an
                              operator that relates the key and values.
                            properties:
                              key:
                                description: key is the label key that the selector applies to.
                                type: string
                              operator:
                                description: >-
                                  operator represents a key's relationship to a set of values. Valid operators
                                  are In, NotIn, Exists and DoesNotExist.
                                type: string
                              values:
                                description: >-
                                  values is an array of string values. If the operator is In or NotIn, the values
                                  array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                  array must be empty. This array is replaced during a strategic merge patch.
                                items:
                                  type: string
                                type: array
                            required:
                            - key
                            - operator
                            type: object
                          type: array
                        matchLabels:
                          additionalProperties:
                            type: string
                          description: >-
                            matchLabels is a map of {key,value} pairs. A single {key,value} in the
                            matchLabels map is equivalent to an element of matchExpressions, whose key field is
                            "key", the operator is "In", and the values array contains only "value". The
                            requirements are ANDed.
                          type: object
                      type: object
                    namespacedItems:
                      description: Existing objects to copy.
                      items:
                        description: >-
                          Objects to read. `name`, `namespace` and `selector` may use {{tenant.name}} and
                          {{namespace}}.
                        properties:
                          apiVersion:
                            description: |-
                              A group and version; a group alone or with "/*" for its preferred one; "*" for every group.
                              By default, "v1".
                            type: string
                          kind:
                            description: The kind, or "*" for all.
                            type: string
                          name:
                            description: One object. By default, all that the selector matches.
                            type: string
                          namespace:
                            description: >-
                              By default, a TenantResource's own namespace, and all for a
                              GlobalTenantResource.
                            type: string
                          optional:
                            default: true
                            description: Whether the named object may be missing.
                            type: boolean
                          selector:
                            description: The labels that the objects must have.
                            nullable: true
                            properties:
                              matchExpressions:
                                description: >-
                                  matchExpressions is a list of label selector requirements. The requirements are
                                  ANDed.
                                items:
                                  description: >-
                                    A label selector requirement is a selector that contains values, a key, and an
                                    operator that relates the key and values.
                                  properties:
                                    key:
                                      description: key is the label key that the selector applies to.
                                      type: string
                                    operator:
                                      description: >-
                                        operator represents a key's relationship to a set of values. Valid operators
                                        are In, NotIn, Exists and DoesNotExist.
                                      type: string
                                    values:
                                      description: >-
                                        values is an array of string values. If the operator is In or NotIn, the values
                                        array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                        array must be empty. This array is replaced during a strategic merge patch.
                                      items:
                                        type: string
                                      type: array
                                  required:
                                  - key
                                  - operator
                                  type: object
                                type: array
                              matchLabels:
                                additionalProperties:
                                  type: string
                                description: >-
                                  matchLabels is a map of {key,value} pairs. A single {key,value} in the
                                  matchLabels map is equivalent to an element of matchExpressions, whose key field is
                                  "key", the operator is "In", and the values array contains only "value". The
                                  requirements are ANDed.
                                type: object
                            type: object
                        required:
                        - kind
                        type: object
                      type: array
                    rawItems:
                      description: Manifests, in which {{tenant.name}} and {{namespace}} are replaced.
                      items:
                        description: A manifest with `apiVersion`, `kind` and `metadata.name`.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      type: array
                  type: object
                type: array
              resyncPeriod:
                default: 60s
                description: How often everything is looked at again, though no change was seen.
                type: string
              scope:
                default: Namespace
                description: >-
                  Whether the items are made once for each namespace, once for each Tenant, or
                  just once.
                enum:
                - Namespace
                - Tenant
                - None
                type: string
              serviceAccount:
                description: >-
                  Whose rights to read and write with. By default, the configuration's or
                  Tenantgate's own.
                nullable: true
                properties:
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                  namespace:
                    description: Its namespace.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                - namespace
                type: object
              settings:
                default:
                  adopt: false
                  force: false
                description: How to treat objects and fields that others have made.
                properties:
                  adopt:
                    default: false
                    description: >-
                      Lets an item change an object that no replication created. Such an object is
                      never deleted.
                    type: boolean
                  force:
                    default: false
                    description: >-
                      Takes a field over from another field manager, in place of reporting the
                      conflict.
                    type: boolean
                type: object
              tenantSelector:
                description: The Tenants to serve. By default, all.
                nullable: true
                properties:
                  matchExpressions:
                    description: >-
                      matchExpressions is a list of label selector requirements. The requirements are
                      ANDed.
                    items:
                      description: >-
                        A label selector requirement is a selector that contains values, a key, and an
                        operator that relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies to.
                          type: string
                        operator:
                          description: >-
                            operator represents a key's relationship to a set of values. Valid operators
                            are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: >-
                            values is an array of string values. If the operator is In or NotIn, the values
                            array must be non-empty. If the operator is Exists or DoesNotExist, the values
                            array must be empty. This array is replaced during a strategic merge patch.
                          items:
                            type: string
                          type: array
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: >-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the
                      matchLabels map is equivalent to an element of matchExpressions, whose key field is
                      "key", the operator is "In", and the values array contains only "value". The
                      requirements are ANDed.
                    type: object
                type: object
            required:
            - resources
            type: object
          status:
            description: What a replication has done.
            nullable: true
            properties:
              conditions:
                description: Ready and Cordoned.
                items:
                  description: >-
                    Condition contains details for one aspect of the current state of this API
                    Resource.
                  properties:
                    lastTransitionTime:
                      description: >-
                        lastTransitionTime is the last time the condition transitioned from one status
                        to another. This should be when the underlying condition changed.  If that is not
                        known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: >-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      type: string
                    observedGeneration:
                      description: >-
                        observedGeneration represents the .metadata.generation that the condition was
                        set based upon. For instance, if .metadata.generation is currently 12, but the
                        .status.conditions[x].observedGeneration is 9, the condition is out of date with
                        respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: >-
                        reason contains a programmatic identifier indicating the reason for the
                        condition's last transition. Producers of specific condition types may define expected
                        values and meanings for this field, and whether the values are considered a
                        guaranteed API. The value should be a CamelCase string. This field may not be empty.
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                nullable: true
                type: integer
              processedItems:
                description: Each object, once for each Tenant or namespace that it is made for.
                items:
                  description: One object that a replication keeps, or fails to.
                  properties:
                    group:
                      description: Its API group.
                      type: string
                    kind:
                      description: Its kind.
                      type: string
                    name:
                      description: Its name.
                      type: string
                    namespace:
                      description: Its namespace. For a cluster-scoped object, the one that it was made for.
                      type: string
                    origin:
                      description: The block and the item in it, as in 0/raw-1.
                      type: string
                    status:
                      description: How it has fared.
                      properties:
                        clusterScoped:
                          description: Whether the object has no namespace.
                          type: boolean
                        created:
                          description: Whether a replication created the object. If not, it was adopted.
                          type: boolean
                        lastApply:
                          description: When it was last changed.
                          format: date-time
                          nullable: true
                          type: string
                        message:
                          description: Why it is not ready.
                          type: string
                        status:
                          description: True or False.
                          type: string
                        type:
                          description: Always Ready.
                          type: string
                      required:
                      - status
                      - type
                      type: object
                    tenant:
                      description: The Tenant that it was made for.
                      type: string
                    version:
                      description: Its API version.
                      type: string
                  required:
                  - status
                  type: object
                type: array
              selectedTenants:
                description: The Tenants that a GlobalTenantResource selects.
                items:
                  type: string
                type: array
              serviceAccount:
                description: The ServiceAccount whose rights are used, if it is one.
                nullable: true
                properties:
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                  namespace:
                    description: Its namespace.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                - namespace
                type: object
              size:
                description: The number of items.
                format: int64
                type: integer
            required:
            - size
            type: object
        required:
        - spec
        title: GlobalTenantResource
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    tenantgate.projectcapsule.dev/schema-hash: b134f228f7df7f2c
  name: proxysettings.capsule.clastix.io
spec:
  group: capsule.clastix.io
  names:
    kind: ProxySetting
    plural: proxysettings
    singular: proxysetting
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: Shares the view of this namespace's Tenant with other tenant users.
        properties:
          spec:
            description: Who shares the view of the Tenant that this namespace belongs to.
            properties:
              subjects:
                description: Each sees the Tenant, its namespaces, and its nodes, classes and volumes.
                items:
                  description: One with whom a Tenant's view is shared.
                  properties:
                    clusterResources:
                      description: Adds nothing to the Tenant's view. Use GlobalProxySettings.
                      items:
                        description: Cluster-scoped objects, by kind and label.
                        properties:
                          apiGroups:
                            description: "As in a ClusterRole: \"\" is the core group, and \"*\" is any."
                            items:
                              type: string
                            type: array
                          operations:
                            default:
                            - List
                            - Get
                            description: List allows get, list and watch. The others add nothing.
                            items:
                              description: What an entry of `clusterResources` may ask for.
                              enum:
                              - List
                              - Get
                              - Update
                              - Delete
                              type: string
                            type: array
                          resources:
                            description: Plural names, or "*" for any.
                            items:
                              type: string
                            type: array
                          selector:
                            description: The labels that an object must have. An empty selector selects every object.
                            properties:
                              matchExpressions:
                                description: >-
                                  matchExpressions is a list of label selector requirements. The requirements are
                                  ANDed.
                                items:
                                  description: >-
                                    A label selector requirement is a selector that contains values, a key, and an
                                    operator that relates the key and values.
                                  properties:
                                    key:
                                      description: key is the label key that the selector applies to.
                                      type: string
                                    operator:
                                      description: >-
                                        operator represents a key's relationship to a set of values. Valid operators
                                        are In, NotIn, Exists and DoesNotExist.
                                      type: string
                                    values:
                                      description: >-
                                        values is an array of string values. If the operator is In or NotIn, the values
                                        array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                        array must be empty. This array is replaced during a strategic merge patch.
                                      items:
                                        type: string
                                      type: array
                                  required:
                                  - key
                                  - operator
                                  type: object
                                type: array
                              matchLabels:
                                additionalProperties:
                                  type: string
                                description: >-
                                  matchLabels is a map of {key,value} pairs. A single {key,value} in the
                                  matchLabels map is equivalent to an element of matchExpressions, whose key field is
                                  "key", the operator is "In", and the values array contains only "value". The
                                  requirements are ANDed.
                                type: object
                            type: object
                        required:
                        - apiGroups
                        - resources
                        - selector
                        type: object
                      type: array
                    kind:
                      description: What the name refers to.
                      enum:
                      - User
                      - Group
                      - ServiceAccount
                      type: string
                    name:
                      description: >-
                        The name as authenticated; `system:serviceaccount:NAMESPACE:NAME` for a service
                        account.
                      type: string
                    proxySettings:
                      description: Adds nothing to the Tenant's view. Update and Delete are granted in the Tenant.
                      items:
                        description: Operations granted on one cluster-scoped kind.
                        properties:
                          kind:
                            description: The kind that is opened up.
                            enum:
                            - Nodes
                            - StorageClasses
                            - IngressClasses
                            - PriorityClasses
                            - RuntimeClasses
                            - PersistentVolumes
                            type: string
                          operations:
                            description: What the owner may do with it.
                            items:
                              description: An operation that the proxy can grant.
                              enum:
                              - List
                              - Update
                              - Delete
                              type: string
                            type: array
                        required:
                        - kind
                        - operations
                        type: object
                      type: array
                  required:
                  - kind
                  - name
                  type: object
                minItems: 1
                type: array
            required:
            - subjects
            type: object
          status:
            description: Whether the settings are in force.
            nullable: true
            properties:
              conditions:
                description: >-
                  Ready is false while a part cannot be used. Its message also names what has no
                  effect.
                items:
                  description: >-
                    Condition contains details for one aspect of the current state of this API
                    Resource.
                  properties:
                    lastTransitionTime:
                      description: >-
                        lastTransitionTime is the last time the condition transitioned from one status
                        to another. This should be when the underlying condition changed.  If that is not
                        known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: >-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      type: string
                    observedGeneration:
                      description: >-
                        observedGeneration represents the .metadata.generation that the condition was
                        set based upon. For instance, if .metadata.generation is currently 12, but the
                        .status.conditions[x].observedGeneration is 9, the condition is out of date with
                        respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: >-
                        reason contains a programmatic identifier indicating the reason for the
                        condition's last transition. Producers of specific condition types may define expected
                        values and meanings for this field, and whether the values are considered a
                        guaranteed API. The value should be a CamelCase string. This field may not be empty.
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                nullable: true
                type: integer
            type: object
        required:
        - spec
        title: ProxySetting
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    tenantgate.projectcapsule.dev/schema-hash: 2cfaf8a72b882b6b
  name: quantityledgers.capsule.clastix.io
spec:
  group: capsule.clastix.io
  names:
    kind: QuantityLedger
    plural: quantityledgers
    shortNames:
    - ql
    singular: quantityledger
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.targetRef.kind
      name: TargetKind
      type: string
    - jsonPath: .spec.targetRef.namespace
      name: TargetNamespace
      type: string
    - jsonPath: .spec.targetRef.name
      name: TargetName
      type: string
    - jsonPath: .status.reserved
      name: Reserved
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: Reservations held against a limit while writes are in flight.
        properties:
          spec:
            description: Names the object whose limit the ledger guards.
            properties:
              targetRef:
                description: The object that sets the limit.
                properties:
                  apiGroup:
                    description: Its API group.
                    nullable: true
                    type: string
                  kind:
                    description: Its kind.
                    minLength: 1
                    type: string
                  name:
                    description: Its name.
                    minLength: 1
                    type: string
                  namespace:
                    description: Its namespace, unless it is cluster-scoped.
                    nullable: true
                    type: string
                  uid:
                    description: Its UID, which tells it from a later object of the same name.
                    nullable: true
                    type: string
                required:
                - kind
                - name
                type: object
            required:
            - targetRef
            type: object
          status:
            description: The ledger's entries and totals.
            nullable: true
            properties:
              account:
                description: What the controller has counted.
                nullable: true
                properties:
                  basis:
                    description: A hash of what the quota measures.
                    type: string
                  kinds:
                    description: The kinds that were counted, each as `Kind.group`.
                    items:
                      type: string
                    type: array
                  namespaces:
                    description: The namespaces that were counted, in order.
                    items:
                      type: string
                    type: array
                  stamp:
                    description: Differs each time that the controller writes the ledger.
                    type: string
                  used:
                    additionalProperties:
                      description: |-
                        Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                        The serialization format is:

                        ``` <quantity>        ::= <signedNumber><suffix>

                        	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                        <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                        	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                        <decimalSI>       ::= m | "" | k | M | G | T | P | E

                        	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                        <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                        No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                        When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                        Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                        - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                        The sign will be omitted unless the number is negative.

                        Examples:

                        - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                        Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                        Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                        This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                      x-kubernetes-int-or-string: true
                    description: The use of each resource.
                    type: object
                required:
                - basis
                - kinds
                - namespaces
                - stamp
                - used
                type: object
              allocated:
                description: The total that admission has accepted.
                nullable: true
                x-kubernetes-int-or-string: true
              conditions:
                description: The outcome of the last reconciliation.
                items:
                  description: >-
                    Condition contains details for one aspect of the current state of this API
                    Resource.
                  properties:
                    lastTransitionTime:
                      description: >-
                        lastTransitionTime is the last time the condition transitioned from one status
                        to another. This should be when the underlying condition changed.  If that is not
                        known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: >-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      type: string
                    observedGeneration:
                      description: >-
                        observedGeneration represents the .metadata.generation that the condition was
                        set based upon. For instance, if .metadata.generation is currently 12, but the
                        .status.conditions[x].observedGeneration is 9, the condition is out of date with
                        respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: >-
                        reason contains a programmatic identifier indicating the reason for the
                        condition's last transition. Producers of specific condition types may define expected
                        values and meanings for this field, and whether the values are considered a
                        guaranteed API. The value should be a CamelCase string. This field may not be empty.
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              pendingDeletes:
                description: Deletions that were admitted but have not been observed yet.
                items:
                  description: An admitted deletion.
                  properties:
                    createdAt:
                      description: When the deletion was admitted.
                      format: date-time
                      type: string
                    objectRef:
                      description: The object being deleted.
                      properties:
                        apiGroup:
                          description: Its API group.
                          nullable: true
                          type: string
                        apiVersion:
                          description: Its API version.
                          minLength: 1
                          type: string
                        kind:
                          description: Its kind.
                          minLength: 1
                          type: string
                        name:
                          description: Its name, if known yet.
                          nullable: true
                          type: string
                        namespace:
                          description: Its namespace, unless it is cluster-scoped.
                          nullable: true
                          type: string
                        uid:
                          description: Its UID, if known yet.
                          nullable: true
                          type: string
                      required:
                      - apiVersion
                      - kind
                      type: object
                  required:
                  - createdAt
                  - objectRef
                  type: object
                type: array
              reservations:
                description: Usage granted to writes that have not been observed yet.
                items:
                  description: Usage set aside for one write.
                  properties:
                    amounts:
                      additionalProperties:
                        description: |-
                          Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                          The serialization format is:

                          ``` <quantity>        ::= <signedNumber><suffix>

                          	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                          <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                          	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                          <decimalSI>       ::= m | "" | k | M | G | T | P | E

                          	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                          <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                          No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                          When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                          Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                          - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                          The sign will be omitted unless the number is negative.

                          Examples:

                          - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                          Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                          Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                          This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                        x-kubernetes-int-or-string: true
                      description: The quantity set aside of each resource.
                      type: object
                    createdAt:
                      description: When the reservation was made.
                      format: date-time
                      type: string
                    expiresAt:
                      description: When it lapses if the write is never observed.
                      format: date-time
                      nullable: true
                      type: string
                    id:
                      description: Identifies the reservation within the ledger.
                      minLength: 1
                      type: string
                    objectRef:
                      description: The object being written.
                      properties:
                        apiGroup:
                          description: Its API group.
                          nullable: true
                          type: string
                        apiVersion:
                          description: Its API version.
                          minLength: 1
                          type: string
                        kind:
                          description: Its kind.
                          minLength: 1
                          type: string
                        name:
                          description: Its name, if known yet.
                          nullable: true
                          type: string
                        namespace:
                          description: Its namespace, unless it is cluster-scoped.
                          nullable: true
                          type: string
                        uid:
                          description: Its UID, if known yet.
                          nullable: true
                          type: string
                      required:
                      - apiVersion
                      - kind
                      type: object
                    replaces:
                      description: For an update, the `resourceVersion` that it replaces.
                      nullable: true
                      type: string
                    updatedAt:
                      description: When it was last changed.
                      format: date-time
                      type: string
                    usage:
                      description: The quantity set aside, or 1 where `amounts` says it.
                      x-kubernetes-int-or-string: true
                  required:
                  - createdAt
                  - id
                  - objectRef
                  - updatedAt
                  - usage
                  type: object
                type: array
              reserved:
                description: The sum of the reservations.
                nullable: true
                x-kubernetes-int-or-string: true
            type: object
        required:
        - spec
        title: QuantityLedger
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    tenantgate.projectcapsule.dev/schema-hash: 20d6280f8d074f4c
  name: resourcepools.capsule.clastix.io
spec:
  group: capsule.clastix.io
  names:
    kind: ResourcePool
    plural: resourcepools
    shortNames:
    - quotapool
    singular: resourcepool
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.claimCount
      name: Claims
      type: integer
    - jsonPath: .status.namespaceCount
      name: Namespaces
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: Resources that the selected namespaces share out among themselves, by claims.
        properties:
          spec:
            description: What there is to claim, and which namespaces may claim it.
            properties:
              config:
                default:
                  defaultsZero: false
                  deleteBoundResources: false
                  orderedQueue: false
                description: How the pool behaves.
                properties:
                  defaultsZero:
                    default: false
                    description: >-
                      Gives each resource of the pool that has no default the default 0, in place of
                      no limit.
                    type: boolean
                  deleteBoundResources:
                    default: false
                    description: Deletes the granted claims when the pool is deleted.
                    type: boolean
                  orderedQueue:
                    default: false
                    description: Lets no claim pass an older one that waits for the same resource.
                    type: boolean
                type: object
              defaults:
                additionalProperties:
                  description: |-
                    Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                    The serialization format is:

                    ``` <quantity>        ::= <signedNumber><suffix>

                    	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                    <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                    	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                    <decimalSI>       ::= m | "" | k | M | G | T | P | E

                    	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                    <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                    No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                    When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                    Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                    - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                    The sign will be omitted unless the number is negative.

                    Examples:

                    - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                    Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                    Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                    This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                  x-kubernetes-int-or-string: true
                description: What each namespace gets without a claim. It is not taken from the total.
                type: object
              quota:
                description: "`hard` is the total that can be claimed. The scopes go to each namespace's ResourceQuota."
                properties:
                  hard:
                    additionalProperties:
                      description: |-
                        Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                        The serialization format is:

                        ``` <quantity>        ::= <signedNumber><suffix>

                        	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                        <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                        	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                        <decimalSI>       ::= m | "" | k | M | G | T | P | E

                        	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                        <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                        No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                        When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                        Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                        - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                        The sign will be omitted unless the number is negative.

                        Examples:

                        - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                        Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                        Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                        This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                      x-kubernetes-int-or-string: true
                    description: "hard is the set of desired hard limits for each named resource. More info: https://kubernetes.io/docs/concepts/policy/resource-quotas/"
                    type: object
                  scopeSelector:
                    description: >-
                      scopeSelector is also a collection of filters like scopes that must match each
                      object tracked by a quota but expressed using ScopeSelectorOperator in
                      combination with possible values. For a resource to match, both scopes AND scopeSelector
                      (if specified in spec), must be matched.
                    properties:
                      matchExpressions:
                        description: A list of scope selector requirements by scope of the resources.
                        items:
                          description: >-
                            A scoped-resource selector requirement is a selector that contains values, a
                            scope name, and an operator that relates the scope name and values.
                          properties:
                            operator:
                              description: >-
                                Represents a scope's relationship to a set of values. Valid operators are In,
                                NotIn, Exists, DoesNotExist.
                              type: string
                            scopeName:
                              description: The name of the scope that the selector applies to.
                              type: string
                            values:
                              description: >-
                                An array of string values. If the operator is In or NotIn, the values array
                                must be non-empty. If the operator is Exists or DoesNotExist, the values array must
                                be empty. This array is replaced during a strategic merge patch.
                              items:
                                type: string
                              type: array
                          required:
                          - operator
                          - scopeName
                          type: object
                        type: array
                    type: object
                  scopes:
                    description: >-
                      A collection of filters that must match each object tracked by a quota. If not
                      specified, the quota matches all objects.
                    items:
                      type: string
                    type: array
                type: object
              selectors:
                description: A namespace is in the pool if any of these matches its labels.
                items:
                  description: >-
                    A label selector is a label query over a set of resources. The result of
                    matchLabels and matchExpressions are ANDed. An empty label selector matches all
                    objects. A null label selector matches no objects.
                  properties:
                    matchExpressions:
                      description: >-
                        matchExpressions is a list of label selector requirements. The requirements are
                        ANDed.
                      items:
                        description: >-
                          A label selector requirement is a selector that contains values, a key, and an
                          operator that relates the key and values.
                        properties:
                          key:
                            description: key is the label key that the selector applies to.
                            type: string
                          operator:
                            description: >-
                              operator represents a key's relationship to a set of values. Valid operators
                              are In, NotIn, Exists and DoesNotExist.
                            type: string
                          values:
                            description: >-
                              values is an array of string values. If the operator is In or NotIn, the values
                              array must be non-empty. If the operator is Exists or DoesNotExist, the values
                              array must be empty. This array is replaced during a strategic merge patch.
                            items:
                              type: string
                            type: array
                        required:
                        - key
                        - operator
                        type: object
                      type: array
                    matchLabels:
                      additionalProperties:
                        type: string
                      description: >-
                        matchLabels is a map of {key,value} pairs. A single {key,value} in the
                        matchLabels map is equivalent to an element of matchExpressions, whose key field is
                        "key", the operator is "In", and the values array contains only "value". The
                        requirements are ANDed.
                      type: object
                  type: object
                type: array
            required:
            - quota
            type: object
          status:
            description: The record of what the pool has granted.
            nullable: true
            properties:
              allocation:
                default: {}
                description: The total, what is granted of it, and what is left.
                properties:
                  available:
                    additionalProperties:
                      description: |-
                        Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                        The serialization format is:

                        ``` <quantity>        ::= <signedNumber><suffix>

                        	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                        <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                        	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                        <decimalSI>       ::= m | "" | k | M | G | T | P | E

                        	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                        <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                        No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                        When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                        Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                        - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                        The sign will be omitted unless the number is negative.

                        Examples:

                        - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                        Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                        Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                        This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                      x-kubernetes-int-or-string: true
                    description: What is left.
                    type: object
                  hard:
                    additionalProperties:
                      description: |-
                        Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                        The serialization format is:

                        ``` <quantity>        ::= <signedNumber><suffix>

                        	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                        <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                        	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                        <decimalSI>       ::= m | "" | k | M | G | T | P | E

                        	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                        <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                        No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                        When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                        Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                        - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                        The sign will be omitted unless the number is negative.

                        Examples:

                        - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                        Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                        Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                        This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                      x-kubernetes-int-or-string: true
                    description: The total.
                    type: object
                  used:
                    additionalProperties:
                      description: |-
                        Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                        The serialization format is:

                        ``` <quantity>        ::= <signedNumber><suffix>

                        	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                        <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                        	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                        <decimalSI>       ::= m | "" | k | M | G | T | P | E

                        	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                        <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                        No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                        When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                        Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                        - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                        The sign will be omitted unless the number is negative.

                        Examples:

                        - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                        Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                        Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                        This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                      x-kubernetes-int-or-string: true
                    description: What is taken.
                    type: object
                type: object
              claimCount:
                default: 0
                description: How many claims are granted.
                format: int64
                type: integer
              claims:
                additionalProperties:
                  items:
                    description: What one claim holds.
                    properties:
                      claims:
                        additionalProperties:
                          description: |-
                            Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                            The serialization format is:

                            ``` <quantity>        ::= <signedNumber><suffix>

                            	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                            <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                            	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                            <decimalSI>       ::= m | "" | k | M | G | T | P | E

                            	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                            <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                            No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                            When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                            Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                            - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                            The sign will be omitted unless the number is negative.

                            Examples:

                            - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                            Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                            Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                            This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                          x-kubernetes-int-or-string: true
                        description: The amounts.
                        type: object
                      name:
                        description: The claim's name.
                        maxLength: 63
                        type: string
                      namespace:
                        description: The claim's namespace.
                        maxLength: 253
                        type: string
                      uid:
                        description: The claim's UID.
                        type: string
                    required:
                    - name
                    - namespace
                    - uid
                    type: object
                  type: array
                description: The granted claims, by namespace.
                type: object
              conditions:
                default: []
                description: Ready, and Exhausted while a claim waits.
                items:
                  description: >-
                    Condition contains details for one aspect of the current state of this API
                    Resource.
                  properties:
                    lastTransitionTime:
                      description: >-
                        lastTransitionTime is the last time the condition transitioned from one status
                        to another. This should be when the underlying condition changed.  If that is not
                        known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: >-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      type: string
                    observedGeneration:
                      description: >-
                        observedGeneration represents the .metadata.generation that the condition was
                        set based upon. For instance, if .metadata.generation is currently 12, but the
                        .status.conditions[x].observedGeneration is 9, the condition is out of date with
                        respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: >-
                        reason contains a programmatic identifier indicating the reason for the
                        condition's last transition. Producers of specific condition types may define expected
                        values and meanings for this field, and whether the values are considered a
                        guaranteed API. The value should be a CamelCase string. This field may not be empty.
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              exhaustions:
                additionalProperties:
                  description: A resource of which there is too little.
                  properties:
                    available:
                      description: What is left of it.
                      nullable: true
                      x-kubernetes-int-or-string: true
                    requesting:
                      description: What the claims that wait for it ask for together.
                      nullable: true
                      x-kubernetes-int-or-string: true
                  type: object
                description: The resources that claims wait for.
                type: object
              namespaceCount:
                default: 0
                description: How many namespaces are selected.
                format: int64
                type: integer
              namespaces:
                description: The selected namespaces.
                items:
                  type: string
                type: array
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                nullable: true
                type: integer
            type: object
        required:
        - spec
        title: ResourcePool
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    tenantgate.projectcapsule.dev/schema-hash: f1d95f180516c84e
  name: resourcepoolclaims.capsule.clastix.io
spec:
  group: capsule.clastix.io
  names:
    kind: ResourcePoolClaim
    plural: resourcepoolclaims
    singular: resourcepoolclaim
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.pool.name
      name: Pool
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      type: string
    - jsonPath: .status.conditions[?(@.type=="Bound")].status
      name: Bound
      type: string
    - jsonPath: .status.conditions[?(@.type=="Bound")].message
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: Adds resources from a ResourcePool to this namespace's ResourceQuota.
        properties:
          spec:
            description: What this namespace asks of one pool.
            properties:
              claim:
                additionalProperties:
                  description: |-
                    Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                    The serialization format is:

                    ``` <quantity>        ::= <signedNumber><suffix>

                    	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                    <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                    	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                    <decimalSI>       ::= m | "" | k | M | G | T | P | E

                    	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                    <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                    No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                    When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                    Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                    - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                    The sign will be omitted unless the number is negative.

                    Examples:

                    - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                    Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                    Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                    This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                  x-kubernetes-int-or-string: true
                description: The amounts, which are granted together or not at all.
                type: object
              pool:
                default: ""
                description: >-
                  The pool's name. Left out, it is set to the first pool of the namespace that
                  has room.
                type: string
            required:
            - claim
            type: object
          status:
            description: How the claim fares.
            nullable: true
            properties:
              allocation:
                default: {}
                description: "Once it is granted: its amounts, and how much of them the namespace uses."
                properties:
                  available:
                    additionalProperties:
                      description: |-
                        Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                        The serialization format is:

                        ``` <quantity>        ::= <signedNumber><suffix>

                        	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                        <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                        	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                        <decimalSI>       ::= m | "" | k | M | G | T | P | E

                        	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                        <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                        No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                        When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                        Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                        - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                        The sign will be omitted unless the number is negative.

                        Examples:

                        - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                        Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                        Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                        This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                      x-kubernetes-int-or-string: true
                    description: What is left.
                    type: object
                  hard:
                    additionalProperties:
                      description: |-
                        Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                        The serialization format is:

                        ``` <quantity>        ::= <signedNumber><suffix>

                        	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                        <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                        	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                        <decimalSI>       ::= m | "" | k | M | G | T | P | E

                        	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                        <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                        No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                        When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                        Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                        - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                        The sign will be omitted unless the number is negative.

                        Examples:

                        - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                        Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                        Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                        This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                      x-kubernetes-int-or-string: true
                    description: The total.
                    type: object
                  used:
                    additionalProperties:
                      description: |-
                        Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                        The serialization format is:

                        ``` <quantity>        ::= <signedNumber><suffix>

                        	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                        <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                        	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                        <decimalSI>       ::= m | "" | k | M | G | T | P | E

                        	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                        <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                        No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                        When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                        Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                        - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                        The sign will be omitted unless the number is negative.

                        Examples:

                        - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                        Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                        Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                        This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                      x-kubernetes-int-or-string: true
                    description: What is taken.
                    type: object
                type: object
              condition:
                description: Deprecated, and never set. Read `conditions`.
                nullable: true
                properties:
                  lastTransitionTime:
                    description: >-
                      lastTransitionTime is the last time the condition transitioned from one status
                      to another. This should be when the underlying condition changed.  If that is not
                      known, then using the time when the API field changed is acceptable.
                    format: date-time
                    type: string
                  message:
                    description: >-
                      message is a human readable message indicating details about the transition.
                      This may be an empty string.
                    type: string
                  observedGeneration:
                    description: >-
                      observedGeneration represents the .metadata.generation that the condition was
                      set based upon. For instance, if .metadata.generation is currently 12, but the
                      .status.conditions[x].observedGeneration is 9, the condition is out of date with
                      respect to the current state of the instance.
                    format: int64
                    type: integer
                  reason:
                    description: >-
                      reason contains a programmatic identifier indicating the reason for the
                      condition's last transition. Producers of specific condition types may define expected
                      values and meanings for this field, and whether the values are considered a
                      guaranteed API. The value should be a CamelCase string. This field may not be empty.
                    type: string
                  status:
                    description: status of the condition, one of True, False, Unknown.
                    type: string
                  type:
                    description: type of condition in CamelCase or in foo.example.com/CamelCase.
                    type: string
                required:
                - lastTransitionTime
                - message
                - reason
                - status
                - type
                type: object
              conditions:
                default: []
                description: >-
                  Ready, Assigned, Exhausted while it waits, and Bound while its resources are in
                  use.
                items:
                  description: >-
                    Condition contains details for one aspect of the current state of this API
                    Resource.
                  properties:
                    lastTransitionTime:
                      description: >-
                        lastTransitionTime is the last time the condition transitioned from one status
                        to another. This should be when the underlying condition changed.  If that is not
                        known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: >-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      type: string
                    observedGeneration:
                      description: >-
                        observedGeneration represents the .metadata.generation that the condition was
                        set based upon. For instance, if .metadata.generation is currently 12, but the
                        .status.conditions[x].observedGeneration is 9, the condition is out of date with
                        respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: >-
                        reason contains a programmatic identifier indicating the reason for the
                        condition's last transition. Producers of specific condition types may define expected
                        values and meanings for this field, and whether the values are considered a
                        guaranteed API. The value should be a CamelCase string. This field may not be empty.
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                nullable: true
                type: integer
              pool:
                description: The pool that it is assigned to.
                nullable: true
                properties:
                  name:
                    description: Its name.
                    maxLength: 63
                    type: string
                  uid:
                    description: Its UID.
                    type: string
                required:
                - name
                - uid
                type: object
            type: object
        required:
        - spec
        title: ResourcePoolClaim
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    tenantgate.projectcapsule.dev/schema-hash: 8d61cf20b5706b37
  name: rulestatuses.capsule.clastix.io
spec:
  group: capsule.clastix.io
  names:
    kind: RuleStatus
    plural: rulestatuses
    singular: rulestatus
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: The rules of a Tenant that hold in this namespace.
        properties:
          spec:
            default: []
            description: >-
              A copy of the namespace's rules. Admission reads the Tenant, so changing it
              changes nothing.
            items:
              description: A rule with its templates rendered.
              properties:
                audience:
                  description: The subjects whose requests the rule covers; everyone if empty.
                  items:
                    description: Someone whose requests a rule covers.
                    properties:
                      kind:
                        description: What the name refers to.
                        enum:
                        - User
                        - Group
                        - ServiceAccount
                        - Custom
                        type: string
                      name:
                        description: The name of the subject or, for Custom, of a predefined set of subjects.
                        type: string
                    required:
                    - kind
                    - name
                    type: object
                  type: array
                enforce:
                  description: What the rule allows, denies or audits.
                  nullable: true
                  properties:
                    action:
                      default: deny
                      description: What a match leads to.
                      enum:
                      - allow
                      - deny
                      - audit
                      type: string
                    conditions:
                      description: The block applies only to writes for which all of these hold.
                      items:
                        description: A test of the write, in CEL.
                        properties:
                          expression:
                            description: A boolean expression over `object`, `request` and, for volume rules, `volume`.
                            type: string
                          name:
                            description: "What messages call it: a DNS label, unique in its list."
                            nullable: true
                            type: string
                        required:
                        - expression
                        type: object
                      type: array
                    devices:
                      description: Matches the device classes of ResourceClaims and their templates.
                      properties:
                        classes:
                          description: "DeviceClasses to match: 1 to 64 entries."
                          items:
                            description: Matches a DeviceClass by name, by labels, or by either.
                            properties:
                              exact:
                                description: Strings that match as a whole.
                                items:
                                  type: string
                                minItems: 1
                                type: array
                              exp:
                                description: A regular expression, not anchored.
                                minLength: 1
                                nullable: true
                                type: string
                              negate:
                                default: false
                                description: Inverts the result.
                                type: boolean
                              selector:
                                description: Selects classes by their labels. `negate` does not invert it.
                                nullable: true
                                properties:
                                  matchExpressions:
                                    description: >-
                                      matchExpressions is a list of label selector requirements. The requirements are
                                      ANDed.
                                    items:
                                      description: >-
                                        A label selector requirement is a selector that contains values, a key, and an
                                        operator that relates the key and values.
                                      properties:
                                        key:
                                          description: key is the label key that the selector applies to.
                                          type: string
                                        operator:
                                          description: >-
                                            operator represents a key's relationship to a set of values. Valid operators
                                            are In, NotIn, Exists and DoesNotExist.
                                          type: string
                                        values:
                                          description: >-
                                            values is an array of string values. If the operator is In or NotIn, the values
                                            array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                            array must be empty. This array is replaced during a strategic merge patch.
                                          items:
                                            type: string
                                          type: array
                                      required:
                                      - key
                                      - operator
                                      type: object
                                    type: array
                                  matchLabels:
                                    additionalProperties:
                                      type: string
                                    description: >-
                                      matchLabels is a map of {key,value} pairs. A single {key,value} in the
                                      matchLabels map is equivalent to an element of matchExpressions, whose key field is
                                      "key", the operator is "In", and the values array contains only "value". The
                                      requirements are ANDed.
                                    type: object
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          nullable: true
                          type: array
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    ingress:
                      description: Matches the hostnames of Ingresses, Gateways and routes.
                      nullable: true
                      properties:
                        hostnames:
                          description: Hostnames to match.
                          items:
                            description: Matches a string by exact value, by pattern, or by either.
                            properties:
                              exact:
                                description: Strings that match as a whole.
                                items:
                                  type: string
                                minItems: 1
                                type: array
                              exp:
                                description: A regular expression, not anchored.
                                minLength: 1
                                nullable: true
                                type: string
                              negate:
                                default: false
                                description: Inverts the result.
                                type: boolean
                            type: object
                          minItems: 1
                          type: array
                        types:
                          description: The kinds covered.
                          items:
                            description: A kind that carries hostnames.
                            enum:
                            - Ingress
                            - Route
                            - ListenerSet
                            - HTTPRoute
                            - Gateway
                            - TLSRoute
                            - GRPCRoute
                            type: string
                          minItems: 1
                          type: array
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    metadata:
                      description: Matches labels and annotations.
                      items:
                        description: Policies for the labels and annotations of some kinds.
                        properties:
                          annotations:
                            additionalProperties:
                              description: The policy for one label or annotation.
                              properties:
                                default:
                                  description: A value set when the key is missing.
                                  nullable: true
                                  type: string
                                managed:
                                  description: A value that is always set, replacing any other.
                                  nullable: true
                                  type: string
                                required:
                                  default: false
                                  description: Whether the key must be present.
                                  type: boolean
                                values:
                                  description: The values that the action applies to.
                                  items:
                                    description: Matches a string by exact value, by pattern, or by either.
                                    properties:
                                      exact:
                                        description: Strings that match as a whole.
                                        items:
                                          type: string
                                        minItems: 1
                                        type: array
                                      exp:
                                        description: A regular expression, not anchored.
                                        minLength: 1
                                        nullable: true
                                        type: string
                                      negate:
                                        default: false
                                        description: Inverts the result.
                                        type: boolean
                                    type: object
                                  type: array
                              type: object
                            description: A policy for each annotation key.
                            type: object
                          apiGroups:
                            description: The API groups of the kinds.
                            items:
                              type: string
                            type: array
                          kinds:
                            description: The kinds covered.
                            items:
                              minLength: 1
                              type: string
                            minItems: 1
                            type: array
                          labels:
                            additionalProperties:
                              description: The policy for one label or annotation.
                              properties:
                                default:
                                  description: A value set when the key is missing.
                                  nullable: true
                                  type: string
                                managed:
                                  description: A value that is always set, replacing any other.
                                  nullable: true
                                  type: string
                                required:
                                  default: false
                                  description: Whether the key must be present.
                                  type: boolean
                                values:
                                  description: The values that the action applies to.
                                  items:
                                    description: Matches a string by exact value, by pattern, or by either.
                                    properties:
                                      exact:
                                        description: Strings that match as a whole.
                                        items:
                                          type: string
                                        minItems: 1
                                        type: array
                                      exp:
                                        description: A regular expression, not anchored.
                                        minLength: 1
                                        nullable: true
                                        type: string
                                      negate:
                                        default: false
                                        description: Inverts the result.
                                        type: boolean
                                    type: object
                                  type: array
                              type: object
                            description: A policy for each label key.
                            type: object
                        required:
                        - kinds
                        type: object
                      type: array
                    network:
                      description: Matches NetworkPolicies.
                      nullable: true
                      properties:
                        policies:
                          description: Matches the addresses that NetworkPolicies grant.
                          nullable: true
                          properties:
                            egress:
                              description: Matches the destinations of outgoing traffic.
                              nullable: true
                              properties:
                                cidrs:
                                  description: >-
                                    At most 64 distinct CIDR ranges, each with its length. With none, nothing is
                                    constrained.
                                  items:
                                    type: string
                                  nullable: true
                                  type: array
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            ingress:
                              description: Matches the sources of incoming traffic.
                              nullable: true
                              properties:
                                cidrs:
                                  description: >-
                                    At most 64 distinct CIDR ranges, each with its length. With none, nothing is
                                    constrained.
                                  items:
                                    type: string
                                  nullable: true
                                  type: array
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    services:
                      description: Matches Services.
                      nullable: true
                      properties:
                        externalIPs:
                          description: Matches the external addresses of Services of any type.
                          nullable: true
                          properties:
                            cidrs:
                              description: >-
                                Addresses and CIDR ranges. With none, a deny matches every address, and other
                                actions none.
                              items:
                                type: string
                              nullable: true
                              type: array
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        externalNames:
                          description: Matches the targets of ExternalName Services.
                          nullable: true
                          properties:
                            hostnames:
                              description: Hostnames to match.
                              items:
                                description: Matches a string by exact value, by pattern, or by either.
                                properties:
                                  exact:
                                    description: Strings that match as a whole.
                                    items:
                                      type: string
                                    minItems: 1
                                    type: array
                                  exp:
                                    description: A regular expression, not anchored.
                                    minLength: 1
                                    nullable: true
                                    type: string
                                  negate:
                                    default: false
                                    description: Inverts the result.
                                    type: boolean
                                type: object
                              type: array
                          type: object
                        loadBalancers:
                          description: Matches the addresses of LoadBalancer Services.
                          nullable: true
                          properties:
                            cidrs:
                              description: Address ranges to match.
                              items:
                                type: string
                              type: array
                          type: object
                        nodePorts:
                          description: Matches node ports.
                          nullable: true
                          properties:
                            ports:
                              description: Port ranges to match.
                              items:
                                description: A range of ports, both ends included.
                                properties:
                                  from:
                                    description: The lowest port.
                                    format: int32
                                    maximum: 65535.0
                                    minimum: 1.0
                                    type: integer
                                  to:
                                    description: The highest port.
                                    format: int32
                                    maximum: 65535.0
                                    minimum: 1.0
                                    type: integer
                                required:
                                - from
                                - to
                                type: object
                              type: array
                          type: object
                        types:
                          description: Service types to match.
                          items:
                            description: The type of a Service.
                            enum:
                            - ClusterIP
                            - NodePort
                            - LoadBalancer
                            - ExternalName
                            type: string
                          type: array
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    storage:
                      description: Matches the volumes that PersistentVolumeClaims name.
                      nullable: true
                      properties:
                        volumes:
                          description: "PersistentVolumes of no Tenant that a claim may name: at most 64 entries."
                          items:
                            description: Matches a PersistentVolume by its labels.
                            properties:
                              name:
                                description: "What messages call this entry: a DNS label, unique in its list."
                                nullable: true
                                type: string
                              selector:
                                description: Required. An empty one matches every volume.
                                nullable: true
                                properties:
                                  matchExpressions:
                                    description: Requirements on its labels.
                                    items:
                                      description: >-
                                        A label selector requirement is a selector that contains values, a key, and an
                                        operator that relates the key and values.
                                      properties:
                                        key:
                                          description: key is the label key that the selector applies to.
                                          type: string
                                        operator:
                                          description: >-
                                            operator represents a key's relationship to a set of values. Valid operators
                                            are In, NotIn, Exists and DoesNotExist.
                                          type: string
                                        values:
                                          description: >-
                                            values is an array of string values. If the operator is In or NotIn, the values
                                            array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                            array must be empty. This array is replaced during a strategic merge patch.
                                          items:
                                            type: string
                                          type: array
                                      required:
                                      - key
                                      - operator
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    type: array
                                  matchLabels:
                                    additionalProperties:
                                      type: string
                                    description: Labels that it must have.
                                    nullable: true
                                    type: object
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          type: array
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    workloads:
                      description: Matches Pods.
                      nullable: true
                      properties:
                        disruptionBudgets:
                          description: Limits on the PodDisruptionBudgets that select the targeted Pods and templates.
                          nullable: true
                          properties:
                            allowOverlap:
                              description: |-
                                Whether several budgets may select one workload. Allow matches the workloads that comply,
                                and deny and audit those that do not.
                              nullable: true
                              type: boolean
                            evictableReplicas:
                              description: |-
                                How many of a controller's replicas each budget must let go at once; matched in the same
                                way. Needs the target deployment, statefulset, replicaset or replicationcontroller.
                              nullable: true
                              properties:
                                max:
                                  description: The most that matches.
                                  format: int64
                                  nullable: true
                                  type: integer
                                min:
                                  description: The least that matches.
                                  format: int64
                                  nullable: true
                                  type: integer
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            unhealthyPodEvictionPolicies:
                              description: >-
                                AlwaysAllow or IfHealthyBudget, to match. A budget that names none has
                                IfHealthyBudget.
                              items:
                                type: string
                              type: array
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        placement:
                          description: Scheduling settings to match.
                          properties:
                            affinity:
                              description: Terms of node affinity, Pod affinity and Pod anti-affinity to match.
                              items:
                                description: >-
                                  Matches one affinity term. The fields for node terms and those for Pod terms
                                  exclude each other.
                                properties:
                                  fieldRequirements:
                                    description: Each of a node term's matchFields must match one of these.
                                    items:
                                      description: Matches one requirement of a selector.
                                      properties:
                                        key:
                                          description: Its key.
                                          nullable: true
                                          properties:
                                            exact:
                                              description: Strings that match as a whole.
                                              items:
                                                type: string
                                              minItems: 1
                                              type: array
                                            exp:
                                              description: A regular expression, not anchored.
                                              minLength: 1
                                              nullable: true
                                              type: string
                                            negate:
                                              default: false
                                              description: Inverts the result.
                                              type: boolean
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        operators:
                                          description: In, NotIn, Exists or DoesNotExist; for nodes also Gt or Lt.
                                          items:
                                            type: string
                                          type: array
                                        values:
                                          description: Each of its values.
                                          nullable: true
                                          properties:
                                            exact:
                                              description: Strings that match as a whole.
                                              items:
                                                type: string
                                              minItems: 1
                                              type: array
                                            exp:
                                              description: A regular expression, not anchored.
                                              minLength: 1
                                              nullable: true
                                              type: string
                                            negate:
                                              default: false
                                              description: Inverts the result.
                                              type: boolean
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    type: array
                                  labelSelector:
                                    description: A Pod term's selector of Pods.
                                    nullable: true
                                    properties:
                                      required:
                                        description: Whether the selector must have a requirement.
                                        nullable: true
                                        type: boolean
                                      requirements:
                                        description: Each of the selector's requirements must match one of these.
                                        items:
                                          description: Matches one requirement of a selector.
                                          properties:
                                            key:
                                              description: Its key.
                                              nullable: true
                                              properties:
                                                exact:
                                                  description: Strings that match as a whole.
                                                  items:
                                                    type: string
                                                  minItems: 1
                                                  type: array
                                                exp:
                                                  description: A regular expression, not anchored.
                                                  minLength: 1
                                                  nullable: true
                                                  type: string
                                                negate:
                                                  default: false
                                                  description: Inverts the result.
                                                  type: boolean
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                            operators:
                                              description: In, NotIn, Exists or DoesNotExist; for nodes also Gt or Lt.
                                              items:
                                                type: string
                                              type: array
                                            values:
                                              description: Each of its values.
                                              nullable: true
                                              properties:
                                                exact:
                                                  description: Strings that match as a whole.
                                                  items:
                                                    type: string
                                                  minItems: 1
                                                  type: array
                                                exp:
                                                  description: A regular expression, not anchored.
                                                  minLength: 1
                                                  nullable: true
                                                  type: string
                                                negate:
                                                  default: false
                                                  description: Inverts the result.
                                                  type: boolean
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        type: array
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  modes:
                                    description: required or preferred.
                                    items:
                                      type: string
                                    type: array
                                  namespaceScope:
                                    description: SameNamespace, for a Pod term that stays in its Pod's namespace, or Any.
                                    nullable: true
                                    type: string
                                  namespaceSelector:
                                    description: A Pod term's selector of namespaces.
                                    nullable: true
                                    properties:
                                      required:
                                        description: Whether the selector must have a requirement.
                                        nullable: true
                                        type: boolean
                                      requirements:
                                        description: Each of the selector's requirements must match one of these.
                                        items:
                                          description: Matches one requirement of a selector.
                                          properties:
                                            key:
                                              description: Its key.
                                              nullable: true
                                              properties:
                                                exact:
                                                  description: Strings that match as a whole.
                                                  items:
                                                    type: string
                                                  minItems: 1
                                                  type: array
                                                exp:
                                                  description: A regular expression, not anchored.
                                                  minLength: 1
                                                  nullable: true
                                                  type: string
                                                negate:
                                                  default: false
                                                  description: Inverts the result.
                                                  type: boolean
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                            operators:
                                              description: In, NotIn, Exists or DoesNotExist; for nodes also Gt or Lt.
                                              items:
                                                type: string
                                              type: array
                                            values:
                                              description: Each of its values.
                                              nullable: true
                                              properties:
                                                exact:
                                                  description: Strings that match as a whole.
                                                  items:
                                                    type: string
                                                  minItems: 1
                                                  type: array
                                                exp:
                                                  description: A regular expression, not anchored.
                                                  minLength: 1
                                                  nullable: true
                                                  type: string
                                                negate:
                                                  default: false
                                                  description: Inverts the result.
                                                  type: boolean
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        type: array
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  namespaces:
                                    description: Each namespace that a Pod term lists.
                                    nullable: true
                                    properties:
                                      exact:
                                        description: Strings that match as a whole.
                                        items:
                                          type: string
                                        minItems: 1
                                        type: array
                                      exp:
                                        description: A regular expression, not anchored.
                                        minLength: 1
                                        nullable: true
                                        type: string
                                      negate:
                                        default: false
                                        description: Inverts the result.
                                        type: boolean
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  requirements:
                                    description: Each of a node term's matchExpressions must match one of these.
                                    items:
                                      description: Matches one requirement of a selector.
                                      properties:
                                        key:
                                          description: Its key.
                                          nullable: true
                                          properties:
                                            exact:
                                              description: Strings that match as a whole.
                                              items:
                                                type: string
                                              minItems: 1
                                              type: array
                                            exp:
                                              description: A regular expression, not anchored.
                                              minLength: 1
                                              nullable: true
                                              type: string
                                            negate:
                                              default: false
                                              description: Inverts the result.
                                              type: boolean
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        operators:
                                          description: In, NotIn, Exists or DoesNotExist; for nodes also Gt or Lt.
                                          items:
                                            type: string
                                          type: array
                                        values:
                                          description: Each of its values.
                                          nullable: true
                                          properties:
                                            exact:
                                              description: Strings that match as a whole.
                                              items:
                                                type: string
                                              minItems: 1
                                              type: array
                                            exp:
                                              description: A regular expression, not anchored.
                                              minLength: 1
                                              nullable: true
                                              type: string
                                            negate:
                                              default: false
                                              description: Inverts the result.
                                              type: boolean
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    type: array
                                  topologyKey:
                                    description: A Pod term's topology key.
                                    nullable: true
                                    properties:
                                      exact:
                                        description: Strings that match as a whole.
                                        items:
                                          type: string
                                        minItems: 1
                                        type: array
                                      exp:
                                        description: A regular expression, not anchored.
                                        minLength: 1
                                        nullable: true
                                        type: string
                                      negate:
                                        default: false
                                        description: Inverts the result.
                                        type: boolean
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  types:
                                    description: nodeAffinity, podAffinity or podAntiAffinity.
                                    items:
                                      type: string
                                    type: array
                                  weight:
                                    description: Its weight. Needs modes to be preferred alone.
                                    nullable: true
                                    properties:
                                      max:
                                        description: The most that matches.
                                        format: int64
                                        nullable: true
                                        type: integer
                                      min:
                                        description: The least that matches.
                                        format: int64
                                        nullable: true
                                        type: integer
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              type: array
                            nodeSelector:
                              description: Pairs of the node selector to match.
                              items:
                                description: Matches one pair of a node selector.
                                properties:
                                  key:
                                    description: The label's key.
                                    nullable: true
                                    properties:
                                      exact:
                                        description: Strings that match as a whole.
                                        items:
                                          type: string
                                        minItems: 1
                                        type: array
                                      exp:
                                        description: A regular expression, not anchored.
                                        minLength: 1
                                        nullable: true
                                        type: string
                                      negate:
                                        default: false
                                        description: Inverts the result.
                                        type: boolean
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  values:
                                    description: The label's value.
                                    nullable: true
                                    properties:
                                      exact:
                                        description: Strings that match as a whole.
                                        items:
                                          type: string
                                        minItems: 1
                                        type: array
                                      exp:
                                        description: A regular expression, not anchored.
                                        minLength: 1
                                        nullable: true
                                        type: string
                                      negate:
                                        default: false
                                        description: Inverts the result.
                                        type: boolean
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              type: array
                            schedulers:
                              description: Scheduler names to match.
                              items:
                                description: Matches a string by exact value, by pattern, or by either.
                                properties:
                                  exact:
                                    description: Strings that match as a whole.
                                    items:
                                      type: string
                                    minItems: 1
                                    type: array
                                  exp:
                                    description: A regular expression, not anchored.
                                    minLength: 1
                                    nullable: true
                                    type: string
                                  negate:
                                    default: false
                                    description: Inverts the result.
                                    type: boolean
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              type: array
                            tolerations:
                              description: Tolerations to match, those that Kubernetes adds included.
                              items:
                                description: Matches one toleration.
                                properties:
                                  effects:
                                    description: NoSchedule, PreferNoSchedule, NoExecute, or "" for a toleration that names none.
                                    items:
                                      type: string
                                    type: array
                                  key:
                                    description: Its key, which may be empty.
                                    nullable: true
                                    properties:
                                      exact:
                                        description: Strings that match as a whole.
                                        items:
                                          type: string
                                        minItems: 1
                                        type: array
                                      exp:
                                        description: A regular expression, not anchored.
                                        minLength: 1
                                        nullable: true
                                        type: string
                                      negate:
                                        default: false
                                        description: Inverts the result.
                                        type: boolean
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  operators:
                                    description: Equal or Exists. A toleration without one has Equal.
                                    items:
                                      type: string
                                    type: array
                                  tolerationSeconds:
                                    description: How long it lasts.
                                    nullable: true
                                    properties:
                                      allowUnlimited:
                                        description: Whether a toleration with no limit matches; true if absent.
                                        nullable: true
                                        type: boolean
                                      max:
                                        description: The most that matches.
                                        format: int64
                                        nullable: true
                                        type: integer
                                      min:
                                        description: The least that matches.
                                        format: int64
                                        nullable: true
                                        type: integer
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  values:
                                    description: Its value, which may be empty.
                                    nullable: true
                                    properties:
                                      exact:
                                        description: Strings that match as a whole.
                                        items:
                                          type: string
                                        minItems: 1
                                        type: array
                                      exp:
                                        description: A regular expression, not anchored.
                                        minLength: 1
                                        nullable: true
                                        type: string
                                      negate:
                                        default: false
                                        description: Inverts the result.
                                        type: boolean
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              type: array
                            topologySpreadConstraints:
                              description: Spread constraints to match.
                              items:
                                description: Matches one topology spread constraint.
                                properties:
                                  labelSelector:
                                    description: The Pods that it counts.
                                    nullable: true
                                    properties:
                                      required:
                                        description: Whether the selector must have a requirement.
                                        nullable: true
                                        type: boolean
                                      requirements:
                                        description: Each of the selector's requirements must match one of these.
                                        items:
                                          description: Matches one requirement of a selector.
                                          properties:
                                            key:
                                              description: Its key.
                                              nullable: true
                                              properties:
                                                exact:
                                                  description: Strings that match as a whole.
                                                  items:
                                                    type: string
                                                  minItems: 1
                                                  type: array
                                                exp:
                                                  description: A regular expression, not anchored.
                                                  minLength: 1
                                                  nullable: true
                                                  type: string
                                                negate:
                                                  default: false
                                                  description: Inverts the result.
                                                  type: boolean
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                            operators:
                                              description: In, NotIn, Exists or DoesNotExist; for nodes also Gt or Lt.
                                              items:
                                                type: string
                                              type: array
                                            values:
                                              description: Each of its values.
                                              nullable: true
                                              properties:
                                                exact:
                                                  description: Strings that match as a whole.
                                                  items:
                                                    type: string
                                                  minItems: 1
                                                  type: array
                                                exp:
                                                  description: A regular expression, not anchored.
                                                  minLength: 1
                                                  nullable: true
                                                  type: string
                                                negate:
                                                  default: false
                                                  description: Inverts the result.
                                                  type: boolean
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        type: array
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  maxSkew:
                                    description: Its maxSkew.
                                    nullable: true
                                    properties:
                                      max:
                                        description: The most that matches.
                                        format: int64
                                        nullable: true
                                        type: integer
                                      min:
                                        description: The least that matches.
                                        format: int64
                                        nullable: true
                                        type: integer
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  minDomains:
                                    description: Its minDomains, which is 1 when absent.
                                    nullable: true
                                    properties:
                                      max:
                                        description: The most that matches.
                                        format: int64
                                        nullable: true
                                        type: integer
                                      min:
                                        description: The least that matches.
                                        format: int64
                                        nullable: true
                                        type: integer
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  nodeAffinityPolicy:
                                    description: Honor or Ignore. A constraint without one has Honor.
                                    items:
                                      type: string
                                    type: array
                                  nodeTaintsPolicy:
                                    description: Honor or Ignore. A constraint without one has Ignore.
                                    items:
                                      type: string
                                    type: array
                                  topologyKey:
                                    description: Its topology key.
                                    nullable: true
                                    properties:
                                      exact:
                                        description: Strings that match as a whole.
                                        items:
                                          type: string
                                        minItems: 1
                                        type: array
                                      exp:
                                        description: A regular expression, not anchored.
                                        minLength: 1
                                        nullable: true
                                        type: string
                                      negate:
                                        default: false
                                        description: Inverts the result.
                                        type: boolean
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  whenUnsatisfiable:
                                    description: DoNotSchedule or ScheduleAnyway.
                                    items:
                                      type: string
                                    type: array
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              type: array
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        qosClasses:
                          description: Quality-of-service classes to match.
                          items:
                            type: string
                          type: array
                        registries:
                          description: Image references to match.
                          items:
                            description: Matches image references.
                            properties:
                              exact:
                                description: Strings that match as a whole.
                                items:
                                  type: string
                                minItems: 1
                                type: array
                              exp:
                                description: A regular expression, not anchored.
                                minLength: 1
                                nullable: true
                                type: string
                              negate:
                                default: false
                                description: Inverts the result.
                                type: boolean
                              policy:
                                description: The pull policies that an allowed image may use; any, if empty.
                                items:
                                  type: string
                                type: array
                            type: object
                          type: array
                        resources:
                          description: >-
                            Policies for requests and limits. They set amounts whatever the action, and
                            check them by it.
                          nullable: true
                          properties:
                            limits:
                              additionalProperties:
                                description: What becomes of one request or limit.
                                properties:
                                  policy:
                                    description: |-
                                      Preserve leaves it alone, Default fills it in, and Remove deletes it. MatchRequest makes a
                                      limit equal to the request, and Ratio keeps it within a multiple of the request.
                                    type: string
                                  value:
                                    description: "A quantity: the amount for Default, or the multiple for Ratio."
                                    x-kubernetes-preserve-unknown-fields: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              description: "The policy for the limit of each resource: Preserve, Default, Remove, MatchRequest or Ratio."
                              nullable: true
                              type: object
                            requests:
                              additionalProperties:
                                description: What becomes of one request or limit.
                                properties:
                                  policy:
                                    description: |-
                                      Preserve leaves it alone, Default fills it in, and Remove deletes it. MatchRequest makes a
                                      limit equal to the request, and Ratio keeps it within a multiple of the request.
                                    type: string
                                  value:
                                    description: "A quantity: the amount for Default, or the multiple for Ratio."
                                    x-kubernetes-preserve-unknown-fields: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              description: "The policy for the request of each resource: Preserve, Default or Remove."
                              nullable: true
                              type: object
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        schedulers:
                          description: "Deprecated: use placement.schedulers, to which these are added."
                          items:
                            description: Matches a string by exact value, by pattern, or by either.
                            properties:
                              exact:
                                description: Strings that match as a whole.
                                items:
                                  type: string
                                minItems: 1
                                type: array
                              exp:
                                description: A regular expression, not anchored.
                                minLength: 1
                                nullable: true
                                type: string
                              negate:
                                default: false
                                description: Inverts the result.
                                type: boolean
                            type: object
                          type: array
                        security:
                          description: Seccomp and AppArmor profiles to match.
                          properties:
                            appArmorProfiles:
                              description: AppArmor profiles to match.
                              items:
                                description: Matches a profile.
                                properties:
                                  localhostProfiles:
                                    description: Narrows the type Localhost by the profile's name.
                                    items:
                                      description: Matches a string by exact value, by pattern, or by either.
                                      properties:
                                        exact:
                                          description: Strings that match as a whole.
                                          items:
                                            type: string
                                          minItems: 1
                                          type: array
                                        exp:
                                          description: A regular expression, not anchored.
                                          minLength: 1
                                          nullable: true
                                          type: string
                                        negate:
                                          default: false
                                          description: Inverts the result.
                                          type: boolean
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    type: array
                                  types:
                                    description: RuntimeDefault, Localhost or Unconfined. At least one is needed.
                                    items:
                                      type: string
                                    type: array
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              type: array
                            seccompProfiles:
                              description: Seccomp profiles to match.
                              items:
                                description: Matches a profile.
                                properties:
                                  localhostProfiles:
                                    description: Narrows the type Localhost by the profile's name.
                                    items:
                                      description: Matches a string by exact value, by pattern, or by either.
                                      properties:
                                        exact:
                                          description: Strings that match as a whole.
                                          items:
                                            type: string
                                          minItems: 1
                                          type: array
                                        exp:
                                          description: A regular expression, not anchored.
                                          minLength: 1
                                          nullable: true
                                          type: string
                                        negate:
                                          default: false
                                          description: Inverts the result.
                                          type: boolean
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    type: array
                                  types:
                                    description: RuntimeDefault, Localhost or Unconfined. At least one is needed.
                                    items:
                                      type: string
                                    type: array
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              type: array
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        targets:
                          description: |-
                            The kinds, and the parts of their Pod spec, to look at; all of a Pod if empty. With nothing
                            to match beside them, the action applies to the kinds themselves.
                          items:
                            enum:
                            - pod
                            - pod/initcontainers
                            - pod/containers
                            - pod/ephemeralcontainers
                            - pod/volumes
                            - deployment
                            - deployment/initcontainers
                            - deployment/containers
                            - deployment/volumes
                            - statefulset
                            - statefulset/initcontainers
                            - statefulset/containers
                            - statefulset/volumes
                            - daemonset
                            - daemonset/initcontainers
                            - daemonset/containers
                            - daemonset/volumes
                            - replicaset
                            - replicaset/initcontainers
                            - replicaset/containers
                            - replicaset/volumes
                            - replicationcontroller
                            - replicationcontroller/initcontainers
                            - replicationcontroller/containers
                            - replicationcontroller/volumes
                            - job
                            - job/initcontainers
                            - job/containers
                            - job/volumes
                            - cronjob
                            - cronjob/initcontainers
                            - cronjob/containers
                            - cronjob/volumes
                            type: string
                          type: array
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
              type: object
            type: array
          status:
            description: The rules in force, and whether all of them can be used.
            nullable: true
            properties:
              conditions:
                description: Ready is false while a rule cannot be used here.
                items:
                  description: >-
                    Condition contains details for one aspect of the current state of this API
                    Resource.
                  properties:
                    lastTransitionTime:
                      description: >-
                        lastTransitionTime is the last time the condition transitioned from one status
                        to another. This should be when the underlying condition changed.  If that is not
                        known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: >-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      type: string
                    observedGeneration:
                      description: >-
                        observedGeneration represents the .metadata.generation that the condition was
                        set based upon. For instance, if .metadata.generation is currently 12, but the
                        .status.conditions[x].observedGeneration is 9, the condition is out of date with
                        respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: >-
                        reason contains a programmatic identifier indicating the reason for the
                        condition's last transition. Producers of specific condition types may define expected
                        values and meanings for this field, and whether the values are considered a
                        guaranteed API. The value should be a CamelCase string. This field may not be empty.
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                nullable: true
                type: integer
              rule:
                description: An older form of `rules`, which is not filled in.
                nullable: true
                properties:
                  audience:
                    description: The subjects whose requests the rule covers; everyone if empty.
                    items:
                      description: Someone whose requests a rule covers.
                      properties:
                        kind:
                          description: What the name refers to.
                          enum:
                          - User
                          - Group
                          - ServiceAccount
                          - Custom
                          type: string
                        name:
                          description: The name of the subject or, for Custom, of a predefined set of subjects.
                          type: string
                      required:
                      - kind
                      - name
                      type: object
                    type: array
                  enforce:
                    description: What the rule allows, denies or audits.
                    nullable: true
                    properties:
                      action:
                        default: deny
                        description: What a match leads to.
                        enum:
                        - allow
                        - deny
                        - audit
                        type: string
                      conditions:
                        description: The block applies only to writes for which all of these hold.
                        items:
                          description: A test of the write, in CEL.
                          properties:
                            expression:
                              description: A boolean expression over `object`, `request` and, for volume rules, `volume`.
                              type: string
                            name:
                              description: "What messages call it: a DNS label, unique in its list."
                              nullable: true
                              type: string
                          required:
                          - expression
                          type: object
                        type: array
                      devices:
                        description: Matches the device classes of ResourceClaims and their templates.
                        properties:
                          classes:
                            description: "DeviceClasses to match: 1 to 64 entries."
                            items:
                              description: Matches a DeviceClass by name, by labels, or by either.
                              properties:
                                exact:
                                  description: Strings that match as a whole.
                                  items:
                                    type: string
                                  minItems: 1
                                  type: array
                                exp:
                                  description: A regular expression, not anchored.
                                  minLength: 1
                                  nullable: true
                                  type: string
                                negate:
                                  default: false
                                  description: Inverts the result.
                                  type: boolean
                                selector:
                                  description: Selects classes by their labels. `negate` does not invert it.
                                  nullable: true
                                  properties:
                                    matchExpressions:
                                      description: >-
                                        matchExpressions is a list of label selector requirements. The requirements are
                                        ANDed.
                                      items:
                                        description: >-
                                          A label selector requirement is a selector that contains values, a key, and an
                                          operator that relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that the selector applies to.
                                            type: string
                                          operator:
                                            description: >-
                                              operator represents a key's relationship to a set of values. Valid operators
                                              are In, NotIn, Exists and DoesNotExist.
                                            type: string
                                          values:
                                            description: >-
                                              values is an array of string values. If the operator is In or NotIn, the values
                                              array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                              array must be empty. This array is replaced during a strategic merge patch.
                                            items:
                                              type: string
                                            type: array
                                        required:
                                        - key
                                        - operator
                                        type: object
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      description: >-
                                        matchLabels is a map of {key,value} pairs. A single {key,value} in the
                                        matchLabels map is equivalent to an element of matchExpressions, whose key field is
                                        "key", the operator is "In", and the values array contains only "value". The
                                        requirements are ANDed.
                                      type: object
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            nullable: true
                            type: array
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      ingress:
                        description: Matches the hostnames of Ingresses, Gateways and routes.
                        nullable: true
                        properties:
                          hostnames:
                            description: Hostnames to match.
                            items:
                              description: Matches a string by exact value, by pattern, or by either.
                              properties:
                                exact:
                                  description: Strings that match as a whole.
                                  items:
                                    type: string
                                  minItems: 1
                                  type: array
                                exp:
                                  description: A regular expression, not anchored.
                                  minLength: 1
                                  nullable: true
                                  type: string
                                negate:
                                  default: false
                                  description: Inverts the result.
                                  type: boolean
                              type: object
                            minItems: 1
                            type: array
                          types:
                            description: The kinds covered.
                            items:
                              description: A kind that carries hostnames.
                              enum:
                              - Ingress
                              - Route
                              - ListenerSet
                              - HTTPRoute
                              - Gateway
                              - TLSRoute
                              - GRPCRoute
                              type: string
                            minItems: 1
                            type: array
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      metadata:
                        description: Matches labels and annotations.
                        items:
                          description: Policies for the labels and annotations of some kinds.
                          properties:
                            annotations:
                              additionalProperties:
                                description: The policy for one label or annotation.
                                properties:
                                  default:
                                    description: A value set when the key is missing.
                                    nullable: true
                                    type: string
                                  managed:
                                    description: A value that is always set, replacing any other.
                                    nullable: true
                                    type: string
                                  required:
                                    default: false
                                    description: Whether the key must be present.
                                    type: boolean
                                  values:
                                    description: The values that the action applies to.
                                    items:
                                      description: Matches a string by exact value, by pattern, or by either.
                                      properties:
                                        exact:
                                          description: Strings that match as a whole.
                                          items:
                                            type: string
                                          minItems: 1
                                          type: array
                                        exp:
                                          description: A regular expression, not anchored.
                                          minLength: 1
                                          nullable: true
                                          type: string
                                        negate:
                                          default: false
                                          description: Inverts the result.
                                          type: boolean
                                      type: object
                                    type: array
                                type: object
                              description: A policy for each annotation key.
                              type: object
                            apiGroups:
                              description: The API groups of the kinds.
                              items:
                                type: string
                              type: array
                            kinds:
                              description: The kinds covered.
                              items:
                                minLength: 1
                                type: string
                              minItems: 1
                              type: array
                            labels:
                              additionalProperties:
                                description: The policy for one label or annotation.
                                properties:
                                  default:
                                    description: A value set when the key is missing.
                                    nullable: true
                                    type: string
                                  managed:
                                    description: A value that is always set, replacing any other.
                                    nullable: true
                                    type: string
                                  required:
                                    default: false
                                    description: Whether the key must be present.
                                    type: boolean
                                  values:
                                    description: The values that the action applies to.
                                    items:
                                      description: Matches a string by exact value, by pattern, or by either.
                                      properties:
                                        exact:
                                          description: Strings that match as a whole.
                                          items:
                                            type: string
                                          minItems: 1
                                          type: array
                                        exp:
                                          description: A regular expression, not anchored.
                                          minLength: 1
                                          nullable: true
                                          type: string
                                        negate:
                                          default: false
                                          description: Inverts the result.
                                          type: boolean
                                      type: object
                                    type: array
                                type: object
                              description: A policy for each label key.
                              type: object
                          required:
                          - kinds
                          type: object
                        type: array
                      network:
                        description: Matches NetworkPolicies.
                        nullable: true
                        properties:
                          policies:
                            description: Matches the addresses that NetworkPolicies grant.
                            nullable: true
                            properties:
                              egress:
                                description: Matches the destinations of outgoing traffic.
                                nullable: true
                                properties:
                                  cidrs:
                                    description: >-
                                      At most 64 distinct CIDR ranges, each with its length. With none, nothing is
                                      constrained.
                                    items:
                                      type: string
                                    nullable: true
                                    type: array
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              ingress:
                                description: Matches the sources of incoming traffic.
                                nullable: true
                                properties:
                                  cidrs:
                                    description: >-
                                      At most 64 distinct CIDR ranges, each with its length. With none, nothing is
                                      constrained.
                                    items:
                                      type: string
                                    nullable: true
                                    type: array
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      services:
                        description: Matches Services.
                        nullable: true
                        properties:
                          externalIPs:
                            description: Matches the external addresses of Services of any type.
                            nullable: true
                            properties:
                              cidrs:
                                description: >-
                                  Addresses and CIDR ranges. With none, a deny matches every address, and other
                                  actions none.
                                items:
                                  type: string
                                nullable: true
                                type: array
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          externalNames:
                            description: Matches the targets of ExternalName Services.
                            nullable: true
                            properties:
                              hostnames:
                                description: Hostnames to match.
                                items:
                                  description: Matches a string by exact value, by pattern, or by either.
                                  properties:
                                    exact:
                                      description: Strings that match as a whole.
                                      items:
                                        type: string
                                      minItems: 1
                                      type: array
                                    exp:
                                      description: A regular expression, not anchored.
                                      minLength: 1
                                      nullable: true
                                      type: string
                                    negate:
                                      default: false
                                      description: Inverts the result.
                                      type: boolean
                                  type: object
                                type: array
                            type: object
                          loadBalancers:
                            description: Matches the addresses of LoadBalancer Services.
                            nullable: true
                            properties:
                              cidrs:
                                description: Address ranges to match.
                                items:
                                  type: string
                                type: array
                            type: object
                          nodePorts:
                            description: Matches node ports.
                            nullable: true
                            properties:
                              ports:
                                description: Port ranges to match.
                                items:
                                  description: A range of ports, both ends included.
                                  properties:
                                    from:
                                      description: The lowest port.
                                      format: int32
                                      maximum: 65535.0
                                      minimum: 1.0
                                      type: integer
                                    to:
                                      description: The highest port.
                                      format: int32
                                      maximum: 65535.0
                                      minimum: 1.0
                                      type: integer
                                  required:
                                  - from
                                  - to
                                  type: object
                                type: array
                            type: object
                          types:
                            description: Service types to match.
                            items:
                              description: The type of a Service.
                              enum:
                              - ClusterIP
                              - NodePort
                              - LoadBalancer
                              - ExternalName
                              type: string
                            type: array
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      storage:
                        description: Matches the volumes that PersistentVolumeClaims name.
                        nullable: true
                        properties:
                          volumes:
                            description: "PersistentVolumes of no Tenant that a claim may name: at most 64 entries."
                            items:
                              description: Matches a PersistentVolume by its labels.
                              properties:
                                name:
                                  description: "What messages call this entry: a DNS label, unique in its list."
                                  nullable: true
                                  type: string
                                selector:
                                  description: Required. An empty one matches every volume.
                                  nullable: true
                                  properties:
                                    matchExpressions:
                                      description: Requirements on its labels.
                                      items:
                                        description: >-
                                          A label selector requirement is a selector that contains values, a key, and an
                                          operator that relates the key and values.
                                        properties:
                                          key:
                                            description: key is the label key that the selector applies to.
                                            type: string
                                          operator:
                                            description: >-
                                              operator represents a key's relationship to a set of values. Valid operators
                                              are In, NotIn, Exists and DoesNotExist.
                                            type: string
                                          values:
                                            description: >-
                                              values is an array of string values. If the operator is In or NotIn, the values
                                              array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                              array must be empty. This array is replaced during a strategic merge patch.
                                            items:
                                              type: string
                                            type: array
                                        required:
                                        - key
                                        - operator
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      type: array
                                    matchLabels:
                                      additionalProperties:
                                        type: string
                                      description: Labels that it must have.
                                      nullable: true
                                      type: object
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            type: array
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      workloads:
                        description: Matches Pods.
                        nullable: true
                        properties:
                          disruptionBudgets:
                            description: Limits on the PodDisruptionBudgets that select the targeted Pods and templates.
                            nullable: true
                            properties:
                              allowOverlap:
                                description: |-
                                  Whether several budgets may select one workload. Allow matches the workloads that comply,
                                  and deny and audit those that do not.
                                nullable: true
                                type: boolean
                              evictableReplicas:
                                description: |-
                                  How many of a controller's replicas each budget must let go at once; matched in the same
                                  way. Needs the target deployment, statefulset, replicaset or replicationcontroller.
                                nullable: true
                                properties:
                                  max:
                                    description: The most that matches.
                                    format: int64
                                    nullable: true
                                    type: integer
                                  min:
                                    description: The least that matches.
                                    format: int64
                                    nullable: true
                                    type: integer
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              unhealthyPodEvictionPolicies:
                                description: >-
                                  AlwaysAllow or IfHealthyBudget, to match. A budget that names none has
                                  IfHealthyBudget.
                                items:
                                  type: string
                                type: array
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          placement:
                            description: Scheduling settings to match.
                            properties:
                              affinity:
                                description: Terms of node affinity, Pod affinity and Pod anti-affinity to match.
                                items:
                                  description: >-
                                    Matches one affinity term. The fields for node terms and those for Pod terms
                                    exclude each other.
                                  properties:
                                    fieldRequirements:
                                      description: Each of a node term's matchFields must match one of these.
                                      items:
                                        description: Matches one requirement of a selector.
                                        properties:
                                          key:
                                            description: Its key.
                                            nullable: true
                                            properties:
                                              exact:
                                                description: Strings that match as a whole.
                                                items:
                                                  type: string
                                                minItems: 1
                                                type: array
                                              exp:
                                                description: A regular expression, not anchored.
                                                minLength: 1
                                                nullable: true
                                                type: string
                                              negate:
                                                default: false
                                                description: Inverts the result.
                                                type: boolean
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                          operators:
                                            description: In, NotIn, Exists or DoesNotExist; for nodes also Gt or Lt.
                                            items:
                                              type: string
                                            type: array
                                          values:
                                            description: Each of its values.
                                            nullable: true
                                            properties:
                                              exact:
                                                description: Strings that match as a whole.
                                                items:
                                                  type: string
                                                minItems: 1
                                                type: array
                                              exp:
                                                description: A regular expression, not anchored.
                                                minLength: 1
                                                nullable: true
                                                type: string
                                              negate:
                                                default: false
                                                description: Inverts the result.
                                                type: boolean
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      type: array
                                    labelSelector:
                                      description: A Pod term's selector of Pods.
                                      nullable: true
                                      properties:
                                        required:
                                          description: Whether the selector must have a requirement.
                                          nullable: true
                                          type: boolean
                                        requirements:
                                          description: Each of the selector's requirements must match one of these.
                                          items:
                                            description: Matches one requirement of a selector.
                                            properties:
                                              key:
                                                description: Its key.
                                                nullable: true
                                                properties:
                                                  exact:
                                                    description: Strings that match as a whole.
                                                    items:
                                                      type: string
                                                    minItems: 1
                                                    type: array
                                                  exp:
                                                    description: A regular expression, not anchored.
                                                    minLength: 1
                                                    nullable: true
                                                    type: string
                                                  negate:
                                                    default: false
                                                    description: Inverts the result.
                                                    type: boolean
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                              operators:
                                                description: In, NotIn, Exists or DoesNotExist; for nodes also Gt or Lt.
                                                items:
                                                  type: string
                                                type: array
                                              values:
                                                description: Each of its values.
                                                nullable: true
                                                properties:
                                                  exact:
                                                    description: Strings that match as a whole.
                                                    items:
                                                      type: string
                                                    minItems: 1
                                                    type: array
                                                  exp:
                                                    description: A regular expression, not anchored.
                                                    minLength: 1
                                                    nullable: true
                                                    type: string
                                                  negate:
                                                    default: false
                                                    description: Inverts the result.
                                                    type: boolean
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                          type: array
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    modes:
                                      description: required or preferred.
                                      items:
                                        type: string
                                      type: array
                                    namespaceScope:
                                      description: SameNamespace, for a Pod term that stays in its Pod's namespace, or Any.
                                      nullable: true
                                      type: string
                                    namespaceSelector:
                                      description: A Pod term's selector of namespaces.
                                      nullable: true
                                      properties:
                                        required:
                                          description: Whether the selector must have a requirement.
                                          nullable: true
                                          type: boolean
                                        requirements:
                                          description: Each of the selector's requirements must match one of these.
                                          items:
                                            description: Matches one requirement of a selector.
                                            properties:
                                              key:
                                                description: Its key.
                                                nullable: true
                                                properties:
                                                  exact:
                                                    description: Strings that match as a whole.
                                                    items:
                                                      type: string
                                                    minItems: 1
                                                    type: array
                                                  exp:
                                                    description: A regular expression, not anchored.
                                                    minLength: 1
                                                    nullable: true
                                                    type: string
                                                  negate:
                                                    default: false
                                                    description: Inverts the result.
                                                    type: boolean
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                              operators:
                                                description: In, NotIn, Exists or DoesNotExist; for nodes also Gt or Lt.
                                                items:
                                                  type: string
                                                type: array
                                              values:
                                                description: Each of its values.
                                                nullable: true
                                                properties:
                                                  exact:
                                                    description: Strings that match as a whole.
                                                    items:
                                                      type: string
                                                    minItems: 1
                                                    type: array
                                                  exp:
                                                    description: A regular expression, not anchored.
                                                    minLength: 1
                                                    nullable: true
                                                    type: string
                                                  negate:
                                                    default: false
                                                    description: Inverts the result.
                                                    type: boolean
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                          type: array
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    namespaces:
                                      description: Each namespace that a Pod term lists.
                                      nullable: true
                                      properties:
                                        exact:
                                          description: Strings that match as a whole.
                                          items:
                                            type: string
                                          minItems: 1
                                          type: array
                                        exp:
                                          description: A regular expression, not anchored.
                                          minLength: 1
                                          nullable: true
                                          type: string
                                        negate:
                                          default: false
                                          description: Inverts the result.
                                          type: boolean
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    requirements:
                                      description: Each of a node term's matchExpressions must match one of these.
                                      items:
                                        description: Matches one requirement of a selector.
                                        properties:
                                          key:
                                            description: Its key.
                                            nullable: true
                                            properties:
                                              exact:
                                                description: Strings that match as a whole.
                                                items:
                                                  type: string
                                                minItems: 1
                                                type: array
                                              exp:
                                                description: A regular expression, not anchored.
                                                minLength: 1
                                                nullable: true
                                                type: string
                                              negate:
                                                default: false
                                                description: Inverts the result.
                                                type: boolean
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                          operators:
                                            description: In, NotIn, Exists or DoesNotExist; for nodes also Gt or Lt.
                                            items:
                                              type: string
                                            type: array
                                          values:
                                            description: Each of its values.
                                            nullable: true
                                            properties:
                                              exact:
                                                description: Strings that match as a whole.
                                                items:
                                                  type: string
                                                minItems: 1
                                                type: array
                                              exp:
                                                description: A regular expression, not anchored.
                                                minLength: 1
                                                nullable: true
                                                type: string
                                              negate:
                                                default: false
                                                description: Inverts the result.
                                                type: boolean
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      type: array
                                    topologyKey:
                                      description: A Pod term's topology key.
                                      nullable: true
                                      properties:
                                        exact:
                                          description: Strings that match as a whole.
                                          items:
                                            type: string
                                          minItems: 1
                                          type: array
                                        exp:
                                          description: A regular expression, not anchored.
                                          minLength: 1
                                          nullable: true
                                          type: string
                                        negate:
                                          default: false
                                          description: Inverts the result.
                                          type: boolean
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    types:
                                      description: nodeAffinity, podAffinity or podAntiAffinity.
                                      items:
                                        type: string
                                      type: array
                                    weight:
                                      description: Its weight. Needs modes to be preferred alone.
                                      nullable: true
                                      properties:
                                        max:
                                          description: The most that matches.
                                          format: int64
                                          nullable: true
                                          type: integer
                                        min:
                                          description: The least that matches.
                                          format: int64
                                          nullable: true
                                          type: integer
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                type: array
                              nodeSelector:
                                description: Pairs of the node selector to match.
                                items:
                                  description: Matches one pair of a node selector.
                                  properties:
                                    key:
                                      description: The label's key.
                                      nullable: true
                                      properties:
                                        exact:
                                          description: Strings that match as a whole.
                                          items:
                                            type: string
                                          minItems: 1
                                          type: array
                                        exp:
                                          description: A regular expression, not anchored.
                                          minLength: 1
                                          nullable: true
                                          type: string
                                        negate:
                                          default: false
                                          description: Inverts the result.
                                          type: boolean
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    values:
                                      description: The label's value.
                                      nullable: true
                                      properties:
                                        exact:
                                          description: Strings that match as a whole.
                                          items:
                                            type: string
                                          minItems: 1
                                          type: array
                                        exp:
                                          description: A regular expression, not anchored.
                                          minLength: 1
                                          nullable: true
                                          type: string
                                        negate:
                                          default: false
                                          description: Inverts the result.
                                          type: boolean
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                type: array
                              schedulers:
                                description: Scheduler names to match.
                                items:
                                  description: Matches a string by exact value, by pattern, or by either.
                                  properties:
                                    exact:
                                      description: Strings that match as a whole.
                                      items:
                                        type: string
                                      minItems: 1
                                      type: array
                                    exp:
                                      description: A regular expression, not anchored.
                                      minLength: 1
                                      nullable: true
                                      type: string
                                    negate:
                                      default: false
                                      description: Inverts the result.
                                      type: boolean
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                type: array
                              tolerations:
                                description: Tolerations to match, those that Kubernetes adds included.
                                items:
                                  description: Matches one toleration.
                                  properties:
                                    effects:
                                      description: NoSchedule, PreferNoSchedule, NoExecute, or "" for a toleration that names none.
                                      items:
                                        type: string
                                      type: array
                                    key:
                                      description: Its key, which may be empty.
                                      nullable: true
                                      properties:
                                        exact:
                                          description: Strings that match as a whole.
                                          items:
                                            type: string
                                          minItems: 1
                                          type: array
                                        exp:
                                          description: A regular expression, not anchored.
                                          minLength: 1
                                          nullable: true
                                          type: string
                                        negate:
                                          default: false
                                          description: Inverts the result.
                                          type: boolean
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    operators:
                                      description: Equal or Exists. A toleration without one has Equal.
                                      items:
                                        type: string
                                      type: array
                                    tolerationSeconds:
                                      description: How long it lasts.
                                      nullable: true
                                      properties:
                                        allowUnlimited:
                                          description: Whether a toleration with no limit matches; true if absent.
                                          nullable: true
                                          type: boolean
                                        max:
                                          description: The most that matches.
                                          format: int64
                                          nullable: true
                                          type: integer
                                        min:
                                          description: The least that matches.
                                          format: int64
                                          nullable: true
                                          type: integer
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    values:
                                      description: Its value, which may be empty.
                                      nullable: true
                                      properties:
                                        exact:
                                          description: Strings that match as a whole.
                                          items:
                                            type: string
                                          minItems: 1
                                          type: array
                                        exp:
                                          description: A regular expression, not anchored.
                                          minLength: 1
                                          nullable: true
                                          type: string
                                        negate:
                                          default: false
                                          description: Inverts the result.
                                          type: boolean
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                type: array
                              topologySpreadConstraints:
                                description: Spread constraints to match.
                                items:
                                  description: Matches one topology spread constraint.
                                  properties:
                                    labelSelector:
                                      description: The Pods that it counts.
                                      nullable: true
                                      properties:
                                        required:
                                          description: Whether the selector must have a requirement.
                                          nullable: true
                                          type: boolean
                                        requirements:
                                          description: Each of the selector's requirements must match one of these.
                                          items:
                                            description: Matches one requirement of a selector.
                                            properties:
                                              key:
                                                description: Its key.
                                                nullable: true
                                                properties:
                                                  exact:
                                                    description: Strings that match as a whole.
                                                    items:
                                                      type: string
                                                    minItems: 1
                                                    type: array
                                                  exp:
                                                    description: A regular expression, not anchored.
                                                    minLength: 1
                                                    nullable: true
                                                    type: string
                                                  negate:
                                                    default: false
                                                    description: Inverts the result.
                                                    type: boolean
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                              operators:
                                                description: In, NotIn, Exists or DoesNotExist; for nodes also Gt or Lt.
                                                items:
                                                  type: string
                                                type: array
                                              values:
                                                description: Each of its values.
                                                nullable: true
                                                properties:
                                                  exact:
                                                    description: Strings that match as a whole.
                                                    items:
                                                      type: string
                                                    minItems: 1
                                                    type: array
                                                  exp:
                                                    description: A regular expression, not anchored.
                                                    minLength: 1
                                                    nullable: true
                                                    type: string
                                                  negate:
                                                    default: false
                                                    description: Inverts the result.
                                                    type: boolean
                                                type: object
                                                x-kubernetes-preserve-unknown-fields: true
                                            type: object
                                            x-kubernetes-preserve-unknown-fields: true
                                          type: array
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    maxSkew:
                                      description: Its maxSkew.
                                      nullable: true
                                      properties:
                                        max:
                                          description: The most that matches.
                                          format: int64
                                          nullable: true
                                          type: integer
                                        min:
                                          description: The least that matches.
                                          format: int64
                                          nullable: true
                                          type: integer
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    minDomains:
                                      description: Its minDomains, which is 1 when absent.
                                      nullable: true
                                      properties:
                                        max:
                                          description: The most that matches.
                                          format: int64
                                          nullable: true
                                          type: integer
                                        min:
                                          description: The least that matches.
                                          format: int64
                                          nullable: true
                                          type: integer
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    nodeAffinityPolicy:
                                      description: Honor or Ignore. A constraint without one has Honor.
                                      items:
                                        type: string
                                      type: array
                                    nodeTaintsPolicy:
                                      description: Honor or Ignore. A constraint without one has Ignore.
                                      items:
                                        type: string
                                      type: array
                                    topologyKey:
                                      description: Its topology key.
                                      nullable: true
                                      properties:
                                        exact:
                                          description: Strings that match as a whole.
                                          items:
                                            type: string
                                          minItems: 1
                                          type: array
                                        exp:
                                          description: A regular expression, not anchored.
                                          minLength: 1
                                          nullable: true
                                          type: string
                                        negate:
                                          default: false
                                          description: Inverts the result.
                                          type: boolean
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    whenUnsatisfiable:
                                      description: DoNotSchedule or ScheduleAnyway.
                                      items:
                                        type: string
                                      type: array
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                type: array
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          qosClasses:
                            description: Quality-of-service classes to match.
                            items:
                              type: string
                            type: array
                          registries:
                            description: Image references to match.
                            items:
                              description: Matches image references.
                              properties:
                                exact:
                                  description: Strings that match as a whole.
                                  items:
                                    type: string
                                  minItems: 1
                                  type: array
                                exp:
                                  description: A regular expression, not anchored.
                                  minLength: 1
                                  nullable: true
                                  type: string
                                negate:
                                  default: false
                                  description: Inverts the result.
                                  type: boolean
                                policy:
                                  description: The pull policies that an allowed image may use; any, if empty.
                                  items:
                                    type: string
                                  type: array
                              type: object
                            type: array
                          resources:
                            description: >-
                              Policies for requests and limits. They set amounts whatever the action, and
                              check them by it.
                            nullable: true
                            properties:
                              limits:
                                additionalProperties:
                                  description: What becomes of one request or limit.
                                  properties:
                                    policy:
                                      description: |-
                                        Preserve leaves it alone, Default fills it in, and Remove deletes it. MatchRequest makes a
                                        limit equal to the request, and Ratio keeps it within a multiple of the request.
                                      type: string
                                    value:
                                      description: "A quantity: the amount for Default, or the multiple for Ratio."
                                      x-kubernetes-preserve-unknown-fields: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                description: "The policy for the limit of each resource: Preserve, Default, Remove, MatchRequest or Ratio."
                                nullable: true
                                type: object
                              requests:
                                additionalProperties:
                                  description: What becomes of one request or limit.
                                  properties:
                                    policy:
                                      description: |-
                                        Preserve leaves it alone, Default fills it in, and Remove deletes it. MatchRequest makes a
                                        limit equal to the request, and Ratio keeps it within a multiple of the request.
                                      type: string
                                    value:
                                      description: "A quantity: the amount for Default, or the multiple for Ratio."
                                      x-kubernetes-preserve-unknown-fields: true
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                description: "The policy for the request of each resource: Preserve, Default or Remove."
                                nullable: true
                                type: object
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          schedulers:
                            description: "Deprecated: use placement.schedulers, to which these are added."
                            items:
                              description: Matches a string by exact value, by pattern, or by either.
                              properties:
                                exact:
                                  description: Strings that match as a whole.
                                  items:
                                    type: string
                                  minItems: 1
                                  type: array
                                exp:
                                  description: A regular expression, not anchored.
                                  minLength: 1
                                  nullable: true
                                  type: string
                                negate:
                                  default: false
                                  description: Inverts the result.
                                  type: boolean
                              type: object
                            type: array
                          security:
                            description: Seccomp and AppArmor profiles to match.
                            properties:
                              appArmorProfiles:
                                description: AppArmor profiles to match.
                                items:
                                  description: Matches a profile.
                                  properties:
                                    localhostProfiles:
                                      description: Narrows the type Localhost by the profile's name.
                                      items:
                                        description: Matches a string by exact value, by pattern, or by either.
                                        properties:
                                          exact:
                                            description: Strings that match as a whole.
                                            items:
                                              type: string
                                            minItems: 1
                                            type: array
                                          exp:
                                            description: A regular expression, not anchored.
                                            minLength: 1
                                            nullable: true
                                            type: string
                                          negate:
                                            default: false
                                            description: Inverts the result.
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      type: array
                                    types:
                                      description: RuntimeDefault, Localhost or Unconfined. At least one is needed.
                                      items:
                                        type: string
                                      type: array
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                type: array
                              seccompProfiles:
                                description: Seccomp profiles to match.
                                items:
                                  description: Matches a profile.
                                  properties:
                                    localhostProfiles:
                                      description: Narrows the type Localhost by the profile's name.
                                      items:
                                        description: Matches a string by exact value, by pattern, or by either.
                                        properties:
                                          exact:
                                            description: Strings that match as a whole.
                                            items:
                                              type: string
                                            minItems: 1
                                            type: array
                                          exp:
                                            description: A regular expression, not anchored.
                                            minLength: 1
                                            nullable: true
                                            type: string
                                          negate:
                                            default: false
                                            description: Inverts the result.
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      type: array
                                    types:
                                      description: RuntimeDefault, Localhost or Unconfined. At least one is needed.
                                      items:
                                        type: string
                                      type: array
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                type: array
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          targets:
                            description: |-
                              The kinds, and the parts of their Pod spec, to look at; all of a Pod if empty. With nothing
                              to match beside them, the action applies to the kinds themselves.
                            items:
                              enum:
                              - pod
                              - pod/initcontainers
                              - pod/containers
                              - pod/ephemeralcontainers
                              - pod/volumes
                              - deployment
                              - deployment/initcontainers
                              - deployment/containers
                              - deployment/volumes
                              - statefulset
                              - statefulset/initcontainers
                              - statefulset/containers
                              - statefulset/volumes
                              - daemonset
                              - daemonset/initcontainers
                              - daemonset/containers
                              - daemonset/volumes
                              - replicaset
                              - replicaset/initcontainers
                              - replicaset/containers
                              - replicaset/volumes
                              - replicationcontroller
                              - replicationcontroller/initcontainers
                              - replicationcontroller/containers
                              - replicationcontroller/volumes
                              - job
                              - job/initcontainers
                              - job/containers
                              - job/volumes
                              - cronjob
                              - cronjob/initcontainers
                              - cronjob/containers
                              - cronjob/volumes
                              type: string
                            type: array
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              rules:
                description: The rules that select the namespace, in the Tenant's order.
                items:
                  description: A rule with its templates rendered.
                  properties:
                    audience:
                      description: The subjects whose requests the rule covers; everyone if empty.
                      items:
                        description: Someone whose requests a rule covers.
                        properties:
                          kind:
                            description: What the name refers to.
                            enum:
                            - User
                            - Group
                            - ServiceAccount
                            - Custom
                            type: string
                          name:
                            description: The name of the subject or, for Custom, of a predefined set of subjects.
                            type: string
                        required:
                        - kind
                        - name
                        type: object
                      type: array
                    enforce:
                      description: What the rule allows, denies or audits.
                      nullable: true
                      properties:
                        action:
                          default: deny
                          description: What a match leads to.
                          enum:
                          - allow
                          - deny
                          - audit
                          type: string
                        conditions:
                          description: The block applies only to writes for which all of these hold.
                          items:
                            description: A test of the write, in CEL.
                            properties:
                              expression:
                                description: A boolean expression over `object`, `request` and, for volume rules, `volume`.
                                type: string
                              name:
                                description: "What messages call it: a DNS label, unique in its list."
                                nullable: true
                                type: string
                            required:
                            - expression
                            type: object
                          type: array
                        devices:
                          description: Matches the device classes of ResourceClaims and their templates.
                          properties:
                            classes:
                              description: "DeviceClasses to match: 1 to 64 entries."
                              items:
                                description: Matches a DeviceClass by name, by labels, or by either.
                                properties:
                                  exact:
                                    description: Strings that match as a whole.
                                    items:
                                      type: string
                                    minItems: 1
                                    type: array
                                  exp:
                                    description: A regular expression, not anchored.
                                    minLength: 1
                                    nullable: true
                                    type: string
                                  negate:
                                    default: false
                                    description: Inverts the result.
                                    type: boolean
                                  selector:
                                    description: Selects classes by their labels. `negate` does not invert it.
                                    nullable: true
                                    properties:
                                      matchExpressions:
                                        description: >-
                                          matchExpressions is a list of label selector requirements. The requirements are
                                          ANDed.
                                        items:
                                          description: >-
                                            A label selector requirement is a selector that contains values, a key, and an
                                            operator that relates the key and values.
                                          properties:
                                            key:
                                              description: key is the label key that the selector applies to.
                                              type: string
                                            operator:
                                              description: >-
                                                operator represents a key's relationship to a set of values. Valid operators
                                                are In, NotIn, Exists and DoesNotExist.
                                              type: string
                                            values:
                                              description: >-
                                                values is an array of string values. If the operator is In or NotIn, the values
                                                array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                                array must be empty. This array is replaced during a strategic merge patch.
                                              items:
                                                type: string
                                              type: array
                                          required:
                                          - key
                                          - operator
                                          type: object
                                        type: array
                                      matchLabels:
                                        additionalProperties:
                                          type: string
                                        description: >-
                                          matchLabels is a map of {key,value} pairs. A single {key,value} in the
                                          matchLabels map is equivalent to an element of matchExpressions, whose key field is
                                          "key", the operator is "In", and the values array contains only "value". The
                                          requirements are ANDed.
                                        type: object
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        ingress:
                          description: Matches the hostnames of Ingresses, Gateways and routes.
                          nullable: true
                          properties:
                            hostnames:
                              description: Hostnames to match.
                              items:
                                description: Matches a string by exact value, by pattern, or by either.
                                properties:
                                  exact:
                                    description: Strings that match as a whole.
                                    items:
                                      type: string
                                    minItems: 1
                                    type: array
                                  exp:
                                    description: A regular expression, not anchored.
                                    minLength: 1
                                    nullable: true
                                    type: string
                                  negate:
                                    default: false
                                    description: Inverts the result.
                                    type: boolean
                                type: object
                              minItems: 1
                              type: array
                            types:
                              description: The kinds covered.
                              items:
                                description: A kind that carries hostnames.
                                enum:
                                - Ingress
                                - Route
                                - ListenerSet
                                - HTTPRoute
                                - Gateway
                                - TLSRoute
                                - GRPCRoute
                                type: string
                              minItems: 1
                              type: array
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        metadata:
                          description: Matches labels and annotations.
                          items:
                            description: Policies for the labels and annotations of some kinds.
                            properties:
                              annotations:
                                additionalProperties:
                                  description: The policy for one label or annotation.
                                  properties:
                                    default:
                                      description: A value set when the key is missing.
                                      nullable: true
                                      type: string
                                    managed:
                                      description: A value that is always set, replacing any other.
                                      nullable: true
                                      type: string
                                    required:
                                      default: false
                                      description: Whether the key must be present.
                                      type: boolean
                                    values:
                                      description: The values that the action applies to.
                                      items:
                                        description: Matches a string by exact value, by pattern, or by either.
                                        properties:
                                          exact:
                                            description: Strings that match as a whole.
                                            items:
                                              type: string
                                            minItems: 1
                                            type: array
                                          exp:
                                            description: A regular expression, not anchored.
                                            minLength: 1
                                            nullable: true
                                            type: string
                                          negate:
                                            default: false
                                            description: Inverts the result.
                                            type: boolean
                                        type: object
                                      type: array
                                  type: object
                                description: A policy for each annotation key.
                                type: object
                              apiGroups:
                                description: The API groups of the kinds.
                                items:
                                  type: string
                                type: array
                              kinds:
                                description: The kinds covered.
                                items:
                                  minLength: 1
                                  type: string
                                minItems: 1
                                type: array
                              labels:
                                additionalProperties:
                                  description: The policy for one label or annotation.
                                  properties:
                                    default:
                                      description: A value set when the key is missing.
                                      nullable: true
                                      type: string
                                    managed:
                                      description: A value that is always set, replacing any other.
                                      nullable: true
                                      type: string
                                    required:
                                      default: false
                                      description: Whether the key must be present.
                                      type: boolean
                                    values:
                                      description: The values that the action applies to.
                                      items:
                                        description: Matches a string by exact value, by pattern, or by either.
                                        properties:
                                          exact:
                                            description: Strings that match as a whole.
                                            items:
                                              type: string
                                            minItems: 1
                                            type: array
                                          exp:
                                            description: A regular expression, not anchored.
                                            minLength: 1
                                            nullable: true
                                            type: string
                                          negate:
                                            default: false
                                            description: Inverts the result.
                                            type: boolean
                                        type: object
                                      type: array
                                  type: object
                                description: A policy for each label key.
                                type: object
                            required:
                            - kinds
                            type: object
                          type: array
                        network:
                          description: Matches NetworkPolicies.
                          nullable: true
                          properties:
                            policies:
                              description: Matches the addresses that NetworkPolicies grant.
                              nullable: true
                              properties:
                                egress:
                                  description: Matches the destinations of outgoing traffic.
                                  nullable: true
                                  properties:
                                    cidrs:
                                      description: >-
                                        At most 64 distinct CIDR ranges, each with its length. With none, nothing is
                                        constrained.
                                      items:
                                        type: string
                                      nullable: true
                                      type: array
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                ingress:
                                  description: Matches the sources of incoming traffic.
                                  nullable: true
                                  properties:
                                    cidrs:
                                      description: >-
                                        At most 64 distinct CIDR ranges, each with its length. With none, nothing is
                                        constrained.
                                      items:
                                        type: string
                                      nullable: true
                                      type: array
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        services:
                          description: Matches Services.
                          nullable: true
                          properties:
                            externalIPs:
                              description: Matches the external addresses of Services of any type.
                              nullable: true
                              properties:
                                cidrs:
                                  description: >-
                                    Addresses and CIDR ranges. With none, a deny matches every address, and other
                                    actions none.
                                  items:
                                    type: string
                                  nullable: true
                                  type: array
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            externalNames:
                              description: Matches the targets of ExternalName Services.
                              nullable: true
                              properties:
                                hostnames:
                                  description: Hostnames to match.
                                  items:
                                    description: Matches a string by exact value, by pattern, or by either.
                                    properties:
                                      exact:
                                        description: Strings that match as a whole.
                                        items:
                                          type: string
                                        minItems: 1
                                        type: array
                                      exp:
                                        description: A regular expression, not anchored.
                                        minLength: 1
                                        nullable: true
                                        type: string
                                      negate:
                                        default: false
                                        description: Inverts the result.
                                        type: boolean
                                    type: object
                                  type: array
                              type: object
                            loadBalancers:
                              description: Matches the addresses of LoadBalancer Services.
                              nullable: true
                              properties:
                                cidrs:
                                  description: Address ranges to match.
                                  items:
                                    type: string
                                  type: array
                              type: object
                            nodePorts:
                              description: Matches node ports.
                              nullable: true
                              properties:
                                ports:
                                  description: Port ranges to match.
                                  items:
                                    description: A range of ports, both ends included.
                                    properties:
                                      from:
                                        description: The lowest port.
                                        format: int32
                                        maximum: 65535.0
                                        minimum: 1.0
                                        type: integer
                                      to:
                                        description: The highest port.
                                        format: int32
                                        maximum: 65535.0
                                        minimum: 1.0
                                        type: integer
                                    required:
                                    - from
                                    - to
                                    type: object
                                  type: array
                              type: object
                            types:
                              description: Service types to match.
                              items:
                                description: The type of a Service.
                                enum:
                                - ClusterIP
                                - NodePort
                                - LoadBalancer
                                - ExternalName
                                type: string
                              type: array
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        storage:
                          description: Matches the volumes that PersistentVolumeClaims name.
                          nullable: true
                          properties:
                            volumes:
                              description: "PersistentVolumes of no Tenant that a claim may name: at most 64 entries."
                              items:
                                description: Matches a PersistentVolume by its labels.
                                properties:
                                  name:
                                    description: "What messages call this entry: a DNS label, unique in its list."
                                    nullable: true
                                    type: string
                                  selector:
                                    description: Required. An empty one matches every volume.
                                    nullable: true
                                    properties:
                                      matchExpressions:
                                        description: Requirements on its labels.
                                        items:
                                          description: >-
                                            A label selector requirement is a selector that contains values, a key, and an
                                            operator that relates the key and values.
                                          properties:
                                            key:
                                              description: key is the label key that the selector applies to.
                                              type: string
                                            operator:
                                              description: >-
                                                operator represents a key's relationship to a set of values. Valid operators
                                                are In, NotIn, Exists and DoesNotExist.
                                              type: string
                                            values:
                                              description: >-
                                                values is an array of string values. If the operator is In or NotIn, the values
                                                array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                                array must be empty. This array is replaced during a strategic merge patch.
                                              items:
                                                type: string
                                              type: array
                                          required:
                                          - key
                                          - operator
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        type: array
                                      matchLabels:
                                        additionalProperties:
                                          type: string
                                        description: Labels that it must have.
                                        nullable: true
                                        type: object
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              type: array
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        workloads:
                          description: Matches Pods.
                          nullable: true
                          properties:
                            disruptionBudgets:
                              description: Limits on the PodDisruptionBudgets that select the targeted Pods and templates.
                              nullable: true
                              properties:
                                allowOverlap:
                                  description: |-
                                    Whether several budgets may select one workload. Allow matches the workloads that comply,
                                    and deny and audit those that do not.
                                  nullable: true
                                  type: boolean
                                evictableReplicas:
                                  description: |-
                                    How many of a controller's replicas each budget must let go at once; matched in the same
                                    way. Needs the target deployment, statefulset, replicaset or replicationcontroller.
                                  nullable: true
                                  properties:
                                    max:
                                      description: The most that matches.
                                      format: int64
                                      nullable: true
                                      type: integer
                                    min:
                                      description: The least that matches.
                                      format: int64
                                      nullable: true
                                      type: integer
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                unhealthyPodEvictionPolicies:
                                  description: >-
                                    AlwaysAllow or IfHealthyBudget, to match. A budget that names none has
                                    IfHealthyBudget.
                                  items:
                                    type: string
                                  type: array
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            placement:
                              description: Scheduling settings to match.
                              properties:
                                affinity:
                                  description: Terms of node affinity, Pod affinity and Pod anti-affinity to match.
                                  items:
                                    description: >-
                                      Matches one affinity term. The fields for node terms and those for Pod terms
                                      exclude each other.
                                    properties:
                                      fieldRequirements:
                                        description: Each of a node term's matchFields must match one of these.
                                        items:
                                          description: Matches one requirement of a selector.
                                          properties:
                                            key:
                                              description: Its key.
                                              nullable: true
                                              properties:
                                                exact:
                                                  description: Strings that match as a whole.
                                                  items:
                                                    type: string
                                                  minItems: 1
                                                  type: array
                                                exp:
                                                  description: A regular expression, not anchored.
                                                  minLength: 1
                                                  nullable: true
                                                  type: string
                                                negate:
                                                  default: false
                                                  description: Inverts the result.
                                                  type: boolean
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                            operators:
                                              description: In, NotIn, Exists or DoesNotExist; for nodes also Gt or Lt.
                                              items:
                                                type: string
                                              type: array
                                            values:
                                              description: Each of its values.
                                              nullable: true
                                              properties:
                                                exact:
                                                  description: Strings that match as a whole.
                                                  items:
                                                    type: string
                                                  minItems: 1
                                                  type: array
                                                exp:
                                                  description: A regular expression, not anchored.
                                                  minLength: 1
                                                  nullable: true
                                                  type: string
                                                negate:
                                                  default: false
                                                  description: Inverts the result.
                                                  type: boolean
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        type: array
                                      labelSelector:
                                        description: A Pod term's selector of Pods.
                                        nullable: true
                                        properties:
                                          required:
                                            description: Whether the selector must have a requirement.
                                            nullable: true
                                            type: boolean
                                          requirements:
                                            description: Each of the selector's requirements must match one of these.
                                            items:
                                              description: Matches one requirement of a selector.
                                              properties:
                                                key:
                                                  description: Its key.
                                                  nullable: true
                                                  properties:
                                                    exact:
                                                      description: Strings that match as a whole.
                                                      items:
                                                        type: string
                                                      minItems: 1
                                                      type: array
                                                    exp:
                                                      description: A regular expression, not anchored.
                                                      minLength: 1
                                                      nullable: true
                                                      type: string
                                                    negate:
                                                      default: false
                                                      description: Inverts the result.
                                                      type: boolean
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                operators:
                                                  description: In, NotIn, Exists or DoesNotExist; for nodes also Gt or Lt.
                                                  items:
                                                    type: string
                                                  type: array
                                                values:
                                                  description: Each of its values.
                                                  nullable: true
                                                  properties:
                                                    exact:
                                                      description: Strings that match as a whole.
                                                      items:
                                                        type: string
                                                      minItems: 1
                                                      type: array
                                                    exp:
                                                      description: A regular expression, not anchored.
                                                      minLength: 1
                                                      nullable: true
                                                      type: string
                                                    negate:
                                                      default: false
                                                      description: Inverts the result.
                                                      type: boolean
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                            type: array
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      modes:
                                        description: required or preferred.
                                        items:
                                          type: string
                                        type: array
                                      namespaceScope:
                                        description: SameNamespace, for a Pod term that stays in its Pod's namespace, or Any.
                                        nullable: true
                                        type: string
                                      namespaceSelector:
                                        description: A Pod term's selector of namespaces.
                                        nullable: true
                                        properties:
                                          required:
                                            description: Whether the selector must have a requirement.
                                            nullable: true
                                            type: boolean
                                          requirements:
                                            description: Each of the selector's requirements must match one of these.
                                            items:
                                              description: Matches one requirement of a selector.
                                              properties:
                                                key:
                                                  description: Its key.
                                                  nullable: true
                                                  properties:
                                                    exact:
                                                      description: Strings that match as a whole.
                                                      items:
                                                        type: string
                                                      minItems: 1
                                                      type: array
                                                    exp:
                                                      description: A regular expression, not anchored.
                                                      minLength: 1
                                                      nullable: true
                                                      type: string
                                                    negate:
                                                      default: false
                                                      description: Inverts the result.
                                                      type: boolean
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                operators:
                                                  description: In, NotIn, Exists or DoesNotExist; for nodes also Gt or Lt.
                                                  items:
                                                    type: string
                                                  type: array
                                                values:
                                                  description: Each of its values.
                                                  nullable: true
                                                  properties:
                                                    exact:
                                                      description: Strings that match as a whole.
                                                      items:
                                                        type: string
                                                      minItems: 1
                                                      type: array
                                                    exp:
                                                      description: A regular expression, not anchored.
                                                      minLength: 1
                                                      nullable: true
                                                      type: string
                                                    negate:
                                                      default: false
                                                      description: Inverts the result.
                                                      type: boolean
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                            type: array
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      namespaces:
                                        description: Each namespace that a Pod term lists.
                                        nullable: true
                                        properties:
                                          exact:
                                            description: Strings that match as a whole.
                                            items:
                                              type: string
                                            minItems: 1
                                            type: array
                                          exp:
                                            description: A regular expression, not anchored.
                                            minLength: 1
                                            nullable: true
                                            type: string
                                          negate:
                                            default: false
                                            description: Inverts the result.
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      requirements:
                                        description: Each of a node term's matchExpressions must match one of these.
                                        items:
                                          description: Matches one requirement of a selector.
                                          properties:
                                            key:
                                              description: Its key.
                                              nullable: true
                                              properties:
                                                exact:
                                                  description: Strings that match as a whole.
                                                  items:
                                                    type: string
                                                  minItems: 1
                                                  type: array
                                                exp:
                                                  description: A regular expression, not anchored.
                                                  minLength: 1
                                                  nullable: true
                                                  type: string
                                                negate:
                                                  default: false
                                                  description: Inverts the result.
                                                  type: boolean
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                            operators:
                                              description: In, NotIn, Exists or DoesNotExist; for nodes also Gt or Lt.
                                              items:
                                                type: string
                                              type: array
                                            values:
                                              description: Each of its values.
                                              nullable: true
                                              properties:
                                                exact:
                                                  description: Strings that match as a whole.
                                                  items:
                                                    type: string
                                                  minItems: 1
                                                  type: array
                                                exp:
                                                  description: A regular expression, not anchored.
                                                  minLength: 1
                                                  nullable: true
                                                  type: string
                                                negate:
                                                  default: false
                                                  description: Inverts the result.
                                                  type: boolean
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        type: array
                                      topologyKey:
                                        description: A Pod term's topology key.
                                        nullable: true
                                        properties:
                                          exact:
                                            description: Strings that match as a whole.
                                            items:
                                              type: string
                                            minItems: 1
                                            type: array
                                          exp:
                                            description: A regular expression, not anchored.
                                            minLength: 1
                                            nullable: true
                                            type: string
                                          negate:
                                            default: false
                                            description: Inverts the result.
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      types:
                                        description: nodeAffinity, podAffinity or podAntiAffinity.
                                        items:
                                          type: string
                                        type: array
                                      weight:
                                        description: Its weight. Needs modes to be preferred alone.
                                        nullable: true
                                        properties:
                                          max:
                                            description: The most that matches.
                                            format: int64
                                            nullable: true
                                            type: integer
                                          min:
                                            description: The least that matches.
                                            format: int64
                                            nullable: true
                                            type: integer
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: array
                                nodeSelector:
                                  description: Pairs of the node selector to match.
                                  items:
                                    description: Matches one pair of a node selector.
                                    properties:
                                      key:
                                        description: The label's key.
                                        nullable: true
                                        properties:
                                          exact:
                                            description: Strings that match as a whole.
                                            items:
                                              type: string
                                            minItems: 1
                                            type: array
                                          exp:
                                            description: A regular expression, not anchored.
                                            minLength: 1
                                            nullable: true
                                            type: string
                                          negate:
                                            default: false
                                            description: Inverts the result.
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      values:
                                        description: The label's value.
                                        nullable: true
                                        properties:
                                          exact:
                                            description: Strings that match as a whole.
                                            items:
                                              type: string
                                            minItems: 1
                                            type: array
                                          exp:
                                            description: A regular expression, not anchored.
                                            minLength: 1
                                            nullable: true
                                            type: string
                                          negate:
                                            default: false
                                            description: Inverts the result.
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: array
                                schedulers:
                                  description: Scheduler names to match.
                                  items:
                                    description: Matches a string by exact value, by pattern, or by either.
                                    properties:
                                      exact:
                                        description: Strings that match as a whole.
                                        items:
                                          type: string
                                        minItems: 1
                                        type: array
                                      exp:
                                        description: A regular expression, not anchored.
                                        minLength: 1
                                        nullable: true
                                        type: string
                                      negate:
                                        default: false
                                        description: Inverts the result.
                                        type: boolean
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: array
                                tolerations:
                                  description: Tolerations to match, those that Kubernetes adds included.
                                  items:
                                    description: Matches one toleration.
                                    properties:
                                      effects:
                                        description: NoSchedule, PreferNoSchedule, NoExecute, or "" for a toleration that names none.
                                        items:
                                          type: string
                                        type: array
                                      key:
                                        description: Its key, which may be empty.
                                        nullable: true
                                        properties:
                                          exact:
                                            description: Strings that match as a whole.
                                            items:
                                              type: string
                                            minItems: 1
                                            type: array
                                          exp:
                                            description: A regular expression, not anchored.
                                            minLength: 1
                                            nullable: true
                                            type: string
                                          negate:
                                            default: false
                                            description: Inverts the result.
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      operators:
                                        description: Equal or Exists. A toleration without one has Equal.
                                        items:
                                          type: string
                                        type: array
                                      tolerationSeconds:
                                        description: How long it lasts.
                                        nullable: true
                                        properties:
                                          allowUnlimited:
                                            description: Whether a toleration with no limit matches; true if absent.
                                            nullable: true
                                            type: boolean
                                          max:
                                            description: The most that matches.
                                            format: int64
                                            nullable: true
                                            type: integer
                                          min:
                                            description: The least that matches.
                                            format: int64
                                            nullable: true
                                            type: integer
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      values:
                                        description: Its value, which may be empty.
                                        nullable: true
                                        properties:
                                          exact:
                                            description: Strings that match as a whole.
                                            items:
                                              type: string
                                            minItems: 1
                                            type: array
                                          exp:
                                            description: A regular expression, not anchored.
                                            minLength: 1
                                            nullable: true
                                            type: string
                                          negate:
                                            default: false
                                            description: Inverts the result.
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: array
                                topologySpreadConstraints:
                                  description: Spread constraints to match.
                                  items:
                                    description: Matches one topology spread constraint.
                                    properties:
                                      labelSelector:
                                        description: The Pods that it counts.
                                        nullable: true
                                        properties:
                                          required:
                                            description: Whether the selector must have a requirement.
                                            nullable: true
                                            type: boolean
                                          requirements:
                                            description: Each of the selector's requirements must match one of these.
                                            items:
                                              description: Matches one requirement of a selector.
                                              properties:
                                                key:
                                                  description: Its key.
                                                  nullable: true
                                                  properties:
                                                    exact:
                                                      description: Strings that match as a whole.
                                                      items:
                                                        type: string
                                                      minItems: 1
                                                      type: array
                                                    exp:
                                                      description: A regular expression, not anchored.
                                                      minLength: 1
                                                      nullable: true
                                                      type: string
                                                    negate:
                                                      default: false
                                                      description: Inverts the result.
                                                      type: boolean
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                operators:
                                                  description: In, NotIn, Exists or DoesNotExist; for nodes also Gt or Lt.
                                                  items:
                                                    type: string
                                                  type: array
                                                values:
                                                  description: Each of its values.
                                                  nullable: true
                                                  properties:
                                                    exact:
                                                      description: Strings that match as a whole.
                                                      items:
                                                        type: string
                                                      minItems: 1
                                                      type: array
                                                    exp:
                                                      description: A regular expression, not anchored.
                                                      minLength: 1
                                                      nullable: true
                                                      type: string
                                                    negate:
                                                      default: false
                                                      description: Inverts the result.
                                                      type: boolean
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                            type: array
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      maxSkew:
                                        description: Its maxSkew.
                                        nullable: true
                                        properties:
                                          max:
                                            description: The most that matches.
                                            format: int64
                                            nullable: true
                                            type: integer
                                          min:
                                            description: The least that matches.
                                            format: int64
                                            nullable: true
                                            type: integer
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      minDomains:
                                        description: Its minDomains, which is 1 when absent.
                                        nullable: true
                                        properties:
                                          max:
                                            description: The most that matches.
                                            format: int64
                                            nullable: true
                                            type: integer
                                          min:
                                            description: The least that matches.
                                            format: int64
                                            nullable: true
                                            type: integer
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      nodeAffinityPolicy:
                                        description: Honor or Ignore. A constraint without one has Honor.
                                        items:
                                          type: string
                                        type: array
                                      nodeTaintsPolicy:
                                        description: Honor or Ignore. A constraint without one has Ignore.
                                        items:
                                          type: string
                                        type: array
                                      topologyKey:
                                        description: Its topology key.
                                        nullable: true
                                        properties:
                                          exact:
                                            description: Strings that match as a whole.
                                            items:
                                              type: string
                                            minItems: 1
                                            type: array
                                          exp:
                                            description: A regular expression, not anchored.
                                            minLength: 1
                                            nullable: true
                                            type: string
                                          negate:
                                            default: false
                                            description: Inverts the result.
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      whenUnsatisfiable:
                                        description: DoNotSchedule or ScheduleAnyway.
                                        items:
                                          type: string
                                        type: array
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: array
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            qosClasses:
                              description: Quality-of-service classes to match.
                              items:
                                type: string
                              type: array
                            registries:
                              description: Image references to match.
                              items:
                                description: Matches image references.
                                properties:
                                  exact:
                                    description: Strings that match as a whole.
                                    items:
                                      type: string
                                    minItems: 1
                                    type: array
                                  exp:
                                    description: A regular expression, not anchored.
                                    minLength: 1
                                    nullable: true
                                    type: string
                                  negate:
                                    default: false
                                    description: Inverts the result.
                                    type: boolean
                                  policy:
                                    description: The pull policies that an allowed image may use; any, if empty.
                                    items:
                                      type: string
                                    type: array
                                type: object
                              type: array
                            resources:
                              description: >-
                                Policies for requests and limits. They set amounts whatever the action, and
                                check them by it.
                              nullable: true
                              properties:
                                limits:
                                  additionalProperties:
                                    description: What becomes of one request or limit.
                                    properties:
                                      policy:
                                        description: |-
                                          Preserve leaves it alone, Default fills it in, and Remove deletes it. MatchRequest makes a
                                          limit equal to the request, and Ratio keeps it within a multiple of the request.
                                        type: string
                                      value:
                                        description: "A quantity: the amount for Default, or the multiple for Ratio."
                                        x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  description: "The policy for the limit of each resource: Preserve, Default, Remove, MatchRequest or Ratio."
                                  nullable: true
                                  type: object
                                requests:
                                  additionalProperties:
                                    description: What becomes of one request or limit.
                                    properties:
                                      policy:
                                        description: |-
                                          Preserve leaves it alone, Default fills it in, and Remove deletes it. MatchRequest makes a
                                          limit equal to the request, and Ratio keeps it within a multiple of the request.
                                        type: string
                                      value:
                                        description: "A quantity: the amount for Default, or the multiple for Ratio."
                                        x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  description: "The policy for the request of each resource: Preserve, Default or Remove."
                                  nullable: true
                                  type: object
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            schedulers:
                              description: "Deprecated: use placement.schedulers, to which these are added."
                              items:
                                description: Matches a string by exact value, by pattern, or by either.
                                properties:
                                  exact:
                                    description: Strings that match as a whole.
                                    items:
                                      type: string
                                    minItems: 1
                                    type: array
                                  exp:
                                    description: A regular expression, not anchored.
                                    minLength: 1
                                    nullable: true
                                    type: string
                                  negate:
                                    default: false
                                    description: Inverts the result.
                                    type: boolean
                                type: object
                              type: array
                            security:
                              description: Seccomp and AppArmor profiles to match.
                              properties:
                                appArmorProfiles:
                                  description: AppArmor profiles to match.
                                  items:
                                    description: Matches a profile.
                                    properties:
                                      localhostProfiles:
                                        description: Narrows the type Localhost by the profile's name.
                                        items:
                                          description: Matches a string by exact value, by pattern, or by either.
                                          properties:
                                            exact:
                                              description: Strings that match as a whole.
                                              items:
                                                type: string
                                              minItems: 1
                                              type: array
                                            exp:
                                              description: A regular expression, not anchored.
                                              minLength: 1
                                              nullable: true
                                              type: string
                                            negate:
                                              default: false
                                              description: Inverts the result.
                                              type: boolean
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        type: array
                                      types:
                                        description: RuntimeDefault, Localhost or Unconfined. At least one is needed.
                                        items:
                                          type: string
                                        type: array
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: array
                                seccompProfiles:
                                  description: Seccomp profiles to match.
                                  items:
                                    description: Matches a profile.
                                    properties:
                                      localhostProfiles:
                                        description: Narrows the type Localhost by the profile's name.
                                        items:
                                          description: Matches a string by exact value, by pattern, or by either.
                                          properties:
                                            exact:
                                              description: Strings that match as a whole.
                                              items:
                                                type: string
                                              minItems: 1
                                              type: array
                                            exp:
                                              description: A regular expression, not anchored.
                                              minLength: 1
                                              nullable: true
                                              type: string
                                            negate:
                                              default: false
                                              description: Inverts the result.
                                              type: boolean
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        type: array
                                      types:
                                        description: RuntimeDefault, Localhost or Unconfined. At least one is needed.
                                        items:
                                          type: string
                                        type: array
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: array
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            targets:
                              description: |-
                                The kinds, and the parts of their Pod spec, to look at; all of a Pod if empty. With nothing
                                to match beside them, the action applies to the kinds themselves.
                              items:
                                enum:
                                - pod
                                - pod/initcontainers
                                - pod/containers
                                - pod/ephemeralcontainers
                                - pod/volumes
                                - deployment
                                - deployment/initcontainers
                                - deployment/containers
                                - deployment/volumes
                                - statefulset
                                - statefulset/initcontainers
                                - statefulset/containers
                                - statefulset/volumes
                                - daemonset
                                - daemonset/initcontainers
                                - daemonset/containers
                                - daemonset/volumes
                                - replicaset
                                - replicaset/initcontainers
                                - replicaset/containers
                                - replicaset/volumes
                                - replicationcontroller
                                - replicationcontroller/initcontainers
                                - replicationcontroller/containers
                                - replicationcontroller/volumes
                                - job
                                - job/initcontainers
                                - job/containers
                                - job/volumes
                                - cronjob
                                - cronjob/initcontainers
                                - cronjob/containers
                                - cronjob/volumes
                                type: string
                              type: array
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  type: object
                type: array
            required:
            - conditions
            type: object
        required:
        - spec
        title: RuleStatus
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    tenantgate.projectcapsule.dev/schema-hash: 700e73bc585e2a43
  name: tenants.capsule.clastix.io
spec:
  group: capsule.clastix.io
  names:
    kind: Tenant
    plural: tenants
    shortNames:
    - tnt
    singular: tenant
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Cordoned")].reason
      name: State
      type: string
    - jsonPath: .spec.namespaceOptions.quota
      name: Namespace quota
      type: integer
    - jsonPath: .status.size
      name: Namespace count
      type: integer
    - jsonPath: .spec.nodeSelector
      name: Node selector
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: A group of namespaces with shared owners and limits.
        properties:
          spec:
            default: {}
            description: Who owns the tenant and what they may do in it.
            properties:
              additionalRoleBindings:
                description: RoleBindings kept in every namespace, besides those of the owners.
                items:
                  description: Binds a ClusterRole to subjects inside a tenant's namespaces.
                  properties:
                    annotations:
                      additionalProperties:
                        type: string
                      description: Annotations for the RoleBinding.
                      type: object
                    clusterRoleName:
                      description: The ClusterRole to bind.
                      type: string
                    labels:
                      additionalProperties:
                        type: string
                      description: Labels for the RoleBinding.
                      type: object
                    subjects:
                      description: Who receives the role.
                      items:
                        description: >-
                          Subject contains a reference to the object or user identities a role binding
                          applies to.  This can either hold a direct API object reference, or a value for
                          non-objects such as user and group names.
                        properties:
                          apiGroup:
                            description: >-
                              APIGroup holds the API group of the referenced subject. Defaults to "" for
                              ServiceAccount subjects. Defaults to "rbac.authorization.k8s.io" for User and Group
                              subjects.
                            type: string
                          kind:
                            description: >-
                              Kind of object being referenced. Values defined by this API group are "User",
                              "Group", and "ServiceAccount". If the Authorizer does not recognized the kind
                              value, the Authorizer should report an error.
                            type: string
                          name:
                            description: Name of the object being referenced.
                            type: string
                          namespace:
                            description: >-
                              Namespace of the referenced object.  If the object kind is non-namespace, such
                              as "User" or "Group", and this value is not empty the Authorizer should report an
                              error.
                            type: string
                        required:
                        - kind
                        - name
                        type: object
                      minItems: 1
                      type: array
                  required:
                  - clusterRoleName
                  - subjects
                  type: object
                type: array
              containerRegistries:
                description: The registries that images may come from.
                nullable: true
                properties:
                  allowed:
                    description: Exact names that are allowed.
                    items:
                      type: string
                    type: array
                  allowedRegex:
                    description: Names matching this regular expression are allowed.
                    nullable: true
                    type: string
                type: object
              cordoned:
                default: false
                description: "Freezes the tenant: its users can no longer create, change or delete anything in it."
                type: boolean
              data:
                description: Any values of your own, for use in templates.
                x-kubernetes-preserve-unknown-fields: true
              deviceClasses:
                description: The DeviceClasses that resource claims may use.
                nullable: true
                properties:
                  allowed:
                    description: Exact names that are allowed.
                    items:
                      type: string
                    type: array
                  allowedRegex:
                    description: Names matching this regular expression are allowed.
                    nullable: true
                    type: string
                  matchExpressions:
                    description: >-
                      matchExpressions is a list of label selector requirements. The requirements are
                      ANDed.
                    items:
                      description: >-
                        A label selector requirement is a selector that contains values, a key, and an
                        operator that relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies to.
                          type: string
                        operator:
                          description: >-
                            operator represents a key's relationship to a set of values. Valid operators
                            are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: >-
                            values is an array of string values. If the operator is In or NotIn, the values
                            array must be non-empty. If the operator is Exists or DoesNotExist, the values
                            array must be empty. This array is replaced during a strategic merge patch.
                          items:
                            type: string
                          type: array
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: >-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the
                      matchLabels map is equivalent to an element of matchExpressions, whose key field is
                      "key", the operator is "In", and the values array contains only "value". The
                      requirements are ANDed.
                    type: object
                type: object
              forceTenantPrefix:
                description: |-
                  Whether namespace names must start with the tenant's name and a dash. Overrides the
                  CapsuleConfiguration's setting.
                nullable: true
                type: boolean
              gatewayOptions:
                description: Limits on the tenant's Gateways.
                nullable: true
                properties:
                  allowedClasses:
                    description: The GatewayClasses that may be used.
                    nullable: true
                    properties:
                      allowed:
                        description: Exact names that are allowed.
                        items:
                          type: string
                        type: array
                      allowedRegex:
                        description: Names matching this regular expression are allowed.
                        nullable: true
                        type: string
                      default:
                        description: The class given to objects that name none.
                        nullable: true
                        type: string
                      matchExpressions:
                        description: >-
                          matchExpressions is a list of label selector requirements. The requirements are
                          ANDed.
                        items:
                          description: >-
                            A label selector requirement is a selector that contains values, a key, and an
                            operator that relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector applies to.
                              type: string
                            operator:
                              description: >-
                                operator represents a key's relationship to a set of values. Valid operators
                                are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: >-
                                values is an array of string values. If the operator is In or NotIn, the values
                                array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                array must be empty. This array is replaced during a strategic merge patch.
                              items:
                                type: string
                              type: array
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: >-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the
                          matchLabels map is equivalent to an element of matchExpressions, whose key field is
                          "key", the operator is "In", and the values array contains only "value". The
                          requirements are ANDed.
                        type: object
                    type: object
                type: object
              imagePullPolicies:
                description: The pull policies that containers may use; any, if empty.
                items:
                  description: When the kubelet pulls an image.
                  enum:
                  - Always
                  - Never
                  - IfNotPresent
                  type: string
                type: array
              ingressOptions:
                description: Limits on the tenant's Ingresses.
                nullable: true
                properties:
                  allowWildcardHostnames:
                    description: Allows hostnames that start with `*`.
                    nullable: true
                    type: boolean
                  allowedClasses:
                    description: The IngressClasses that may be used.
                    nullable: true
                    properties:
                      allowed:
                        description: Exact names that are allowed.
                        items:
                          type: string
                        type: array
                      allowedRegex:
                        description: Names matching this regular expression are allowed.
                        nullable: true
                        type: string
                      default:
                        description: The class given to objects that name none.
                        nullable: true
                        type: string
                      matchExpressions:
                        description: >-
                          matchExpressions is a list of label selector requirements. The requirements are
                          ANDed.
                        items:
                          description: >-
                            A label selector requirement is a selector that contains values, a key, and an
                            operator that relates the key and values.
                          properties:
                            key:
                              description: key is the label key that the selector applies to.
                              type: string
                            operator:
                              description: >-
                                operator represents a key's relationship to a set of values. Valid operators
                                are In, NotIn, Exists and DoesNotExist.
                              type: string
                            values:
                              description: >-
                                values is an array of string values. If the operator is In or NotIn, the values
                                array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                array must be empty. This array is replaced during a strategic merge patch.
                              items:
                                type: string
                              type: array
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                      matchLabels:
                        additionalProperties:
                          type: string
                        description: >-
                          matchLabels is a map of {key,value} pairs. A single {key,value} in the
                          matchLabels map is equivalent to an element of matchExpressions, whose key field is
                          "key", the operator is "In", and the values array contains only "value". The
                          requirements are ANDed.
                        type: object
                    type: object
                  allowedHostnames:
                    description: The hostnames that may be used.
                    nullable: true
                    properties:
                      allowed:
                        description: Exact names that are allowed.
                        items:
                          type: string
                        type: array
                      allowedRegex:
                        description: Names matching this regular expression are allowed.
                        nullable: true
                        type: string
                    type: object
                  hostnameCollisionScope:
                    default: Disabled
                    description: Where two Ingresses may not share a hostname and path.
                    enum:
                    - Cluster
                    - Tenant
                    - Namespace
                    - Disabled
                    type: string
                type: object
              limitRanges:
                description: LimitRanges kept in every namespace.
                nullable: true
                properties:
                  items:
                    description: Each entry becomes one LimitRange in each namespace.
                    items:
                      description: LimitRangeSpec defines a min/max usage limit for resources that match on kind.
                      properties:
                        limits:
                          description: Limits is the list of LimitRangeItem objects that are enforced.
                          items:
                            description: >-
                              LimitRangeItem defines a min/max usage limit for any resource that matches on
                              kind.
                            properties:
                              default:
                                additionalProperties:
                                  description: |-
                                    Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                                    The serialization format is:

                                    ``` <quantity>        ::= <signedNumber><suffix>

                                    	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                                    <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                                    	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                                    <decimalSI>       ::= m | "" | k | M | G | T | P | E

                                    	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                                    <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                                    No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                                    When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                                    Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                                    - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                                    The sign will be omitted unless the number is negative.

                                    Examples:

                                    - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                                    Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                                    Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                                    This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                                  x-kubernetes-int-or-string: true
                                description: >-
                                  Default resource requirement limit value by resource name if resource limit is
                                  omitted.
                                type: object
                              defaultRequest:
                                additionalProperties:
                                  description: |-
                                    Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                                    The serialization format is:

                                    ``` <quantity>        ::= <signedNumber><suffix>

                                    	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                                    <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                                    	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                                    <decimalSI>       ::= m | "" | k | M | G | T | P | E

                                    	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                                    <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                                    No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                                    When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                                    Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                                    - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                                    The sign will be omitted unless the number is negative.

                                    Examples:

                                    - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                                    Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                                    Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                                    This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                                  x-kubernetes-int-or-string: true
                                description: >-
                                  DefaultRequest is the default resource requirement request value by resource
                                  name if resource request is omitted.
                                type: object
                              max:
                                additionalProperties:
                                  description: |-
                                    Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                                    The serialization format is:

                                    ``` <quantity>        ::= <signedNumber><suffix>

                                    	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                                    <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                                    	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                                    <decimalSI>       ::= m | "" | k | M | G | T | P | E

                                    	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                                    <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                                    No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                                    When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                                    Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                                    - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                                    The sign will be omitted unless the number is negative.

                                    Examples:

                                    - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                                    Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                                    Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                                    This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                                  x-kubernetes-int-or-string: true
                                description: Max usage constraints on this kind by resource name.
                                type: object
                              maxLimitRequestRatio:
                                additionalProperties:
                                  description: |-
                                    Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                                    The serialization format is:

                                    ``` <quantity>        ::= <signedNumber><suffix>

                                    	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                                    <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                                    	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                                    <decimalSI>       ::= m | "" | k | M | G | T | P | E

                                    	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                                    <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                                    No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                                    When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                                    Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                                    - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                                    The sign will be omitted unless the number is negative.

                                    Examples:

                                    - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                                    Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                                    Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                                    This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                                  x-kubernetes-int-or-string: true
                                description: >-
                                  MaxLimitRequestRatio if specified, the named resource must have a request and
                                  limit that are both non-zero where limit divided by request is less than or equal
                                  to the enumerated value; this represents the max burst for the named resource.
                                type: object
                              min:
                                additionalProperties:
                                  description: |-
                                    Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                                    The serialization format is:

                                    ``` <quantity>        ::= <signedNumber><suffix>

                                    	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                                    <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                                    	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                                    <decimalSI>       ::= m | "" | k | M | G | T | P | E

                                    	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                                    <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                                    No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                                    When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                                    Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                                    - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                                    The sign will be omitted unless the number is negative.

                                    Examples:

                                    - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                                    Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                                    Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                                    This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                                  x-kubernetes-int-or-string: true
                                description: Min usage constraints on this kind by resource name.
                                type: object
                              type:
                                description: Type of resource that this limit applies to.
                                type: string
                            required:
                            - type
                            type: object
                          type: array
                      required:
                      - limits
                      type: object
                    type: array
                type: object
              namespaceOptions:
                description: How many namespaces the tenant may have, and their metadata.
                nullable: true
                properties:
                  additionalMetadata:
                    description: Labels and annotations put on every namespace.
                    nullable: true
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations to set.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels to set.
                        type: object
                    type: object
                  additionalMetadataList:
                    description: Labels and annotations put on the namespaces that each entry selects.
                    items:
                      description: Labels and annotations for some of a tenant's namespaces.
                      properties:
                        annotations:
                          additionalProperties:
                            type: string
                          description: Annotations to set.
                          type: object
                        labels:
                          additionalProperties:
                            type: string
                          description: Labels to set.
                          type: object
                        namespaceSelector:
                          description: The namespaces concerned; all of the tenant's if absent.
                          nullable: true
                          properties:
                            matchExpressions:
                              description: >-
                                matchExpressions is a list of label selector requirements. The requirements are
                                ANDed.
                              items:
                                description: >-
                                  A label selector requirement is a selector that contains values, a key, and an
                                  operator that relates the key and values.
                                properties:
                                  key:
                                    description: key is the label key that the selector applies to.
                                    type: string
                                  operator:
                                    description: >-
                                      operator represents a key's relationship to a set of values. Valid operators
                                      are In, NotIn, Exists and DoesNotExist.
                                    type: string
                                  values:
                                    description: >-
                                      values is an array of string values. If the operator is In or NotIn, the values
                                      array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                      array must be empty. This array is replaced during a strategic merge patch.
                                    items:
                                      type: string
                                    type: array
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                            matchLabels:
                              additionalProperties:
                                type: string
                              description: >-
                                matchLabels is a map of {key,value} pairs. A single {key,value} in the
                                matchLabels map is equivalent to an element of matchExpressions, whose key field is
                                "key", the operator is "In", and the values array contains only "value". The
                                requirements are ANDed.
                              type: object
                          type: object
                      type: object
                    type: array
                  forbiddenAnnotations:
                    description: Annotations that owners may not put on a namespace.
                    nullable: true
                    properties:
                      denied:
                        description: Keys refused by exact name.
                        items:
                          type: string
                        type: array
                      deniedRegex:
                        description: Keys matching this regular expression are refused.
                        nullable: true
                        type: string
                    type: object
                  forbiddenLabels:
                    description: Labels that owners may not put on a namespace.
                    nullable: true
                    properties:
                      denied:
                        description: Keys refused by exact name.
                        items:
                          type: string
                        type: array
                      deniedRegex:
                        description: Keys matching this regular expression are refused.
                        nullable: true
                        type: string
                    type: object
                  managedMetadataOnly:
                    default: false
                    description: Keeps only the metadata that the Tenant assigns on its namespaces.
                    type: boolean
                  quota:
                    description: The most namespaces that the tenant may have; unlimited if absent.
                    format: int64
                    minimum: 1.0
                    nullable: true
                    type: integer
                  requiredMetadata:
                    description: Labels and annotations that every namespace must carry.
                    nullable: true
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Each required annotation, with a regular expression for its value.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Each required label, with a regular expression for its value.
                        type: object
                    type: object
                type: object
              networkPolicies:
                description: NetworkPolicies kept in every namespace.
                nullable: true
                properties:
                  items:
                    description: Each entry becomes one NetworkPolicy in each namespace.
                    items:
                      description: NetworkPolicySpec provides the specification of a NetworkPolicy
                      properties:
                        egress:
                          description: >-
                            egress is a list of egress rules to be applied to the selected pods. Outgoing
                            traffic is allowed if there are no NetworkPolicies selecting the pod (and cluster
                            policy otherwise allows the traffic), OR if the traffic matches at least one
                            egress rule across all of the NetworkPolicy objects whose podSelector matches the
                            pod. If this field is empty then this NetworkPolicy limits all outgoing traffic (and
                            serves solely to ensure that the pods it selects are isolated by default). This
                            field is beta-level in 1.8
                          items:
                            description: >-
                              NetworkPolicyEgressRule describes a particular set of traffic that is allowed
                              out of pods matched by a NetworkPolicySpec's podSelector. The traffic must match
                              both ports and to. This type is beta-level in 1.8
                            properties:
                              ports:
                                description: >-
                                  ports is a list of destination ports for outgoing traffic. Each item in this
                                  list is combined using a logical OR. If this field is empty or missing, this rule
                                  matches all ports (traffic not restricted by port). If this field is present and
                                  contains at least one item, then this rule allows traffic only if the traffic
                                  matches at least one port in the list.
                                items:
                                  description: NetworkPolicyPort describes a port to allow traffic on
                                  properties:
                                    endPort:
                                      description: >-
                                        endPort indicates that the range of ports from port to endPort if set,
                                        inclusive, should be allowed by the policy. This field cannot be defined if the port
                                        field is not defined or if the port field is defined as a named (string) port. The
                                        endPort must be equal or greater than port.
                                      format: int32
                                      maximum: 2147483647.0
                                      minimum: -2147483648.0
                                      type: integer
                                    port:
                                      description: >-
                                        port represents the port on the given protocol. This can either be a numerical
                                        or named port on a pod. If this field is not provided, this matches all port
                                        names and numbers. If present, only traffic on the specified protocol AND port will
                                        be matched.
                                      maximum: 2147483647.0
                                      minimum: -2147483648.0
                                      nullable: true
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      description: >-
                                        protocol represents the protocol (TCP, UDP, or SCTP) which traffic must match.
                                        If not specified, this field defaults to TCP.
                                      type: string
                                  type: object
                                type: array
                              to:
                                description: >-
                                  to is a list of destinations for outgoing traffic of pods selected for this
                                  rule. Items in this list are combined using a logical OR operation. If this field is
                                  empty or missing, this rule matches all destinations (traffic not restricted by
                                  destination). If this field is present and contains at least one item, this rule
                                  allows traffic only if the traffic matches at least one item in the to list.
                                items:
                                  description: >-
                                    NetworkPolicyPeer describes a peer to allow traffic to/from. Only certain
                                    combinations of fields are allowed
                                  properties:
                                    ipBlock:
                                      description: >-
                                        ipBlock defines policy on a particular IPBlock. If this field is set then
                                        neither of the other fields can be.
                                      properties:
                                        cidr:
                                          description: >-
                                            cidr is a string representing the IPBlock Valid examples are "192.168.1.0/24"
                                            or "2001:db8::/64"
                                          type: string
                                        except:
                                          description: >-
                                            except is a slice of CIDRs that should not be included within an IPBlock Valid
                                            examples are "192.168.1.0/24" or "2001:db8::/64" Except values will be rejected
                                            if they are outside the cidr range
                                          items:
                                            type: string
                                          type: array
                                      required:
                                      - cidr
                                      type: object
                                    namespaceSelector:
                                      description: |-
                                        namespaceSelector selects namespaces using cluster-scoped labels. This field follows standard label selector semantics; if present but empty, it selects all namespaces.

                                        If podSelector is also set, then the NetworkPolicyPeer as a whole selects the pods matching podSelector in the namespaces selected by namespaceSelector. Otherwise it selects all pods in the namespaces selected by namespaceSelector.
                                      properties:
                                        matchExpressions:
                                          description: >-
                                            matchExpressions is a list of label selector requirements. The requirements are
                                            ANDed.
                                          items:
                                            description: >-
                                              A label selector requirement is a selector that contains values, a key, and an
                                              operator that relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key that the selector applies to.
                                                type: string
                                              operator:
                                                description: >-
                                                  operator represents a key's relationship to a set of values. Valid operators
                                                  are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: >-
                                                  values is an array of string values. If the operator is In or NotIn, the values
                                                  array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                                  array must be empty. This array is replaced during a strategic merge patch.
                                                items:
                                                  type: string
                                                type: array
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: >-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the
                                            matchLabels map is equivalent to an element of matchExpressions, whose key field is
                                            "key", the operator is "In", and the values array contains only "value". The
                                            requirements are ANDed.
                                          type: object
                                      type: object
                                    podSelector:
                                      description: |-
                                        podSelector is a label selector which selects pods. This field follows standard label selector semantics; if present but empty, it selects all pods.

                                        If namespaceSelector is also set, then the NetworkPolicyPeer as a whole selects the pods matching podSelector in the Namespaces selected by NamespaceSelector. Otherwise it selects the pods matching podSelector in the policy's own namespace.
                                      properties:
                                        matchExpressions:
                                          description: >-
                                            matchExpressions is a list of label selector requirements. The requirements are
                                            ANDed.
                                          items:
                                            description: >-
                                              A label selector requirement is a selector that contains values, a key, and an
                                              operator that relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key that the selector applies to.
                                                type: string
                                              operator:
                                                description: >-
                                                  operator represents a key's relationship to a set of values. Valid operators
                                                  are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: >-
                                                  values is an array of string values. If the operator is In or NotIn, the values
                                                  array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                                  array must be empty. This array is replaced during a strategic merge patch.
                                                items:
                                                  type: string
                                                type: array
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: >-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the
                                            matchLabels map is equivalent to an element of matchExpressions, whose key field is
                                            "key", the operator is "In", and the values array contains only "value". The
                                            requirements are ANDed.
                                          type: object
                                      type: object
                                  type: object
                                type: array
                            type: object
                          type: array
                        ingress:
                          description: >-
                            ingress is a list of ingress rules to be applied to the selected pods. Traffic
                            is allowed to a pod if there are no NetworkPolicies selecting the pod (and
                            cluster policy otherwise allows the traffic), OR if the traffic source is the pod's
                            local node, OR if the traffic matches at least one ingress rule across all of the
                            NetworkPolicy objects whose podSelector matches the pod. If this field is empty
                            then this NetworkPolicy does not allow any traffic (and serves solely to ensure that
                            the pods it selects are isolated by default)
                          items:
                            description: >-
                              NetworkPolicyIngressRule describes a particular set of traffic that is allowed
                              to the pods matched by a NetworkPolicySpec's podSelector. The traffic must match
                              both ports and from.
                            properties:
                              from:
                                description: >-
                                  from is a list of sources which should be able to access the pods selected for
                                  this rule. Items in this list are combined using a logical OR operation. If this
                                  field is empty or missing, this rule matches all sources (traffic not restricted
                                  by source). If this field is present and contains at least one item, this rule
                                  allows traffic only if the traffic matches at least one item in the from list.
                                items:
                                  description: >-
                                    NetworkPolicyPeer describes a peer to allow traffic to/from. Only certain
                                    combinations of fields are allowed
                                  properties:
                                    ipBlock:
                                      description: >-
                                        ipBlock defines policy on a particular IPBlock. If this field is set then
                                        neither of the other fields can be.
                                      properties:
                                        cidr:
                                          description: >-
                                            cidr is a string representing the IPBlock Valid examples are "192.168.1.0/24"
                                            or "2001:db8::/64"
                                          type: string
                                        except:
                                          description: >-
                                            except is a slice of CIDRs that should not be included within an IPBlock Valid
                                            examples are "192.168.1.0/24" or "2001:db8::/64" Except values will be rejected
                                            if they are outside the cidr range
                                          items:
                                            type: string
                                          type: array
                                      required:
                                      - cidr
                                      type: object
                                    namespaceSelector:
                                      description: |-
                                        namespaceSelector selects namespaces using cluster-scoped labels. This field follows standard label selector semantics; if present but empty, it selects all namespaces.

                                        If podSelector is also set, then the NetworkPolicyPeer as a whole selects the pods matching podSelector in the namespaces selected by namespaceSelector. Otherwise it selects all pods in the namespaces selected by namespaceSelector.
                                      properties:
                                        matchExpressions:
                                          description: >-
                                            matchExpressions is a list of label selector requirements. The requirements are
                                            ANDed.
                                          items:
                                            description: >-
                                              A label selector requirement is a selector that contains values, a key, and an
                                              operator that relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key that the selector applies to.
                                                type: string
                                              operator:
                                                description: >-
                                                  operator represents a key's relationship to a set of values. Valid operators
                                                  are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: >-
                                                  values is an array of string values. If the operator is In or NotIn, the values
                                                  array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                                  array must be empty. This array is replaced during a strategic merge patch.
                                                items:
                                                  type: string
                                                type: array
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: >-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the
                                            matchLabels map is equivalent to an element of matchExpressions, whose key field is
                                            "key", the operator is "In", and the values array contains only "value". The
                                            requirements are ANDed.
                                          type: object
                                      type: object
                                    podSelector:
                                      description: |-
                                        podSelector is a label selector which selects pods. This field follows standard label selector semantics; if present but empty, it selects all pods.

                                        If namespaceSelector is also set, then the NetworkPolicyPeer as a whole selects the pods matching podSelector in the Namespaces selected by NamespaceSelector. Otherwise it selects the pods matching podSelector in the policy's own namespace.
                                      properties:
                                        matchExpressions:
                                          description: >-
                                            matchExpressions is a list of label selector requirements. The requirements are
                                            ANDed.
                                          items:
                                            description: >-
                                              A label selector requirement is a selector that contains values, a key, and an
                                              operator that relates the key and values.
                                            properties:
                                              key:
                                                description: key is the label key that the selector applies to.
                                                type: string
                                              operator:
                                                description: >-
                                                  operator represents a key's relationship to a set of values. Valid operators
                                                  are In, NotIn, Exists and DoesNotExist.
                                                type: string
                                              values:
                                                description: >-
                                                  values is an array of string values. If the operator is In or NotIn, the values
                                                  array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                                  array must be empty. This array is replaced during a strategic merge patch.
                                                items:
                                                  type: string
                                                type: array
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          description: >-
                                            matchLabels is a map of {key,value} pairs. A single {key,value} in the
                                            matchLabels map is equivalent to an element of matchExpressions, whose key field is
                                            "key", the operator is "In", and the values array contains only "value". The
                                            requirements are ANDed.
                                          type: object
                                      type: object
                                  type: object
                                type: array
                              ports:
                                description: >-
                                  ports is a list of ports which should be made accessible on the pods selected
                                  for this rule. Each item in this list is combined using a logical OR. If this
                                  field is empty or missing, this rule matches all ports (traffic not restricted by
                                  port). If this field is present and contains at least one item, then this rule
                                  allows traffic only if the traffic matches at least one port in the list.
                                items:
                                  description: NetworkPolicyPort describes a port to allow traffic on
                                  properties:
                                    endPort:
                                      description: >-
                                        endPort indicates that the range of ports from port to endPort if set,
                                        inclusive, should be allowed by the policy. This field cannot be defined if the port
                                        field is not defined or if the port field is defined as a named (string) port. The
                                        endPort must be equal or greater than port.
                                      format: int32
                                      maximum: 2147483647.0
                                      minimum: -2147483648.0
                                      type: integer
                                    port:
                                      description: >-
                                        port represents the port on the given protocol. This can either be a numerical
                                        or named port on a pod. If this field is not provided, this matches all port
                                        names and numbers. If present, only traffic on the specified protocol AND port will
                                        be matched.
                                      maximum: 2147483647.0
                                      minimum: -2147483648.0
                                      nullable: true
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      description: >-
                                        protocol represents the protocol (TCP, UDP, or SCTP) which traffic must match.
                                        If not specified, this field defaults to TCP.
                                      type: string
                                  type: object
                                type: array
                            type: object
                          type: array
                        podSelector:
                          description: >-
                            podSelector selects the pods to which this NetworkPolicy object applies. The
                            array of rules is applied to any pods selected by this field. An empty selector
                            matches all pods in the policy's namespace. Multiple network policies can select the
                            same set of pods. In this case, the ingress rules for each are combined
                            additively. This field is optional. If it is not specified, it defaults to an empty
                            selector.
                          properties:
                            matchExpressions:
                              description: >-
                                matchExpressions is a list of label selector requirements. The requirements are
                                ANDed.
                              items:
                                description: >-
                                  A label selector requirement is a selector that contains values, a key, and an
                                  operator that relates the key and values.
                                properties:
                                  key:
                                    description: key is the label key that the selector applies to.
                                    type: string
                                  operator:
                                    description: >-
                                      operator represents a key's relationship to a set of values. Valid operators
                                      are In, NotIn, Exists and DoesNotExist.
                                    type: string
                                  values:
                                    description: >-
                                      values is an array of string values. If the operator is In or NotIn, the values
                                      array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                      array must be empty. This array is replaced during a strategic merge patch.
                                    items:
                                      type: string
                                    type: array
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                            matchLabels:
                              additionalProperties:
                                type: string
                              description: >-
                                matchLabels is a map of {key,value} pairs. A single {key,value} in the
                                matchLabels map is equivalent to an element of matchExpressions, whose key field is
                                "key", the operator is "In", and the values array contains only "value". The
                                requirements are ANDed.
                              type: object
                          type: object
                        policyTypes:
                          description: >-
                            policyTypes is a list of rule types that the NetworkPolicy relates to. Valid
                            options are ["Ingress"], ["Egress"], or ["Ingress", "Egress"]. If this field is not
                            specified, it will default based on the existence of ingress or egress rules;
                            policies that contain an egress section are assumed to affect egress, and all
                            policies (whether or not they contain an ingress section) are assumed to affect
                            ingress. If you want to write an egress-only policy, you must explicitly specify
                            policyTypes [ "Egress" ]. Likewise, if you want to write a policy that specifies that
                            no egress is allowed, you must specify a policyTypes value that include "Egress"
                            (since such a policy would not include an egress section and would otherwise
                            default to just [ "Ingress" ]). This field is beta-level in 1.8
                          items:
                            type: string
                          type: array
                      type: object
                    type: array
                type: object
              nodeSelector:
                additionalProperties:
                  type: string
                description: Labels of the nodes that the tenant's Pods run on.
                type: object
              owners:
                description: The subjects that create and administer the tenant's namespaces.
                items:
                  description: An owner written in the Tenant itself.
                  properties:
                    annotations:
                      additionalProperties:
                        type: string
                      description: Annotations for the owner's RoleBindings.
                      type: object
                    clusterRoles:
                      default:
                      - admin
                      - capsule-namespace-deleter
                      description: ClusterRoles bound to the owner in each namespace of the tenant.
                      items:
                        type: string
                      type: array
                    kind:
                      description: What the name refers to.
                      enum:
                      - User
                      - Group
                      - ServiceAccount
                      type: string
                    labels:
                      additionalProperties:
                        type: string
                      description: Labels for the owner's RoleBindings.
                      type: object
                    name:
                      description: The name of the user, group or service account.
                      type: string
                    proxySettings:
                      description: Cluster-scoped kinds that the owner may reach through the proxy.
                      items:
                        description: Operations granted on one cluster-scoped kind.
                        properties:
                          kind:
                            description: The kind that is opened up.
                            enum:
                            - Nodes
                            - StorageClasses
                            - IngressClasses
                            - PriorityClasses
                            - RuntimeClasses
                            - PersistentVolumes
                            type: string
                          operations:
                            description: What the owner may do with it.
                            items:
                              description: An operation that the proxy can grant.
                              enum:
                              - List
                              - Update
                              - Delete
                              type: string
                            type: array
                        required:
                        - kind
                        - operations
                        type: object
                      type: array
                  required:
                  - kind
                  - name
                  type: object
                type: array
              permissions:
                description: Further ways to become an owner.
                nullable: true
                properties:
                  allowOwnerPromotion:
                    default: true
                    description: Lets owners promote the tenant's service accounts to owners.
                    type: boolean
                  matchOwners:
                    description: A TenantOwner that matches any of these selectors owns the tenant.
                    items:
                      description: >-
                        A label selector is a label query over a set of resources. The result of
                        matchLabels and matchExpressions are ANDed. An empty label selector matches all
                        objects. A null label selector matches no objects.
                      properties:
                        matchExpressions:
                          description: >-
                            matchExpressions is a list of label selector requirements. The requirements are
                            ANDed.
                          items:
                            description: >-
                              A label selector requirement is a selector that contains values, a key, and an
                              operator that relates the key and values.
                            properties:
                              key:
                                description: key is the label key that the selector applies to.
                                type: string
                              operator:
                                description: >-
                                  operator represents a key's relationship to a set of values. Valid operators
                                  are In, NotIn, Exists and DoesNotExist.
                                type: string
                              values:
                                description: >-
                                  values is an array of string values. If the operator is In or NotIn, the values
                                  array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                  array must be empty. This array is replaced during a strategic merge patch.
                                items:
                                  type: string
                                type: array
                            required:
                            - key
                            - operator
                            type: object
                          type: array
                        matchLabels:
                          additionalProperties:
                            type: string
                          description: >-
                            matchLabels is a map of {key,value} pairs. A single {key,value} in the
                            matchLabels map is equivalent to an element of matchExpressions, whose key field is
                            "key", the operator is "In", and the values array contains only "value". The
                            requirements are ANDed.
                          type: object
                      type: object
                    type: array
                  promotions:
                    description: Another place to set `allowOwnerPromotion`.
                    nullable: true
                    properties:
                      allowOwnerPromotion:
                        description: >-
                          False forbids promotion to owner, whatever `permissions.allowOwnerPromotion`
                          says.
                        nullable: true
                        type: boolean
                    type: object
                type: object
              podOptions:
                description: Settings for the tenant's Pods.
                nullable: true
                properties:
                  additionalMetadata:
                    description: Labels and annotations put on every Pod.
                    nullable: true
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations to set.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels to set.
                        type: object
                    type: object
                type: object
              preventDeletion:
                default: false
                description: Refuses deletion of the Tenant.
                type: boolean
              priorityClasses:
                description: The PriorityClasses that Pods may use.
                nullable: true
                properties:
                  allowed:
                    description: Exact names that are allowed.
                    items:
                      type: string
                    type: array
                  allowedRegex:
                    description: Names matching this regular expression are allowed.
                    nullable: true
                    type: string
                  default:
                    description: The class given to objects that name none.
                    nullable: true
                    type: string
                  matchExpressions:
                    description: >-
                      matchExpressions is a list of label selector requirements. The requirements are
                      ANDed.
                    items:
                      description: >-
                        A label selector requirement is a selector that contains values, a key, and an
                        operator that relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies to.
                          type: string
                        operator:
                          description: >-
                            operator represents a key's relationship to a set of values. Valid operators
                            are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: >-
                            values is an array of string values. If the operator is In or NotIn, the values
                            array must be non-empty. If the operator is Exists or DoesNotExist, the values
                            array must be empty. This array is replaced during a strategic merge patch.
                          items:
                            type: string
                          type: array
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: >-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the
                      matchLabels map is equivalent to an element of matchExpressions, whose key field is
                      "key", the operator is "In", and the values array contains only "value". The
                      requirements are ANDed.
                    type: object
                type: object
              resourceQuotas:
                description: ResourceQuotas kept in every namespace.
                nullable: true
                properties:
                  items:
                    description: Each entry becomes one ResourceQuota in each namespace.
                    items:
                      description: ResourceQuotaSpec defines the desired hard limits to enforce for Quota.
                      properties:
                        hard:
                          additionalProperties:
                            description: |-
                              Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                              The serialization format is:

                              ``` <quantity>        ::= <signedNumber><suffix>

                              	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                              <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                              	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                              <decimalSI>       ::= m | "" | k | M | G | T | P | E

                              	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                              <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                              No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                              When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                              Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                              - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                              The sign will be omitted unless the number is negative.

                              Examples:

                              - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                              Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                              Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                              This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                            x-kubernetes-int-or-string: true
                          description: "hard is the set of desired hard limits for each named resource. More info: https://kubernetes.io/docs/concepts/policy/resource-quotas/"
                          type: object
                        scopeSelector:
                          description: >-
                            scopeSelector is also a collection of filters like scopes that must match each
                            object tracked by a quota but expressed using ScopeSelectorOperator in
                            combination with possible values. For a resource to match, both scopes AND scopeSelector
                            (if specified in spec), must be matched.
                          properties:
                            matchExpressions:
                              description: A list of scope selector requirements by scope of the resources.
                              items:
                                description: >-
                                  A scoped-resource selector requirement is a selector that contains values, a
                                  scope name, and an operator that relates the scope name and values.
                                properties:
                                  operator:
                                    description: >-
                                      Represents a scope's relationship to a set of values. Valid operators are In,
                                      NotIn, Exists, DoesNotExist.
                                    type: string
                                  scopeName:
                                    description: The name of the scope that the selector applies to.
                                    type: string
                                  values:
                                    description: >-
                                      An array of string values. If the operator is In or NotIn, the values array
                                      must be non-empty. If the operator is Exists or DoesNotExist, the values array must
                                      be empty. This array is replaced during a strategic merge patch.
                                    items:
                                      type: string
                                    type: array
                                required:
                                - operator
                                - scopeName
                                type: object
                              type: array
                          type: object
                        scopes:
                          description: >-
                            A collection of filters that must match each object tracked by a quota. If not
                            specified, the quota matches all objects.
                          items:
                            type: string
                          type: array
                      type: object
                    type: array
                  scope:
                    default: Tenant
                    description: Whether the limits hold for the tenant as a whole or for each namespace.
                    enum:
                    - Tenant
                    - Namespace
                    type: string
                type: object
              rules:
                description: Policies for chosen namespaces and subjects, applied in order.
                items:
                  description: A policy for some of a tenant's namespaces.
                  properties:
                    audience:
                      description: The subjects whose requests the rule covers; everyone if empty.
                      items:
                        description: Someone whose requests a rule covers.
                        properties:
                          kind:
                            description: What the name refers to.
                            enum:
                            - User
                            - Group
                            - ServiceAccount
                            - Custom
                            type: string
                          name:
                            description: The name of the subject or, for Custom, of a predefined set of subjects.
                            type: string
                        required:
                        - kind
                        - name
                        type: object
                      type: array
                    enforce:
                      description: What the rule allows, denies or audits.
                      nullable: true
                      properties:
                        action:
                          default: deny
                          description: What a match leads to.
                          enum:
                          - allow
                          - deny
                          - audit
                          type: string
                        conditions:
                          description: The block applies only to writes for which all of these hold.
                          items:
                            description: A test of the write, in CEL.
                            properties:
                              expression:
                                description: A boolean expression over `object`, `request` and, for volume rules, `volume`.
                                type: string
                              name:
                                description: "What messages call it: a DNS label, unique in its list."
                                nullable: true
                                type: string
                            required:
                            - expression
                            type: object
                          type: array
                        devices:
                          description: Matches the device classes of ResourceClaims and their templates.
                          properties:
                            classes:
                              description: "DeviceClasses to match: 1 to 64 entries."
                              items:
                                description: Matches a DeviceClass by name, by labels, or by either.
                                properties:
                                  exact:
                                    description: Strings that match as a whole.
                                    items:
                                      type: string
                                    minItems: 1
                                    type: array
                                  exp:
                                    description: A regular expression, not anchored.
                                    minLength: 1
                                    nullable: true
                                    type: string
                                  negate:
                                    default: false
                                    description: Inverts the result.
                                    type: boolean
                                  selector:
                                    description: Selects classes by their labels. `negate` does not invert it.
                                    nullable: true
                                    properties:
                                      matchExpressions:
                                        description: >-
                                          matchExpressions is a list of label selector requirements. The requirements are
                                          ANDed.
                                        items:
                                          description: >-
                                            A label selector requirement is a selector that contains values, a key, and an
                                            operator that relates the key and values.
                                          properties:
                                            key:
                                              description: key is the label key that the selector applies to.
                                              type: string
                                            operator:
                                              description: >-
                                                operator represents a key's relationship to a set of values. Valid operators
                                                are In, NotIn, Exists and DoesNotExist.
                                              type: string
                                            values:
                                              description: >-
                                                values is an array of string values. If the operator is In or NotIn, the values
                                                array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                                array must be empty. This array is replaced during a strategic merge patch.
                                              items:
                                                type: string
                                              type: array
                                          required:
                                          - key
                                          - operator
                                          type: object
                                        type: array
                                      matchLabels:
                                        additionalProperties:
                                          type: string
                                        description: >-
                                          matchLabels is a map of {key,value} pairs. A single {key,value} in the
                                          matchLabels map is equivalent to an element of matchExpressions, whose key field is
                                          "key", the operator is "In", and the values array contains only "value". The
                                          requirements are ANDed.
                                        type: object
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              nullable: true
                              type: array
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        ingress:
                          description: Matches the hostnames of Ingresses, Gateways and routes.
                          nullable: true
                          properties:
                            hostnames:
                              description: Hostnames to match.
                              items:
                                description: Matches a string by exact value, by pattern, or by either.
                                properties:
                                  exact:
                                    description: Strings that match as a whole.
                                    items:
                                      type: string
                                    minItems: 1
                                    type: array
                                  exp:
                                    description: A regular expression, not anchored.
                                    minLength: 1
                                    nullable: true
                                    type: string
                                  negate:
                                    default: false
                                    description: Inverts the result.
                                    type: boolean
                                type: object
                              minItems: 1
                              type: array
                            types:
                              description: The kinds covered.
                              items:
                                description: A kind that carries hostnames.
                                enum:
                                - Ingress
                                - Route
                                - ListenerSet
                                - HTTPRoute
                                - Gateway
                                - TLSRoute
                                - GRPCRoute
                                type: string
                              minItems: 1
                              type: array
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        metadata:
                          description: Matches labels and annotations.
                          items:
                            description: Policies for the labels and annotations of some kinds.
                            properties:
                              annotations:
                                additionalProperties:
                                  description: The policy for one label or annotation.
                                  properties:
                                    default:
                                      description: A value set when the key is missing.
                                      nullable: true
                                      type: string
                                    managed:
                                      description: A value that is always set, replacing any other.
                                      nullable: true
                                      type: string
                                    required:
                                      default: false
                                      description: Whether the key must be present.
                                      type: boolean
                                    values:
                                      description: The values that the action applies to.
                                      items:
                                        description: Matches a string by exact value, by pattern, or by either.
                                        properties:
                                          exact:
                                            description: Strings that match as a whole.
                                            items:
                                              type: string
                                            minItems: 1
                                            type: array
                                          exp:
                                            description: A regular expression, not anchored.
                                            minLength: 1
                                            nullable: true
                                            type: string
                                          negate:
                                            default: false
                                            description: Inverts the result.
                                            type: boolean
                                        type: object
                                      type: array
                                  type: object
                                description: A policy for each annotation key.
                                type: object
                              apiGroups:
                                description: The API groups of the kinds.
                                items:
                                  type: string
                                type: array
                              kinds:
                                description: The kinds covered.
                                items:
                                  minLength: 1
                                  type: string
                                minItems: 1
                                type: array
                              labels:
                                additionalProperties:
                                  description: The policy for one label or annotation.
                                  properties:
                                    default:
                                      description: A value set when the key is missing.
                                      nullable: true
                                      type: string
                                    managed:
                                      description: A value that is always set, replacing any other.
                                      nullable: true
                                      type: string
                                    required:
                                      default: false
                                      description: Whether the key must be present.
                                      type: boolean
                                    values:
                                      description: The values that the action applies to.
                                      items:
                                        description: Matches a string by exact value, by pattern, or by either.
                                        properties:
                                          exact:
                                            description: Strings that match as a whole.
                                            items:
                                              type: string
                                            minItems: 1
                                            type: array
                                          exp:
                                            description: A regular expression, not anchored.
                                            minLength: 1
                                            nullable: true
                                            type: string
                                          negate:
                                            default: false
                                            description: Inverts the result.
                                            type: boolean
                                        type: object
                                      type: array
                                  type: object
                                description: A policy for each label key.
                                type: object
                            required:
                            - kinds
                            type: object
                          type: array
                        network:
                          description: Matches NetworkPolicies.
                          nullable: true
                          properties:
                            policies:
                              description: Matches the addresses that NetworkPolicies grant.
                              nullable: true
                              properties:
                                egress:
                                  description: Matches the destinations of outgoing traffic.
                                  nullable: true
                                  properties:
                                    cidrs:
                                      description: >-
                                        At most 64 distinct CIDR ranges, each with its length. With none, nothing is
                                        constrained.
                                      items:
                                        type: string
                                      nullable: true
                                      type: array
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                ingress:
                                  description: Matches the sources of incoming traffic.
                                  nullable: true
                                  properties:
                                    cidrs:
                                      description: >-
                                        At most 64 distinct CIDR ranges, each with its length. With none, nothing is
                                        constrained.
                                      items:
                                        type: string
                                      nullable: true
                                      type: array
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        services:
                          description: Matches Services.
                          nullable: true
                          properties:
                            externalIPs:
                              description: Matches the external addresses of Services of any type.
                              nullable: true
                              properties:
                                cidrs:
                                  description: >-
                                    Addresses and CIDR ranges. With none, a deny matches every address, and other
                                    actions none.
                                  items:
                                    type: string
                                  nullable: true
                                  type: array
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            externalNames:
                              description: Matches the targets of ExternalName Services.
                              nullable: true
                              properties:
                                hostnames:
                                  description: Hostnames to match.
                                  items:
                                    description: Matches a string by exact value, by pattern, or by either.
                                    properties:
                                      exact:
                                        description: Strings that match as a whole.
                                        items:
                                          type: string
                                        minItems: 1
                                        type: array
                                      exp:
                                        description: A regular expression, not anchored.
                                        minLength: 1
                                        nullable: true
                                        type: string
                                      negate:
                                        default: false
                                        description: Inverts the result.
                                        type: boolean
                                    type: object
                                  type: array
                              type: object
                            loadBalancers:
                              description: Matches the addresses of LoadBalancer Services.
                              nullable: true
                              properties:
                                cidrs:
                                  description: Address ranges to match.
                                  items:
                                    type: string
                                  type: array
                              type: object
                            nodePorts:
                              description: Matches node ports.
                              nullable: true
                              properties:
                                ports:
                                  description: Port ranges to match.
                                  items:
                                    description: A range of ports, both ends included.
                                    properties:
                                      from:
                                        description: The lowest port.
                                        format: int32
                                        maximum: 65535.0
                                        minimum: 1.0
                                        type: integer
                                      to:
                                        description: The highest port.
                                        format: int32
                                        maximum: 65535.0
                                        minimum: 1.0
                                        type: integer
                                    required:
                                    - from
                                    - to
                                    type: object
                                  type: array
                              type: object
                            types:
                              description: Service types to match.
                              items:
                                description: The type of a Service.
                                enum:
                                - ClusterIP
                                - NodePort
                                - LoadBalancer
                                - ExternalName
                                type: string
                              type: array
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        storage:
                          description: Matches the volumes that PersistentVolumeClaims name.
                          nullable: true
                          properties:
                            volumes:
                              description: "PersistentVolumes of no Tenant that a claim may name: at most 64 entries."
                              items:
                                description: Matches a PersistentVolume by its labels.
                                properties:
                                  name:
                                    description: "What messages call this entry: a DNS label, unique in its list."
                                    nullable: true
                                    type: string
                                  selector:
                                    description: Required. An empty one matches every volume.
                                    nullable: true
                                    properties:
                                      matchExpressions:
                                        description: Requirements on its labels.
                                        items:
                                          description: >-
                                            A label selector requirement is a selector that contains values, a key, and an
                                            operator that relates the key and values.
                                          properties:
                                            key:
                                              description: key is the label key that the selector applies to.
                                              type: string
                                            operator:
                                              description: >-
                                                operator represents a key's relationship to a set of values. Valid operators
                                                are In, NotIn, Exists and DoesNotExist.
                                              type: string
                                            values:
                                              description: >-
                                                values is an array of string values. If the operator is In or NotIn, the values
                                                array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                                array must be empty. This array is replaced during a strategic merge patch.
                                              items:
                                                type: string
                                              type: array
                                          required:
                                          - key
                                          - operator
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        type: array
                                      matchLabels:
                                        additionalProperties:
                                          type: string
                                        description: Labels that it must have.
                                        nullable: true
                                        type: object
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              type: array
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        workloads:
                          description: Matches Pods.
                          nullable: true
                          properties:
                            disruptionBudgets:
                              description: Limits on the PodDisruptionBudgets that select the targeted Pods and templates.
                              nullable: true
                              properties:
                                allowOverlap:
                                  description: |-
                                    Whether several budgets may select one workload. Allow matches the workloads that comply,
                                    and deny and audit those that do not.
                                  nullable: true
                                  type: boolean
                                evictableReplicas:
                                  description: |-
                                    How many of a controller's replicas each budget must let go at once; matched in the same
                                    way. Needs the target deployment, statefulset, replicaset or replicationcontroller.
                                  nullable: true
                                  properties:
                                    max:
                                      description: The most that matches.
                                      format: int64
                                      nullable: true
                                      type: integer
                                    min:
                                      description: The least that matches.
                                      format: int64
                                      nullable: true
                                      type: integer
                                  type: object
                                  x-kubernetes-preserve-unknown-fields: true
                                unhealthyPodEvictionPolicies:
                                  description: >-
                                    AlwaysAllow or IfHealthyBudget, to match. A budget that names none has
                                    IfHealthyBudget.
                                  items:
                                    type: string
                                  type: array
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            placement:
                              description: Scheduling settings to match.
                              properties:
                                affinity:
                                  description: Terms of node affinity, Pod affinity and Pod anti-affinity to match.
                                  items:
                                    description: >-
                                      Matches one affinity term. The fields for node terms and those for Pod terms
                                      exclude each other.
                                    properties:
                                      fieldRequirements:
                                        description: Each of a node term's matchFields must match one of these.
                                        items:
                                          description: Matches one requirement of a selector.
                                          properties:
                                            key:
                                              description: Its key.
                                              nullable: true
                                              properties:
                                                exact:
                                                  description: Strings that match as a whole.
                                                  items:
                                                    type: string
                                                  minItems: 1
                                                  type: array
                                                exp:
                                                  description: A regular expression, not anchored.
                                                  minLength: 1
                                                  nullable: true
                                                  type: string
                                                negate:
                                                  default: false
                                                  description: Inverts the result.
                                                  type: boolean
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                            operators:
                                              description: In, NotIn, Exists or DoesNotExist; for nodes also Gt or Lt.
                                              items:
                                                type: string
                                              type: array
                                            values:
                                              description: Each of its values.
                                              nullable: true
                                              properties:
                                                exact:
                                                  description: Strings that match as a whole.
                                                  items:
                                                    type: string
                                                  minItems: 1
                                                  type: array
                                                exp:
                                                  description: A regular expression, not anchored.
                                                  minLength: 1
                                                  nullable: true
                                                  type: string
                                                negate:
                                                  default: false
                                                  description: Inverts the result.
                                                  type: boolean
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        type: array
                                      labelSelector:
                                        description: A Pod term's selector of Pods.
                                        nullable: true
                                        properties:
                                          required:
                                            description: Whether the selector must have a requirement.
                                            nullable: true
                                            type: boolean
                                          requirements:
                                            description: Each of the selector's requirements must match one of these.
                                            items:
                                              description: Matches one requirement of a selector.
                                              properties:
                                                key:
                                                  description: Its key.
                                                  nullable: true
                                                  properties:
                                                    exact:
                                                      description: Strings that match as a whole.
                                                      items:
                                                        type: string
                                                      minItems: 1
                                                      type: array
                                                    exp:
                                                      description: A regular expression, not anchored.
                                                      minLength: 1
                                                      nullable: true
                                                      type: string
                                                    negate:
                                                      default: false
                                                      description: Inverts the result.
                                                      type: boolean
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                operators:
                                                  description: In, NotIn, Exists or DoesNotExist; for nodes also Gt or Lt.
                                                  items:
                                                    type: string
                                                  type: array
                                                values:
                                                  description: Each of its values.
                                                  nullable: true
                                                  properties:
                                                    exact:
                                                      description: Strings that match as a whole.
                                                      items:
                                                        type: string
                                                      minItems: 1
                                                      type: array
                                                    exp:
                                                      description: A regular expression, not anchored.
                                                      minLength: 1
                                                      nullable: true
                                                      type: string
                                                    negate:
                                                      default: false
                                                      description: Inverts the result.
                                                      type: boolean
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                            type: array
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      modes:
                                        description: required or preferred.
                                        items:
                                          type: string
                                        type: array
                                      namespaceScope:
                                        description: SameNamespace, for a Pod term that stays in its Pod's namespace, or Any.
                                        nullable: true
                                        type: string
                                      namespaceSelector:
                                        description: A Pod term's selector of namespaces.
                                        nullable: true
                                        properties:
                                          required:
                                            description: Whether the selector must have a requirement.
                                            nullable: true
                                            type: boolean
                                          requirements:
                                            description: Each of the selector's requirements must match one of these.
                                            items:
                                              description: Matches one requirement of a selector.
                                              properties:
                                                key:
                                                  description: Its key.
                                                  nullable: true
                                                  properties:
                                                    exact:
                                                      description: Strings that match as a whole.
                                                      items:
                                                        type: string
                                                      minItems: 1
                                                      type: array
                                                    exp:
                                                      description: A regular expression, not anchored.
                                                      minLength: 1
                                                      nullable: true
                                                      type: string
                                                    negate:
                                                      default: false
                                                      description: Inverts the result.
                                                      type: boolean
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                operators:
                                                  description: In, NotIn, Exists or DoesNotExist; for nodes also Gt or Lt.
                                                  items:
                                                    type: string
                                                  type: array
                                                values:
                                                  description: Each of its values.
                                                  nullable: true
                                                  properties:
                                                    exact:
                                                      description: Strings that match as a whole.
                                                      items:
                                                        type: string
                                                      minItems: 1
                                                      type: array
                                                    exp:
                                                      description: A regular expression, not anchored.
                                                      minLength: 1
                                                      nullable: true
                                                      type: string
                                                    negate:
                                                      default: false
                                                      description: Inverts the result.
                                                      type: boolean
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                            type: array
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      namespaces:
                                        description: Each namespace that a Pod term lists.
                                        nullable: true
                                        properties:
                                          exact:
                                            description: Strings that match as a whole.
                                            items:
                                              type: string
                                            minItems: 1
                                            type: array
                                          exp:
                                            description: A regular expression, not anchored.
                                            minLength: 1
                                            nullable: true
                                            type: string
                                          negate:
                                            default: false
                                            description: Inverts the result.
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      requirements:
                                        description: Each of a node term's matchExpressions must match one of these.
                                        items:
                                          description: Matches one requirement of a selector.
                                          properties:
                                            key:
                                              description: Its key.
                                              nullable: true
                                              properties:
                                                exact:
                                                  description: Strings that match as a whole.
                                                  items:
                                                    type: string
                                                  minItems: 1
                                                  type: array
                                                exp:
                                                  description: A regular expression, not anchored.
                                                  minLength: 1
                                                  nullable: true
                                                  type: string
                                                negate:
                                                  default: false
                                                  description: Inverts the result.
                                                  type: boolean
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                            operators:
                                              description: In, NotIn, Exists or DoesNotExist; for nodes also Gt or Lt.
                                              items:
                                                type: string
                                              type: array
                                            values:
                                              description: Each of its values.
                                              nullable: true
                                              properties:
                                                exact:
                                                  description: Strings that match as a whole.
                                                  items:
                                                    type: string
                                                  minItems: 1
                                                  type: array
                                                exp:
                                                  description: A regular expression, not anchored.
                                                  minLength: 1
                                                  nullable: true
                                                  type: string
                                                negate:
                                                  default: false
                                                  description: Inverts the result.
                                                  type: boolean
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        type: array
                                      topologyKey:
                                        description: A Pod term's topology key.
                                        nullable: true
                                        properties:
                                          exact:
                                            description: Strings that match as a whole.
                                            items:
                                              type: string
                                            minItems: 1
                                            type: array
                                          exp:
                                            description: A regular expression, not anchored.
                                            minLength: 1
                                            nullable: true
                                            type: string
                                          negate:
                                            default: false
                                            description: Inverts the result.
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      types:
                                        description: nodeAffinity, podAffinity or podAntiAffinity.
                                        items:
                                          type: string
                                        type: array
                                      weight:
                                        description: Its weight. Needs modes to be preferred alone.
                                        nullable: true
                                        properties:
                                          max:
                                            description: The most that matches.
                                            format: int64
                                            nullable: true
                                            type: integer
                                          min:
                                            description: The least that matches.
                                            format: int64
                                            nullable: true
                                            type: integer
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: array
                                nodeSelector:
                                  description: Pairs of the node selector to match.
                                  items:
                                    description: Matches one pair of a node selector.
                                    properties:
                                      key:
                                        description: The label's key.
                                        nullable: true
                                        properties:
                                          exact:
                                            description: Strings that match as a whole.
                                            items:
                                              type: string
                                            minItems: 1
                                            type: array
                                          exp:
                                            description: A regular expression, not anchored.
                                            minLength: 1
                                            nullable: true
                                            type: string
                                          negate:
                                            default: false
                                            description: Inverts the result.
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      values:
                                        description: The label's value.
                                        nullable: true
                                        properties:
                                          exact:
                                            description: Strings that match as a whole.
                                            items:
                                              type: string
                                            minItems: 1
                                            type: array
                                          exp:
                                            description: A regular expression, not anchored.
                                            minLength: 1
                                            nullable: true
                                            type: string
                                          negate:
                                            default: false
                                            description: Inverts the result.
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: array
                                schedulers:
                                  description: Scheduler names to match.
                                  items:
                                    description: Matches a string by exact value, by pattern, or by either.
                                    properties:
                                      exact:
                                        description: Strings that match as a whole.
                                        items:
                                          type: string
                                        minItems: 1
                                        type: array
                                      exp:
                                        description: A regular expression, not anchored.
                                        minLength: 1
                                        nullable: true
                                        type: string
                                      negate:
                                        default: false
                                        description: Inverts the result.
                                        type: boolean
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: array
                                tolerations:
                                  description: Tolerations to match, those that Kubernetes adds included.
                                  items:
                                    description: Matches one toleration.
                                    properties:
                                      effects:
                                        description: NoSchedule, PreferNoSchedule, NoExecute, or "" for a toleration that names none.
                                        items:
                                          type: string
                                        type: array
                                      key:
                                        description: Its key, which may be empty.
                                        nullable: true
                                        properties:
                                          exact:
                                            description: Strings that match as a whole.
                                            items:
                                              type: string
                                            minItems: 1
                                            type: array
                                          exp:
                                            description: A regular expression, not anchored.
                                            minLength: 1
                                            nullable: true
                                            type: string
                                          negate:
                                            default: false
                                            description: Inverts the result.
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      operators:
                                        description: Equal or Exists. A toleration without one has Equal.
                                        items:
                                          type: string
                                        type: array
                                      tolerationSeconds:
                                        description: How long it lasts.
                                        nullable: true
                                        properties:
                                          allowUnlimited:
                                            description: Whether a toleration with no limit matches; true if absent.
                                            nullable: true
                                            type: boolean
                                          max:
                                            description: The most that matches.
                                            format: int64
                                            nullable: true
                                            type: integer
                                          min:
                                            description: The least that matches.
                                            format: int64
                                            nullable: true
                                            type: integer
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      values:
                                        description: Its value, which may be empty.
                                        nullable: true
                                        properties:
                                          exact:
                                            description: Strings that match as a whole.
                                            items:
                                              type: string
                                            minItems: 1
                                            type: array
                                          exp:
                                            description: A regular expression, not anchored.
                                            minLength: 1
                                            nullable: true
                                            type: string
                                          negate:
                                            default: false
                                            description: Inverts the result.
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: array
                                topologySpreadConstraints:
                                  description: Spread constraints to match.
                                  items:
                                    description: Matches one topology spread constraint.
                                    properties:
                                      labelSelector:
                                        description: The Pods that it counts.
                                        nullable: true
                                        properties:
                                          required:
                                            description: Whether the selector must have a requirement.
                                            nullable: true
                                            type: boolean
                                          requirements:
                                            description: Each of the selector's requirements must match one of these.
                                            items:
                                              description: Matches one requirement of a selector.
                                              properties:
                                                key:
                                                  description: Its key.
                                                  nullable: true
                                                  properties:
                                                    exact:
                                                      description: Strings that match as a whole.
                                                      items:
                                                        type: string
                                                      minItems: 1
                                                      type: array
                                                    exp:
                                                      description: A regular expression, not anchored.
                                                      minLength: 1
                                                      nullable: true
                                                      type: string
                                                    negate:
                                                      default: false
                                                      description: Inverts the result.
                                                      type: boolean
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                                operators:
                                                  description: In, NotIn, Exists or DoesNotExist; for nodes also Gt or Lt.
                                                  items:
                                                    type: string
                                                  type: array
                                                values:
                                                  description: Each of its values.
                                                  nullable: true
                                                  properties:
                                                    exact:
                                                      description: Strings that match as a whole.
                                                      items:
                                                        type: string
                                                      minItems: 1
                                                      type: array
                                                    exp:
                                                      description: A regular expression, not anchored.
                                                      minLength: 1
                                                      nullable: true
                                                      type: string
                                                    negate:
                                                      default: false
                                                      description: Inverts the result.
                                                      type: boolean
                                                  type: object
                                                  x-kubernetes-preserve-unknown-fields: true
                                              type: object
                                              x-kubernetes-preserve-unknown-fields: true
                                            type: array
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      maxSkew:
                                        description: Its maxSkew.
                                        nullable: true
                                        properties:
                                          max:
                                            description: The most that matches.
                                            format: int64
                                            nullable: true
                                            type: integer
                                          min:
                                            description: The least that matches.
                                            format: int64
                                            nullable: true
                                            type: integer
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      minDomains:
                                        description: Its minDomains, which is 1 when absent.
                                        nullable: true
                                        properties:
                                          max:
                                            description: The most that matches.
                                            format: int64
                                            nullable: true
                                            type: integer
                                          min:
                                            description: The least that matches.
                                            format: int64
                                            nullable: true
                                            type: integer
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      nodeAffinityPolicy:
                                        description: Honor or Ignore. A constraint without one has Honor.
                                        items:
                                          type: string
                                        type: array
                                      nodeTaintsPolicy:
                                        description: Honor or Ignore. A constraint without one has Ignore.
                                        items:
                                          type: string
                                        type: array
                                      topologyKey:
                                        description: Its topology key.
                                        nullable: true
                                        properties:
                                          exact:
                                            description: Strings that match as a whole.
                                            items:
                                              type: string
                                            minItems: 1
                                            type: array
                                          exp:
                                            description: A regular expression, not anchored.
                                            minLength: 1
                                            nullable: true
                                            type: string
                                          negate:
                                            default: false
                                            description: Inverts the result.
                                            type: boolean
                                        type: object
                                        x-kubernetes-preserve-unknown-fields: true
                                      whenUnsatisfiable:
                                        description: DoNotSchedule or ScheduleAnyway.
                                        items:
                                          type: string
                                        type: array
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: array
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            qosClasses:
                              description: Quality-of-service classes to match.
                              items:
                                type: string
                              type: array
                            registries:
                              description: Image references to match.
                              items:
                                description: Matches image references.
                                properties:
                                  exact:
                                    description: Strings that match as a whole.
                                    items:
                                      type: string
                                    minItems: 1
                                    type: array
                                  exp:
                                    description: A regular expression, not anchored.
                                    minLength: 1
                                    nullable: true
                                    type: string
                                  negate:
                                    default: false
                                    description: Inverts the result.
                                    type: boolean
                                  policy:
                                    description: The pull policies that an allowed image may use; any, if empty.
                                    items:
                                      type: string
                                    type: array
                                type: object
                              type: array
                            resources:
                              description: >-
                                Policies for requests and limits. They set amounts whatever the action, and
                                check them by it.
                              nullable: true
                              properties:
                                limits:
                                  additionalProperties:
                                    description: What becomes of one request or limit.
                                    properties:
                                      policy:
                                        description: |-
                                          Preserve leaves it alone, Default fills it in, and Remove deletes it. MatchRequest makes a
                                          limit equal to the request, and Ratio keeps it within a multiple of the request.
                                        type: string
                                      value:
                                        description: "A quantity: the amount for Default, or the multiple for Ratio."
                                        x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  description: "The policy for the limit of each resource: Preserve, Default, Remove, MatchRequest or Ratio."
                                  nullable: true
                                  type: object
                                requests:
                                  additionalProperties:
                                    description: What becomes of one request or limit.
                                    properties:
                                      policy:
                                        description: |-
                                          Preserve leaves it alone, Default fills it in, and Remove deletes it. MatchRequest makes a
                                          limit equal to the request, and Ratio keeps it within a multiple of the request.
                                        type: string
                                      value:
                                        description: "A quantity: the amount for Default, or the multiple for Ratio."
                                        x-kubernetes-preserve-unknown-fields: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  description: "The policy for the request of each resource: Preserve, Default or Remove."
                                  nullable: true
                                  type: object
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            schedulers:
                              description: "Deprecated: use placement.schedulers, to which these are added."
                              items:
                                description: Matches a string by exact value, by pattern, or by either.
                                properties:
                                  exact:
                                    description: Strings that match as a whole.
                                    items:
                                      type: string
                                    minItems: 1
                                    type: array
                                  exp:
                                    description: A regular expression, not anchored.
                                    minLength: 1
                                    nullable: true
                                    type: string
                                  negate:
                                    default: false
                                    description: Inverts the result.
                                    type: boolean
                                type: object
                              type: array
                            security:
                              description: Seccomp and AppArmor profiles to match.
                              properties:
                                appArmorProfiles:
                                  description: AppArmor profiles to match.
                                  items:
                                    description: Matches a profile.
                                    properties:
                                      localhostProfiles:
                                        description: Narrows the type Localhost by the profile's name.
                                        items:
                                          description: Matches a string by exact value, by pattern, or by either.
                                          properties:
                                            exact:
                                              description: Strings that match as a whole.
                                              items:
                                                type: string
                                              minItems: 1
                                              type: array
                                            exp:
                                              description: A regular expression, not anchored.
                                              minLength: 1
                                              nullable: true
                                              type: string
                                            negate:
                                              default: false
                                              description: Inverts the result.
                                              type: boolean
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        type: array
                                      types:
                                        description: RuntimeDefault, Localhost or Unconfined. At least one is needed.
                                        items:
                                          type: string
                                        type: array
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: array
                                seccompProfiles:
                                  description: Seccomp profiles to match.
                                  items:
                                    description: Matches a profile.
                                    properties:
                                      localhostProfiles:
                                        description: Narrows the type Localhost by the profile's name.
                                        items:
                                          description: Matches a string by exact value, by pattern, or by either.
                                          properties:
                                            exact:
                                              description: Strings that match as a whole.
                                              items:
                                                type: string
                                              minItems: 1
                                              type: array
                                            exp:
                                              description: A regular expression, not anchored.
                                              minLength: 1
                                              nullable: true
                                              type: string
                                            negate:
                                              default: false
                                              description: Inverts the result.
                                              type: boolean
                                          type: object
                                          x-kubernetes-preserve-unknown-fields: true
                                        type: array
                                      types:
                                        description: RuntimeDefault, Localhost or Unconfined. At least one is needed.
                                        items:
                                          type: string
                                        type: array
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  type: array
                              type: object
                              x-kubernetes-preserve-unknown-fields: true
                            targets:
                              description: |-
                                The kinds, and the parts of their Pod spec, to look at; all of a Pod if empty. With nothing
                                to match beside them, the action applies to the kinds themselves.
                              items:
                                enum:
                                - pod
                                - pod/initcontainers
                                - pod/containers
                                - pod/ephemeralcontainers
                                - pod/volumes
                                - deployment
                                - deployment/initcontainers
                                - deployment/containers
                                - deployment/volumes
                                - statefulset
                                - statefulset/initcontainers
                                - statefulset/containers
                                - statefulset/volumes
                                - daemonset
                                - daemonset/initcontainers
                                - daemonset/containers
                                - daemonset/volumes
                                - replicaset
                                - replicaset/initcontainers
                                - replicaset/containers
                                - replicaset/volumes
                                - replicationcontroller
                                - replicationcontroller/initcontainers
                                - replicationcontroller/containers
                                - replicationcontroller/volumes
                                - job
                                - job/initcontainers
                                - job/containers
                                - job/volumes
                                - cronjob
                                - cronjob/initcontainers
                                - cronjob/containers
                                - cronjob/volumes
                                type: string
                              type: array
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    mutate:
                      description: Changes to new objects, made in order before anything is enforced.
                      items:
                        description: Properties to set on new objects.
                        properties:
                          action:
                            default: merge
                            description: How each property meets the value that the object has.
                            enum:
                            - merge
                            - replace
                            type: string
                          conditions:
                            description: The entry applies only if all of these hold, after the entries before it.
                            items:
                              description: A test of the write, in CEL.
                              properties:
                                expression:
                                  description: A boolean expression over `object`, `request` and, for volume rules, `volume`.
                                  type: string
                                name:
                                  description: "What messages call it: a DNS label, unique in its list."
                                  nullable: true
                                  type: string
                              required:
                              - expression
                              type: object
                            maxItems: 64
                            type: array
                          devices:
                            description: Properties of ResourceClaims and their templates.
                            nullable: true
                            properties:
                              class:
                                description: The DeviceClass of each request that names none. Only for `merge`.
                                maxLength: 4096
                                nullable: true
                                type: string
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          ingress:
                            description: Properties of ListenerSets, which are set on updates too.
                            nullable: true
                            properties:
                              listenerSets:
                                description: Properties of ListenerSets.
                                nullable: true
                                properties:
                                  parentRef:
                                    description: Its `spec.parentRef`, as a whole. `merge` sets it only where there is none.
                                    nullable: true
                                    properties:
                                      group:
                                        description: "Its API group: `gateway.networking.k8s.io` if absent, and the core group if empty."
                                        nullable: true
                                        type: string
                                      kind:
                                        description: Its kind; `Gateway` if absent.
                                        nullable: true
                                        type: string
                                      name:
                                        description: Its name, which is required.
                                        nullable: true
                                        type: string
                                      namespace:
                                        description: Its namespace; the ListenerSet's own if absent.
                                        nullable: true
                                        type: string
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          workloads:
                            description: Properties of Pods.
                            nullable: true
                            properties:
                              placement:
                                description: Where the Pod may run.
                                nullable: true
                                properties:
                                  affinity:
                                    description: >-
                                      Under `merge`, required on top of the Pod's own. Under `replace`, all of its
                                      affinity.
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  nodeSelector:
                                    additionalProperties:
                                      type: string
                                    description: Node labels, merged by key.
                                    nullable: true
                                    type: object
                                  scheduler:
                                    description: The scheduler's name. Only `replace` overrides `default-scheduler`.
                                    nullable: true
                                    type: string
                                  tolerations:
                                    description: Merged by key, operator, value and effect.
                                    items:
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    nullable: true
                                    type: array
                                  topologySpreadConstraints:
                                    description: Merged by `topologyKey` and `whenUnsatisfiable`.
                                    items:
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    nullable: true
                                    type: array
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              registries:
                                description: How its images are pulled.
                                nullable: true
                                properties:
                                  imagePullPolicy:
                                    description: >-
                                      Always, IfNotPresent or Never. Set on each targeted container, under either
                                      action.
                                    nullable: true
                                    type: string
                                  imagePullSecrets:
                                    description: Secrets in the Pod's namespace, merged by name.
                                    items:
                                      type: object
                                      x-kubernetes-preserve-unknown-fields: true
                                    maxItems: 64
                                    nullable: true
                                    type: array
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              security:
                                description: How the Pod is confined.
                                nullable: true
                                properties:
                                  appArmorProfile:
                                    description: The Pod's AppArmor profile. `merge` sets it only where there is none.
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                  hostUsers:
                                    description: Set under either action. False gives the Pod a user namespace of its own.
                                    nullable: true
                                    type: boolean
                                  readOnlyRootFilesystem:
                                    description: Set on each targeted container, under either action.
                                    nullable: true
                                    type: boolean
                                  seccompProfile:
                                    description: The Pod's seccomp profile. `merge` sets it only where there is none.
                                    nullable: true
                                    type: object
                                    x-kubernetes-preserve-unknown-fields: true
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              targets:
                                description: "`pod`, which is the default and includes every container, or some of its container lists."
                                items:
                                  enum:
                                  - pod
                                  - pod/initcontainers
                                  - pod/containers
                                  - pod/ephemeralcontainers
                                  - pod/volumes
                                  - deployment
                                  - deployment/initcontainers
                                  - deployment/containers
                                  - deployment/volumes
                                  - statefulset
                                  - statefulset/initcontainers
                                  - statefulset/containers
                                  - statefulset/volumes
                                  - daemonset
                                  - daemonset/initcontainers
                                  - daemonset/containers
                                  - daemonset/volumes
                                  - replicaset
                                  - replicaset/initcontainers
                                  - replicaset/containers
                                  - replicaset/volumes
                                  - replicationcontroller
                                  - replicationcontroller/initcontainers
                                  - replicationcontroller/containers
                                  - replicationcontroller/volumes
                                  - job
                                  - job/initcontainers
                                  - job/containers
                                  - job/volumes
                                  - cronjob
                                  - cronjob/initcontainers
                                  - cronjob/containers
                                  - cronjob/volumes
                                  type: string
                                type: array
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      maxItems: 64
                      type: array
                    namespaceSelector:
                      description: The namespaces that the rule covers; all of the tenant's if absent.
                      nullable: true
                      properties:
                        matchExpressions:
                          description: >-
                            matchExpressions is a list of label selector requirements. The requirements are
                            ANDed.
                          items:
                            description: >-
                              A label selector requirement is a selector that contains values, a key, and an
                              operator that relates the key and values.
                            properties:
                              key:
                                description: key is the label key that the selector applies to.
                                type: string
                              operator:
                                description: >-
                                  operator represents a key's relationship to a set of values. Valid operators
                                  are In, NotIn, Exists and DoesNotExist.
                                type: string
                              values:
                                description: >-
                                  values is an array of string values. If the operator is In or NotIn, the values
                                  array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                  array must be empty. This array is replaced during a strategic merge patch.
                                items:
                                  type: string
                                type: array
                            required:
                            - key
                            - operator
                            type: object
                          type: array
                        matchLabels:
                          additionalProperties:
                            type: string
                          description: >-
                            matchLabels is a map of {key,value} pairs. A single {key,value} in the
                            matchLabels map is equivalent to an element of matchExpressions, whose key field is
                            "key", the operator is "In", and the values array contains only "value". The
                            requirements are ANDed.
                          type: object
                      type: object
                    permissions:
                      description: Roles that the rule grants.
                      nullable: true
                      properties:
                        bindings:
                          description: RoleBindings kept in those namespaces.
                          items:
                            description: Binds a ClusterRole to subjects inside a tenant's namespaces.
                            properties:
                              annotations:
                                additionalProperties:
                                  type: string
                                description: Annotations for the RoleBinding.
                                type: object
                              clusterRoleName:
                                description: The ClusterRole to bind.
                                type: string
                              labels:
                                additionalProperties:
                                  type: string
                                description: Labels for the RoleBinding.
                                type: object
                              subjects:
                                description: Who receives the role.
                                items:
                                  description: >-
                                    Subject contains a reference to the object or user identities a role binding
                                    applies to.  This can either hold a direct API object reference, or a value for
                                    non-objects such as user and group names.
                                  properties:
                                    apiGroup:
                                      description: >-
                                        APIGroup holds the API group of the referenced subject. Defaults to "" for
                                        ServiceAccount subjects. Defaults to "rbac.authorization.k8s.io" for User and Group
                                        subjects.
                                      type: string
                                    kind:
                                      description: >-
                                        Kind of object being referenced. Values defined by this API group are "User",
                                        "Group", and "ServiceAccount". If the Authorizer does not recognized the kind
                                        value, the Authorizer should report an error.
                                      type: string
                                    name:
                                      description: Name of the object being referenced.
                                      type: string
                                    namespace:
                                      description: >-
                                        Namespace of the referenced object.  If the object kind is non-namespace, such
                                        as "User" or "Group", and this value is not empty the Authorizer should report an
                                        error.
                                      type: string
                                  required:
                                  - kind
                                  - name
                                  type: object
                                minItems: 1
                                type: array
                            required:
                            - clusterRoleName
                            - subjects
                            type: object
                          type: array
                        promotions:
                          description: Roles for promoted service accounts.
                          items:
                            description: Roles for promoted service accounts.
                            properties:
                              clusterRoles:
                                description: The ClusterRoles to bind.
                                items:
                                  type: string
                                type: array
                              selector:
                                description: Narrows the promoted service accounts by label.
                                nullable: true
                                properties:
                                  matchExpressions:
                                    description: >-
                                      matchExpressions is a list of label selector requirements. The requirements are
                                      ANDed.
                                    items:
                                      description: >-
                                        A label selector requirement is a selector that contains values, a key, and an
                                        operator that relates the key and values.
                                      properties:
                                        key:
                                          description: key is the label key that the selector applies to.
                                          type: string
                                        operator:
                                          description: >-
                                            operator represents a key's relationship to a set of values. Valid operators
                                            are In, NotIn, Exists and DoesNotExist.
                                          type: string
                                        values:
                                          description: >-
                                            values is an array of string values. If the operator is In or NotIn, the values
                                            array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                            array must be empty. This array is replaced during a strategic merge patch.
                                          items:
                                            type: string
                                          type: array
                                      required:
                                      - key
                                      - operator
                                      type: object
                                    type: array
                                  matchLabels:
                                    additionalProperties:
                                      type: string
                                    description: >-
                                      matchLabels is a map of {key,value} pairs. A single {key,value} in the
                                      matchLabels map is equivalent to an element of matchExpressions, whose key field is
                                      "key", the operator is "In", and the values array contains only "value". The
                                      requirements are ANDed.
                                    type: object
                                type: object
                            type: object
                          type: array
                      type: object
                    quota:
                      description: Limits on what the rule's namespaces use together, whatever the audience.
                      items:
                        description: A limit that is kept as the GlobalResourceQuota `<tenant>-<name>`.
                        properties:
                          hard:
                            additionalProperties:
                              description: |-
                                Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                                The serialization format is:

                                ``` <quantity>        ::= <signedNumber><suffix>

                                	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                                <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                                	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                                <decimalSI>       ::= m | "" | k | M | G | T | P | E

                                	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                                <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                                No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                                When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                                Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                                - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                                The sign will be omitted unless the number is negative.

                                Examples:

                                - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                                Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                                Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                                This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                              x-kubernetes-int-or-string: true
                            description: "hard is the set of desired hard limits for each named resource. More info: https://kubernetes.io/docs/concepts/policy/resource-quotas/"
                            type: object
                          name:
                            description: A DNS label that no other quota of the Tenant has.
                            type: string
                          scopeSelector:
                            description: >-
                              scopeSelector is also a collection of filters like scopes that must match each
                              object tracked by a quota but expressed using ScopeSelectorOperator in
                              combination with possible values. For a resource to match, both scopes AND scopeSelector
                              (if specified in spec), must be matched.
                            properties:
                              matchExpressions:
                                description: A list of scope selector requirements by scope of the resources.
                                items:
                                  description: >-
                                    A scoped-resource selector requirement is a selector that contains values, a
                                    scope name, and an operator that relates the scope name and values.
                                  properties:
                                    operator:
                                      description: >-
                                        Represents a scope's relationship to a set of values. Valid operators are In,
                                        NotIn, Exists, DoesNotExist.
                                      type: string
                                    scopeName:
                                      description: The name of the scope that the selector applies to.
                                      type: string
                                    values:
                                      description: >-
                                        An array of string values. If the operator is In or NotIn, the values array
                                        must be non-empty. If the operator is Exists or DoesNotExist, the values array must
                                        be empty. This array is replaced during a strategic merge patch.
                                      items:
                                        type: string
                                      type: array
                                  required:
                                  - operator
                                  - scopeName
                                  type: object
                                type: array
                            type: object
                          scopes:
                            description: >-
                              A collection of filters that must match each object tracked by a quota. If not
                              specified, the quota matches all objects.
                            items:
                              type: string
                            type: array
                        required:
                        - name
                        type: object
                      type: array
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
              runtimeClasses:
                description: The RuntimeClasses that Pods may use.
                nullable: true
                properties:
                  allowed:
                    description: Exact names that are allowed.
                    items:
                      type: string
                    type: array
                  allowedRegex:
                    description: Names matching this regular expression are allowed.
                    nullable: true
                    type: string
                  default:
                    description: The class given to objects that name none.
                    nullable: true
                    type: string
                  matchExpressions:
                    description: >-
                      matchExpressions is a list of label selector requirements. The requirements are
                      ANDed.
                    items:
                      description: >-
                        A label selector requirement is a selector that contains values, a key, and an
                        operator that relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies to.
                          type: string
                        operator:
                          description: >-
                            operator represents a key's relationship to a set of values. Valid operators
                            are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: >-
                            values is an array of string values. If the operator is In or NotIn, the values
                            array must be non-empty. If the operator is Exists or DoesNotExist, the values
                            array must be empty. This array is replaced during a strategic merge patch.
                          items:
                            type: string
                          type: array
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: >-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the
                      matchLabels map is equivalent to an element of matchExpressions, whose key field is
                      "key", the operator is "In", and the values array contains only "value". The
                      requirements are ANDed.
                    type: object
                type: object
              serviceOptions:
                description: Limits on the tenant's Services.
                nullable: true
                properties:
                  additionalMetadata:
                    description: Labels and annotations put on every Service.
                    nullable: true
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        description: Annotations to set.
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        description: Labels to set.
                        type: object
                    type: object
                  allowedServices:
                    description: The Service types that may be created.
                    nullable: true
                    properties:
                      externalName:
                        default: true
                        description: Allows Services of type ExternalName.
                        type: boolean
                      loadBalancer:
                        default: true
                        description: Allows Services of type LoadBalancer.
                        type: boolean
                      nodePort:
                        default: true
                        description: Allows Services of type NodePort.
                        type: boolean
                    type: object
                  externalIPs:
                    description: The addresses that `spec.externalIPs` may hold.
                    nullable: true
                    properties:
                      allowed:
                        description: Addresses and CIDR ranges; an empty list allows none.
                        items:
                          type: string
                        type: array
                    required:
                    - allowed
                    type: object
                  forbiddenAnnotations:
                    description: Annotations that a Service may not carry.
                    nullable: true
                    properties:
                      denied:
                        description: Keys refused by exact name.
                        items:
                          type: string
                        type: array
                      deniedRegex:
                        description: Keys matching this regular expression are refused.
                        nullable: true
                        type: string
                    type: object
                  forbiddenLabels:
                    description: Labels that a Service may not carry.
                    nullable: true
                    properties:
                      denied:
                        description: Keys refused by exact name.
                        items:
                          type: string
                        type: array
                      deniedRegex:
                        description: Keys matching this regular expression are refused.
                        nullable: true
                        type: string
                    type: object
                type: object
              storageClasses:
                description: The StorageClasses that claims may use.
                nullable: true
                properties:
                  allowed:
                    description: Exact names that are allowed.
                    items:
                      type: string
                    type: array
                  allowedRegex:
                    description: Names matching this regular expression are allowed.
                    nullable: true
                    type: string
                  default:
                    description: The class given to objects that name none.
                    nullable: true
                    type: string
                  matchExpressions:
                    description: >-
                      matchExpressions is a list of label selector requirements. The requirements are
                      ANDed.
                    items:
                      description: >-
                        A label selector requirement is a selector that contains values, a key, and an
                        operator that relates the key and values.
                      properties:
                        key:
                          description: key is the label key that the selector applies to.
                          type: string
                        operator:
                          description: >-
                            operator represents a key's relationship to a set of values. Valid operators
                            are In, NotIn, Exists and DoesNotExist.
                          type: string
                        values:
                          description: >-
                            values is an array of string values. If the operator is In or NotIn, the values
                            array must be non-empty. If the operator is Exists or DoesNotExist, the values
                            array must be empty. This array is replaced during a strategic merge patch.
                          items:
                            type: string
                          type: array
                      required:
                      - key
                      - operator
                      type: object
                    type: array
                  matchLabels:
                    additionalProperties:
                      type: string
                    description: >-
                      matchLabels is a map of {key,value} pairs. A single {key,value} in the
                      matchLabels map is equivalent to an element of matchExpressions, whose key field is
                      "key", the operator is "In", and the values array contains only "value". The
                      requirements are ANDed.
                    type: object
                type: object
            type: object
          status:
            default:
              conditions: []
              observedGeneration: 0
              size: 0
              state: Active
            description: What the controller last saw of a Tenant.
            nullable: true
            properties:
              classes:
                description: The classes that the tenant may use.
                nullable: true
                properties:
                  device:
                    description: Names of DeviceClasses.
                    items:
                      type: string
                    type: array
                  gateway:
                    description: Names of GatewayClasses.
                    items:
                      type: string
                    type: array
                  priority:
                    description: Names of PriorityClasses.
                    items:
                      type: string
                    type: array
                  runtime:
                    description: Names of RuntimeClasses.
                    items:
                      type: string
                    type: array
                  storage:
                    description: Names of StorageClasses.
                    items:
                      type: string
                    type: array
                type: object
              conditions:
                description: The outcome of the last reconciliation, and whether the tenant is cordoned.
                items:
                  description: >-
                    Condition contains details for one aspect of the current state of this API
                    Resource.
                  properties:
                    lastTransitionTime:
                      description: >-
                        lastTransitionTime is the last time the condition transitioned from one status
                        to another. This should be when the underlying condition changed.  If that is not
                        known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: >-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      type: string
                    observedGeneration:
                      description: >-
                        observedGeneration represents the .metadata.generation that the condition was
                        set based upon. For instance, if .metadata.generation is currently 12, but the
                        .status.conditions[x].observedGeneration is 9, the condition is out of date with
                        respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: >-
                        reason contains a programmatic identifier indicating the reason for the
                        condition's last transition. Producers of specific condition types may define expected
                        values and meanings for this field, and whether the values are considered a
                        guaranteed API. The value should be a CamelCase string. This field may not be empty.
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              namespaces:
                description: The names of those namespaces.
                items:
                  type: string
                type: array
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                nullable: true
                type: integer
              owners:
                description: Every owner, whether listed, selected or promoted.
                items:
                  description: An owner in effect.
                  properties:
                    clusterRoles:
                      default:
                      - admin
                      - capsule-namespace-deleter
                      description: ClusterRoles bound to the owner in each namespace.
                      items:
                        type: string
                      type: array
                    kind:
                      description: What the name refers to.
                      enum:
                      - User
                      - Group
                      - ServiceAccount
                      type: string
                    name:
                      description: The name of the user, group or service account.
                      type: string
                  required:
                  - kind
                  - name
                  type: object
                type: array
              promotions:
                description: Service accounts that hold roles by promotion.
                items:
                  description: A promotion in effect.
                  properties:
                    clusterRoles:
                      default:
                      - admin
                      - capsule-namespace-deleter
                      description: ClusterRoles that the promotion grants.
                      items:
                        type: string
                      type: array
                    kind:
                      description: What the name refers to.
                      enum:
                      - User
                      - Group
                      - ServiceAccount
                      type: string
                    name:
                      description: The name of the promoted subject.
                      type: string
                    targets:
                      description: The namespaces in which it grants them.
                      items:
                        type: string
                      type: array
                  required:
                  - kind
                  - name
                  type: object
                type: array
              size:
                description: The number of namespaces in the tenant.
                format: int64
                type: integer
              spaces:
                description: The state of each namespace.
                items:
                  description: The state of one namespace of a tenant.
                  properties:
                    conditions:
                      description: The outcome of the namespace's last reconciliation.
                      items:
                        description: >-
                          Condition contains details for one aspect of the current state of this API
                          Resource.
                        properties:
                          lastTransitionTime:
                            description: >-
                              lastTransitionTime is the last time the condition transitioned from one status
                              to another. This should be when the underlying condition changed.  If that is not
                              known, then using the time when the API field changed is acceptable.
                            format: date-time
                            type: string
                          message:
                            description: >-
                              message is a human readable message indicating details about the transition.
                              This may be an empty string.
                            type: string
                          observedGeneration:
                            description: >-
                              observedGeneration represents the .metadata.generation that the condition was
                              set based upon. For instance, if .metadata.generation is currently 12, but the
                              .status.conditions[x].observedGeneration is 9, the condition is out of date with
                              respect to the current state of the instance.
                            format: int64
                            type: integer
                          reason:
                            description: >-
                              reason contains a programmatic identifier indicating the reason for the
                              condition's last transition. Producers of specific condition types may define expected
                              values and meanings for this field, and whether the values are considered a
                              guaranteed API. The value should be a CamelCase string. This field may not be empty.
                            type: string
                          status:
                            description: status of the condition, one of True, False, Unknown.
                            type: string
                          type:
                            description: type of condition in CamelCase or in foo.example.com/CamelCase.
                            type: string
                        required:
                        - lastTransitionTime
                        - message
                        - reason
                        - status
                        - type
                        type: object
                      type: array
                    enforce:
                      description: What is enforced in the namespace.
                      nullable: true
                      properties:
                        registry:
                          description: The image references that rules match.
                          items:
                            description: Matches image references.
                            properties:
                              exact:
                                description: Strings that match as a whole.
                                items:
                                  type: string
                                minItems: 1
                                type: array
                              exp:
                                description: A regular expression, not anchored.
                                minLength: 1
                                nullable: true
                                type: string
                              negate:
                                default: false
                                description: Inverts the result.
                                type: boolean
                              policy:
                                description: The pull policies that an allowed image may use; any, if empty.
                                items:
                                  type: string
                                type: array
                            type: object
                          type: array
                      type: object
                    metadata:
                      description: The labels and annotations that the Tenant put on the namespace.
                      nullable: true
                      properties:
                        annotations:
                          additionalProperties:
                            type: string
                          description: Annotations to set.
                          type: object
                        labels:
                          additionalProperties:
                            type: string
                          description: Labels to set.
                          type: object
                      type: object
                    name:
                      description: The namespace's name.
                      type: string
                    uid:
                      description: The namespace's UID.
                      nullable: true
                      type: string
                  required:
                  - conditions
                  - name
                  type: object
                type: array
              state:
                default: Active
                description: Whether the tenant is in use, frozen or being deleted.
                enum:
                - Active
                - Cordoned
                - Terminating
                type: string
            required:
            - conditions
            - size
            - state
            type: object
        required:
        - spec
        title: Tenant
        type: object
    served: true
    storage: true
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .spec.namespaceOptions.quota
      name: Namespace quota
      type: integer
    - jsonPath: .status.size
      name: Namespace count
      type: integer
    - jsonPath: .spec.nodeSelector
      name: Node selector
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    deprecated: true
    deprecationWarning: this version of Tenant is deprecated; use capsule.clastix.io/v1beta2
    name: v1beta1
    schema:
      openAPIV3Schema:
        properties:
          spec:
            default: {}
            properties:
              additionalRoleBindings:
                items:
                  properties:
                    annotations:
                      additionalProperties:
                        type: string
                      type: object
                    clusterRoleName:
                      type: string
                    labels:
                      additionalProperties:
                        type: string
                      type: object
                    subjects:
                      items:
                        properties:
                          apiGroup:
                            type: string
                          kind:
                            type: string
                          name:
                            type: string
                          namespace:
                            type: string
                        required:
                        - kind
                        - name
                        type: object
                      minItems: 1
                      type: array
                  required:
                  - clusterRoleName
                  - subjects
                  type: object
                type: array
              containerRegistries:
                nullable: true
                properties:
                  allowed:
                    items:
                      type: string
                    type: array
                  allowedRegex:
                    nullable: true
                    type: string
                type: object
              imagePullPolicies:
                items:
                  enum:
                  - Always
                  - Never
                  - IfNotPresent
                  type: string
                type: array
              ingressOptions:
                nullable: true
                properties:
                  allowedClasses:
                    nullable: true
                    properties:
                      allowed:
                        items:
                          type: string
                        type: array
                      allowedRegex:
                        nullable: true
                        type: string
                    type: object
                  allowedHostnames:
                    nullable: true
                    properties:
                      allowed:
                        items:
                          type: string
                        type: array
                      allowedRegex:
                        nullable: true
                        type: string
                    type: object
                  hostnameCollisionScope:
                    default: Disabled
                    enum:
                    - Cluster
                    - Tenant
                    - Namespace
                    - Disabled
                    type: string
                type: object
              limitRanges:
                nullable: true
                properties:
                  items:
                    items:
                      properties:
                        limits:
                          items:
                            properties:
                              default:
                                additionalProperties:
                                  description: |-
                                    Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                                    The serialization format is:

                                    ``` <quantity>        ::= <signedNumber><suffix>

                                    	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                                    <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                                    	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                                    <decimalSI>       ::= m | "" | k | M | G | T | P | E

                                    	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                                    <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                                    No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                                    When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                                    Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                                    - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                                    The sign will be omitted unless the number is negative.

                                    Examples:

                                    - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                                    Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                                    Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                                    This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                                  x-kubernetes-int-or-string: true
                                type: object
                              defaultRequest:
                                additionalProperties:
                                  description: |-
                                    Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                                    The serialization format is:

                                    ``` <quantity>        ::= <signedNumber><suffix>

                                    	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                                    <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                                    	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                                    <decimalSI>       ::= m | "" | k | M | G | T | P | E

                                    	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                                    <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                                    No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                                    When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                                    Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                                    - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                                    The sign will be omitted unless the number is negative.

                                    Examples:

                                    - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                                    Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                                    Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                                    This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                                  x-kubernetes-int-or-string: true
                                type: object
                              max:
                                additionalProperties:
                                  description: |-
                                    Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                                    The serialization format is:

                                    ``` <quantity>        ::= <signedNumber><suffix>

                                    	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                                    <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                                    	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                                    <decimalSI>       ::= m | "" | k | M | G | T | P | E

                                    	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                                    <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                                    No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                                    When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                                    Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                                    - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                                    The sign will be omitted unless the number is negative.

                                    Examples:

                                    - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                                    Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                                    Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                                    This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                                  x-kubernetes-int-or-string: true
                                type: object
                              maxLimitRequestRatio:
                                additionalProperties:
                                  description: |-
                                    Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                                    The serialization format is:

                                    ``` <quantity>        ::= <signedNumber><suffix>

                                    	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                                    <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                                    	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                                    <decimalSI>       ::= m | "" | k | M | G | T | P | E

                                    	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                                    <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                                    No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                                    When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                                    Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                                    - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                                    The sign will be omitted unless the number is negative.

                                    Examples:

                                    - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                                    Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                                    Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                                    This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                                  x-kubernetes-int-or-string: true
                                type: object
                              min:
                                additionalProperties:
                                  description: |-
                                    Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                                    The serialization format is:

                                    ``` <quantity>        ::= <signedNumber><suffix>

                                    	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                                    <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                                    	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                                    <decimalSI>       ::= m | "" | k | M | G | T | P | E

                                    	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                                    <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                                    No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                                    When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                                    Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                                    - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                                    The sign will be omitted unless the number is negative.

                                    Examples:

                                    - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                                    Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                                    Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                                    This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                                  x-kubernetes-int-or-string: true
                                type: object
                              type:
                                type: string
                            required:
                            - type
                            type: object
                          type: array
                      required:
                      - limits
                      type: object
                    type: array
                type: object
              namespaceOptions:
                nullable: true
                properties:
                  additionalMetadata:
                    nullable: true
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        type: object
                    type: object
                  quota:
                    format: int64
                    minimum: 1.0
                    nullable: true
                    type: integer
                type: object
              networkPolicies:
                nullable: true
                properties:
                  items:
                    items:
                      properties:
                        egress:
                          items:
                            properties:
                              ports:
                                items:
                                  properties:
                                    endPort:
                                      format: int32
                                      maximum: 2147483647.0
                                      minimum: -2147483648.0
                                      type: integer
                                    port:
                                      maximum: 2147483647.0
                                      minimum: -2147483648.0
                                      nullable: true
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      type: string
                                  type: object
                                type: array
                              to:
                                items:
                                  properties:
                                    ipBlock:
                                      properties:
                                        cidr:
                                          type: string
                                        except:
                                          items:
                                            type: string
                                          type: array
                                      required:
                                      - cidr
                                      type: object
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    podSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                  type: object
                                type: array
                            type: object
                          type: array
                        ingress:
                          items:
                            properties:
                              from:
                                items:
                                  properties:
                                    ipBlock:
                                      properties:
                                        cidr:
                                          type: string
                                        except:
                                          items:
                                            type: string
                                          type: array
                                      required:
                                      - cidr
                                      type: object
                                    namespaceSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                    podSelector:
                                      properties:
                                        matchExpressions:
                                          items:
                                            properties:
                                              key:
                                                type: string
                                              operator:
                                                type: string
                                              values:
                                                items:
                                                  type: string
                                                type: array
                                            required:
                                            - key
                                            - operator
                                            type: object
                                          type: array
                                        matchLabels:
                                          additionalProperties:
                                            type: string
                                          type: object
                                      type: object
                                  type: object
                                type: array
                              ports:
                                items:
                                  properties:
                                    endPort:
                                      format: int32
                                      maximum: 2147483647.0
                                      minimum: -2147483648.0
                                      type: integer
                                    port:
                                      maximum: 2147483647.0
                                      minimum: -2147483648.0
                                      nullable: true
                                      x-kubernetes-int-or-string: true
                                    protocol:
                                      type: string
                                  type: object
                                type: array
                            type: object
                          type: array
                        podSelector:
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  key:
                                    type: string
                                  operator:
                                    type: string
                                  values:
                                    items:
                                      type: string
                                    type: array
                                required:
                                - key
                                - operator
                                type: object
                              type: array
                            matchLabels:
                              additionalProperties:
                                type: string
                              type: object
                          type: object
                        policyTypes:
                          items:
                            type: string
                          type: array
                      type: object
                    type: array
                type: object
              nodeSelector:
                additionalProperties:
                  type: string
                type: object
              owners:
                items:
                  properties:
                    kind:
                      enum:
                      - User
                      - Group
                      - ServiceAccount
                      type: string
                    name:
                      type: string
                    proxySettings:
                      items:
                        properties:
                          kind:
                            enum:
                            - Nodes
                            - StorageClasses
                            - IngressClasses
                            - PriorityClasses
                            - RuntimeClasses
                            - PersistentVolumes
                            type: string
                          operations:
                            items:
                              enum:
                              - List
                              - Update
                              - Delete
                              type: string
                            type: array
                        required:
                        - kind
                        - operations
                        type: object
                      type: array
                  required:
                  - kind
                  - name
                  type: object
                type: array
              priorityClasses:
                nullable: true
                properties:
                  allowed:
                    items:
                      type: string
                    type: array
                  allowedRegex:
                    nullable: true
                    type: string
                type: object
              resourceQuotas:
                nullable: true
                properties:
                  items:
                    items:
                      properties:
                        hard:
                          additionalProperties:
                            description: |-
                              Quantity is a fixed-point representation of a number. It provides convenient marshaling/unmarshaling in JSON and YAML, in addition to String() and AsInt64() accessors.

                              The serialization format is:

                              ``` <quantity>        ::= <signedNumber><suffix>

                              	(Note that <suffix> may be empty, from the "" case in <decimalSI>.)

                              <digit>           ::= 0 | 1 | ... | 9 <digits>          ::= <digit> | <digit><digits> <number>          ::= <digits> | <digits>.<digits> | <digits>. | .<digits> <sign>            ::= "+" | "-" <signedNumber>    ::= <number> | <sign><number> <suffix>          ::= <binarySI> | <decimalExponent> | <decimalSI> <binarySI>        ::= Ki | Mi | Gi | Ti | Pi | Ei

                              	(International System of units; See: http://physics.nist.gov/cuu/Units/binary.html)

                              <decimalSI>       ::= m | "" | k | M | G | T | P | E

                              	(Note that 1024 = 1Ki but 1000 = 1k; I didn't choose the capitalization.)

                              <decimalExponent> ::= "e" <signedNumber> | "E" <signedNumber> ```

                              No matter which of the three exponent forms is used, no quantity may represent a number greater than 2^63-1 in magnitude, nor may it have more than 3 decimal places. Numbers larger or more precise will be capped or rounded up. (E.g.: 0.1m will rounded up to 1m.) This may be extended in the future if we require larger or smaller quantities.

                              When a Quantity is parsed from a string, it will remember the type of suffix it had, and will use the same type again when it is serialized.

                              Before serializing, Quantity will be put in "canonical form". This means that Exponent/suffix will be adjusted up or down (with a corresponding increase or decrease in Mantissa) such that:

                              - No precision is lost - No fractional digits will be emitted - The exponent (or suffix) is as large as possible.

                              The sign will be omitted unless the number is negative.

                              Examples:

                              - 1.5 will be serialized as "1500m" - 1.5Gi will be serialized as "1536Mi"

                              Note that the quantity will NEVER be internally represented by a floating point number. That is the whole point of this exercise.

                              Non-canonical values will still parse as long as they are well formed, but will be re-emitted in their canonical form. (So always use canonical form, or don't diff.)

                              This format is intended to make it difficult to use these numbers without writing some sort of special handling code in the hopes that that will cause implementors to also use a fixed point implementation.
                            x-kubernetes-int-or-string: true
                          type: object
                        scopeSelector:
                          properties:
                            matchExpressions:
                              items:
                                properties:
                                  operator:
                                    type: string
                                  scopeName:
                                    type: string
                                  values:
                                    items:
                                      type: string
                                    type: array
                                required:
                                - operator
                                - scopeName
                                type: object
                              type: array
                          type: object
                        scopes:
                          items:
                            type: string
                          type: array
                      type: object
                    type: array
                  scope:
                    default: Tenant
                    enum:
                    - Tenant
                    - Namespace
                    type: string
                type: object
              serviceOptions:
                nullable: true
                properties:
                  additionalMetadata:
                    nullable: true
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        type: object
                      labels:
                        additionalProperties:
                          type: string
                        type: object
                    type: object
                  allowedServices:
                    nullable: true
                    properties:
                      externalName:
                        default: true
                        type: boolean
                      loadBalancer:
                        default: true
                        type: boolean
                      nodePort:
                        default: true
                        type: boolean
                    type: object
                  externalIPs:
                    nullable: true
                    properties:
                      allowed:
                        items:
                          type: string
                        type: array
                    required:
                    - allowed
                    type: object
                  forbiddenAnnotations:
                    nullable: true
                    properties:
                      denied:
                        items:
                          type: string
                        type: array
                      deniedRegex:
                        nullable: true
                        type: string
                    type: object
                  forbiddenLabels:
                    nullable: true
                    properties:
                      denied:
                        items:
                          type: string
                        type: array
                      deniedRegex:
                        nullable: true
                        type: string
                    type: object
                type: object
              storageClasses:
                nullable: true
                properties:
                  allowed:
                    items:
                      type: string
                    type: array
                  allowedRegex:
                    nullable: true
                    type: string
                type: object
            type: object
          status:
            nullable: true
            properties:
              namespaces:
                items:
                  type: string
                type: array
              size:
                format: int64
                type: integer
              state:
                default: Active
                enum:
                - Active
                - Cordoned
                - Terminating
                type: string
            required:
            - size
            - state
            type: object
        required:
        - spec
        title: Tenant
        type: object
    served: false
    storage: false
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    tenantgate.projectcapsule.dev/schema-hash: 36e8993b80d1a1db
  name: tenantowners.capsule.clastix.io
spec:
  group: capsule.clastix.io
  names:
    kind: TenantOwner
    plural: tenantowners
    shortNames:
    - to
    singular: tenantowner
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: An owner that Tenants select by label.
        properties:
          spec:
            description: >-
              A subject that owns every Tenant whose `permissions.matchOwners` selects this
              object.
            properties:
              aggregate:
                default: true
                description: >-
                  Treats the subject as a tenant user even if the CapsuleConfiguration does not
                  list it.
                type: boolean
              clusterRoles:
                default:
                - admin
                - capsule-namespace-deleter
                description: ClusterRoles bound to the owner in each namespace of its tenants.
                items:
                  type: string
                type: array
              kind:
                description: What the name refers to.
                enum:
                - User
                - Group
                - ServiceAccount
                type: string
              name:
                description: The name of the user, group or service account.
                type: string
            required:
            - kind
            - name
            type: object
          status:
            description: What the controller last saw of a TenantOwner.
            nullable: true
            properties:
              conditions:
                description: The outcome of the last reconciliation.
                items:
                  description: >-
                    Condition contains details for one aspect of the current state of this API
                    Resource.
                  properties:
                    lastTransitionTime:
                      description: >-
                        lastTransitionTime is the last time the condition transitioned from one status
                        to another. This should be when the underlying condition changed.  If that is not
                        known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: >-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      type: string
                    observedGeneration:
                      description: >-
                        observedGeneration represents the .metadata.generation that the condition was
                        set based upon. For instance, if .metadata.generation is currently 12, but the
                        .status.conditions[x].observedGeneration is 9, the condition is out of date with
                        respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: >-
                        reason contains a programmatic identifier indicating the reason for the
                        condition's last transition. Producers of specific condition types may define expected
                        values and meanings for this field, and whether the values are considered a
                        guaranteed API. The value should be a CamelCase string. This field may not be empty.
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                nullable: true
                type: integer
              tenants:
                description: The Tenants that select this owner.
                items:
                  type: string
                type: array
            type: object
        required:
        - spec
        title: TenantOwner
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    tenantgate.projectcapsule.dev/schema-hash: 8b4b4c0e86599b2
  name: tenantresources.capsule.clastix.io
spec:
  group: capsule.clastix.io
  names:
    kind: TenantResource
    plural: tenantresources
    singular: tenantresource
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.size
      name: Items
      type: integer
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Status
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta2
    schema:
      openAPIV3Schema:
        description: Keeps objects in the namespaces of its own Tenant.
        properties:
          spec:
            description: What to keep in the namespaces of this namespace's Tenant.
            properties:
              cordoned:
                default: false
                description: Pauses all writes and deletions.
                type: boolean
              dependsOn:
                description: Others of this kind, in the same namespace, that must be Ready first.
                items:
                  description: An object in the same namespace, or in none.
                  properties:
                    name:
                      description: Its name.
                      maxLength: 253
                      minLength: 1
                      type: string
                  required:
                  - name
                  type: object
                type: array
              pruningOnDelete:
                default: true
                description: >-
                  Whether an object that is no longer wanted is deleted or reverted. If not, it
                  is released.
                type: boolean
              resources:
                description: Blocks of items, each with the namespaces that it is for.
                items:
                  description: Items, and the namespaces that they are for.
                  properties:
                    additionalMetadata:
                      description: >-
                        Put on every item, over the item's own. Values may use {{tenant.name}} and
                        {{namespace}}.
                      nullable: true
                      properties:
                        annotations:
                          additionalProperties:
                            type: string
                          description: Annotations to set.
                          type: object
                        labels:
                          additionalProperties:
                            type: string
                          description: Labels to set.
                          type: object
                      type: object
                    context:
                      description: Objects for the generators to read.
                      nullable: true
                      properties:
                        resources:
                          description: Each becomes a list of objects.
                          items:
                            description: A list of objects, and its name in a template.
                            properties:
                              apiVersion:
                                description: |-
                                  A group and version; a group alone or with "/*" for its preferred one; "*" for every group.
                                  By default, "v1".
                                type: string
                              index:
                                description: >-
                                  The key under which a template finds the list. By default, its position, from
                                  "0".
                                type: string
                              kind:
                                description: The kind, or "*" for all.
                                type: string
                              name:
                                description: One object. By default, all that the selector matches.
                                type: string
                              namespace:
                                description: >-
                                  By default, a TenantResource's own namespace, and all for a
                                  GlobalTenantResource.
                                type: string
                              optional:
                                default: true
                                description: Whether the named object may be missing.
                                type: boolean
                              selector:
                                description: The labels that the objects must have.
                                nullable: true
                                properties:
                                  matchExpressions:
                                    description: >-
                                      matchExpressions is a list of label selector requirements. The requirements are
                                      ANDed.
                                    items:
                                      description: >-
                                        A label selector requirement is a selector that contains values, a key, and an
                                        operator that relates the key and values.
                                      properties:
                                        key:
                                          description: key is the label key that the selector applies to.
                                          type: string
                                        operator:
                                          description: >-
                                            operator represents a key's relationship to a set of values. Valid operators
                                            are In, NotIn, Exists and DoesNotExist.
                                          type: string
                                        values:
                                          description: >-
                                            values is an array of string values. If the operator is In or NotIn, the values
                                            array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                            array must be empty. This array is replaced during a strategic merge patch.
                                          items:
                                            type: string
                                          type: array
                                      required:
                                      - key
                                      - operator
                                      type: object
                                    type: array
                                  matchLabels:
                                    additionalProperties:
                                      type: string
                                    description: >-
                                      matchLabels is a map of {key,value} pairs. A single {key,value} in the
                                      matchLabels map is equivalent to an element of matchExpressions, whose key field is
                                      "key", the operator is "In", and the values array contains only "value". The
                                      requirements are ANDed.
                                    type: object
                                type: object
                            required:
                            - kind
                            type: object
                          type: array
                      type: object
                    generators:
                      description: Go templates that give manifests.
                      items:
                        description: A Go template that gives any number of YAML documents.
                        properties:
                          missingKey:
                            default: zero
                            description: "What a missing key gives: \"<no value>\", nothing, or a failure."
                            enum:
                            - invalid
                            - zero
                            - error
                            type: string
                          template:
                            default: ""
                            description: It reads `.tenant`, `.namespace` and the lists of the context.
                            type: string
                        type: object
                      type: array
                    namespaceSelector:
                      description: The namespaces that get these items. By default, all of the Tenant.
                      nullable: true
                      properties:
                        matchExpressions:
                          description: >-
                            matchExpressions is a list of label selector requirements. The requirements are
                            ANDed.
                          items:
                            description: >-
                              A label selector requirement is a selector that contains values, a key, and an
                              operator that relates the key and values.
                            properties:
                              key:
                                description: key is the label key that the selector applies to.
                                type: string
                              operator:
                                description: >-
                                  operator represents a key's relationship to a set of values. Valid operators
                                  are In, NotIn, Exists and DoesNotExist.
                                type: string
                              values:
                                description: >-
                                  values is an array of string values. If the operator is In or NotIn, the values
                                  array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                  array must be empty. This array is replaced during a strategic merge patch.
                                items:
                                  type: string
                                type: array
                            required:
                            - key
                            - operator
                            type: object
                          type: array
                        matchLabels:
                          additionalProperties:
                            type: string
                          description: >-
                            matchLabels is a map of {key,value} pairs. A single {key,value} in the
                            matchLabels map is equivalent to an element of matchExpressions, whose key field is
                            "key", the operator is "In", and the values array contains only "value". The
                            requirements are ANDed.
                          type: object
                      type: object
                    namespacedItems:
                      description: Existing objects to copy.
                      items:
                        description: >-
                          Objects to read. `name`, `namespace` and `selector` may use {{tenant.name}} and
                          {{namespace}}.
                        properties:
                          apiVersion:
                            description: |-
                              A group and version; a group alone or with "/*" for its preferred one; "*" for every group.
                              By default, "v1".
                            type: string
                          kind:
                            description: The kind, or "*" for all.
                            type: string
                          name:
                            description: One object. By default, all that the selector matches.
                            type: string
                          namespace:
                            description: >-
                              By default, a TenantResource's own namespace, and all for a
                              GlobalTenantResource.
                            type: string
                          optional:
                            default: true
                            description: Whether the named object may be missing.
                            type: boolean
                          selector:
                            description: The labels that the objects must have.
                            nullable: true
                            properties:
                              matchExpressions:
                                description: >-
                                  matchExpressions is a list of label selector requirements. The requirements are
                                  ANDed.
                                items:
                                  description: >-
                                    A label selector requirement is a selector that contains values, a key, and an
                                    operator that relates the key and values.
                                  properties:
                                    key:
                                      description: key is the label key that the selector applies to.
                                      type: string
                                    operator:
                                      description: >-
                                        operator represents a key's relationship to a set of values. Valid operators
                                        are In, NotIn, Exists and DoesNotExist.
                                      type: string
                                    values:
                                      description: >-
                                        values is an array of string values. If the operator is In or NotIn, the values
                                        array must be non-empty. If the operator is Exists or DoesNotExist, the values
                                        array must be empty. This array is replaced during a strategic merge patch.
                                      items:
                                        type: string
                                      type: array
                                  required:
                                  - key
                                  - operator
                                  type: object
                                type: array
                              matchLabels:
                                additionalProperties:
                                  type: string
                                description: >-
                                  matchLabels is a map of {key,value} pairs. A single {key,value} in the
                                  matchLabels map is equivalent to an element of matchExpressions, whose key field is
                                  "key", the operator is "In", and the values array contains only "value". The
                                  requirements are ANDed.
                                type: object
                            type: object
                        required:
                        - kind
                        type: object
                      type: array
                    rawItems:
                      description: Manifests, in which {{tenant.name}} and {{namespace}} are replaced.
                      items:
                        description: A manifest with `apiVersion`, `kind` and `metadata.name`.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      type: array
                  type: object
                type: array
              resyncPeriod:
                default: 60s
                description: How often everything is looked at again, though no change was seen.
                type: string
              serviceAccount:
                description: |-
                  A ServiceAccount of this namespace, whose rights to read and write with. By default, the
                  configuration's, or else those of whoever wrote this object.
                nullable: true
                properties:
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                type: object
              settings:
                default:
                  adopt: false
                  force: false
                description: How to treat objects and fields that others have made.
                properties:
                  adopt:
                    default: false
                    description: >-
                      Lets an item change an object that no replication created. Such an object is
                      never deleted.
                    type: boolean
                  force:
                    default: false
                    description: >-
                      Takes a field over from another field manager, in place of reporting the
                      conflict.
                    type: boolean
                type: object
            required:
            - resources
            type: object
          status:
            description: What a replication has done.
            nullable: true
            properties:
              conditions:
                description: Ready and Cordoned.
                items:
                  description: >-
                    Condition contains details for one aspect of the current state of this API
                    Resource.
                  properties:
                    lastTransitionTime:
                      description: >-
                        lastTransitionTime is the last time the condition transitioned from one status
                        to another. This should be when the underlying condition changed.  If that is not
                        known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: >-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      type: string
                    observedGeneration:
                      description: >-
                        observedGeneration represents the .metadata.generation that the condition was
                        set based upon. For instance, if .metadata.generation is currently 12, but the
                        .status.conditions[x].observedGeneration is 9, the condition is out of date with
                        respect to the current state of the instance.
                      format: int64
                      type: integer
                    reason:
                      description: >-
                        reason contains a programmatic identifier indicating the reason for the
                        condition's last transition. Producers of specific condition types may define expected
                        values and meanings for this field, and whether the values are considered a
                        guaranteed API. The value should be a CamelCase string. This field may not be empty.
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              observedGeneration:
                description: The generation that this status describes.
                format: int64
                nullable: true
                type: integer
              processedItems:
                description: Each object, once for each Tenant or namespace that it is made for.
                items:
                  description: One object that a replication keeps, or fails to.
                  properties:
                    group:
                      description: Its API group.
                      type: string
                    kind:
                      description: Its kind.
                      type: string
                    name:
                      description: Its name.
                      type: string
                    namespace:
                      description: Its namespace. For a cluster-scoped object, the one that it was made for.
                      type: string
                    origin:
                      description: The block and the item in it, as in 0/raw-1.
                      type: string
                    status:
                      description: How it has fared.
                      properties:
                        clusterScoped:
                          description: Whether the object has no namespace.
                          type: boolean
                        created:
                          description: Whether a replication created the object. If not, it was adopted.
                          type: boolean
                        lastApply:
                          description: When it was last changed.
                          format: date-time
                          nullable: true
                          type: string
                        message:
                          description: Why it is not ready.
                          type: string
                        status:
                          description: True or False.
                          type: string
                        type:
                          description: Always Ready.
                          type: string
                      required:
                      - status
                      - type
                      type: object
                    tenant:
                      description: The Tenant that it was made for.
                      type: string
                    version:
                      description: Its API version.
                      type: string
                  required:
                  - status
                  type: object
                type: array
              selectedTenants:
                description: The Tenants that a GlobalTenantResource selects.
                items:
                  type: string
                type: array
              serviceAccount:
                description: The ServiceAccount whose rights are used, if it is one.
                nullable: true
                properties:
                  name:
                    description: Its name.
                    maxLength: 253
                    minLength: 1
                    type: string
                  namespace:
                    description: Its namespace.
                    maxLength: 253
                    minLength: 1
                    type: string
                required:
                - name
                - namespace
                type: object
              size:
                description: The number of items.
                format: int64
                type: integer
            required:
            - size
            type: object
        required:
        - spec
        title: TenantResource
        type: object
    served: true
    storage: true
    subresources:
      status: {}
