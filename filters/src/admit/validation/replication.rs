//! The faults of a GlobalTenantResource and of a TenantResource.

use std::collections::BTreeSet;

use tenantgate_api::{
    GlobalTenantResource, ObjectsReference, RawItem, ReplicationSpec, ResourceBlock,
    TemplateContext, TenantResource, duration,
};

use super::fields::{self, each};
use crate::{
    admit::fields::text,
    rules::{At, Fault},
    template::{Template, fast},
};

/// What a generator finds beside the lists of its context.
const BUILT_IN: [&str; 2] = ["tenant", "namespace"];

pub fn global_tenant_resource(resource: &GlobalTenantResource) -> Vec<Fault> {
    let check = |root: &At| {
        let (spec, at) = (&resource.spec, root.field("spec"));
        replication(&spec.replication, resource.metadata.name.as_deref(), &at);
        if let Some(selector) = &spec.tenant_selector {
            fields::selector(selector, &at.field("tenantSelector"));
        }
        if let Some(account) = &spec.service_account {
            fields::object_name(&account.name, &at.field("serviceAccount.name"));
            fields::namespace_name(&account.namespace, &at.field("serviceAccount.namespace"));
        }
    };
    At::collect(check).1
}

pub fn tenant_resource(resource: &TenantResource) -> Vec<Fault> {
    let check = |root: &At| {
        let (spec, at) = (&resource.spec, root.field("spec"));
        replication(&spec.replication, resource.metadata.name.as_deref(), &at);
        if let Some(account) = &spec.service_account {
            fields::object_name(&account.name, &at.field("serviceAccount.name"));
        }
    };
    At::collect(check).1
}

fn replication(spec: &ReplicationSpec, own_name: Option<&str>, at: &At) {
    let is_duration = |text: &str| duration::parse(text).is_ok();
    let what = "a duration such as 30s or 1h30m";
    fields::require(&spec.resync_period, is_duration, what, &at.field("resyncPeriod"));
    each(&spec.depends_on, &at.field("dependsOn"), |other, at| {
        if Some(other.name.as_str()) == own_name {
            at.field("name").fault("is this object, which would wait for itself");
        }
    });
    each(&spec.resources, &at.field("resources"), block);
}

fn block(block: &ResourceBlock, at: &At) {
    if let Some(selector) = &block.namespace_selector {
        fields::selector(selector, &at.field("namespaceSelector"));
    }
    each(&block.namespaced_items, &at.field("namespacedItems"), reference);
    each(&block.raw_items, &at.field("rawItems"), raw_item);
    each(&block.generators, &at.field("generators"), |generator, at| {
        at.field("template").ok(Template::parse(&generator.template));
    });
    if let Some(lists) = &block.context {
        context(lists, &at.field("context.resources"));
    }
    if let Some(metadata) = &block.additional_metadata {
        let at = at.field("additionalMetadata");
        let label = |(key, value): (&String, &String)| {
            let at = at.field("labels").key(key);
            (sample(key, &at), sample(value, &at))
        };
        // An annotation's value may be any text.
        let annotation =
            |key: &String| (sample(key, &at.field("annotations").key(key)), String::new());
        let labels = metadata.labels.iter().map(label).collect();
        fields::metadata(&labels, &metadata.annotations.keys().map(annotation).collect(), &at);
    }
}

fn raw_item(RawItem(item): &RawItem, at: &At) {
    let name = item.get("metadata").and_then(|metadata| metadata.get("name"));
    let required = [
        ("apiVersion", item.get("apiVersion")),
        ("kind", item.get("kind")),
        ("metadata.name", name),
    ];
    for (field, _) in required.into_iter().filter(|(_, value)| value.and_then(text).is_none()) {
        at.field(field).fault("is missing, or not a string");
    }
}

fn context(context: &TemplateContext, at: &At) {
    let mut taken = BTreeSet::new();
    for (position, list) in context.resources.iter().enumerate() {
        let at = at.index(position);
        reference(&list.objects, &at);
        let index = if list.index.is_empty() { position.to_string() } else { list.index.clone() };
        if BUILT_IN.contains(&index.as_str()) {
            at.field("index").fault(format!("{index:?} would hide the {index} from the templates"));
        } else if let Some(index) = taken.replace(index) {
            at.field("index").fault(format!("{index:?} is the index of an earlier entry"));
        }
    }
}

fn reference(reference: &ObjectsReference, at: &At) {
    // A blank in place of the dot keeps the columns.
    let sample =
        |text: &str, at: &At| sample(&text.replace("{{.namespace}}", "{{ namespace}}"), at);
    if reference.kind.is_empty() {
        at.field("kind").fault("must not be empty");
    }
    sample(&reference.name, &at.field("name"));
    sample(&reference.namespace, &at.field("namespace"));
    if let Some(mut selector) = reference.selector.clone() {
        let at = at.field("selector");
        let sample = |text: &String| sample(text, &at);
        let labels = selector.match_labels.iter().flatten();
        selector.match_labels = Some(labels.map(|(key, it)| (sample(key), sample(it))).collect());
        for expression in selector.match_expressions.iter_mut().flatten() {
            let values = expression.values.iter_mut().flatten();
            values.chain([&mut expression.key]).for_each(|text| *text = sample(text));
        }
        fields::selector(&selector, &at);
    }
}

/// The text as it would be for the shortest of names. An unknown placeholder is a fault.
fn sample(text: &str, at: &At) -> String {
    at.ok(fast::check(text)).map_or_else(|| "a".into(), |()| fast::render(text, "a", "a"))
}
