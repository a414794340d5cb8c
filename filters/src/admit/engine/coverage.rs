//! Which writes a family looks at. The proxy intercepts, and the webhook registers, only these.

use std::sync::LazyLock;

use serde_json::Value;

use super::{Family, Operation};
use crate::{
    admit::{FAMILIES, quotas},
    index::{NamespaceFacts, Snapshot},
    life::is_cordoned,
};

/// Never stored, or written too often and by too many to be judged unless a rule names them.
/// With their groups, since a custom kind may have the same name.
pub const NOT_BY_WILDCARD: [(&str, &str); 5] = [
    ("", "Namespace"),
    ("", "Event"),
    ("events.k8s.io", "Event"),
    ("", "Binding"),
    ("authorization.k8s.io", "LocalSubjectAccessReview"),
];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Coverage {
    /// `*` stands for any run of characters, here and in `kind`.
    pub group: String,
    pub kind: String,
    /// Names the resource exactly, in place of `kind`.
    pub plural: Option<String>,
    /// `""` is the object itself. One that carries another kind can be covered only by `plural`.
    pub subresources: &'static [&'static str],
    pub operations: &'static [Operation],
    /// Only objects that have this label, before or after the write.
    pub label: Option<(&'static str, &'static str)>,
    /// Only in a namespace that is cordoned.
    pub only_cordoned: bool,
    pub mutates: bool,
    pub effort: Effort,
}

/// What a door owes to a coverage.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// A mutation that nothing relies on: no dry run, and skipped when we are down.
    Convenience,
    /// Warnings only: skipped when we are down.
    Advice,
    Verdict,
}

#[derive(Clone)]
pub struct Inspection {
    pub family: &'static dyn Family,
    pub coverage: Coverage,
}

/// A write, as far as it is known before its body is read.
#[derive(Clone, Copy, Debug)]
pub struct Target<'a> {
    pub group: &'a str,
    /// For a subresource, the kind of its parent.
    pub kind: &'a str,
    pub plural: &'a str,
    pub subresource: &'a str,
    pub operation: Operation,
}

/// What looks at a write. `namespace` is that of a namespaced object, and `None` for any other.
pub fn inspections(
    target: &Target<'_>,
    namespace: Option<&NamespaceFacts>,
    snapshot: &Snapshot,
) -> Vec<Inspection> {
    let covers = |inspection: &Inspection| inspection.coverage.covers(target);
    match namespace {
        Some(namespace) => {
            let tenant = snapshot.tenant_of(namespace);
            let applies = |it: &&Inspection| {
                let is_frozen = || tenant.is_some_and(|tenant| is_cordoned(namespace, tenant));
                covers(it) && (!it.coverage.only_cordoned || is_frozen())
            };
            let of_tenant = tenant.into_iter().flat_map(|it| &it.policy().inspections);
            let fixed = of_tenant.chain(Inspection::of_everywhere()).filter(applies).cloned();
            let of_quotas = snapshot.quotas_in(namespace).into_iter();
            fixed.chain(of_quotas.flat_map(|it| quotas::inspections(it)).filter(covers)).collect()
        }
        None => Inspection::of_cluster(snapshot).filter(covers).collect(),
    }
}

/// Whether [`inspections`] can find any in this group, so that the kind is worth asking for.
pub fn may_inspect(group: &str, namespace: &NamespaceFacts, snapshot: &Snapshot) -> bool {
    let counted = || snapshot.quotas_in(namespace).into_iter().flat_map(|it| it.meter.counted());
    namespace.tenant.is_some()
        || Inspection::of_everywhere().iter().any(|it| glob(&it.coverage.group, group))
        || counted().any(|it| it.group == group)
}

impl Coverage {
    /// Creates and updates of the objects themselves, for a verdict.
    pub fn of(group: &str, kind: &str) -> Self {
        // A template can render to anything.
        let widened = |name: &str| if name.contains("{{") { "*".into() } else { name.to_owned() };
        Self {
            group: widened(group),
            kind: widened(kind),
            plural: None,
            subresources: &[""],
            operations: &[Operation::Create, Operation::Update],
            label: None,
            only_cordoned: false,
            mutates: false,
            effort: Effort::Verdict,
        }
    }

    /// The same, for a resource whose kind is not known.
    pub fn of_plural(group: &str, plural: &str) -> Self {
        Self { plural: Some(plural.into()), ..Self::of(group, "") }
    }

    #[must_use]
    pub fn mutating(self, mutates: bool) -> Self {
        Self { mutates, ..self }
    }

    /// Itself, and the subresources through which labels and annotations can change too.
    pub fn with_status(self) -> Vec<Self> {
        let subresources: &[_] =
            if self.kind == "Namespace" { &["status", "finalize"] } else { &["status"] };
        let operations = &[Operation::Update];
        let parts = Self { subresources, operations, mutates: false, ..self.clone() };
        vec![self, parts]
    }

    pub fn covers(&self, target: &Target<'_>) -> bool {
        let is_of_the_kind = match &self.plural {
            Some(plural) => plural == target.plural && self.group == target.group,
            None => self.covers_kind(target.group, target.kind),
        };
        is_of_the_kind
            && self.operations.contains(&target.operation)
            && self.subresources.iter().any(|it| is_same(it, target.subresource))
    }

    pub fn covers_kind(&self, group: &str, kind: &str) -> bool {
        let is = |(other_group, other_kind)| kind == other_kind && group == other_group;
        (self.kind == kind || glob(&self.kind, kind) && !NOT_BY_WILDCARD.into_iter().any(is))
            && glob(&self.group, group)
            // Leases are renewed every few seconds, which no convenience is worth.
            && !(self.effort == Effort::Convenience && is(("coordination.k8s.io", "Lease")))
    }

    /// Whether the label, if one is asked for, is on either version of the object.
    pub fn selects(&self, versions: [Option<&Value>; 2]) -> bool {
        self.label.is_none_or(|(key, value)| {
            versions.into_iter().flatten().any(|object| object["metadata"]["labels"][key] == value)
        })
    }
}

impl Inspection {
    /// Everything that looks at a namespaced kind whatever the namespace.
    pub fn of_everywhere() -> &'static [Self] {
        static ALL: LazyLock<Vec<Inspection>> = LazyLock::new(|| {
            let of = |&family: &&'static dyn Family| {
                let coverage = family.everywhere_coverage().into_iter();
                coverage.map(move |coverage| Inspection { family, coverage })
            };
            FAMILIES.iter().flat_map(of).collect()
        });
        &ALL
    }

    /// Everything that looks at a cluster-scoped kind.
    pub fn of_cluster(snapshot: &Snapshot) -> impl Iterator<Item = Self> {
        FAMILIES.iter().flat_map(|&family| {
            let coverage = family.cluster_coverage(snapshot.settings());
            coverage.into_iter().map(move |coverage| Self { family, coverage })
        })
    }
}

impl PartialEq for Inspection {
    fn eq(&self, other: &Self) -> bool {
        self.family.name() == other.family.name() && self.coverage == other.coverage
    }
}

/// `*` stands for any run of characters.
pub fn glob(pattern: &str, name: &str) -> bool {
    if pattern == "*" {
        return true;
    }
    let Some((start, rest)) = pattern.split_once('*') else { return is_same(pattern, name) };
    let (middle, end) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inner = name.strip_prefix(start).and_then(|name| name.strip_suffix(end));
    let after = |name, part| str::split_once(name, part).map(|(_, after)| after);
    inner.and_then(|inner| middle.split('*').try_fold(inner, after)).is_some()
}

/// An empty string points nowhere, which makes glibc's `memcmp` many times slower on x86.
fn is_same(one: &str, other: &str) -> bool {
    one.len() == other.len() && (one.is_empty() || one == other)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_custom_kind_does_not_escape_a_wildcard_by_its_name() {
        assert!(Coverage::of("*", "*").covers_kind("queues.example", "Binding"));
    }

    #[test]
    fn a_wildcard_matches_any_run_but_never_a_namespace_or_an_event() {
        let table = [
            ("*", "Pod", true),
            ("*Set", "ReplicaSet", true),
            ("*Set", "Setting", false),
            ("R*a*t", "ReplicaSet", true),
            ("Po*od", "Pod", false),
            ("pod", "Pod", false),
            ("{{ .x }}", "Pod", true),
            ("*", "Namespace", false),
            ("Name*", "Namespace", false),
            ("Namespace", "Namespace", true),
            ("*", "Event", false),
        ];
        for (pattern, kind, expected) in table {
            assert_eq!(
                Coverage::of("*", pattern).covers_kind("", kind),
                expected,
                "{pattern} {kind}"
            );
        }
    }
}
