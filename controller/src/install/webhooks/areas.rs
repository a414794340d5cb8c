//! The namespaces in which quotas need the webhook, as few selectors.
//!
//! A webhook has one selector, and a quota may have many. So each is widened to one of its
//! requirements, and those on the same label are merged. A namespace that a quota comes to select is
//! then selected by the API server from its first moment.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::apimachinery::pkg::apis::meta::v1::{LabelSelector, LabelSelectorRequirement};
use tenantgate_api::Selector;
use tenantgate_filters::{
    admit::{Coverage, Hook, Inspection, quotas},
    index::{Change, NamespaceFacts, Snapshot, differing},
    labels,
    quota::{Quota, Reach},
};

use super::plan::requirement;

/// What is to be judged in namespaces that are chosen otherwise than by a Tenant's rules.
#[derive(Clone, Default, PartialEq)]
pub struct Areas(pub BTreeMap<Anchor, Area>);

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Anchor {
    /// Namespaces with the tenant label.
    Tenants,
    /// Namespaces with this label.
    Label(String),
    /// All but those that have one of these labels, with one of its values if it lists any. This is
    /// never widened, since it may be what keeps a system namespace working while we are down.
    Except(BTreeSet<(String, Vec<String>)>),
}

#[derive(Clone, Default, PartialEq)]
pub struct Area {
    /// Of the anchor's label. `None` for any.
    values: Option<BTreeSet<String>>,
    pub inspections: BTreeMap<(&'static str, Coverage), Hook>,
}

type Place = (Anchor, Option<BTreeSet<String>>);

impl Areas {
    pub fn of(snapshot: &Snapshot) -> Self {
        let mut areas = Self::default();
        areas.add((Anchor::Except(BTreeSet::new()), None), Inspection::of_everywhere());
        for quota in snapshot.quotas().values() {
            let inspections: Vec<_> = quotas::inspections(quota).collect();
            places(&quota.reach, snapshot).into_iter().for_each(|it| areas.add(it, &inspections));
        }
        areas
    }

    /// Whether [`Self::of`] may differ. What a quota has used is in neither snapshot.
    pub fn may_differ(old: &Snapshot, new: &Snapshot, changes: &BTreeSet<Change>) -> bool {
        let has_moved = |change: &Change| {
            let Change::Namespace(name) = change else { return false };
            let is_named = |it: &NamespaceFacts| {
                new.quotas_in(it).iter().any(|it| matches!(it.reach, Reach::Namespace(_)))
            };
            has_tenant_label(old, name) != has_tenant_label(new, name)
                && new.namespace(name).or(old.namespace(name)).is_some_and(|it| is_named(it))
        };
        differing(old.quotas(), new.quotas()).next().is_some() || changes.iter().any(has_moved)
    }

    /// Whether the API server brings these writes to us from this namespace, unless it is spared.
    pub fn hold(&self, inspection: &Inspection, namespace: &NamespaceFacts) -> bool {
        let key = key(inspection);
        self.0.iter().any(|(anchor, area)| {
            area.selects(anchor, namespace) && area.inspections.contains_key(&key)
        })
    }

    /// Whether it does so for every namespace that the quota reaches, or will.
    pub fn hold_quota(&self, quota: &Quota, snapshot: &Snapshot) -> bool {
        let places = places(&quota.reach, snapshot);
        quotas::inspections(quota).all(|inspection| {
            places.iter().all(|(anchor, wanted)| {
                self.0.get(anchor).is_some_and(|Area { values, inspections }| {
                    let is_within = |all| wanted.as_ref().is_some_and(|it| it.is_subset(all));
                    values.as_ref().is_none_or(is_within)
                        && inspections.contains_key(&key(&inspection))
                })
            })
        })
    }

    /// Whether the namespace is in the anchor's area. The tenants' is there even with no quota.
    pub fn select(&self, anchor: &Anchor, namespace: &NamespaceFacts) -> bool {
        self.0.get(anchor).unwrap_or(&Area::default()).selects(anchor, namespace)
    }

    /// The same, as a webhook's `namespaceSelector` says it.
    pub fn requirements(&self, anchor: &Anchor) -> Vec<LabelSelectorRequirement> {
        let of = |key, [bare, listing]: [&str; 2], values: Vec<&String>| {
            let values: Vec<_> = values.into_iter().map(String::as_str).collect();
            requirement(key, if values.is_empty() { bare } else { listing }, &values)
        };
        match anchor {
            Anchor::Tenants => vec![requirement(labels::TENANT, "Exists", &[])],
            Anchor::Label(key) => {
                let values = self.0.get(anchor).and_then(|it| it.values.as_ref());
                vec![of(key, ["Exists", "In"], values.into_iter().flatten().collect())]
            }
            Anchor::Except(all) => (all.iter())
                .map(|(key, values)| of(key, ["DoesNotExist", "NotIn"], values.iter().collect()))
                .collect(),
        }
    }

    fn add(&mut self, (anchor, values): Place, inspections: &[Inspection]) {
        if inspections.is_empty() {
            return;
        }
        let empty = || Area { values: Some(BTreeSet::new()), ..Area::default() };
        let area = self.0.entry(anchor).or_insert_with(empty);
        match (&mut area.values, values) {
            (Some(all), Some(more)) => all.extend(more),
            (all, _) => *all = None,
        }
        area.inspections.extend(inspections.iter().map(|it| (key(it), it.family.hook())));
    }
}

impl Area {
    fn selects(&self, anchor: &Anchor, NamespaceFacts { labels, .. }: &NamespaceFacts) -> bool {
        match anchor {
            Anchor::Tenants => labels.contains_key(labels::TENANT),
            Anchor::Label(key) => (labels.get(key))
                .is_some_and(|value| self.values.as_ref().is_none_or(|all| all.contains(value))),
            Anchor::Except(all) => !all.iter().any(|(key, values)| {
                labels.get(key).is_some_and(|it| values.is_empty() || values.contains(it))
            }),
        }
    }
}

fn places(reach: &Reach, snapshot: &Snapshot) -> Vec<Place> {
    match reach {
        Reach::Namespace(name) if !has_tenant_label(snapshot, name) => {
            vec![(Anchor::Label(labels::NAME.into()), Some([name.clone()].into()))]
        }
        Reach::Namespace(_) | Reach::Tenant(_) => vec![(Anchor::Tenants, None)],
        Reach::Selected(any) => any.iter().filter_map(|(written, _)| widened(written)).collect(),
    }
}

/// `None` for a selector that would make the API server refuse the whole registration.
fn widened(selector: &LabelSelector) -> Option<Place> {
    Selector::try_from(selector).ok()?;
    let equalities = selector.match_labels.iter().flatten();
    let (present, absent): (Vec<_>, _) = (equalities
        .map(|(key, it)| requirement(key, "In", &[it])))
    .chain(selector.match_expressions.iter().flatten().cloned())
    .map(|it| (it.operator, it.key, it.values.unwrap_or_default()))
    .partition(|(operator, ..)| operator == "In" || operator == "Exists");
    let best = present.into_iter().min_by_key(|(_, key, values)| {
        (key != labels::TENANT, values.is_empty(), key != labels::NAME)
    });
    Some(match best {
        Some((_, key, _)) if key == labels::TENANT => (Anchor::Tenants, None),
        Some((_, key, values)) => {
            (Anchor::Label(key), (!values.is_empty()).then(|| values.into_iter().collect()))
        }
        None => (Anchor::Except(absent.into_iter().map(|(_, key, it)| (key, it)).collect()), None),
    })
}

fn has_tenant_label(snapshot: &Snapshot, name: &str) -> bool {
    snapshot.namespace(name).is_some_and(|it| it.labels.contains_key(labels::TENANT))
}

fn key(inspection: &Inspection) -> (&'static str, Coverage) {
    (inspection.family.name(), inspection.coverage.clone())
}
