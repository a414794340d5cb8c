//! What we would not honour in one stored object of Capsule's kinds.

use serde_json::Value;
use tenantgate_api::{MANAGED_RULE_STATUS, Tenant};
use tenantgate_filters::{
    admit::{unenforced::unenforced_fields, validation},
    authorship,
    index::Snapshot,
    labels,
    quota::pool::{Claim, Pool},
    rules::Fault,
    view::settings::Review,
};

use super::{Stored, Survey, text};
use crate::cli::check::schema::misfits;

/// `schema` is ours for its kind, if we have one.
pub fn examine(stored: &Stored, schema: Option<&Value>, survey: &mut Survey) {
    let Some(schema) = schema else {
        return survey.block(stored, "", "is of a kind that Tenantgate does not have");
    };
    match stored.kind.as_str() {
        // A controller derives these, and we derive our own.
        "QuantityLedger" => return,
        "RuleStatus" if stored.name() == MANAGED_RULE_STATUS => return,
        "RuleStatus" => {
            return survey.block(stored, "spec", "is not read; only a Tenant's rules are");
        }
        "Tenant" => tenant(stored, survey),
        "CapsuleConfiguration" => configuration(stored, survey),
        _ => {}
    }
    let spec = stored.object.get("spec");
    let mut named = Vec::new();
    for misfit in spec.map(|spec| misfits(schema, spec)).unwrap_or_default() {
        let field = misfit.field.unwrap_or_default();
        survey.block(stored, &field, misfit.message.trim_start_matches(&field).trim_start());
        named.push(field);
    }
    for fault in faults(stored).into_iter().filter(|it| !named.contains(&it.path())) {
        survey.block(stored, &fault.path(), &fault.problem);
    }
}

/// For a ProxySetting or a TenantResource.
pub fn examine_in_context(stored: &Stored, snapshot: &Snapshot, survey: &mut Survey) {
    let Stored { kind, object, .. } = stored;
    if kind == "ProxySetting" {
        let namespace = snapshot.namespace(text(&object["metadata"]["namespace"]));
        let tenant = namespace.and_then(|it| snapshot.tenant_of(it)).map(|it| &**it);
        if let Some(review) = stored.typed().map(|it| Review::in_tenant(&it, tenant)) {
            for fault in review.faults.iter().chain(&review.in_vain) {
                survey.block(stored, &fault.path(), &fault.problem);
            }
        }
        return;
    }
    let defaults = snapshot.settings().spec.impersonation.as_ref();
    let account = defaults.and_then(|it| it.tenant_default_service_account.as_deref());
    let needs_author =
        account.is_none_or(str::is_empty) || object["spec"]["serviceAccount"].is_object();
    if needs_author && object["metadata"]["annotations"][authorship::ANNOTATION].is_null() {
        let field = format!("metadata.annotations[{:?}]", authorship::ANNOTATION);
        let problem = "has no author, so its copies stay as they are until somebody takes it on";
        survey.block(stored, &field, problem);
    }
}

fn faults(stored: &Stored) -> Vec<Fault> {
    let by = |validation: validation::Validation| (validation.faults)(&stored.object);
    match stored.kind.as_str() {
        "CapsuleConfiguration" => by(validation::CONFIGURATIONS),
        "CustomQuota" => by(validation::CUSTOM_QUOTAS),
        "GlobalCustomQuota" => by(validation::GLOBAL_CUSTOM_QUOTAS),
        "GlobalProxySettings" => {
            let in_vain = stored.typed().map(|it| Review::of_global(&it).in_vain);
            [by(validation::GLOBAL_SETTINGS), in_vain.unwrap_or_default()].concat()
        }
        "GlobalResourceQuota" => by(validation::GLOBAL_RESOURCE_QUOTAS),
        "GlobalTenantResource" => by(validation::GLOBAL_TENANT_RESOURCES),
        "ResourcePool" => stored.typed().map(|it| Pool::new(it).faults).unwrap_or_default(),
        "ResourcePoolClaim" => stored.typed().map(|it| Claim::new(it).faults).unwrap_or_default(),
        "Tenant" => by(validation::TENANTS),
        "TenantOwner" => by(validation::TENANT_OWNERS),
        "TenantResource" => by(validation::TENANT_RESOURCES),
        _ => Vec::new(),
    }
}

fn tenant(stored: &Stored, survey: &mut Survey) {
    for field in stored.typed().map(|it: Tenant| unenforced_fields(&it.spec)).unwrap_or_default() {
        survey.block(stored, &field, "is not enforced by this version");
    }
    if stored.object["spec"]["cordoned"] == true {
        let label = labels::CORDONED;
        let message = format!(
            "if Capsule cordoned its namespaces, remove their label {label} when you uncordon it"
        );
        survey.note(stored, "spec.cordoned", message);
    }
    for writer in stored.writers.iter().filter(|it| it.api_version.ends_with("/v1beta1")) {
        let message = format!("{:?} wrote it as v1beta1, which needs the webhook", writer.manager);
        survey.note(stored, "metadata.managedFields", message);
    }
}

/// Capsule's chart sets all of these, and our own registration stands in for them.
fn configuration(stored: &Stored, survey: &mut Survey) {
    let spec = &stored.object["spec"];
    if spec["enableTLSReconciler"] == true {
        let message = "has no effect: a certificate is self-issued unless one is given";
        survey.note(stored, "spec.enableTLSReconciler", message);
    }
    if !text(&spec["admission"]["serviceName"]).is_empty() {
        survey.note(stored, "spec.admission.serviceName", "has no effect; see --webhook-service");
    }
    for phase in ["mutating", "validating"] {
        let (section, at) = (&spec["admission"][phase], format!("spec.admission.{phase}"));
        let mut hooks = section["webhooks"].as_array().into_iter().flatten();
        if hooks.any(|it| it["rules"].is_array()) {
            let message = "are not read: webhooks are registered for what the Tenants' rules cover";
            survey.note(stored, &format!("{at}.webhooks[*].rules"), message);
        }
        if section["annotations"]["cert-manager.io/inject-ca-from"].is_string() {
            let message = "has cert-manager inject a CA, which must be that of our webhook if we \
                           follow this configuration";
            survey.note(stored, &format!("{at}.annotations"), message);
        }
    }
}
