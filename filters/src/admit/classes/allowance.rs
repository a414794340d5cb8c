//! Which classes a Tenant may use. Admission, views and status all ask here.

use std::{collections::BTreeMap, fmt, sync::Arc};

use tenantgate_api::{Selector, Tenant, names::is_dns_subdomain};

use super::{ClassKind, KINDS};
use crate::rules::{At, Matcher, OptionCompiler};

/// A Tenant's class options, by kind of class.
#[derive(Default)]
pub struct ClassOptions(BTreeMap<&'static str, Arc<Allowance>>);

/// One class option. A faulty pattern or selector allows nothing.
#[derive(Debug, PartialEq, Eq)]
pub struct Allowance {
    names: Matcher,
    /// `None` when it has no requirements: an option that lists only names does not select all.
    selector: Option<Selector>,
    pub(super) default: Option<String>,
    default_is_allowed: bool,
}

impl ClassOptions {
    pub fn compile(compiler: &mut OptionCompiler<'_>) -> Self {
        let compile = |kind: &&'static ClassKind| {
            let allowance = compiler.of(*kind, |tenant, at| Allowance::compile(kind, tenant, at));
            Some((kind.kind, Arc::new(allowance?)))
        };
        Self(KINDS.iter().filter_map(compile).collect())
    }

    /// `None` where the Tenant sets no limit on this kind.
    pub fn of(&self, kind: &ClassKind) -> Option<&Allowance> {
        self.shared(kind).map(|allowance| &**allowance)
    }

    pub(crate) fn shared(&self, kind: &ClassKind) -> Option<&Arc<Allowance>> {
        self.0.get(kind.kind)
    }

    /// Whether the Tenant may use the class that has this name and these labels.
    pub fn may_use(&self, kind: &ClassKind, name: &str, labels: &BTreeMap<String, String>) -> bool {
        self.of(kind).is_none_or(|it| it.allows(name, labels))
    }
}

impl Allowance {
    pub fn default_class(&self) -> Option<&str> {
        self.default.as_deref()
    }

    fn compile(kind: &ClassKind, tenant: &Tenant, root: &At) -> Option<Self> {
        let (spec, default) = (kind.read_option)(&tenant.spec)?;
        let at = root.field(kind.option);
        if let Some(name) = default.filter(|name| !is_dns_subdomain(name)) {
            at.field("default").fault(format!("{name:?} is not the name of a class"));
        }
        let pattern = spec.names.allowed_regex.as_deref();
        let selector = at.ok(Selector::try_from(&spec.selector));
        Some(Self {
            names: Matcher::of_option(&spec.names.allowed, pattern, &at.field("allowedRegex")),
            selector: selector.filter(|selector| *selector != Selector::default()),
            default: default.map(Into::into),
            default_is_allowed: kind.default_is_allowed,
        })
    }

    pub(crate) fn allows(&self, name: &str, labels: &BTreeMap<String, String>) -> bool {
        self.allows_name(name) || self.allows_labels(labels)
    }

    pub(crate) fn allows_nothing(&self) -> bool {
        self.names.is_empty() && self.selector.is_none() && self.allowed_default().is_none()
    }

    pub(super) fn allows_name(&self, name: &str) -> bool {
        self.names.matches(name) || self.allowed_default() == Some(name)
    }

    pub(super) fn reads_labels(&self) -> bool {
        self.selector.is_some()
    }

    pub(super) fn allows_labels(&self, labels: &BTreeMap<String, String>) -> bool {
        self.selector.as_ref().is_some_and(|selector| selector.matches(labels))
    }

    fn allowed_default(&self) -> Option<&str> {
        self.default.as_deref().filter(|_| self.default_is_allowed)
    }
}

/// `a (the default), b, /^c/, those labelled d=e`.
impl fmt::Display for Allowance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ways = [
            self.allowed_default().map(|name| format!("{name} (the default)")),
            (!self.names.is_empty()).then(|| self.names.to_string()),
            self.selector.as_ref().map(|selector| format!("those labelled {selector}")),
        ];
        let ways: Vec<_> = ways.into_iter().flatten().collect();
        if ways.is_empty() { f.write_str("none") } else { f.write_str(&ways.join(", ")) }
    }
}
