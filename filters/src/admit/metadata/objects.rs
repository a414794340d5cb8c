//! `serviceOptions` and `podOptions`: metadata that is added to those kinds, or forbidden on them.

use serde_json::Value;
use tenantgate_api::{AdditionalMetadata, ForbiddenKeys, Tenant, TenantSpec};

use super::{Forbidden, Given, Key, key::may_change_keys, rules::supplied, tenant_labels};
use crate::{
    admit::{Context, Coverage, Family, Findings, Hook, Write},
    rules::{At, Options},
};

pub static SERVICES: ObjectMetadata = ObjectMetadata {
    name: "service-metadata",
    kind: "Service",
    hook: Hook { mutating: "/services/mutating", validating: "/services/validating" },
    path: "spec.serviceOptions",
    spec: |tenant| {
        let options = tenant.service_options.as_ref()?;
        Some((
            &options.additional_metadata,
            [&options.forbidden_labels, &options.forbidden_annotations],
        ))
    },
    options: |options| &options.service_metadata,
};

pub static PODS: ObjectMetadata = ObjectMetadata {
    name: "pod-metadata",
    kind: "Pod",
    hook: Hook { mutating: "/pods/mutating", validating: "/pods/validating" },
    path: "spec.podOptions",
    spec: |tenant| Some((&tenant.pod_options.as_ref()?.additional_metadata, [&None, &None])),
    options: |options| &options.pod_metadata,
};

pub struct ObjectMetadata {
    name: &'static str,
    kind: &'static str,
    hook: Hook,
    path: &'static str,
    spec: fn(&TenantSpec) -> Option<Spec<'_>>,
    options: fn(&Options) -> &ObjectOptions,
}

#[derive(Default)]
pub struct ObjectOptions {
    pub given: Given,
    forbidden: Forbidden,
}

type Spec<'a> = (&'a Option<AdditionalMetadata>, [&'a Option<ForbiddenKeys>; 2]);

impl ObjectMetadata {
    pub fn compile(&self, tenant: &Tenant, root: &At) -> ObjectOptions {
        let at = root.field(self.path);
        let compile = |(added, forbidden): Spec<'_>| ObjectOptions {
            given: Given::compile(tenant, added.as_ref(), &at),
            forbidden: Forbidden::compile(forbidden, &at),
        };
        (self.spec)(&tenant.spec).map(compile).unwrap_or_default()
    }
}

impl Family for ObjectMetadata {
    fn name(&self) -> &'static str {
        self.name
    }

    fn hook(&self) -> Hook {
        self.hook
    }

    fn tenant_coverage(&self, tenant: &Tenant) -> Vec<Coverage> {
        let Some((added, forbidden)) = (self.spec)(&tenant.spec) else { return Vec::new() };
        let coverage = Coverage::of("", self.kind).mutating(added.is_some());
        match forbidden.iter().any(|keys| keys.is_some()) {
            true => coverage.with_status(),
            // An added label is not worth making every kubelet's status updates wait for us.
            false => Vec::from_iter(added.is_some().then_some(coverage)),
        }
    }

    fn concerns(&self, write: &Write<'_>, object: Option<&Value>) -> bool {
        may_change_keys(write, object)
    }

    fn mutate(&self, context: &Context<'_>, object: &mut Value, _: &mut Findings) {
        if let (Some(options), Some(namespace)) = (context.options(), &context.namespace)
            && !context.write.is_to_terminating()
        {
            for (key, value) in (self.options)(options).given.of(namespace) {
                key.set(object, &value);
            }
        }
    }

    fn check(&self, context: &Context<'_>, object: &Value, findings: &mut Findings) {
        let (Some(options), Some(namespace)) = (context.options(), &context.namespace) else {
            return;
        };
        let ObjectOptions { given, forbidden } = (self.options)(options);
        given.check(namespace, object, findings);
        if forbidden.is_empty() {
            return;
        }
        let mut ours = supplied(context, object, &Value::Null, &mut Findings::default());
        ours.extend(given.of(namespace).into_iter().chain(tenant_labels::of(context)));
        Key::all_of(object)
            .filter(|key| ours.get(key).map(String::as_str) != key.get(object))
            .filter_map(|key| forbidden.violation(&key, object))
            .for_each(|violation| findings.refuse(violation));
    }
}
