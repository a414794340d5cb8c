//! Everything that one Tenant asks of admission, and the part of it that holds in one namespace.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError},
};

use tenantgate_api::{self as api, Selector, Tenant};

use super::{At, Fault, Options, Rule, render::Templates};
use crate::{
    admit::{Coverage, FAMILIES, Family, Inspection, namespace::Namespaces},
    index::NamespaceFacts,
    mutate::Mutation,
};

/// Bounds what is kept for names that were only tried. Past it, rules are rendered afresh.
const MOST_RENDERINGS: usize = 1024;

pub struct Policy {
    pub options: Options,
    /// What the families look at in this Tenant's namespaces.
    pub inspections: Vec<Inspection>,
    entries: Vec<Entry>,
    broken_options: Vec<Arc<Broken>>,
    renderings: Mutex<HashMap<String, Rendering>>,
}

/// The rules that select a namespace, in order, whoever the writer is.
#[derive(Clone, Default)]
pub struct Effective {
    pub rules: Vec<Arc<Rule>>,
    pub broken: Vec<Arc<Broken>>,
}

/// A rule or option that cannot be used. The writes that it would have judged are refused.
pub struct Broken {
    pub faults: Vec<Fault>,
    pub coverage: Vec<Coverage>,
}

struct Entry {
    position: usize,
    selector: Selector,
    form: Form,
}

enum Form {
    Fixed(Arc<Rule>),
    Templated(Box<api::Rule>, Templates),
    Broken(Arc<Broken>),
}

struct Rendering {
    tenant_version: Option<String>,
    namespace: NamespaceFacts,
    effective: Effective,
}

/// Compiles options a family at a time, so that a bad one stops only its own family's writes.
pub struct OptionCompiler<'a> {
    tenant: &'a Tenant,
    broken: Vec<Arc<Broken>>,
}

impl Policy {
    pub fn compile(tenant: &Tenant) -> Self {
        let mut compiler = OptionCompiler { tenant, broken: Vec::new() };
        let options = Options::compile(tenant, &mut compiler);
        let mut inspections = Vec::new();
        for &family in FAMILIES {
            let by_rules = tenant.spec.rules.iter().flat_map(|rule| family.rule_coverage(rule));
            for coverage in family.tenant_coverage(tenant).into_iter().chain(by_rules) {
                let inspection = Inspection { family, coverage };
                // A Namespace is in no namespace: its coverage here only says what a fault stops.
                let Coverage { group, kind, .. } = &inspection.coverage;
                let is_namespace = group.is_empty() && kind == "Namespace";
                if !is_namespace && !inspections.contains(&inspection) {
                    inspections.push(inspection);
                }
            }
        }
        let entries = tenant.spec.rules.iter().enumerate().map(Entry::compile).collect();
        let (broken_options, renderings) = (compiler.broken, Mutex::default());
        Self { options, inspections, entries, broken_options, renderings }
    }

    /// For a Tenant that cannot be read: whatever it may ask for, nothing gets past it.
    pub fn closed(cause: &str) -> Self {
        let mut policy = Self::compile(&Tenant::new("", api::TenantSpec::default()));
        let ((), faults) = At::collect(|root| root.field("spec").fault(cause));
        let coverage = Coverage::of("*", "*");
        policy.inspections.push(Inspection { family: &Namespaces, coverage: coverage.clone() });
        policy.broken_options.push(Arc::new(Broken { faults, coverage: vec![coverage] }));
        policy
    }

    /// What is wrong whatever the namespace.
    pub fn faults(&self) -> impl Iterator<Item = &Fault> {
        let rules = self.entries.iter().filter_map(|entry| match &entry.form {
            Form::Broken(broken) => Some(broken),
            _ => None,
        });
        self.broken_options.iter().chain(rules).flat_map(|broken| &broken.faults)
    }

    pub fn has_templates(&self) -> bool {
        self.entries.iter().any(|entry| matches!(entry.form, Form::Templated(..)))
    }

    /// `tenant` is the current object, since templates may read its status.
    pub fn effective(&self, tenant: &Tenant, namespace: &NamespaceFacts) -> Effective {
        if !self.has_templates() {
            return self.select(tenant, namespace);
        }
        let renderings = || self.renderings.lock().unwrap_or_else(PoisonError::into_inner);
        let tenant_version = tenant.metadata.resource_version.clone();
        if let Some(kept) = renderings().get(&namespace.name)
            && (&kept.tenant_version, &kept.namespace) == (&tenant_version, namespace)
        {
            return kept.effective.clone();
        }
        let effective = self.select(tenant, namespace);
        let kept = Rendering {
            tenant_version,
            namespace: namespace.clone(),
            effective: effective.clone(),
        };
        let mut renderings = renderings();
        if renderings.len() >= MOST_RENDERINGS {
            renderings.clear();
        }
        renderings.insert(namespace.name.clone(), kept);
        effective
    }

    /// As [`Self::effective`], rendered afresh: for a Tenant other than the stored one.
    pub fn select(&self, tenant: &Tenant, namespace: &NamespaceFacts) -> Effective {
        let mut effective = Effective { rules: Vec::new(), broken: self.broken_options.clone() };
        for entry in self.entries.iter().filter(|entry| entry.selector.matches(&namespace.labels)) {
            match &entry.form {
                Form::Fixed(rule) => effective.rules.push(rule.clone()),
                Form::Broken(broken) => effective.broken.push(broken.clone()),
                Form::Templated(spec, templates) => {
                    let (rule, faults) = At::collect(|root| {
                        let at = place(root, entry.position);
                        templates
                            .render(spec, tenant, namespace, &at)
                            .map(|it| Rule::compile(it, &at))
                    });
                    match rule.filter(|_| faults.is_empty()) {
                        Some(rule) => effective.rules.push(Arc::new(rule)),
                        None => effective.broken.push(Broken::rule(spec, faults)),
                    }
                }
            }
        }
        effective
    }
}

impl Entry {
    fn compile((position, spec): (usize, &api::Rule)) -> Self {
        let ((selector, templates, places), mut faults) = At::collect(|root| {
            let at = place(root, position);
            let selector = spec.namespace_selector.as_ref().map(Selector::try_from).transpose();
            // A selector that is not valid selects every namespace, where the rule is then broken.
            let selector = at.field("namespaceSelector").ok(selector).flatten().unwrap_or_default();
            at.unknown(spec.unknown_fields());
            Mutation::check_templates(spec, &at);
            let (templates, places) = Templates::parse(spec, &at);
            (selector, templates, places)
        });
        let (rule, unrendered) =
            At::collect(|root| Rule::compile(spec.clone(), &place(root, position)));
        // What a template stands in is checked once it is rendered.
        for fault in unrendered {
            let stands = match places.iter().any(|at| at.overlaps(&fault)) {
                true => fault.is_of_an_unknown_field() && !faults.contains(&fault),
                false => true,
            };
            faults.extend(stands.then_some(fault));
        }
        let form = match (faults.is_empty(), templates.is_empty()) {
            (false, _) => Form::Broken(Broken::rule(spec, faults)),
            (true, true) => Form::Fixed(Arc::new(rule)),
            (true, false) => Form::Templated(Box::new(spec.clone()), templates),
        };
        Self { position, selector, form }
    }
}

impl Broken {
    fn rule(spec: &api::Rule, faults: Vec<Fault>) -> Arc<Self> {
        let coverage = FAMILIES.iter().flat_map(|family| family.rule_coverage(spec)).collect();
        Arc::new(Self { faults, coverage })
    }
}

impl OptionCompiler<'_> {
    /// `compile` is given the root of the Tenant.
    pub fn of<T>(&mut self, family: &dyn Family, compile: impl FnOnce(&Tenant, &At) -> T) -> T {
        let (options, faults) = At::collect(|root| compile(self.tenant, root));
        if !faults.is_empty() {
            let coverage = family.tenant_coverage(self.tenant);
            self.broken.push(Arc::new(Broken { faults, coverage }));
        }
        options
    }
}

fn place(root: &At, position: usize) -> At {
    root.field("spec.rules").index(position)
}
