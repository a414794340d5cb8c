//! One object of the input, and where it was written.

use std::{collections::HashMap, fmt::Display, rc::Rc};

use serde_json::Value;
use tenantgate_filters::{admit::fields::text, request::Resource};

use super::report::Remark;

pub const CAPSULE: &str = "capsule.clastix.io";

/// The cluster-scoped kinds of Kubernetes, the Gateway API and Capsule, by group.
const CLUSTER_SCOPED: [(&str, &str); 15] = [
    ("", "Namespace Node PersistentVolume"),
    ("admissionregistration.k8s.io", "*"),
    ("apiextensions.k8s.io", "*"),
    ("apiregistration.k8s.io", "*"),
    (CAPSULE, "CapsuleConfiguration Tenant TenantOwner ResourcePool"),
    (CAPSULE, "GlobalTenantResource GlobalProxySettings GlobalCustomQuota GlobalResourceQuota"),
    ("certificates.k8s.io", "CertificateSigningRequest ClusterTrustBundle"),
    ("flowcontrol.apiserver.k8s.io", "*"),
    ("gateway.networking.k8s.io", "GatewayClass"),
    ("networking.k8s.io", "IngressClass IPAddress ServiceCIDR"),
    ("node.k8s.io", "RuntimeClass"),
    ("rbac.authorization.k8s.io", "ClusterRole ClusterRoleBinding"),
    ("resource.k8s.io", "DeviceClass DeviceTaintRule ResourceSlice"),
    ("scheduling.k8s.io", "PriorityClass"),
    ("storage.k8s.io", "CSIDriver CSINode StorageClass VolumeAttachment VolumeAttributesClass"),
];

#[derive(Clone)]
pub struct Manifest {
    pub object: Value,
    pub kind: String,
    /// Its namespace is `None` until it is settled, and stays so for a cluster-scoped kind.
    pub resource: Resource,
    pub place: Place,
    /// What was odd in reading it.
    pub warnings: Vec<Remark>,
}

#[derive(Clone)]
pub struct Place {
    pub file: String,
    lines: Rc<HashMap<String, usize>>,
    /// The object's own path in its document.
    path: String,
}

impl Manifest {
    pub fn new(object: Value, place: Place) -> Result<Self, Remark> {
        if !object.is_object() {
            return Err(place.remark("", "the document is not a Kubernetes object"));
        }
        let required = |name| {
            text(&object[name]).ok_or_else(|| place.remark(name, "is missing, or not a string"))
        };
        let (api_version, kind) = (required("apiVersion")?, required("kind")?.to_owned());
        let (group, version) = api_version.split_once('/').unwrap_or(("", api_version));
        let resource = Resource {
            group: group.into(),
            version: version.into(),
            plural: plural(&kind),
            ..Resource::default()
        };
        Ok(Self { object, kind, resource, place, warnings: Vec::new() })
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.resource.group == group && self.kind == kind
    }

    /// Or the prefix of a name that is to be generated.
    pub fn name(&self) -> &str {
        let metadata = &self.object["metadata"];
        text(&metadata["name"]).or(text(&metadata["generateName"])).unwrap_or_default()
    }

    /// `definitions` are the specs of the CustomResourceDefinitions in the input.
    pub fn is_cluster_scoped(&self, definitions: &[Value]) -> bool {
        let Self { kind, resource: Resource { group, .. }, .. } = self;
        let defines = |it: &Value| it["group"] == **group && it["names"]["kind"] == **kind;
        let names_it = |kinds: &str| kinds.split(' ').any(|it| it == "*" || it == kind);
        CLUSTER_SCOPED.iter().any(|(of, kinds)| of == group && names_it(kinds))
            || definitions.iter().any(|it| defines(it) && it["scope"] == "Cluster")
    }
}

impl Place {
    pub fn new(file: &str, lines: Rc<HashMap<String, usize>>) -> Self {
        Self { file: file.into(), lines, path: String::new() }
    }

    pub fn within(&self, path: &str) -> Self {
        Self { path: join(&self.path, path), ..self.clone() }
    }

    /// The line of the field, or else of the nearest one around it that was written.
    pub fn line(&self, field: &str) -> Option<usize> {
        let path = join(&self.path, &field.replace("[\"", ".").replace("\"]", ""));
        let ends = path.rmatch_indices(['.', '[']).map(|(end, _)| end);
        let mut around = [path.len()].into_iter().chain(ends).chain([0]);
        around.find_map(|end| self.lines.get(&path[..end]).copied())
    }

    /// Reads as `<field> <problem>`.
    pub fn remark(&self, field: &str, problem: impl Display) -> Remark {
        let message = format!("{field} {problem}").trim_start().to_owned();
        let (line, named) = (self.line(field), Some(field.to_owned()).filter(|it| !it.is_empty()));
        Remark { line, field: named, ..Remark::in_file(&self.file, message) }
    }
}

pub fn join(path: &str, field: &str) -> String {
    let dot = if path.is_empty() || field.is_empty() { "" } else { "." };
    format!("{path}{dot}{field}")
}

/// Right for the built-in kinds, and the convention for others.
fn plural(kind: &str) -> String {
    let kind = kind.to_lowercase();
    match kind.strip_suffix('y') {
        Some(stem) if !stem.ends_with(['a', 'e', 'o']) => format!("{stem}ies"),
        _ if kind == "endpoints" => kind,
        _ if kind.ends_with('s') => kind + "es",
        _ => kind + "s",
    }
}
