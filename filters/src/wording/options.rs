//! The words for a Tenant's options: what holds in all of its namespaces, whoever writes.

use k8s_openapi::api::core::v1::LimitRangeItem;
use tenantgate_api::{
    AdditionalMetadata, AllowedServices, CollisionScope, ExternalIps, ForbiddenKeys,
    GatewayOptions, IngressOptions, LimitRanges, NamespaceOptions, NetworkPolicies, PodOptions,
    RequiredMetadata, SelectedMetadata, ServiceOptions, Tenant, TenantSpec,
};

use super::phrases::{Sentences, allowed_names, assignments, names, or_none, selected, spelled};

pub fn options(tenant: &Tenant) -> Vec<String> {
    let TenantSpec {
        // Who has access is no limit on them.
        owners: _,
        permissions: _,
        additional_role_bindings: _,
        data: _,
        prevent_deletion: _,
        // Rules, classes and quotas each have a part of the report to themselves.
        rules: _,
        storage_classes: _,
        priority_classes: _,
        runtime_classes: _,
        device_classes: _,
        gateway_options: None | Some(GatewayOptions { allowed_classes: _ }),
        resource_quotas: _,
        cordoned,
        force_tenant_prefix,
        namespace_options,
        node_selector,
        pod_options,
        container_registries,
        image_pull_policies,
        service_options,
        ingress_options,
        limit_ranges,
        network_policies,
    } = &tenant.spec;
    let mut said = Sentences::default();

    if *cordoned {
        said.say("The tenant is cordoned: its users can create, change and delete nothing");
    }
    if *force_tenant_prefix == Some(true) {
        let name = tenant.metadata.name.as_deref().unwrap_or_default();
        said.say(format!("The names of namespaces must start with {name}-"));
    }
    if let Some(options) = namespace_options {
        of_namespaces(options, &mut said);
    }
    of_annotations(tenant, &mut said);

    said.list("Pods run on the nodes labelled", assignments(node_selector));
    let registries = container_registries.iter().map(allowed_names);
    said.list("Images must name one of these registries", registries);
    said.list("Pull policies must be among", image_pull_policies.iter().map(spelled));
    if let Some(PodOptions { additional_metadata }) = pod_options {
        given("Pods", additional_metadata.as_ref(), &mut said);
    }
    if let Some(LimitRanges { items }) = limit_ranges {
        for limits in items.iter().flat_map(|it| &it.limits) {
            of_limits(limits, &mut said);
        }
    }

    if let Some(options) = service_options {
        of_services(options, &mut said);
    }
    if let Some(options) = ingress_options {
        of_ingresses(options, &mut said);
    }
    if let Some(NetworkPolicies { items }) = network_policies {
        let name = tenant.metadata.name.as_deref().unwrap_or_default();
        let policies = (0..items.len()).map(|index| format!("capsule-{name}-{index}"));
        said.list("Each namespace has these NetworkPolicies", policies);
    }
    said.0
}

fn of_namespaces(options: &NamespaceOptions, said: &mut Sentences) {
    let NamespaceOptions {
        quota: _,
        additional_metadata,
        additional_metadata_list,
        managed_metadata_only,
        required_metadata,
        forbidden_labels,
        forbidden_annotations,
    } = options;

    given("namespaces", additional_metadata.as_ref(), said);
    for SelectedMetadata { namespace_selector, labels, annotations } in additional_metadata_list {
        let metadata =
            AdditionalMetadata { labels: labels.clone(), annotations: annotations.clone() };
        given(&selected("namespaces", namespace_selector.as_ref()), Some(&metadata), said);
    }

    if let Some(RequiredMetadata { labels, annotations }) = required_metadata {
        for (section, patterns) in [("labels", labels), ("annotations", annotations)] {
            let keys = patterns.iter().map(|(key, pattern)| format!("{key} matching /{pattern}/"));
            said.list(format!("Namespaces must have the {section}"), keys);
        }
    }
    forbidden("namespaces", [forbidden_labels, forbidden_annotations], said);
    if *managed_metadata_only {
        said.say("Namespaces keep only the labels and annotations that are given or required");
    }
}

/// The older way to forbid keys on namespaces.
fn of_annotations(tenant: &Tenant, said: &mut Sentences) {
    let read = |key: &str| tenant.metadata.annotations.as_ref()?.get(key);
    let [labels, annotations] = ["labels", "annotations"].map(|section| {
        let key = format!("capsule.clastix.io/forbidden-namespace-{section}");
        let denied = read(&key).into_iter().flat_map(|list| list.split(','));
        Some(ForbiddenKeys {
            denied: denied.map(|name| name.trim().into()).collect(),
            denied_regex: read(&format!("{key}-regexp")).cloned(),
        })
    });
    forbidden("namespaces", [&labels, &annotations], said);
}

fn of_limits(limits: &LimitRangeItem, said: &mut Sentences) {
    let LimitRangeItem { type_, min, max, default, default_request, max_limit_request_ratio } =
        limits;

    for (words, amounts) in [
        ("asks for at least", min),
        ("may have at most", max),
        ("that sets no limits gets", default),
        ("that makes no requests gets", default_request),
        ("may have limits of so many times its requests", max_limit_request_ratio),
    ] {
        let amounts = amounts.iter().flatten().map(|(name, amount)| (name, &amount.0));
        said.list(format!("A {type_} {words}"), assignments(amounts));
    }
}

fn of_services(options: &ServiceOptions, said: &mut Sentences) {
    let ServiceOptions {
        additional_metadata,
        allowed_services,
        external_ips,
        forbidden_labels,
        forbidden_annotations,
    } = options;

    if let Some(AllowedServices { external_name, load_balancer, node_port }) = allowed_services {
        let types = [
            ("ExternalName", external_name),
            ("LoadBalancer", load_balancer),
            ("NodePort", node_port),
        ];
        let refused = types.iter().filter(|(_, is_allowed)| !**is_allowed).map(|it| it.0);
        said.list("Services may not be of the types", refused);
    }
    if let Some(ExternalIps { allowed }) = external_ips {
        said.say(format!("Services may have these external IPs: {}", or_none(allowed.clone())));
    }
    given("Services", additional_metadata.as_ref(), said);
    forbidden("Services", [forbidden_labels, forbidden_annotations], said);
}

fn of_ingresses(options: &IngressOptions, said: &mut Sentences) {
    let IngressOptions {
        allowed_classes: _,
        allowed_hostnames,
        allow_wildcard_hostnames,
        hostname_collision_scope,
    } = options;

    said.list("Ingresses may have these hostnames", allowed_hostnames.iter().map(allowed_names));
    if *allow_wildcard_hostnames == Some(false) {
        said.say("Ingresses may not have wildcard hostnames");
    }
    let scope = match hostname_collision_scope {
        CollisionScope::Cluster => "of any tenant",
        CollisionScope::Tenant => "of this tenant",
        CollisionScope::Namespace => "of one namespace",
        CollisionScope::Disabled => return,
    };
    said.say(format!("No two Ingresses {scope} may share a hostname and path"));
}

fn given(objects: &str, metadata: Option<&AdditionalMetadata>, said: &mut Sentences) {
    let Some(AdditionalMetadata { labels, annotations }) = metadata else { return };
    said.list(format!("These labels are put on {objects}"), assignments(labels));
    said.list(format!("These annotations are put on {objects}"), assignments(annotations));
}

fn forbidden(objects: &str, keys: [&Option<ForbiddenKeys>; 2], said: &mut Sentences) {
    for (section, keys) in ["labels", "annotations"].into_iter().zip(keys) {
        if let Some(ForbiddenKeys { denied, denied_regex }) = keys {
            let lead = format!("These {section} are forbidden on {objects}");
            said.list(lead, names(denied, denied_regex.as_deref()));
        }
    }
}
