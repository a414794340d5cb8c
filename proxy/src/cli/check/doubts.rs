//! What is valid in a Tenant but probably wrong, as far as files can show. An object in the input
//! proves that it will exist, but one that is not there may well be in the cluster.

use tenantgate_api::Tenant;
use tenantgate_filters::{
    admit::Context,
    advice::{Advice, Answer, Facts, Origin, Question, Unchecked},
    index::Snapshot,
};

use super::{
    manifest::{CAPSULE, Manifest},
    report::{Judged, Remark, Report},
};

/// Every cluster has these.
const BUILT_IN_ROLES: [&str; 4] = ["admin", "cluster-admin", "edit", "view"];

pub struct Doubts<'a> {
    pub snapshot: &'a Snapshot,
    pub input: &'a [Manifest],
}

impl Doubts<'_> {
    /// `tenant` is what `sent` was read as.
    pub fn add(&self, tenant: &Tenant, sent: &Manifest, judged: &mut Judged, report: &mut Report) {
        let has_configuration = self.input.iter().any(|it| it.is(CAPSULE, "CapsuleConfiguration"));
        let mut facts = Facts::new(self.snapshot, Origin::Files { has_configuration });
        // Files do not tell whether the Tenant is new.
        for question in Advice::on(tenant, false, &facts).questions {
            let answer = self.answer(&question);
            facts.learn(question, answer);
        }

        let Advice { doubts, unchecked, .. } = Advice::on(tenant, false, &facts);
        judged.warnings.extend(doubts.iter().map(|doubt| Remark {
            message: doubt.to_string(),
            ..sent.place.remark(&doubt.field, "")
        }));
        report.needs_cluster.extend(unchecked.into_iter().map(|Unchecked { what, near }| {
            let near = near.map(|it| format!(" (did you mean {it:?}?)")).unwrap_or_default();
            format!("for Tenant {:?}: {what}{near}", sent.name())
        }));
    }

    fn answer(&self, question: &Question) -> Answer {
        let of_kind = self.input.iter().filter(|it| {
            it.is(question.group, question.kind) && it.resource.namespace == question.namespace
        });
        let labelled = |it: &Manifest| {
            (it.name().to_owned(), Context::metadata(&it.object).labels.unwrap_or_default())
        };
        let mut answer = Answer { objects: of_kind.map(labelled).collect(), is_whole: false };
        answer.objects.retain(|_, labels| {
            question.labels.iter().all(|(key, value)| labels.get(key) == Some(value))
        });

        if *question == Question::cluster_roles() {
            let ours = &self.snapshot.settings().roles;
            let names = BUILT_IN_ROLES.into_iter().chain([&*ours.deleter, &*ours.provisioner]);
            answer.objects.extend(names.map(|name| (name.into(), Default::default())));
        }
        answer
    }
}
