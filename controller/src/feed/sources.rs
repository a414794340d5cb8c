//! The collections that the index is made of, and what each object does to it.

use std::{sync::Arc, time::Instant};

use k8s_openapi::api::{
    core::v1::ConfigMap,
    rbac::v1::{ClusterRole, RoleBinding},
};
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;
use tenantgate_api::CapsuleConfiguration;
use tenantgate_filters::{
    admit::Phase,
    index::{NamespaceFacts, Promotion},
    request::Query,
};

use super::{FeedOptions, State};
use crate::raw::{self, Form};

/// Waited for until the configuration has been read once: it says who must be confined.
pub const USABLE_CONFIGURATION: &str = "a usable CapsuleConfiguration";

const MUTATING: &str = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations";
const VALIDATING: &str = "/apis/admissionregistration.k8s.io/v1/validatingwebhookconfigurations";

pub struct Source {
    pub name: &'static str,
    pub path: &'static str,
    pub query: Query,
    pub form: Form,
    /// Whether we serve while it is not in step.
    pub optional: bool,
    /// Whether an API that is absent counts as empty.
    pub may_be_absent: bool,
    /// Takes in one object, or with `None` its removal.
    pub apply: fn(&mut State, &Key, Option<&RawValue>),
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Key {
    pub namespace: String,
    pub name: String,
}

impl Source {
    pub fn new(
        path: &'static str,
        form: Form,
        apply: fn(&mut State, &Key, Option<&RawValue>),
    ) -> Self {
        let name = path.rsplit('/').next().unwrap_or(path);
        Self {
            name,
            path,
            query: Query::default(),
            form,
            optional: false,
            may_be_absent: false,
            apply,
        }
    }

    pub fn optional(self) -> Self {
        Self { optional: true, ..self.may_be_absent() }
    }

    fn may_be_absent(self) -> Self {
        Self { may_be_absent: true, ..self }
    }
}

pub fn all(options: &FeedOptions) -> Vec<Source> {
    use Form::{Metadata, Whole};
    let source = Source::new;
    let named = |name, source| Source { query: Query::default().requiring_name(name), ..source };
    let mut sources = vec![
        source("/api/v1/namespaces", Metadata, namespace as fn(&mut _, &_, Option<&_>)),
        source("/apis/capsule.clastix.io/v1beta2/tenants", Whole, tenant),
        source("/apis/capsule.clastix.io/v1beta2/tenantowners", Whole, tenant_owner),
        source("/apis/rbac.authorization.k8s.io/v1/rolebindings", Whole, role_binding),
        source("/apis/rbac.authorization.k8s.io/v1/clusterroles", Whole, cluster_role),
        source("/apis/rbac.authorization.k8s.io/v1/roles", Metadata, rbac_changed),
        source("/apis/rbac.authorization.k8s.io/v1/clusterrolebindings", Metadata, rbac_changed),
        // These come with capsule-proxy, so a cluster that has Capsule's own CRDs may lack them.
        source("/apis/capsule.clastix.io/v1beta1/globalproxysettings", Whole, global_settings)
            .may_be_absent(),
        source("/apis/capsule.clastix.io/v1beta1/proxysettings", Whole, proxy_setting)
            .may_be_absent(),
        source(MUTATING, Whole, |state, key, it| {
            state.webhooks.receive(Phase::Mutating, &key.name, it)
        }),
        source(VALIDATING, Whole, |state, key, it| {
            state.webhooks.receive(Phase::Validating, &key.name, it)
        }),
        named(
            tenantgate_api::MANAGED_RULE_STATUS,
            source("/apis/capsule.clastix.io/v1beta2/rulestatuses", Metadata, rule_status),
        ),
        named(
            &options.configuration_name,
            source("/apis/capsule.clastix.io/v1beta2/capsuleconfigurations", Whole, configuration),
        ),
    ];
    sources.extend(Promotion::BOTH.map(promoted_accounts));
    if options.client_ca {
        let config_maps = source("/api/v1/namespaces/kube-system/configmaps", Whole, client_ca);
        sources.push(named("extension-apiserver-authentication", config_maps));
    }
    sources.extend(super::custom_quotas::sources());
    sources.extend(super::pools::sources());
    sources.extend(super::inventory::sources());
    sources.extend(super::replications::sources());
    sources.extend(super::resource_quotas::sources());
    sources
}

/// A selector cannot ask for either of two labels, so each has a watch.
fn promoted_accounts(promotion: Promotion) -> Source {
    let (name, apply): (_, fn(&mut _, &_, Option<&_>)) = match promotion {
        Promotion::ToOwner => ("serviceaccounts promoted to owners", |state, key, it| {
            account(Promotion::ToOwner, state, key, it)
        }),
        Promotion::ByRules => ("serviceaccounts promoted by rules", |state, key, it| {
            account(Promotion::ByRules, state, key, it)
        }),
    };
    let selector = format!("{}={}", promotion.label(), Promotion::VALUE);
    let query = Query::default().with("labelSelector", selector);
    Source { name, query, ..Source::new("/api/v1/serviceaccounts", Form::Metadata, apply) }
}

fn account(promotion: Promotion, state: &mut State, key: &Key, object: Option<&RawValue>) {
    let metadata = object.and_then(|object| logged(key, raw::decode_metadata(object)));
    let labels = metadata.and_then(|metadata| metadata.labels);
    state.snapshot.set_account(promotion, (&key.namespace, &key.name), labels);
}

fn namespace(state: &mut State, key: &Key, object: Option<&RawValue>) {
    let metadata = object.and_then(|object| logged(key, raw::decode_metadata(object)));
    let facts = metadata.as_ref().map(NamespaceFacts::from);
    let known_uid = state.snapshot.namespace(&key.name).map(|known| &known.uid);
    match &facts {
        None => drop(state.namespace_rbac_changed.remove(&key.name)),
        Some(facts) if known_uid != Some(&facts.uid) => {
            state.namespace_rbac_changed.insert(key.name.clone(), Instant::now());
        }
        Some(_) => {}
    }
    state.snapshot.set_namespace(&key.name, facts);
}

fn tenant(state: &mut State, key: &Key, object: Option<&RawValue>) {
    let Some(object) = object else { return state.snapshot.set_tenant(&key.name, None) };
    match raw::decode(object) {
        Ok(tenant) => state.snapshot.set_tenant(&key.name, Some(Arc::new(tenant))),
        Err(error) => {
            let metadata = logged(key, raw::decode_metadata(object)).unwrap_or_default();
            state.snapshot.set_unreadable_tenant(&key.name, metadata, error.to_string());
        }
    }
}

fn tenant_owner(state: &mut State, key: &Key, object: Option<&RawValue>) {
    state.snapshot.set_tenant_owner(&key.name, read(key, object).map(Arc::new));
}

fn global_settings(state: &mut State, key: &Key, object: Option<&RawValue>) {
    state.snapshot.set_global_settings(&key.name, read(key, object).map(Arc::new));
}

fn proxy_setting(state: &mut State, key: &Key, object: Option<&RawValue>) {
    state.snapshot.set_proxy_setting(&key.namespace, &key.name, read(key, object).map(Arc::new));
}

fn rule_status(state: &mut State, key: &Key, object: Option<&RawValue>) {
    match object.and_then(|object| logged(key, raw::decode_metadata(object))) {
        Some(metadata) => state.rule_statuses.insert(key.namespace.clone(), Arc::new(metadata)),
        None => state.rule_statuses.remove(&key.namespace),
    };
}

fn role_binding(state: &mut State, key: &Key, object: Option<&RawValue>) {
    let binding = read::<RoleBinding>(key, object);
    state.snapshot.set_binding(&key.namespace, &key.name, binding.map(Into::into));
    rbac_changed(state, key, object);
}

fn cluster_role(state: &mut State, key: &Key, object: Option<&RawValue>) {
    let rules = read::<ClusterRole>(key, object).map(|role| role.rules.unwrap_or_default());
    state.snapshot.set_cluster_role(&key.name, rules);
    rbac_changed(state, key, object);
}

fn rbac_changed(state: &mut State, key: &Key, _: Option<&RawValue>) {
    if key.namespace.is_empty() {
        state.cluster_rbac_changed = Instant::now();
    } else if let Some(changed) = state.namespace_rbac_changed.get_mut(&key.namespace) {
        *changed = Instant::now();
    }
}

fn configuration(state: &mut State, key: &Key, object: Option<&RawValue>) {
    state.snapshot.set_configuration(read::<CapsuleConfiguration>(key, object).map(Arc::new));
    match state.snapshot.configuration() {
        Some(_) => drop(state.waiting_for.remove(USABLE_CONFIGURATION)),
        // Falling back to the defaults would free every tenant user that they do not name.
        None => tracing::warn!(name = key.name, "no usable CapsuleConfiguration; keeping the last"),
    }
}

fn client_ca(state: &mut State, key: &Key, object: Option<&RawValue>) {
    let data = read::<ConfigMap>(key, object).and_then(|map| map.data);
    state.client_ca = data.and_then(|mut data| data.remove("client-ca-file")).map(Arc::from);
}

pub fn read<T: DeserializeOwned>(key: &Key, object: Option<&RawValue>) -> Option<T> {
    logged(key, raw::decode(object?))
}

fn logged<T>(key: &Key, decoded: serde_json::Result<T>) -> Option<T> {
    let Key { namespace, name } = key;
    let kind = std::any::type_name::<T>().rsplit("::").next();
    decoded.inspect_err(|error| tracing::error!(kind, namespace, name, %error, "unreadable")).ok()
}
