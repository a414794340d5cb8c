//! Runs the engine on a create of a live object, and of what its controllers would make of it.

use std::sync::Arc;

use serde_json::Value;
use tenantgate_api::SubjectKind;

use super::{Kind, Objection, live, reach::Reach};
use crate::{
    admit::{
        Context, Effort, Engine, Findings, Inspection, Lookups, Operation, Violation, Write,
        classes, defaults, forecast::Controller, inspections,
    },
    index::{DEFAULT_USER_GROUP, LAST_APPLIED, NamespaceFacts, Snapshot, TenantFacts},
    request::Resource,
    user::{Principal, User},
    view::Standing,
};

/// For one object. A tenant can make one that has thousands.
const MOST_OBJECTIONS: usize = 50;
const MOST_CLAIMS: usize = 32;

/// One version of a Tenant, in a snapshot that has it.
pub(super) struct Regime {
    pub snapshot: Snapshot,
    pub tenant: Arc<TenantFacts>,
    pub reach: Reach,
    pub writer: User,
}

/// The creates in one namespace that follow from one live object.
struct Recreation<'a> {
    regime: &'a Regime,
    /// `None` for a Namespace itself.
    namespace: Option<&'a NamespaceFacts>,
    lookups: &'a Lookups,
}

impl Regime {
    pub fn of(snapshot: Snapshot, name: &str) -> Option<Self> {
        let tenant = snapshot.tenant(name).filter(|it| it.readable)?.clone();
        let (reach, writer) = (Reach::of(&tenant.object), first_owner(&tenant, &snapshot));
        Some(Self { snapshot, tenant, reach, writer })
    }

    pub fn object(
        &self,
        namespace: &NamespaceFacts,
        kind: &Kind,
        object: &Value,
        lookups: &Lookups,
    ) -> Vec<Objection> {
        let recreation = Recreation { regime: self, namespace: Some(namespace), lookups };
        let (maker, mut object) = (live::maker(kind, object), object.clone());
        let writer = maker.as_ref().unwrap_or(&self.writer);
        let own = recreation.create(kind, writer, &mut object, |_, _| {});
        let mut objections = Vec::from_iter(own.into_iter().map(|it| objection(None, kind, it)));

        for controller in kind.workload().into_iter().flat_map(Controller::chain) {
            let (user, claims) = (controller.user(), Kind::claims());
            for mut claim in Controller::claims_of(&object).take(MOST_CLAIMS) {
                let found = recreation.create(&claims, &user, &mut claim, |context, claim| {
                    defaults::fill_in(context.write.resource, context.write.kind, claim);
                    classes::STORAGE.fill_in_cluster_default(context, claim);
                });
                let found = found.into_iter().take(MOST_OBJECTIONS);
                objections.extend(found.map(|it| objection(Some(&claims), kind, it)));
            }

            let made = Kind::made_by(controller);
            object = controller.child_of(&object);
            let found = recreation.create(&made, &user, &mut object, |context, child| {
                controller.fill_in(context, child);
                classes::PRIORITY.fill_in_cluster_default(context, child);
            });
            objections.extend(found.into_iter().map(|it| objection(Some(&made), kind, it)));
        }
        objections.dedup();
        objections.truncate(MOST_OBJECTIONS);
        objections
    }

    pub fn namespace(&self, kind: &Kind, mut object: Value, lookups: &Lookups) -> Vec<Objection> {
        let recreation = Recreation { regime: self, namespace: None, lookups };
        let found = recreation.create(kind, &self.writer, &mut object, |_, _| {});
        found.into_iter().take(MOST_OBJECTIONS).map(|it| objection(None, kind, it)).collect()
    }
}

impl Recreation<'_> {
    /// Leaves `object` as it would be stored. `fill_in` adds what comes before admission.
    fn create(
        &self,
        kind: &Kind,
        user: &User,
        object: &mut Value,
        fill_in: impl FnOnce(&Context<'_>, &mut Value),
    ) -> Vec<Violation> {
        let (Self { regime, namespace, lookups }, inspections) = (self, self.inspections(kind));
        if inspections.is_empty() {
            return Vec::new();
        }

        let snapshot = &regime.snapshot;
        let place = namespace.map(|it| it.name.clone());
        let write = Write {
            operation: Operation::Create,
            resource: &Resource { namespace: place, ..kind.resource.clone() },
            kind: &kind.name,
            namespace: *namespace,
            user,
            // A Namespace is held only to what binds every writer. The keys that tenant users may
            // not set are there because an administrator set them.
            standing: namespace.map_or(Standing::Exempt, |_| Standing::of(user, snapshot)),
            by_controller: false,
            dry_run: false,
            old: None,
        };
        let engine = Engine { write: &write, snapshot, lookups, inspections: &inspections };

        fill_in(&Context::new(engine, None), object);
        let early = by_the_tenant(engine.mutate(object));
        // A mutation may have removed them.
        defaults::fill_in_tolerations(object);
        if early.is_empty() { by_the_tenant(engine.validate(Some(object))) } else { early }
    }

    fn inspections(&self, kind: &Kind) -> Vec<Inspection> {
        let Some(namespace) = self.namespace else {
            let mut all = inspections(&kind.target(), None, &self.regime.snapshot);
            all.retain(|it| it.coverage.effort == Effort::Verdict);
            return all;
        };
        self.regime.reach.inspections(namespace, kind)
    }
}

/// A violation with no source is that of a built-in guard, which no change of the Tenant lifts.
fn by_the_tenant(findings: Findings) -> Vec<Violation> {
    findings.violations.into_iter().filter(|it| !it.source.is_empty()).collect()
}

fn objection(made: Option<&Kind>, of: &Kind, mut violation: Violation) -> Objection {
    // kubectl's copy of a Secret holds its data, and a condition's error may quote that.
    if (of.resource.group.as_str(), of.name.as_str()) == ("", "Secret") {
        violation.value.take_if(|_| violation.field.contains(LAST_APPLIED));
        if violation.reason == "ConditionFailed" {
            violation.problem = "cannot be judged: a condition fails".into();
        }
    }

    let rule = std::mem::take(&mut violation.source);
    let message = violation.to_string();
    Objection { rule, template: made.map(|it| it.name.clone()), field: violation.field, message }
}

/// As a tenant user, whatever groups they really have: not knowing them must not switch rules off.
fn first_owner(tenant: &TenantFacts, snapshot: &Snapshot) -> User {
    let mut user = match tenant.owners.first().map(|owner| &owner.principal) {
        Some(Principal::User(name)) => User::authenticated(name, &[]),
        Some(Principal::Group(group)) => User::authenticated("owner", std::slice::from_ref(group)),
        None => User::authenticated("owner", &[]),
    };

    if Standing::of(&user, snapshot) == Standing::Outsider {
        let spec = &snapshot.settings().spec;
        let groups = spec.users.iter().filter(|subject| subject.kind == SubjectKind::Group);
        let group = groups.map(|it| &it.name).chain(&spec.user_groups).next();
        user.groups.push(group.map_or(DEFAULT_USER_GROUP, String::as_str).into());
    }
    user
}
