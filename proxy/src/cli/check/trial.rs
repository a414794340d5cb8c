//! Runs the engine on one create, answering its lookups from the input.

use std::collections::BTreeSet;

use serde_json::Value;
use tenantgate_filters::{
    admit::{
        Effort, Engine, Findings, Lookup, Lookups, Operation, Write, defaults, inspections, quotas,
    },
    user::User,
};

use super::{cluster::Cluster, limit_ranges, manifest::Manifest};

pub struct Trial {
    /// As admission would be shown it.
    pub received: Value,
    /// As it would be stored.
    pub object: Value,
    pub findings: Findings,
    /// What only a cluster can tell.
    pub open: BTreeSet<String>,
}

impl Trial {
    pub fn run(sent: &Manifest, user: &User, cluster: &Cluster<'_>, input: &[Manifest]) -> Self {
        let (snapshot, resource) = (&cluster.snapshot, &sent.resource);
        let namespace = resource.namespace.as_ref().and_then(|name| snapshot.namespace(name));
        let write = Write {
            operation: Operation::Create,
            resource,
            kind: &sent.kind,
            namespace: namespace.map(|it| &**it),
            user,
            standing: cluster.standing(user),
            by_controller: false,
            dry_run: false,
            old: None,
        };
        let mut inspections = inspections(&write.target(), write.namespace, snapshot);
        // The Pods that advice is about get a trial of their own, and tenant labels are no news.
        // What a quota has left, only a cluster can tell.
        inspections
            .retain(|it| it.coverage.effort == Effort::Verdict && !quotas::is_for_a_quota(it));
        let received = limit_ranges::applied(sent, snapshot, input);
        let (mut lookups, mut asked, mut open) =
            (Lookups::default(), BTreeSet::new(), BTreeSet::new());
        loop {
            let engine =
                Engine { write: &write, snapshot, lookups: &lookups, inspections: &inspections };
            let mut object = received.clone();
            let mut findings = engine.mutate(&mut object);
            if !findings.is_refused() {
                let warnings = findings.warnings;
                // On a copy, since they are no change of ours to report.
                let mut stored = object.clone();
                defaults::fill_in_tolerations(&mut stored);
                findings = engine.validate(Some(&stored));
                findings.warnings.splice(..0, warnings);
            }
            let mut wanted = lookups.take_unanswered();
            wanted.retain(|lookup| asked.insert(lookup.clone()));
            if wanted.is_empty() {
                return Self { received, object, findings, open };
            }
            for lookup in wanted {
                let found = find(&lookup, input);
                let Lookup { plural, name, .. } = &lookup;
                open.extend(match name {
                    Some(_) if !found.is_empty() => None,
                    Some(name) => Some(format!("{plural} {name:?}, which is not in the input")),
                    None => Some(format!("the {plural} that are not in the input")),
                });
                // That the input lacks an object does not mean that the cluster does.
                if !found.is_empty() {
                    lookups.answer(lookup, found);
                }
            }
        }
    }
}

fn find(lookup: &Lookup, input: &[Manifest]) -> Vec<Value> {
    let is_wanted = |it: &&Manifest| {
        (it.resource.group.as_str(), it.resource.plural.as_str()) == (lookup.group, lookup.plural)
            && lookup.name.as_ref().is_none_or(|name| name == it.name())
            && (lookup.namespace.is_none() || lookup.namespace == it.resource.namespace)
    };
    input.iter().filter(is_wanted).map(|it| it.object.clone()).collect()
}
