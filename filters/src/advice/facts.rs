//! What is known of a cluster, and the lists that would tell more.

use std::collections::BTreeMap;

use crate::{admit::classes::ClassKind, index::Snapshot, labels};

/// A longer list is cut off, and then shows only what exists.
const MOST_LISTED: usize = 5000;
/// Enough to see the labels that nodes have.
const NODES_SAMPLED: usize = 500;

pub(super) type Labels = BTreeMap<String, String>;

pub struct Facts<'a> {
    pub(super) snapshot: &'a Snapshot,
    pub(super) origin: Origin,
    answers: BTreeMap<Question, Answer>,
}

/// What a snapshot was made of, which says what its gaps mean.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// It has the configuration, and every TenantOwner and namespace.
    Cluster,
    Files {
        has_configuration: bool,
    },
}

/// Asks for the metadata of the objects of one kind that have these labels.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Question {
    pub kind: &'static str,
    pub group: &'static str,
    pub plural: &'static str,
    pub namespace: Option<String>,
    pub labels: Labels,
    /// More than these are of no use.
    pub most: usize,
}

#[derive(Clone, Default)]
pub struct Answer {
    /// The labels of each, by name.
    pub objects: BTreeMap<String, Labels>,
    /// If not, an object that it lacks may exist all the same.
    pub is_whole: bool,
}

impl<'a> Facts<'a> {
    pub fn new(snapshot: &'a Snapshot, origin: Origin) -> Self {
        Self { snapshot, origin, answers: BTreeMap::new() }
    }

    pub fn learn(&mut self, question: Question, answer: Answer) {
        self.answers.insert(question, answer);
    }

    pub(super) fn answer(&self, question: &Question) -> &Answer {
        static NOTHING: Answer = Answer { objects: BTreeMap::new(), is_whole: false };
        self.answers.get(question).unwrap_or(&NOTHING)
    }
}

impl Question {
    pub fn cluster_roles() -> Self {
        Self::all("ClusterRole", "rbac.authorization.k8s.io", "clusterroles")
    }

    pub fn classes(kind: &ClassKind) -> Self {
        Self::all(kind.kind, kind.group, kind.plural)
    }

    /// The `labelSelector` of its list.
    pub fn selector(&self) -> String {
        let pairs = self.labels.iter().map(|(key, value)| format!("{key}={value}"));
        pairs.collect::<Vec<_>>().join(",")
    }

    pub(super) fn accounts(namespace: &str) -> Self {
        let namespace = Some(namespace.into());
        Self { namespace, ..Self::all("ServiceAccount", "", "serviceaccounts") }
    }

    pub(super) fn some_nodes() -> Self {
        Self { most: NODES_SAMPLED, ..Self::all("Node", "", "nodes") }
    }

    pub(super) fn a_node_with(labels: &Labels) -> Self {
        Self { labels: labels.clone(), most: 1, ..Self::some_nodes() }
    }

    pub(super) fn volumes_of(tenant: &str) -> Self {
        let labels = [(labels::TENANT.into(), tenant.into())].into();
        Self { labels, ..Self::all("PersistentVolume", "", "persistentvolumes") }
    }

    fn all(kind: &'static str, group: &'static str, plural: &'static str) -> Self {
        Self { kind, group, plural, namespace: None, labels: Labels::new(), most: MOST_LISTED }
    }
}
