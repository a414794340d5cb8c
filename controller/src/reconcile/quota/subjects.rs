//! The kinds that one quota counts, as the cluster serves them, each with its census.

use std::{collections::BTreeMap, sync::Arc};

use imbl::OrdSet;
use tenantgate_filters::quota::{Count, Counted, Named, ObjectKind, Quota};
use tokio::sync::Notify;

use super::{Shared, census::Enrolment};
use crate::discovery::kinds::Kind;

#[derive(Default)]
pub struct Subjects {
    /// What they were found for.
    counted: Option<Vec<Counted>>,
    /// In the order of their subjects.
    enrolments: Vec<Arc<Enrolment>>,
    /// Kinds that have no objects to count.
    absent: Vec<String>,
    /// Why nothing can be said of some kind.
    unknown: Vec<String>,
}

impl Subjects {
    /// False too while a kind is missing or cannot be watched, since its CRD may come or go.
    pub fn stand_for(&self, quota: &Quota) -> bool {
        self.counted.as_deref() == Some(quota.meter.counted())
            && self.absent.is_empty()
            && self.are_known()
            && self.enrolments.iter().all(|it| it.book().trouble.is_none())
    }

    pub fn are_known(&self) -> bool {
        self.unknown.is_empty()
    }

    /// Stays in the censuses that are still wanted.
    pub async fn find(&self, shared: &Shared, quota: &Quota, listener: &Arc<Notify>) -> Self {
        let mut found = Self { counted: Some(quota.meter.counted().to_vec()), ..Self::default() };
        let mut subjects = BTreeMap::new();
        for counted in quota.meter.counted() {
            let is_it = |kind: &Kind| match &counted.named {
                Named::Kind(name) => kind.name == *name,
                Named::Plural(name) => kind.resource.plural == *name,
            };
            let served = shared.kinds.of_group(&counted.group, counted.version.as_deref()).await;
            match served.map(|kinds| kinds.into_iter().find(is_it)) {
                Err(cause) => found.unknown.push(cause),
                Ok(None) => found.absent.push(format!("the cluster has no {counted}")),
                Ok(Some(kind)) if !kind.namespaced || !kind.is_listable => {
                    found.absent.push(format!("{counted} is not stored in namespaces"));
                }
                // An object that is named twice is measured once, in the version whose content is read.
                Ok(Some(Kind { name, resource, .. })) => {
                    let key = (resource.group.clone(), name.clone());
                    let (group, version, plural) =
                        (resource.group, resource.version, resource.plural);
                    if subjects.get(&key).is_none_or(|(_, is_whole): &(_, bool)| !is_whole) {
                        let kind = ObjectKind { group, version, kind: name, plural };
                        subjects.insert(key, (kind, counted.reads_content));
                    }
                }
            }
        }
        for subject in subjects.values() {
            let joined = self.enrolments.iter().find(|it| it.subject == *subject).cloned();
            let join = || Arc::new(shared.censuses.join(subject, listener.clone()));
            found.enrolments.push(joined.unwrap_or_else(join));
        }
        found.enrolments.sort_by(|one, other| one.subject.cmp(&other.subject));
        found
    }

    pub fn enrol(&self, quota: &Arc<Quota>, namespaces: &OrdSet<String>) {
        self.enrolments
            .iter()
            .for_each(|it| it.book().register.enrol(it.ticket, quota, namespaces));
    }

    /// The censuses stand still meanwhile.
    pub fn with_count<T>(
        &self,
        quota: &Quota,
        namespaces: &OrdSet<String>,
        read: impl FnOnce(&mut Count<'_>) -> T,
    ) -> T {
        let mut books: Vec<_> = self.enrolments.iter().map(|it| (it.ticket, it.book())).collect();
        let registers = books.iter_mut().map(|(ticket, book)| (*ticket, &mut book.register));
        let outcome = read(&mut Count { quota, namespaces, registers: registers.collect() });
        for (enrolment, (_, book)) in self.enrolments.iter().zip(&books) {
            if book.register.is_any_due() {
                enrolment.prompt();
            }
        }
        outcome
    }

    pub fn troubles(&self, quota: &Quota, namespaces: &OrdSet<String>) -> Vec<String> {
        let unlisted = self.with_count(quota, namespaces, |count| count.totals().err());
        let unwatched = self.enrolments.iter().filter_map(|it| it.book().trouble.clone());
        self.absent.iter().chain(&self.unknown).cloned().chain(unwatched).chain(unlisted).collect()
    }
}
