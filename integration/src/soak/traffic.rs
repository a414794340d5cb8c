//! What an owner does from moment to moment, and the answer that each request must get.

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::answer::{Answer, Objects, delete, entry, expect, get, list, merge, post, seen};
use super::tenant::{NAMESPACES, SECRETS, Tenant};
use crate::Actor;

pub const STEPS_TAKEN: &str = "steps in all";

type Step = fn(&mut Tenant<'_>) -> Result<()>;

/// Each step with its weight. Bad tokens stay well below the 100 a minute that would earn a 429.
const MIX: [(&str, usize, Step); 10] = [
    ("gets", 14, |it| it.get_secret()),
    ("paged lists", 4, |it| it.list_secrets()),
    ("namespace lists", 5, |it| it.list_namespaces()),
    ("watch steps", 6, |it| it.watch()),
    ("writes", 6, |it| it.write_secret()),
    ("admitted Pods", 2, |it| it.admitted_pod()),
    ("refused Pods", 2, |it| it.refused_pod()),
    ("writes under a quota", 2, |it| it.write_under_quota()),
    ("requests for a neighbour's objects", 3, |it| it.visit_neighbour()),
    ("bad tokens", 1, |it| it.bad_token()),
];

/// Why a write under a quota may get no verdict yet: the leader or Kubernetes has not counted a new
/// quota or namespace, or the ResourceQuota was rewritten during the API server's own check.
const UNCOUNTED: [Answer<'_>; 3] =
    [(503, "counted"), (403, "status unknown for quota"), (409, "resourcequotas")];
const EXCEEDED: Answer<'_> = (403, "exceeded quota");

impl Tenant<'_> {
    pub fn step(&mut self) -> Result<()> {
        let lots = MIX.iter().flat_map(|row| std::iter::repeat_n(row, row.1));
        let (name, _, step) = self.random.choice(lots.collect::<Vec<_>>()).context("no steps")?;
        step(self).with_context(|| format!("in one of the {name} of {}", self.owner.name))?;
        self.stage.count(name);
        self.stage.count(STEPS_TAKEN);
        Ok(())
    }

    /// Creates or changes it, and returns it as stored.
    pub fn put_secret(&mut self, replica: usize, namespace: &str, name: &str) -> Result<Value> {
        let (key, value) = (format!("{namespace}/{name}"), self.fresh_name());
        let secret = json!({"metadata": {"name": name, "labels": {"value": value}}});
        let (actor, path) = (&self.owner.through[replica], secret_path(&key));
        match self.view.secrets.insert(key, value) {
            Some(_) => expect(merge(actor, &path, &secret)?, (200, "")),
            None => {
                let path = format!("{NAMESPACES}/{namespace}/secrets");
                expect(post(actor, &path, &secret)?, (201, ""))
            }
        }
    }

    fn get_secret(&mut self) -> Result<()> {
        let (key, value) = self.any_secret()?;
        let secret = expect(get(&self.any_gate(), &secret_path(&key))?, (200, ""))?;
        ensure!(entry(&secret) == (key.clone(), value.clone()), "{key} is {value}, not {secret}");
        Ok(())
    }

    fn list_secrets(&mut self) -> Result<()> {
        let limit = self.random.usize(2..8);
        self.list_exactly(SECRETS, limit, &self.view.secrets.clone())
    }

    fn list_namespaces(&mut self) -> Result<()> {
        let limit = self.random.usize(..3);
        self.list_exactly(NAMESPACES, limit, &self.view.namespace_objects())
    }

    fn list_exactly(&mut self, path: &str, limit: usize, wanted: &Objects) -> Result<()> {
        let (listed, _) = list(&[self.any_gate(), self.any_gate()], path, limit)?;
        ensure!(listed == *wanted, "expected {wanted:?}, but {path} gave {listed:?}");
        Ok(())
    }

    /// Keeps the number of Secrets level, while their names keep changing.
    fn write_secret(&mut self) -> Result<()> {
        if self.view.secrets.len() < self.random.usize(4..16) {
            let (replica, namespace, name) =
                (self.any_replica(), self.any_namespace(), self.fresh_name());
            return self.put_secret(replica, &namespace, &name).map(drop);
        }
        let (key, _) = self.any_secret()?;
        self.view.secrets.remove(&key);
        delete(&self.any_gate(), &secret_path(&key))
    }

    fn admitted_pod(&mut self) -> Result<()> {
        let (actor, path, name) = (self.any_door(), self.any_pods(), self.fresh_name());
        expect(post(&actor, &path, &pod(&name, &self.registry()))?, (201, ""))?;
        delete(&actor, &format!("{path}/{name}"))
    }

    /// Its image is from the registry that the edition before this one allowed.
    fn refused_pod(&mut self) -> Result<()> {
        let registry = format!("{}-{}.example", self.name, self.edition - 1);
        let (actor, path, name) = (self.any_door(), self.any_pods(), self.fresh_name());
        expect(post(&actor, &path, &pod(&name, &registry))?, (403, &registry)).map(drop)
    }

    /// Room that was freed may be found late, but the limit is never passed.
    fn write_under_quota(&mut self) -> Result<()> {
        let (actor, name) = (self.any_gate(), self.fresh_name());
        let path =
            format!("/apis/coordination.k8s.io/v1/namespaces/{}/leases", self.any_namespace());
        let create = || post(&actor, &path, &json!({"metadata": {"name": name}}));
        if self.leases.len() == self.limit() {
            self.stage
                .await_lag("a full quota refuses", || seen(&create()?, EXCEEDED, &UNCOUNTED))?;
            self.stage.count("refusals by a quota");
            return delete(&actor, &self.leases.remove(0));
        }
        let lag = [&UNCOUNTED[..], &[EXCEEDED]].concat();
        self.stage.await_lag("a quota with room admits", || seen(&create()?, (201, ""), &lag))?;
        self.leases.push(format!("{path}/{name}"));
        Ok(())
    }

    fn visit_neighbour(&mut self) -> Result<()> {
        let neighbours = (0..super::RESIDENTS).map(super::resident).filter(|it| *it != self.name);
        let neighbour = self.random.choice(neighbours.collect::<Vec<_>>()).context("alone")?;
        let (actor, namespace) = (self.any_gate(), format!("{NAMESPACES}/{neighbour}-0"));
        let secrets = format!("{namespace}/secrets");
        expect(get(&actor, &namespace)?, (404, ""))?;
        expect(get(&actor, &format!("{namespace}/serviceaccounts/default"))?, (404, ""))?;
        expect(get(&actor, &secrets)?, (403, ""))?;
        expect(post(&actor, &secrets, &json!({"metadata": {"name": "stray"}}))?, (403, ""))
            .map(drop)
    }

    fn bad_token(&mut self) -> Result<()> {
        let (replica, token) = (self.any_replica(), self.fresh_name());
        let stranger = self.stage.gates[replica].actor(&crate::Credential::token(token));
        expect(get(&stranger, SECRETS)?, (401, "")).map(drop)
    }

    fn any_gate(&mut self) -> Actor {
        let replica = self.any_replica();
        self.owner.through[replica].clone()
    }

    /// Straight to the API server, only the webhook judges.
    fn any_door(&mut self) -> Actor {
        if self.random.u8(..3) == 0 { self.owner.direct.clone() } else { self.any_gate() }
    }

    fn any_pods(&mut self) -> String {
        format!("{NAMESPACES}/{}/pods", self.any_namespace())
    }

    fn any_secret(&mut self) -> Result<(String, String)> {
        let (key, value) = self.random.choice(&self.view.secrets).context("no Secret is left")?;
        Ok((key.clone(), value.clone()))
    }

    fn fresh_name(&mut self) -> String {
        format!("n{:016x}", self.random.u64(..))
    }
}

fn secret_path(key: &str) -> String {
    format!("{NAMESPACES}/{}", key.replace('/', "/secrets/"))
}

fn pod(name: &str, registry: &str) -> Value {
    let container = json!({"name": "app", "image": format!("{registry}/app:1")});
    json!({"metadata": {"name": name}, "spec": {"containers": [container]}})
}
