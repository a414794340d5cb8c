//! The configuration's `nodeMetadata`: keys of a Node that tenant users may not change.

use serde_json::Value;
use tenantgate_api::CapsuleConfigurationSpec;

use super::{Forbidden, Key};
use crate::{
    admit::{Context, Coverage, Family, Findings, Hook, Operation},
    index::Settings,
    rules::{At, Fault},
    view::Standing,
};

pub struct NodeMetadata;

pub struct NodeOptions {
    forbidden: Forbidden,
    /// With any, every key is forbidden.
    pub faults: Vec<Fault>,
}

impl NodeOptions {
    pub fn compile(spec: &CapsuleConfigurationSpec) -> Self {
        let (forbidden, faults) = At::collect(|root| {
            let spec = spec.node_metadata.as_ref()?;
            let lists = [&spec.forbidden_labels, &spec.forbidden_annotations];
            Some(Forbidden::compile(lists, &root.field("spec.nodeMetadata")))
        });
        Self { forbidden: forbidden.unwrap_or_default(), faults }
    }
}

impl Family for NodeMetadata {
    fn name(&self) -> &'static str {
        "node-metadata"
    }

    fn hook(&self) -> Hook {
        Hook { mutating: "/nodes/mutating", validating: "/nodes/validating" }
    }

    fn cluster_coverage(&self, settings: &Settings) -> Vec<Coverage> {
        let NodeOptions { forbidden, faults } = &settings.node_metadata;
        if forbidden.is_empty() && faults.is_empty() {
            return Vec::new();
        }
        Coverage { operations: &[Operation::Update], ..Coverage::of("", "Node") }.with_status()
    }

    fn guard(&self, context: &Context<'_>, new: Option<&Value>, findings: &mut Findings) {
        let (Standing::TenantUser, Some(old), Some(new)) =
            (context.write.standing, context.write.old, new)
        else {
            return;
        };
        let NodeOptions { forbidden, faults } = &context.snapshot.settings().node_metadata;
        let violation = |key: Key| match faults.first() {
            Some(fault) => {
                let cause = &fault.problem;
                let problem =
                    format!("cannot be judged until the configuration is corrected: {cause}");
                Some(key.violation(&fault.path(), new, &problem))
            }
            None => forbidden.violation(&key, new),
        };
        Key::changed(old, new).filter_map(violation).for_each(|it| findings.refuse(it));
    }
}
