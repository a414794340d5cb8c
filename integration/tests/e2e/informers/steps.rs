//! Random changes to the cluster. They depend on the seed alone, never on what the cluster answers.

use fastrand::Rng;

use super::layout::{Binding, Layout, Namespace, POOLS, Role, TENANTS, Tenant, USERS, is_barred};

/// A `None` takes away. `shade` is the label that some informers select by.
#[derive(Clone, Debug)]
pub enum Step {
    /// A change of its owners, its members or its pool.
    Tenant(usize, Tenant),
    Bind {
        namespace: String,
        user: usize,
        binding: Option<Binding>,
    },
    FickleReads(bool),
    /// By an owner through that replica, else by the administrator.
    Create {
        namespace: String,
        facts: Namespace,
        replica: Option<usize>,
    },
    Move {
        namespace: String,
        tenant: Option<usize>,
    },
    Delete {
        namespace: String,
    },
    Shade {
        namespace: String,
        shade: &'static str,
    },
    /// Writes to ConfigMaps: the namespace, the name and the shade.
    Write(Vec<(String, usize, Option<&'static str>)>),
    /// Writes to Nodes: the name, then the pool and the shade.
    Nodes(Vec<(usize, Option<(usize, &'static str)>)>),
}

pub const SHADES: [&str; 2] = ["dark", "light"];
pub const NODES: usize = 8;

pub struct Script {
    pub layout: Layout,
    random: Rng,
    taken: usize,
    /// The names of deleted namespaces, each with the number of the step that deleted it.
    freed: Vec<(String, usize)>,
}

impl Script {
    pub fn new(random: Rng) -> Self {
        Self { layout: Layout::initial(), random, taken: 0, freed: Vec::new() }
    }

    /// The next step, which the layout already reflects.
    pub fn advance(&mut self) -> Step {
        self.taken += 1;
        std::iter::repeat_with(|| self.attempt()).flatten().next().unwrap()
    }

    /// Changes the layout only if it returns a step.
    fn attempt(&mut self) -> Option<Step> {
        let Self { layout, random, .. } = self;
        let (user, tenant) = (random.usize(..USERS), random.usize(1..TENANTS));
        let role = random.choice([Role::Reader, Role::Reader, Role::Blind, Role::Fickle])?;
        let namespace = random.choice(layout.namespaces.keys())?.clone();
        let crowded = layout.namespaces.len() >= MOST_NAMESPACES;
        let facts = layout.namespaces.get_mut(&namespace)?;
        let walled = facts.pinned && facts.tenant.is_some_and(|tenant| is_barred(user, tenant));
        Some(match random.usize(..22) {
            0..3 if !is_barred(user, tenant) => {
                toggle(&mut layout.tenants[tenant].owners, user, role, random);
                Step::Tenant(tenant, layout.tenants[tenant].clone())
            }
            3..6 if !is_barred(user, tenant) => {
                toggle(&mut layout.tenants[tenant].members, user, role, random);
                Step::Tenant(tenant, layout.tenants[tenant].clone())
            }
            6..8 if !walled => {
                let binding = Binding { role, labelled: random.usize(..3) > 0 };
                let binding = toggle(&mut facts.bindings, user, binding, random);
                Step::Bind { namespace, user, binding }
            }
            // Few of all the possible bindings exist, so a draw among them would seldom revoke one.
            8 => {
                let bound =
                    layout.namespaces.iter_mut().filter(|(_, it)| it.bindings.contains_key(&user));
                let (namespace, facts) = random.choice(bound.collect::<Vec<_>>())?;
                facts.bindings.remove(&user);
                Step::Bind { namespace: namespace.clone(), user, binding: None }
            }
            9 => {
                layout.fickle_reads ^= true;
                Step::FickleReads(layout.fickle_reads)
            }
            10 => {
                layout.tenants[tenant].pool = random.usize(..POOLS);
                Step::Tenant(tenant, layout.tenants[tenant].clone())
            }
            11..13 if !crowded => self.create(),
            13..16 if !facts.pinned => {
                facts.tenant = Some(random.usize(..=TENANTS)).filter(|&tenant| tenant < TENANTS);
                Step::Move { namespace, tenant: facts.tenant }
            }
            16..18 if !facts.pinned => {
                layout.terminating.extend(layout.namespaces.remove_entry(&namespace));
                self.freed.push((namespace.clone(), self.taken));
                Step::Delete { namespace }
            }
            18 => self.shade(),
            19..21 => self.writes(3),
            21 => self.nodes(3),
            _ => return None,
        })
    }

    /// Up to `most` writes to ConfigMaps anywhere, which change no view.
    pub fn writes(&mut self, most: usize) -> Step {
        let Self { layout, random, .. } = self;
        let writes = (0..random.usize(1..=most)).map(|_| {
            let namespace = random.choice(layout.namespaces.keys()).unwrap().clone();
            (namespace, random.usize(..3), random.choice(SHADES).filter(|_| random.usize(..5) > 0))
        });
        Step::Write(writes.collect())
    }

    /// A write to a Namespace, which changes no view.
    pub fn shade(&mut self) -> Step {
        let namespace = self.random.choice(self.layout.namespaces.keys()).unwrap().clone();
        Step::Shade { namespace, shade: self.random.choice(SHADES).unwrap() }
    }

    pub fn nodes(&mut self, most: usize) -> Step {
        let random = &mut self.random;
        let writes = (0..random.usize(1..=most)).map(|_| {
            let labels = (random.usize(..=POOLS), random.choice(SHADES).unwrap());
            (random.usize(..NODES), Some(labels).filter(|_| random.usize(..6) > 0))
        });
        Step::Nodes(writes.collect())
    }

    fn create(&mut self) -> Step {
        // A name that was freed just now would keep the test waiting for the deletion.
        let old = self.freed.iter().position(|(_, step)| step + 20 < self.taken);
        let namespace = match old.filter(|_| self.random.bool()) {
            Some(position) => self.freed.remove(position).0,
            None => format!("made-{}", self.taken),
        };
        let tenant = self.random.usize(..TENANTS);
        let facts = Namespace { tenant: Some(tenant), born: self.taken, ..Namespace::default() };
        self.layout.namespaces.insert(namespace.clone(), facts.clone());
        let replica = self.random.bool().then(|| self.random.usize(..2));
        Step::Create { namespace, facts, replica }
    }
}

const MOST_NAMESPACES: usize = 16;

/// Grants what the user lacks. What they have is mostly revoked, and else replaced.
fn toggle<T: Copy>(
    grants: &mut std::collections::BTreeMap<usize, T>,
    user: usize,
    grant: T,
    random: &mut Rng,
) -> Option<T> {
    if grants.remove(&user).is_none() || random.usize(..4) == 0 {
        grants.insert(user, grant);
    }
    grants.get(&user).copied()
}
