//! Finds the Pod spec, its containers and its images in any of the eight workload kinds.

use serde_json::Value;
use tenantgate_api::{PodPart, WorkloadKind, quantity::Quantity};

use crate::admit::fields::{items, text};

pub struct Workload<'a> {
    pub kind: WorkloadKind,
    /// What holds the Pod's `metadata` and `spec`: a controller's template, or the Pod itself.
    pub template: &'a Value,
    /// Null when the object has none.
    pub spec: &'a Value,
}

/// A container or a volume.
pub struct Member<'a> {
    /// Such as `spec.template.spec.containers[0]`.
    pub path: String,
    pub value: &'a Value,
}

pub struct Image<'a> {
    /// The path of the reference.
    pub field: String,
    pub reference: &'a str,
    pub pull_policy: &'a str,
}

impl<'a> Workload<'a> {
    pub fn new(kind: WorkloadKind, object: &'a Value) -> Self {
        let template = template_path(kind).iter().fold(object, |value, name| &value[name]);
        Self { kind, template, spec: &template["spec"] }
    }

    /// The Pod spec, if it is there and is a map.
    pub fn spec_mut(kind: WorkloadKind, object: &mut Value) -> Option<&mut Value> {
        let template = template_path(kind).iter().try_fold(object, |it, name| it.get_mut(name))?;
        template.get_mut("spec").filter(|spec| spec.is_object())
    }

    /// The path in the object of a field of the Pod spec.
    pub fn path(&self, field: &str) -> String {
        [template_path(self.kind), &["spec", field]].concat().join(".")
    }

    pub fn members(&self, part: PodPart) -> impl Iterator<Item = Member<'a>> + use<'a> {
        let list = self.path(part.field());
        items(&self.spec[part.field()])
            .map(move |(index, value)| Member { path: format!("{list}[{index}]"), value })
    }

    pub fn images(&self, part: PodPart) -> impl Iterator<Item = Image<'a>> + use<'a> {
        self.members(part).filter_map(move |Member { path, value }| {
            let (field, reference, pull_policy) = match part {
                PodPart::Volumes => {
                    ("image.reference", &value["image"]["reference"], &value["image"]["pullPolicy"])
                }
                _ => ("image", &value["image"], &value["imagePullPolicy"]),
            };
            Some(Image {
                field: format!("{path}.{field}"),
                reference: text(reference)?,
                pull_policy: pull_policy.as_str().unwrap_or_default(),
            })
        })
    }
}

/// The items of the list `field`, to be changed.
pub fn members_mut<'a>(holder: &'a mut Value, field: &str) -> std::slice::IterMut<'a, Value> {
    holder.get_mut(field).and_then(Value::as_array_mut).map(|it| it.iter_mut()).unwrap_or_default()
}

/// A request or limit, which a manifest may give as a number.
pub fn amount(value: &Value) -> Option<Quantity> {
    match value {
        Value::String(text) => text.parse().ok(),
        Value::Number(number) => number.to_string().parse().ok(),
        _ => None,
    }
}

fn template_path(kind: WorkloadKind) -> &'static [&'static str] {
    match kind {
        WorkloadKind::Pod => &[],
        WorkloadKind::CronJob => &["spec", "jobTemplate", "spec", "template"],
        _ => &["spec", "template"],
    }
}
