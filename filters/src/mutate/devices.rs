//! The family that gives the requests of a new ResourceClaim, or template, a default class.

use serde_json::Value;
use tenantgate_api as api;

use super::{Mutation, lists::slice};
use crate::admit::{Context, Coverage, Family, Findings, Hook, workloads::members_mut};

const VERSIONS: [&str; 2] = ["v1", "v1beta2"];
const KINDS: [(&str, &str); 2] =
    [("ResourceClaim", "/spec/devices"), ("ResourceClaimTemplate", "/spec/spec/devices")];
const CLASS: &str = "deviceClassName";

pub struct DeviceMutations;

pub(super) fn class(entry: &api::Mutation) -> Option<&str> {
    entry.devices.as_ref()?.class.as_deref()
}

impl Family for DeviceMutations {
    fn name(&self) -> &'static str {
        "device-mutations"
    }

    fn hook(&self) -> Hook {
        Hook { mutating: "/devices/mutating", validating: "/devices/validating" }
    }

    fn rule_coverage(&self, rule: &api::Rule) -> Vec<Coverage> {
        let kinds = KINDS.iter().filter(|_| rule.mutate.iter().any(|it| it.devices.is_some()));
        kinds.map(|(kind, _)| Coverage::of("resource.k8s.io", kind).mutating(true)).collect()
    }

    fn mutate(&self, context: &Context<'_>, object: &mut Value, findings: &mut Findings) {
        let write = context.write;
        let Some((_, path)) = KINDS.iter().find(|(kind, _)| *kind == write.kind) else { return };
        if !VERSIONS.contains(&write.resource.version.as_str()) {
            return;
        }
        if let Some(old) = write.old {
            return keep_classes(requests(object, path), old.pointer(path).unwrap_or(&Value::Null));
        }
        for entry in Mutation::all(context) {
            if let Some(class) = entry.device_class.as_deref()
                && context.holds(&entry.conditions, &entry.source, object, findings)
            {
                for request in requests(object, path) {
                    fill(request.get_mut("exactly"), &class.into());
                    members_mut(request, "firstAvailable")
                        .for_each(|it| fill(Some(it), &class.into()));
                }
            }
        }
    }
}

/// A manifest that is applied again lacks the classes that it was given, and they cannot change.
fn keep_classes<'a>(requests: impl Iterator<Item = &'a mut Value>, stored: &Value) {
    for (request, stored) in requests.zip(slice(&stored["requests"])) {
        fill(request.get_mut("exactly"), &stored["exactly"][CLASS]);
        members_mut(request, "firstAvailable")
            .zip(slice(&stored["firstAvailable"]))
            .for_each(|(it, stored)| fill(Some(it), &stored[CLASS]));
    }
}

fn requests<'a>(object: &'a mut Value, path: &str) -> std::slice::IterMut<'a, Value> {
    object.pointer_mut(path).map(|devices| members_mut(devices, "requests")).unwrap_or_default()
}

fn fill(choice: Option<&mut Value>, class: &Value) {
    if let Some(Value::Object(fields)) = choice
        && fields.get(CLASS).is_none_or(|it| it.is_null() || it == "")
    {
        fields.insert(CLASS.into(), class.clone());
    }
}
