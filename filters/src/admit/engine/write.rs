//! One write, as either door describes it to the engine.

use serde_json::{Value, json};

use super::Target;
use crate::{index::NamespaceFacts, request::Resource, user::User, view::Standing};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Operation {
    Create,
    /// Any patch too, unless it creates.
    Update,
    Delete,
}

#[derive(Clone, Copy)]
pub struct Write<'a> {
    pub operation: Operation,
    pub resource: &'a Resource,
    pub kind: &'a str,
    /// The namespace of a namespaced object. `None` for a Namespace itself.
    pub namespace: Option<&'a NamespaceFacts>,
    pub user: &'a User,
    pub standing: Standing,
    /// Whether the writer is Tenantgate itself.
    pub by_controller: bool,
    pub dry_run: bool,
    /// The stored object, without its `managedFields`.
    pub old: Option<&'a Value>,
}

impl Operation {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Create => "CREATE",
            Self::Update => "UPDATE",
            Self::Delete => "DELETE",
        }
    }
}

impl Write<'_> {
    pub fn target(&self) -> Target<'_> {
        let (group, subresource) = (&self.resource.group, self.subresource());
        let plural = &self.resource.plural;
        Target { group, kind: self.kind, plural, subresource, operation: self.operation }
    }

    /// `""` for the object itself.
    pub fn subresource(&self) -> &str {
        self.resource.subresource.as_deref().unwrap_or_default()
    }

    pub fn is(&self, group: &str, kind: &str) -> bool {
        self.resource.group == group && self.kind == kind
    }

    /// Whether the stored object is being deleted, so that only its finalizers still matter.
    pub fn is_to_terminating(&self) -> bool {
        self.old.is_some_and(|old| old["metadata"]["deletionTimestamp"].is_string())
    }

    /// `Pod "web"`. A generated name differs from try to try, so its prefix stands for it.
    pub fn describe(&self, object: Option<&Value>) -> String {
        let metadata = &object.or(self.old).unwrap_or(&Value::Null)["metadata"];
        let prefix = metadata["generateName"].as_str().filter(|prefix| !prefix.is_empty());
        match prefix.filter(|_| self.operation == Operation::Create) {
            Some(prefix) => format!("{} {:?}", self.kind, format!("{prefix}*")),
            None => format!("{} {:?}", self.kind, metadata["name"].as_str().unwrap_or_default()),
        }
    }

    /// CEL's `request`: the AdmissionRequest without its objects and options. As there, a field
    /// that is empty is left out.
    pub(super) fn request(&self, object: Option<&Value>) -> Value {
        let Resource { group, version, plural, namespace, name, subresource } = self.resource;
        let kind = match self.subresource() {
            "scale" => json!({"group": "autoscaling", "version": "v1", "kind": "Scale"}),
            _ => json!({"group": group, "version": version, "kind": self.kind}),
        };
        let resource = json!({"group": group, "version": version, "resource": plural});
        let name = name.as_deref().or_else(|| object?["metadata"]["name"].as_str());
        let extra = Some(&self.user.extra).filter(|extra| !extra.is_empty());
        let user = json!({
            "username": self.user.name, "uid": self.user.uid, "groups": self.user.groups, "extra": extra,
        });
        let namespace = if self.resource.is_namespaces() { name } else { namespace.as_deref() };
        without_nulls(json!({
            "kind": kind, "requestKind": kind, "resource": resource, "requestResource": resource,
            "subResource": subresource, "requestSubResource": subresource,
            "name": name, "namespace": namespace, "operation": self.operation.as_str(),
            "userInfo": without_nulls(user), "dryRun": self.dry_run,
        }))
    }
}

fn without_nulls(mut object: Value) -> Value {
    if let Some(fields) = object.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    object
}
