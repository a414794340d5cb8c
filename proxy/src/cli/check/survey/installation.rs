//! What Capsule's installation leaves that bears on the order of a move.

use tenantgate_filters::labels::{CONTROLLER, CREATED_BY};

use super::{Stored, Survey, storage_version, text};

pub fn definition(stored: &Stored, survey: &mut Survey) {
    if has_old_versions(stored) {
        let listed = &stored.object["status"]["storedVersions"];
        let message = format!(
            "is {listed}, so any of its objects may still be stored in an old version, which only a \
             conversion webhook can read; write each one again, then shorten the list"
        );
        survey.block(stored, "status.storedVersions", message);
    }
    // Capsule's chart applies its CRDs by a Job, unless `crds.inline` makes them the release's.
    let policy = &stored.object["metadata"]["annotations"]["helm.sh/resource-policy"];
    if stored.writers.iter().any(|it| it.manager == "helm") && policy != "keep" {
        let message =
            "is not \"keep\", so helm uninstall would delete this CRD with all its objects";
        survey.block(stored, "metadata.annotations[\"helm.sh/resource-policy\"]", message);
    }
}

/// The API server does not tell in which version one object is stored.
pub fn has_old_versions(definition: &Stored) -> bool {
    let current = &storage_version(&definition.object["spec"])["name"];
    let stored = definition.object["status"]["storedVersions"].as_array();
    stored.into_iter().flatten().any(|it| it != current)
}

pub fn is_capsules_webhook(stored: &Stored) -> bool {
    stored.object["metadata"]["labels"][CREATED_BY] == CONTROLLER
}

/// `is_guarded` tells whether Capsule's webhooks are registered.
pub fn cluster_binding(stored: &Stored, is_guarded: bool, survey: &mut Survey) {
    if text(&stored.object["metadata"]["labels"][CREATED_BY]) != "rbac-controller" {
        return;
    }
    let danger = "lets tenant users patch every namespace";
    match is_guarded {
        true => survey.note(stored, "", format!("{danger}; delete it before Capsule's webhooks")),
        false => survey.block(
            stored,
            "",
            format!("{danger}, and Capsule's webhooks are gone; delete it"),
        ),
    }
}
