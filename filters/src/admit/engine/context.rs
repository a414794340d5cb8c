//! What a family knows about a write: its Tenant, and the rules that hold for it.

use std::{
    borrow::Cow,
    sync::{Arc, OnceLock},
};

use k8s_openapi::{apimachinery::pkg::apis::meta::v1::ObjectMeta, jiff::Timestamp};
use serde::Deserialize;
use serde_json::Value;

use super::{Engine, Findings, Found, Lookup, Lookups, Violation, Write};
use crate::{
    cel::{Footprint, Variables, all_hold},
    index::{NamespaceFacts, Snapshot, TenantFacts},
    quota::{Amounts, Quota, account::Balance},
    rules::{Applied, Broken, Conditions, Effective, Options, Rule},
};

pub struct Context<'a> {
    pub write: &'a Write<'a>,
    pub snapshot: &'a Snapshot,
    /// The object's namespace. For a Namespace, the object itself.
    pub namespace: Option<Cow<'a, NamespaceFacts>>,
    pub tenant: Option<&'a Arc<TenantFacts>>,
    engine: Engine<'a>,
    lookups: &'a Lookups,
    /// Only the rules whose audience holds the writer.
    effective: Effective,
    before_rules: OnceLock<Value>,
}

impl<'a> Context<'a> {
    pub(crate) fn new(engine: Engine<'a>, object: Option<&Value>) -> Self {
        let Engine { write, snapshot, lookups, .. } = engine;
        let namespace = match object.or(write.old) {
            Some(object) if write.resource.is_namespaces() => {
                Some(Cow::Owned(NamespaceFacts::from(&Self::metadata(object))))
            }
            _ => write.namespace.map(Cow::Borrowed),
        };
        let tenant = namespace.as_ref().and_then(|namespace| snapshot.tenant_of(namespace));
        let mut effective = Effective::default();
        if let (Some(tenant), Some(namespace)) = (tenant, &namespace) {
            effective = tenant.policy().effective(&tenant.object, namespace);
            effective.rules.retain(|rule| {
                rule.audience.is_empty()
                    || rule.audience.iter().any(|it| it.holds(write, tenant, snapshot))
            });
        }
        Self {
            write,
            snapshot,
            namespace,
            tenant,
            engine,
            lookups,
            effective,
            before_rules: OnceLock::new(),
        }
    }

    /// The doors have checked that metadata is well formed, so nothing is lost in reading it.
    pub fn metadata(object: &Value) -> ObjectMeta {
        ObjectMeta::deserialize(&object["metadata"]).unwrap_or_default()
    }

    pub fn options(&self) -> Option<&'a Options> {
        self.tenant.map(|tenant| &tenant.policy().options)
    }

    /// The rules that select the namespace and the writer, in order.
    pub fn rules(&self) -> &[Arc<Rule>] {
        &self.effective.rules
    }

    /// The policy that `pick` finds in each rule, where the rule's conditions hold for `object`.
    /// Conditions are evaluated only for the rules that have such a policy.
    pub fn enforcing<'r, T>(
        &'r self,
        object: &Value,
        findings: &mut Findings,
        pick: impl Fn(&'r Rule) -> Option<T>,
    ) -> Vec<Applied<T>> {
        self.enforcing_on_volume(object, &Value::Null, findings, pick)
    }

    /// As [`Self::enforcing`], with a `volume` for the conditions to read. Elsewhere it is null.
    pub fn enforcing_on_volume<'r, T>(
        &'r self,
        object: &Value,
        volume: &Value,
        findings: &mut Findings,
        pick: impl Fn(&'r Rule) -> Option<T>,
    ) -> Vec<Applied<T>> {
        let picked = Vec::from_iter(self.rules().iter().filter_map(|it| Some((it, pick(it)?))));
        let mut footprint = Footprint::default();
        picked.iter().for_each(|(rule, _)| footprint.include(&rule.conditions.footprint));
        let variables = self.variables(&footprint, object, volume);

        let applied = |(rule, policy): (&Arc<Rule>, T)| {
            let holds = evaluate(&rule.conditions, &rule.source, &variables, findings);
            holds.then(|| Applied { source: rule.source.clone(), action: rule.action, policy })
        };
        picked.into_iter().filter_map(applied).collect()
    }

    /// What the conditions of `enforce` see when they decide its mutations: `object` as it was when
    /// this was first called. So one mutation of a block cannot switch off its next.
    pub fn before_rules<'o>(&'o self, object: &'o Value) -> &'o Value {
        match self.rules().iter().all(|rule| rule.conditions.is_empty()) {
            true => object,
            false => self.before_rules.get_or_init(|| object.clone()),
        }
    }

    /// Whether the conditions at `source` hold. One that cannot be evaluated refuses the write.
    pub fn holds(
        &self,
        conditions: &Conditions,
        source: &str,
        object: &Value,
        findings: &mut Findings,
    ) -> bool {
        let variables = self.variables(&conditions.footprint, object, &Value::Null);
        evaluate(conditions, source, &variables, findings)
    }

    pub fn look_up(&self, lookup: Lookup) -> Found<'a> {
        self.lookups.get(lookup)
    }

    /// For a lookup that has an excerpt.
    pub fn look_up_excerpt(&self, lookup: Lookup) -> Result<Found<'a>, &'a super::TooLarge> {
        self.lookups.get_excerpt(lookup)
    }

    /// What is used and reserved under a quota, if its ledger can say.
    pub fn held(&self, quota: &Quota) -> Option<Amounts> {
        let Found::Objects([ledger]) = self.look_up(Lookup {
            group: "capsule.clastix.io",
            version: "v1beta2".into(),
            plural: "quantityledgers",
            namespace: Some(self.snapshot.ledger_namespace()?.into()),
            name: Some(quota.ledger_name()),
            excerpt: None,
        }) else {
            return None;
        };
        let mut status = Deserialize::deserialize(&ledger["status"]).ok()?;
        Balance::of(&mut status, Timestamp::UNIX_EPOCH).held()
    }

    /// For judging another write, with the same snapshot and lookups.
    pub fn engine(&self) -> Engine<'a> {
        self.engine
    }

    pub(super) fn broken(&self) -> &[Arc<Broken>] {
        &self.effective.broken
    }

    pub(super) fn tenant_name(&self) -> Option<String> {
        self.tenant.map(|tenant| tenant.reference.name.clone())
    }

    fn variables(&self, footprint: &Footprint, object: &Value, volume: &Value) -> Variables {
        footprint.variables(|name| match name {
            "request" => Cow::Owned(self.write.request(Some(object))),
            "volume" => Cow::Borrowed(volume),
            _ => Cow::Borrowed(object),
        })
    }
}

fn evaluate(
    conditions: &Conditions,
    source: &str,
    variables: &Variables,
    findings: &mut Findings,
) -> bool {
    let named = conditions.named.iter().map(|(name, expression)| (name.as_str(), expression));
    all_hold(named, variables).unwrap_or_else(|error| {
        findings.refuse_unjudged(Violation::new(
            "ConditionFailed",
            source,
            "the write",
            format!("cannot be judged: {error}"),
        ));
        false
    })
}
