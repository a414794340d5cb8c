//! The six kinds of class, each a row: where a Tenant allows it, and where an object names it.

use tenantgate_api::{AllowedClasses, DefaultedClasses, TenantSpec};

/// One kind of class. Each is a family of its own, since each has its own hook.
pub struct ClassKind {
    pub kind: &'static str,
    pub group: &'static str,
    pub plural: &'static str,
    /// The path of its option in a Tenant.
    pub(crate) option: &'static str,
    pub(crate) read_option: fn(&TenantSpec) -> Option<ClassOption<'_>>,
    /// The group and kinds of the objects that name such a class.
    pub users: (&'static str, &'static [&'static str]),
    /// Where they name it; `[]` stands for each item of a list. A default goes into the first.
    pub(super) fields: &'static [&'static str],
    /// An older way to name it, which controllers still honour.
    pub(super) annotation: Option<&'static str>,
    /// Whether `""` in the field is a choice, that of no class, and not the lack of one.
    pub(super) empty_is_a_choice: bool,
    /// Whether the field can change once the object exists.
    pub(super) mutable: bool,
    /// Fields of the spec that the API server works out from the class.
    pub(super) derived: &'static [&'static str],
    /// JSON pointers into a class, any of which marks the cluster's default when it is true.
    pub(super) cluster_default: &'static [&'static str],
    /// Whether the Tenant's default may be used without being allowed in another way.
    pub(super) default_is_allowed: bool,
    pub validating_hook: &'static str,
    pub forbidden: &'static str,
    /// The Event reason for an object without a class, where one is required.
    pub(super) missing: Option<&'static str>,
}

/// What is allowed, and the default.
pub(crate) type ClassOption<'a> = (&'a AllowedClasses, Option<&'a str>);

pub static KINDS: [&ClassKind; 6] = [&PRIORITY, &RUNTIME, &STORAGE, &INGRESS, &GATEWAY, &DEVICE];

pub static PRIORITY: ClassKind = ClassKind {
    kind: "PriorityClass",
    group: "scheduling.k8s.io",
    plural: "priorityclasses",
    option: "spec.priorityClasses",
    read_option: |spec| spec.priority_classes.as_ref().map(defaulted),
    users: ("", &["Pod"]),
    fields: &["spec.priorityClassName"],
    annotation: None,
    empty_is_a_choice: false,
    mutable: false,
    derived: &["priority", "preemptionPolicy"],
    cluster_default: &["/globalDefault"],
    default_is_allowed: true,
    validating_hook: "/pods/validating",
    forbidden: "ForbiddenPriorityClass",
    missing: None,
};

pub static RUNTIME: ClassKind = ClassKind {
    kind: "RuntimeClass",
    group: "node.k8s.io",
    plural: "runtimeclasses",
    option: "spec.runtimeClasses",
    read_option: |spec| spec.runtime_classes.as_ref().map(defaulted),
    fields: &["spec.runtimeClassName"],
    derived: &[],
    cluster_default: &[],
    forbidden: "ForbiddenRuntimeClass",
    ..PRIORITY
};

pub static STORAGE: ClassKind = ClassKind {
    kind: "StorageClass",
    group: "storage.k8s.io",
    plural: "storageclasses",
    option: "spec.storageClasses",
    read_option: |spec| spec.storage_classes.as_ref().map(defaulted),
    users: ("", &["PersistentVolumeClaim"]),
    fields: &["spec.storageClassName"],
    annotation: Some("volume.beta.kubernetes.io/storage-class"),
    empty_is_a_choice: true,
    mutable: false,
    derived: &[],
    cluster_default: &[
        "/metadata/annotations/storageclass.kubernetes.io~1is-default-class",
        "/metadata/annotations/storageclass.beta.kubernetes.io~1is-default-class",
    ],
    default_is_allowed: true,
    validating_hook: "/persistentvolumeclaims/validating",
    forbidden: "ForbiddenStorageClass",
    missing: Some("MissingStorageClass"),
};

pub static INGRESS: ClassKind = ClassKind {
    kind: "IngressClass",
    group: "networking.k8s.io",
    plural: "ingressclasses",
    option: "spec.ingressOptions.allowedClasses",
    read_option: |spec| spec.ingress_options.as_ref()?.allowed_classes.as_ref().map(defaulted),
    users: ("networking.k8s.io", &["Ingress"]),
    fields: &["spec.ingressClassName"],
    annotation: Some("kubernetes.io/ingress.class"),
    empty_is_a_choice: false,
    mutable: true,
    derived: &[],
    cluster_default: &["/metadata/annotations/ingressclass.kubernetes.io~1is-default-class"],
    default_is_allowed: true,
    validating_hook: "/ingresses/validating",
    forbidden: "ForbiddenIngressClass",
    missing: Some("MissingIngressClass"),
};

pub static GATEWAY: ClassKind = ClassKind {
    kind: "GatewayClass",
    group: "gateway.networking.k8s.io",
    plural: "gatewayclasses",
    option: "spec.gatewayOptions.allowedClasses",
    read_option: |spec| spec.gateway_options.as_ref()?.allowed_classes.as_ref().map(defaulted),
    users: ("gateway.networking.k8s.io", &["Gateway"]),
    fields: &["spec.gatewayClassName"],
    annotation: None,
    cluster_default: &[],
    default_is_allowed: false,
    validating_hook: "/gateways/validating",
    forbidden: "ForbiddenGatewayClass",
    missing: Some("MissingGatewayClass"),
    ..INGRESS
};

pub static DEVICE: ClassKind = ClassKind {
    kind: "DeviceClass",
    group: "resource.k8s.io",
    plural: "deviceclasses",
    option: "spec.deviceClasses",
    read_option: |spec| Some((spec.device_classes.as_ref()?, None)),
    users: ("resource.k8s.io", &["ResourceClaim", "ResourceClaimTemplate"]),
    // In v1beta1 the name is on the request itself. A template has the claim's spec in its own.
    fields: &[
        "spec.devices.requests[].deviceClassName",
        "spec.devices.requests[].exactly.deviceClassName",
        "spec.devices.requests[].firstAvailable[].deviceClassName",
        "spec.spec.devices.requests[].deviceClassName",
        "spec.spec.devices.requests[].exactly.deviceClassName",
        "spec.spec.devices.requests[].firstAvailable[].deviceClassName",
    ],
    validating_hook: "/devices/validating",
    forbidden: "ForbiddenDeviceClass",
    ..RUNTIME
};

fn defaulted(classes: &DefaultedClasses) -> ClassOption<'_> {
    (&classes.allowed, classes.default.as_deref().filter(|name| !name.is_empty()))
}
