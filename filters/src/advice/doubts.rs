//! Judges what a Tenant mentions by the facts at hand. It says that something is missing only on
//! the word of a whole list, and otherwise asks for that list.

use std::{collections::BTreeSet, fmt};

use tenantgate_api::{Tenant, names::is_label_value};

use super::{
    Facts, Origin, Question,
    facts::Labels,
    mentions::{self, Mention},
    patterns,
    wording::{counted, listed, nearest, shortened, suggestion},
};
use crate::{
    user::{AUTHENTICATED, User, account_groups, service_account},
    view::Standing,
};

/// Each costs a search for the near name, and a Tenant can name many thousands of things.
const MOST_DOUBTS: usize = 100;
/// Each is compiled several times over.
const MOST_PATTERNS: usize = 32;
/// Leaves room for the other warnings of a write.
const MOST_WARNINGS: usize = 10;

#[derive(Debug, Default)]
pub struct Advice {
    pub doubts: Vec<Doubt>,
    /// What the facts do not settle, such as `ClusterRole "deployer"`.
    pub unchecked: Vec<Unchecked>,
    /// With their answers among the facts, a new `Advice` says more.
    pub questions: BTreeSet<Question>,
}

/// Something that is valid, and probably not what was meant.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Doubt {
    /// Its path in the Tenant. Empty for a remark on the whole.
    pub field: String,
    pub problem: String,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Unchecked {
    pub what: String,
    /// A like name that is known to exist.
    pub near: Option<String>,
}

/// For the answer to a write: each problem once, and only so many.
pub fn warnings(doubts: &[Doubt]) -> Vec<String> {
    let mut said = BTreeSet::new();
    let distinct = doubts.iter().filter(|doubt| said.insert(&doubt.problem));
    let (remarks, placed): (Vec<_>, Vec<_>) = distinct.partition(|doubt| doubt.field.is_empty());

    let shown = placed.iter().take(MOST_WARNINGS).chain(&remarks);
    let mut warnings: Vec<_> = shown.map(ToString::to_string).collect();
    if placed.len() > MOST_WARNINGS {
        let more = counted(placed.len() - MOST_WARNINGS, "more warning");
        warnings.push(format!("and {more}; see tenantgate check --cluster -f FILE"));
    }
    warnings
}

impl Advice {
    /// `is_new` says that no Tenant of its name is stored.
    pub fn on(tenant: &Tenant, is_new: bool, facts: &Facts<'_>) -> Self {
        let mut advice = Self::default();
        let name = tenant.metadata.name.as_deref().unwrap_or_default();
        if is_new && !name.is_empty() && is_label_value(name) {
            let problem = advice.inherited_volumes(name, facts);
            advice.add("metadata.name".into(), problem);
        }

        let mut patterns = 0;
        for (field, mention) in mentions::of(&tenant.spec, facts.snapshot.settings()) {
            if advice.doubts.len() >= MOST_DOUBTS {
                let problem =
                    format!("only the first {MOST_DOUBTS} doubtful fields were looked at");
                advice.add(String::new(), Some(problem));
                break;
            }
            let problem = match mention {
                Mention::Role(name) if facts.snapshot.cluster_role(name).is_some() => None,
                Mention::Role(name) => advice.missing(Question::cluster_roles(), name, facts),
                Mention::Class(kind, name) => advice.missing(Question::classes(kind), name, facts),
                Mention::Account { namespace, name } => advice.account(namespace, name, facts),
                Mention::OwningAccount(user) => advice.outsider(user, facts),
                Mention::Nodes(selector) => advice.nodes(selector, facts),
                Mention::AllowedRegistries(subject, pattern) => {
                    patterns += 1;
                    (patterns <= MOST_PATTERNS).then(|| patterns::doubt(subject, pattern)).flatten()
                }
            };
            advice.add(field, problem);
        }
        let remark = || format!("only the first {MOST_PATTERNS} registry patterns were looked at");
        advice.add(String::new(), (patterns > MOST_PATTERNS).then(remark));
        advice
    }

    /// Turns what is still unchecked into a remark.
    pub fn give_up(mut self, cause: &str) -> Vec<Doubt> {
        let unchecked: Vec<_> = self.unchecked.iter().map(|it| &it.what).collect();
        if !unchecked.is_empty() {
            let problem = format!("not checked, since {cause}: {}", listed(&unchecked, None));
            self.doubts.push(Doubt { field: String::new(), problem });
        }
        self.doubts
    }

    fn missing(&mut self, question: Question, name: &str, facts: &Facts<'_>) -> Option<String> {
        let answer = facts.answer(&question);
        if answer.objects.contains_key(name) {
            return None;
        }

        let within =
            question.namespace.as_ref().map(|it| format!(" in {it:?}")).unwrap_or_default();
        let what = format!("{} {:?}{within}", question.kind, shortened(name));
        if answer.is_whole {
            return Some(format!(
                "{what} does not exist{}",
                suggestion(name, answer.objects.keys())
            ));
        }
        self.questions.insert(question);
        self.leave(what, || nearest(name, answer.objects.keys()));
        None
    }

    fn account(&mut self, namespace: &str, name: &str, facts: &Facts<'_>) -> Option<String> {
        let question = Question::accounts(namespace);
        let is_bare = facts.answer(&question).objects.is_empty();
        let problem = self.missing(question, name, facts)?;
        if !is_bare || facts.snapshot.namespace(namespace).is_some() {
            return Some(problem);
        }
        let near = suggestion(namespace, facts.snapshot.namespaces().map(|it| &it.name));
        Some(format!("{problem}, nor does that namespace{near}"))
    }

    fn outsider(&mut self, name: &str, facts: &Facts<'_>) -> Option<String> {
        let mut groups = account_groups(service_account(name)?.0);
        groups.push(AUTHENTICATED.into());
        let user = User { name: name.into(), groups, ..User::default() };
        if Standing::of(&user, facts.snapshot) != Standing::Outsider {
            return None;
        }

        let name = shortened(name);
        match facts.origin {
            Origin::Cluster => Some(format!(
                "{name:?} is not a tenant user, so it cannot create namespaces and has no view; \
                 add it to spec.users of the CapsuleConfiguration"
            )),
            Origin::Files { has_configuration: true } => Some(format!(
                "{name:?} is not a tenant user by this CapsuleConfiguration; add it to its \
                 spec.users, unless the cluster has a TenantOwner for it or its namespace is in a \
                 Tenant"
            )),
            Origin::Files { has_configuration: false } => {
                self.leave(format!("whether {name:?} is a tenant user"), || None);
                None
            }
        }
    }

    fn nodes(&mut self, selector: &Labels, facts: &Facts<'_>) -> Option<String> {
        let question = Question::a_node_with(selector);
        let (answer, wanted) = (facts.answer(&question), shortened(&question.selector()));
        if !answer.objects.is_empty() {
            return None;
        }
        if !answer.is_whole {
            self.questions.insert(question);
            self.leave(format!("whether a node has {wanted}"), || None);
            return None;
        }

        self.questions.insert(Question::some_nodes());
        let near = near_label(selector, facts.answer(&Question::some_nodes()).objects.values());
        let near = near.map(|near| format!("; did you mean {near}?")).unwrap_or_default();
        Some(format!("no node matches {wanted}, so Pods would stay Pending{near}"))
    }

    fn inherited_volumes(&mut self, tenant: &str, facts: &Facts<'_>) -> Option<String> {
        let question = Question::volumes_of(tenant);
        let answer = facts.answer(&question);
        let names: Vec<_> = answer.objects.keys().collect();
        if names.is_empty() {
            if !answer.is_whole {
                self.questions.insert(question);
                self.leave(format!("the volumes that are labelled for {tenant:?}"), || None);
            }
            return None;
        }

        let command = format!("kubectl get pv -l {}", question.selector());
        Some(format!(
            "{tenant:?} is still the tenant label of {}{}, which its owners would see: {}",
            if answer.is_whole { "" } else { "at least " },
            counted(names.len(), "PersistentVolume"),
            listed(&names, Some(&command)),
        ))
    }

    fn add(&mut self, field: String, problem: Option<String>) {
        self.doubts.extend(problem.map(|problem| Doubt { field, problem }));
    }

    fn leave<'a>(&mut self, what: String, near: impl FnOnce() -> Option<&'a str>) {
        if self.unchecked.len() < MOST_DOUBTS && self.unchecked.iter().all(|it| it.what != what) {
            self.unchecked.push(Unchecked { what, near: near().map(Into::into) });
        }
    }
}

impl fmt::Display for Doubt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.field.as_str() {
            "" => f.write_str(&self.problem),
            field => write!(f, "{field}: {}", self.problem),
        }
    }
}

/// For a pair of the selector that no node has, one that some do: with a near value, or a near key.
fn near_label<'a>(selector: &Labels, nodes: impl Iterator<Item = &'a Labels>) -> Option<String> {
    let known: BTreeSet<_> = nodes.flatten().collect();
    selector.iter().filter(|pair| !known.contains(pair)).find_map(|(key, value)| {
        let values = known.iter().filter(|it| it.0 == key).map(|it| it.1);
        let keys = known.iter().filter(|it| it.1 == value).map(|it| it.0);
        let by_value = nearest(value, values).map(|value| format!("{key}={value}"));
        by_value.or_else(|| nearest(key, keys).map(|key| format!("{key}={value}")))
    })
}
