//! Says what an informer's store must hold, and which objects its user has ever been entitled to.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::{Duration, Instant};

use super::cluster::Cluster;
use super::informer::Informer;
use super::layout::{Kind, Layout, USERS};
use super::manifests::BORN;
use super::record::Object;

/// The administrator's lists.
pub struct Truth {
    objects: BTreeMap<Kind, Vec<Object>>,
    /// Their bindings and objects go in an order that is Kubernetes' to choose.
    pub terminating: BTreeSet<String>,
}

/// What each user has had at any time.
#[derive(Default)]
pub struct History {
    /// The user, then the namespace's name and `born`.
    namespaces: BTreeSet<(usize, String, usize)>,
    pools: BTreeSet<(usize, usize)>,
    /// Each with the time at which it was replaced.
    recent: VecDeque<(Layout, Option<Instant>)>,
}

impl Truth {
    pub fn read(cluster: &Cluster) -> Self {
        let objects = BTreeMap::from(Kind::ALL.map(|kind| (kind, cluster.list(kind))));
        let terminating =
            objects[&Kind::Namespaces].iter().filter(|it| it.deletion_timestamp.is_some());
        Self { terminating: terminating.map(|it| it.name.clone()).collect(), objects }
    }

    /// How the informer's store differs from the lists, cut down to its user's view.
    pub fn difference(&self, informer: &Informer, layout: &Layout) -> Option<String> {
        let (user, form) = (informer.user, informer.form);
        let settled = |object: &&Object| !self.terminating.contains(home(form.kind, object));
        let selected =
            |object: &&Object| form.shade.is_none_or(|it| object.label("shade") == Some(it));
        let visible = |object: &&Object| {
            let namespace = layout.namespaces.get(home(form.kind, object));
            match form.kind {
                Kind::ConfigMaps => namespace.is_some_and(|it| layout.shows_config_maps(user, it)),
                Kind::Namespaces => namespace.is_some_and(|it| layout.shows(user, it)),
                Kind::Nodes => layout.pools(user).any(|it| Some(it) == pool(object)),
            }
        };
        let expected =
            self.objects[&form.kind].iter().filter(settled).filter(selected).filter(visible);
        let expected: BTreeSet<_> = expected.map(Object::to_string).collect();
        let record = informer.recorder.lock();
        let stored: BTreeSet<_> =
            record.store.values().filter(settled).map(Object::to_string).collect();
        let (missing, surplus) = (&expected - &stored, &stored - &expected);
        (stored != expected)
            .then(|| format!("its store lacks {missing:?} and should not have {surplus:?}"))
    }
}

impl History {
    /// A replica learns of Tenants and of Namespaces by separate watches, so for a moment it may
    /// pair a new fact about one with an old fact about the other. Such pairs count as had.
    pub fn add(&mut self, layout: &Layout) {
        self.recent.retain(|(_, replaced)| replaced.is_none_or(|at| at.elapsed() < LONGEST_LAG));
        if let Some((_, replaced)) = self.recent.back_mut() {
            *replaced = Some(Instant::now());
        }
        self.recent.push_back((layout.clone(), None));
        let pairs =
            self.recent.iter().flat_map(|(earlier, _)| [(layout, earlier), (earlier, layout)]);
        for (grants, places) in pairs {
            for user in 0..USERS {
                let existing = places.namespaces.iter().chain(&places.terminating);
                let shown = existing.filter(|(_, facts)| grants.shows(user, facts));
                self.namespaces.extend(shown.map(|(name, facts)| (user, name.clone(), facts.born)));
                self.pools.extend(grants.pools(user).map(|pool| (user, pool)));
            }
        }
    }

    pub fn permits(&self, user: usize, kind: Kind, object: &Object) -> bool {
        if kind == Kind::Nodes {
            return pool(object).is_some_and(|pool| self.pools.contains(&(user, pool)));
        }
        // What Kubernetes puts into every namespace does not tell which of that name it is from.
        let born = object.annotation(BORN).map(|born| born.parse().unwrap());
        let had = |born| (user, home(kind, object).to_owned(), born);
        self.namespaces
            .range(had(born.unwrap_or(0))..=had(born.unwrap_or(usize::MAX)))
            .next()
            .is_some()
    }
}

const LONGEST_LAG: Duration = Duration::from_secs(3);

/// The namespace that the object is, or is in.
fn home(kind: Kind, object: &Object) -> &str {
    if kind == Kind::Namespaces { &object.name } else { &object.namespace }
}

fn pool(node: &Object) -> Option<usize> {
    node.label("pool")?.parse().ok()
}
