//! The rule fields that only Capsule's unreleased source has. Like any unknown field, one refuses
//! its Tenant. If it is stored anyway, this names the kinds that its broken rule must close.

use serde_json::{Value, json};
use tenantgate_api::{Enforcement, MetadataRule, Rule};

use super::{Coverage, Family, Hook, fields::items, metadata::MetadataRules};

type Kinds = &'static [(&'static str, &'static str)];

const PODS: Kinds = &[("", "Pod")];
const CLAIMS: Kinds = &[("", "PersistentVolumeClaim")];
const SNAPSHOTS: Kinds = &[("snapshot.storage.k8s.io", "VolumeSnapshot")];
const ENTRANCES: Kinds =
    &[("networking.k8s.io", "Ingress"), ("gateway.networking.k8s.io", "Gateway")];

/// As JSON pointers from `enforce`. Whatever `storage` holds, the volumes' family covers claims.
const ENFORCING: [(&str, Kinds); 4] = [
    ("/workloads/classes", PODS),
    ("/storage/targets", SNAPSHOTS),
    ("/storage/classes", SNAPSHOTS),
    ("/ingress/classes", ENTRANCES),
];
/// From an entry of `mutate`.
const MUTATING: [(&str, Kinds); 4] = [
    ("/workloads/classes", PODS),
    ("/storage", CLAIMS),
    ("/ingress/class", ENTRANCES),
    ("/ingress/types", ENTRANCES),
];

pub struct Unbuilt;

impl Family for Unbuilt {
    fn name(&self) -> &'static str {
        "unbuilt"
    }

    fn hook(&self) -> Hook {
        MetadataRules.hook()
    }

    fn rule_coverage(&self, rule: &Rule) -> Vec<Coverage> {
        let (enforce, mutate) = (json!(rule.enforce), json!(rule.mutate));
        let in_entries = items(&mutate).flat_map(|(_, entry)| MUTATING.map(|row| (entry, row)));
        let all = ENFORCING.map(|row| (&enforce, row)).into_iter().chain(in_entries);
        let used = all.filter(|(block, (pointer, _))| block.pointer(pointer).is_some());

        let kinds = used.flat_map(|(_, (_, kinds))| kinds);
        let fixed = kinds.map(|(group, kind)| Coverage::of(group, kind));
        fixed.chain(of_fields(&enforce["fields"])).collect()
    }

    fn reads_only_metadata(&self) -> bool {
        true
    }
}

/// The entries of `enforce.fields` name their kinds as those of `enforce.metadata` do.
fn of_fields(entries: &Value) -> Vec<Coverage> {
    let texts = |list| items(list).filter_map(|(_, it)| Some(it.as_str()?.to_owned())).collect();
    let metadata = items(entries).map(|(_, entry)| MetadataRule {
        api_groups: texts(&entry["apiGroups"]),
        kinds: texts(&entry["kinds"]),
        ..MetadataRule::default()
    });
    let enforce = Some(Enforcement { metadata: metadata.collect(), ..Enforcement::default() });

    let mut coverage = MetadataRules.rule_coverage(&Rule { enforce, ..Rule::default() });
    coverage.retain(|it| it.subresources.contains(&""));
    coverage
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        fixtures::{Cluster, yaml},
        versions,
    };

    /// A rule, the path for which it is refused, and a kind that it is about.
    const FIELDS: &str = "
enforce: {workloads: {classes: {priority: [{exact: [a]}]}}} | enforce.workloads.classes | v1 Pod
enforce: {workloads: {classes: {runtime: [{exp: a}]}}} | enforce.workloads.classes | v1 Pod
mutate: [{workloads: {classes: {priority: a}}}] | mutate[0].workloads.classes | v1 Pod
mutate: [{workloads: {classes: {runtime: a}}}] | mutate[0].workloads.classes | v1 Pod
enforce: {storage: {classes: [{exp: a}]}} | enforce.storage.classes | snapshot.storage.k8s.io/v1 VolumeSnapshot
enforce: {storage: {targets: [volumesnapshot]}} | enforce.storage.targets | snapshot.storage.k8s.io/v1 VolumeSnapshot
enforce: {storage: {attributeClasses: [{exp: a}]}} | enforce.storage.attributeClasses | v1 PersistentVolumeClaim
enforce: {storage: {attributeClasses: [{exp: '{{ .tenant.metadata.name }}'}]}} | enforce.storage.attributeClasses | v1 PersistentVolumeClaim
mutate: [{storage: {attributeClass: a}}] | mutate[0].storage | v1 PersistentVolumeClaim
enforce: {ingress: {types: [Ingress], classes: [{exp: a}]}} | enforce.ingress.classes | networking.k8s.io/v1 Ingress
mutate: [{ingress: {class: a}}] | mutate[0].ingress.class | networking.k8s.io/v1 Ingress
mutate: [{ingress: {types: [Gateway]}}] | mutate[0].ingress.types | gateway.networking.k8s.io/v1 Gateway
enforce: {fields: [{apiGroups: [batch/v1], kinds: [Job], path: .a}]} | enforce.fields | batch/v1 Job";

    #[test]
    fn an_unbuilt_field_refuses_its_tenant_in_both_versions_and_closes_its_kinds_if_stored() {
        for row in FIELDS.trim().lines() {
            let [rule, path, kind] = Vec::from_iter(row.split(" | "))[..] else { panic!("{row}") };
            let spec = json!({"rules": [yaml(rule)]});
            let tenant = json!({
                "apiVersion": versions::NEW_API_VERSION, "kind": "Tenant",
                "metadata": {"name": "oak"}, "spec": spec,
            });

            let converted = versions::written(versions::to_old(tenant.clone())).unwrap();
            assert_eq!(converted["spec"]["rules"], spec["rules"]);
            let found = Cluster::default().write(tenant).violations();
            let fault = format!("spec.rules[0].{path}: is not a field");
            assert!(found.iter().any(|it| it.starts_with(&fault)), "{row}: {found:?}");

            let stored = Cluster::oak(spec);
            let refusals = |kind: &str| {
                let (version, kind) = kind.split_once(' ').unwrap();
                let object =
                    json!({"apiVersion": version, "kind": kind, "metadata": {"name": "a"}});
                stored.write(object).violations().concat()
            };
            assert!(refusals(kind).contains("until the Tenant is corrected"), "{row}");
            assert_eq!(refusals("v1 ConfigMap"), "", "{row}");
        }
    }
}
