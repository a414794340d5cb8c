//! `dependsOn`: why a replication has to wait for another.

use std::collections::{BTreeMap, VecDeque};

use super::{Replication, Replications};

/// The first, in the order in which they are declared.
pub fn unmet_dependency(replication: &Replication, all: &Replications) -> Option<String> {
    let namespace = replication.namespace().unwrap_or_default();
    let find = |name: &str| all.get(&(namespace.to_owned(), name.to_owned())).map(|it| &**it);
    dependencies(replication).find_map(|name| {
        let Some(dependency) = find(name) else {
            return Some(format!("dependency {name} not found"));
        };
        match way_back(name, replication.name(), find) {
            Some(way) => Some(format!("dependency cycle: {} -> {way}", replication.name())),
            None => (!dependency.is_ready()).then(|| format!("dependency {name} not ready")),
        }
    })
}

fn dependencies(replication: &Replication) -> impl Iterator<Item = &str> {
    replication.spec().into_iter().flat_map(|spec| &spec.depends_on).map(|it| it.name.as_str())
}

/// The shortest chain of dependencies from `start` to `goal`.
fn way_back<'a>(
    start: &'a str,
    goal: &str,
    find: impl Fn(&str) -> Option<&'a Replication>,
) -> Option<String> {
    let (mut reached_from, mut next) = (BTreeMap::from([(start, None)]), VecDeque::from([start]));
    while let Some(name) = next.pop_front() {
        if name == goal {
            let mut way = Vec::from_iter(std::iter::successors(Some(name), |it| reached_from[it]));
            way.reverse();
            return Some(way.join(" -> "));
        }
        for dependency in find(name).into_iter().flat_map(dependencies) {
            reached_from.entry(dependency).or_insert_with(|| {
                next.push_back(dependency);
                Some(name)
            });
        }
    }
    None
}
