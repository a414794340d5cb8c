//! What we would write to a Namespace, found by the controller's own decision.

use tenantgate_filters::{
    admit::{
        Context,
        metadata::{
            Key,
            upkeep::{Gifts, settle},
        },
    },
    index::{NamespaceFacts, Snapshot},
    labels,
    life::has_cordon_label,
    user::User,
};

use super::{Stored, Survey};

pub fn examine(stored: &Stored, snapshot: &mut Snapshot, survey: &mut Survey) {
    let facts = NamespaceFacts::from(&Context::metadata(&stored.object));
    let Some(tenant) = snapshot.tenant_of(&facts).filter(|_| !facts.terminating).cloned() else {
        return;
    };
    snapshot.set_namespace(stored.name(), Some(facts.clone()));
    let mut revised = match settle(&stored.object, &Gifts::new(), &User::default(), snapshot) {
        Ok((revised, _)) => revised,
        Err(error) => return survey.block(stored, "metadata.labels", error),
    };
    revised["metadata"]["labels"][labels::TENANT] = tenant.reference.name.as_str().into();
    if tenant.object.spec.cordoned && !has_cordon_label(&facts) {
        revised["metadata"]["labels"][labels::CORDONED] = "true".into();
    }
    for key in Key::changed(&stored.object, &revised) {
        let field = format!("metadata.{}[{:?}]", key.section.as_str(), key.name);
        match key.get(&revised) {
            Some(value) => survey.block(stored, &field, format!("would be set to {value:?}")),
            None => survey.block(stored, &field, "would be removed"),
        }
    }
}
