//! Judges each object of the input: Namespaces first, since rules select on their labels.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use tenantgate_filters::{
    admit::{
        Context, NamespaceClaim, defaults,
        namespace::{join as add_membership, membership},
        unenforced::unenforced_fields,
    },
    index::{NamespaceFacts, TenantFacts, TenantRef},
    user::User,
    view::Standing,
};

use super::{
    cluster::{Cluster, MASTERS, user},
    doubts::Doubts,
    manifest::{CAPSULE, Manifest},
    placement::tenant_of,
    report::{Judged, Placement, Report, Verdict},
    trial::Trial,
    workload::{Offspring, controllers},
};

const DEFINITIONS: &[&str] = &[
    "GlobalCustomQuota",
    "ResourcePool",
    "Tenant",
    "TenantOwner",
    "CapsuleConfiguration",
    "GlobalProxySettings",
    "GlobalResourceQuota",
    "GlobalTenantResource",
];

pub fn judge_all(cluster: Cluster<'_>, input: &[Manifest], report: &mut Report) {
    let mut court = Court { cluster, input, report };
    let mut first_mentions = BTreeMap::new();
    for manifest in input {
        if manifest.is("", "Namespace") {
            first_mentions.insert(manifest.name(), manifest);
        } else if let Some(name) = &manifest.resource.namespace {
            first_mentions.entry(name).or_insert(manifest);
        }
    }
    court.cluster.fill_in_statuses();
    let mut namespaces: BTreeMap<_, _> =
        first_mentions.into_iter().map(|(name, it)| (name, court.namespace(name, it))).collect();
    court.cluster.fill_in_statuses();
    for manifest in input {
        let judged = match manifest.is("", "Namespace") {
            true => namespaces.remove(manifest.name()).flatten(),
            false => court.object(manifest),
        };
        let unjudged = || Judged::skipped(manifest, "its Tenant is not known");
        court.report.objects.push(judged.unwrap_or_else(unjudged));
    }
}

struct Court<'a> {
    cluster: Cluster<'a>,
    input: &'a [Manifest],
    report: &'a mut Report,
}

impl Court<'_> {
    /// Puts the namespace in its Tenant. `mention` is its manifest, or else an object in it.
    fn namespace(&mut self, name: &str, mention: &Manifest) -> Option<Judged> {
        let is_given = mention.is("", "Namespace");
        let metadata = is_given.then(|| Context::metadata(&mention.object));
        let (tenant, basis) = tenant_of(name, metadata.as_ref(), &self.cluster)
            .map_err(|cause| self.report.errors.push(mention.place.remark("", cause)))
            .ok()?;
        let (writer, reference) = (self.cluster.writer(Some(&tenant)), &tenant.reference);
        let mut sent = mention.clone();
        if !is_given {
            let object =
                json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}});
            sent = Manifest::new(object, sent.place).ok()?;
            defaults::fill_in(&sent.resource, &sent.kind, &mut sent.object);
        }
        // A file cannot know the UID that its Tenant will be given.
        let references = sent.object.pointer_mut("/metadata/ownerReferences");
        for owner in references.and_then(Value::as_array_mut).into_iter().flatten() {
            if owner["kind"] == "Tenant" && owner["name"] == *reference.name {
                owner["uid"] = json!(reference.uid);
            }
        }
        let judged = is_given.then(|| self.new_namespace(&sent, &writer));

        let added = membership(&reference.owner_reference(), &Context::metadata(&sent.object));
        add_membership(&mut sent.object, &added);
        let member = Trial::run(&sent, &administrator(), &self.cluster, self.input).object;
        let (name, facts) = (name.to_owned(), NamespaceFacts::from(&Context::metadata(&member)));
        let facts = NamespaceFacts { name: name.clone(), tenant: Some(reference.clone()), ..facts };
        self.cluster.snapshot.set_namespace(&name, Some(facts));

        let notes = self.caveats(&tenant, &writer, is_given);
        let (tenant, User { name: user, groups, .. }) = (reference.name.clone(), writer);
        self.report.namespaces.push(Placement { name, tenant, basis, user, groups, notes });
        judged
    }

    fn new_namespace(&mut self, sent: &Manifest, writer: &User) -> Judged {
        let trial = Trial::run(sent, writer, &self.cluster, self.input);
        if trial.findings.tenant.is_none() && !trial.findings.is_refused() {
            return Judged::skipped(sent, "it joins no Tenant when this user creates it");
        }
        let mut judged = Judged::new(sent);
        for NamespaceClaim { tenant, limit, .. } in &trial.findings.claims {
            let TenantRef { name, .. } = tenant;
            if self.cluster.snapshot.namespaces_of(tenant).count() >= *limit {
                let problem = format!(
                    "the input has more namespaces than the {limit} that Tenant {name:?} may have \
                     (spec.namespaceOptions.quota)"
                );
                judged.refuse(sent.place.remark("", problem));
            }
            self.report.needs_cluster.insert(format!("the namespace quota of Tenant {name:?}"));
        }
        self.add(&mut judged, sent, None, trial);
        judged
    }

    fn caveats(&self, tenant: &TenantFacts, writer: &User, is_given: bool) -> Vec<&'static str> {
        let selects = tenant.object.spec.rules.iter().any(|it| it.namespace_selector.is_some());
        let standing = self.cluster.standing(writer);
        let caveats = [
            (
                !is_given && (selects || tenant.policy().has_templates()),
                "its manifest is not in the input, so rules see no labels of its own",
            ),
            (standing == Standing::Outsider, "the user is not one of the tenant users"),
            (
                standing != Standing::Exempt && !tenant.is_owned_by(writer),
                "the user does not own the Tenant",
            ),
        ];
        caveats.into_iter().filter_map(|(holds, caveat)| holds.then_some(caveat)).collect()
    }

    fn object(&mut self, sent: &Manifest) -> Option<Judged> {
        let Some(namespace) = &sent.resource.namespace else {
            return Some(match DEFINITIONS.iter().any(|kind| sent.is(CAPSULE, kind)) {
                true => self.definition(sent),
                false => Judged::skipped(sent, "no rule covers this cluster-scoped kind"),
            });
        };
        let snapshot = &self.cluster.snapshot;
        let writer = self.cluster.writer(Some(snapshot.tenant_of(snapshot.namespace(namespace)?)?));
        let mut judged = Judged::new(sent);
        let trial = Trial::run(sent, &writer, &self.cluster, self.input);
        let (mut path, mut parent) = (String::new(), self.add(&mut judged, sent, None, trial));
        for controller in controllers(sent) {
            let Some(child) = Offspring::child(controller, sent, &path, &parent) else { break };
            let stored = self.offspring(&mut judged, &child);
            for claim in Offspring::claims(controller, sent, &parent) {
                self.offspring(&mut judged, &claim);
            }
            (path, parent) = (child.path, stored);
        }
        Some(judged)
    }

    fn offspring(&mut self, judged: &mut Judged, made: &Offspring) -> Value {
        let trial = Trial::run(&made.manifest, &made.maker, &self.cluster, self.input);
        self.add(judged, &made.manifest, Some(&made.path), trial)
    }

    /// One of our own cluster-scoped objects, which an administrator writes.
    fn definition(&mut self, sent: &Manifest) -> Judged {
        let mut judged = Judged::new(sent);
        let trial = Trial::run(sent, &administrator(), &self.cluster, self.input);
        self.add(&mut judged, sent, None, trial);
        let tenant = self.cluster.snapshot.tenant(sent.name()).filter(|_| sent.kind == "Tenant");
        for field in tenant.into_iter().flat_map(|it| unenforced_fields(&it.object.spec)) {
            judged.warnings.push(sent.place.remark(&field, "is not enforced by this version"));
        }
        if let Some(tenant) = tenant {
            let doubts = Doubts { snapshot: &self.cluster.snapshot, input: self.input };
            doubts.add(&tenant.object, sent, &mut judged, self.report);
        }
        if judged.verdict == Verdict::Admitted {
            judged.verdict = Verdict::Valid;
        }
        judged
    }

    /// Returns the object as it would be stored.
    fn add(
        &mut self,
        judged: &mut Judged,
        sent: &Manifest,
        path: Option<&str>,
        mut trial: Trial,
    ) -> Value {
        self.report.needs_cluster.append(&mut trial.open);
        judged.add(sent, path, &trial);
        trial.object
    }
}

fn administrator() -> User {
    user("administrator", &[MASTERS.into()])
}
