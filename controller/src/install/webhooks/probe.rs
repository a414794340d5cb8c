//! Finds out whether the API server acts on a registration, and can reach us by it.
//!
//! Each registration ends in a webhook that selects only a dry run of ours. Whichever replica is
//! called refuses it, quoting the path, which is new with every write of the registration.

use k8s_openapi::api::admissionregistration::v1::{MutatingWebhook, RuleWithOperations};
use kube::{Api, Client, ResourceExt, api::PostParams};
use tenantgate_api::{QuantityLedger, QuantityLedgerSpec, TargetRef};
use tenantgate_filters::{admit::Phase, labels};

use super::{
    DOMAIN, Installation,
    plan::{blank, requirement, selector},
    registration::Intact,
};
use crate::describe;

const LABEL: &str = "tenantgate.projectcapsule.dev/probe";

pub fn webhook(phase: Phase, own: &Installation) -> MutatingWebhook {
    let only = |value: &str| Some(vec![value.to_owned()]);
    MutatingWebhook {
        rules: Some(vec![RuleWithOperations {
            api_groups: only("capsule.clastix.io"),
            api_versions: only("*"),
            resources: only("quantityledgers"),
            operations: only("CREATE"),
            scope: Some("Namespaced".into()),
        }]),
        namespace_selector: selector(vec![requirement(labels::NAME, "In", &[&own.namespace])]),
        object_selector: selector(vec![requirement(LABEL, "In", &[phase.as_str()])]),
        // So that the API server tells us why it cannot reach us. Nothing else has the label.
        failure_policy: Some("Fail".into()),
        ..blank(format!("probe.{DOMAIN}"), phase)
    }
}

pub async fn send(
    client: &Client,
    own: &Installation,
    phase: Phase,
    registration: &Intact,
) -> Result<(), String> {
    let (kind, name) = ("Namespace".into(), own.namespace.clone());
    let target_ref = TargetRef { api_group: None, kind, namespace: None, name, uid: None };
    let mut ledger = QuantityLedger::new("webhook-probe", QuantityLedgerSpec { target_ref });
    ledger.labels_mut().insert(LABEL.into(), phase.as_str().into());
    let api = Api::<QuantityLedger>::namespaced(client.clone(), &own.namespace);
    match api.create(&PostParams { dry_run: true, field_manager: None }, &ledger).await {
        // A failed call quotes the path too, but under another code.
        Err(kube::Error::Api(status))
            if status.code == 403 && status.message.ends_with(&registration.token) =>
        {
            Ok(())
        }
        Err(error) => Err(describe(&error)),
        Ok(_) => Err("the API server does not call it yet".into()),
    }
}
