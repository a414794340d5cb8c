//! Guards the labels that promote a ServiceAccount, so that no promotion leads to another.

use serde_json::Value;
use tenantgate_api::{Permissions, Tenant};

use super::{Context, Coverage, Family, Findings, Hook, Violation};
use crate::{
    index::{Promotion, TenantFacts},
    view::Standing,
};

pub struct Promotions;

impl Family for Promotions {
    fn name(&self) -> &'static str {
        "promotions"
    }

    fn hook(&self) -> Hook {
        Hook { mutating: "/serviceaccounts/mutating", validating: "/serviceaccounts/validating" }
    }

    /// Also while promotion is off, or a label could lie in wait for the day when it is turned on.
    fn tenant_coverage(&self, _: &Tenant) -> Vec<Coverage> {
        let labels = Promotion::BOTH.map(|it| Some((it.label(), Promotion::VALUE)));
        labels.map(|label| Coverage { label, ..Coverage::of("", "ServiceAccount") }).into()
    }

    /// Taking a promotion away needs no more than RBAC, as deleting the account does.
    fn guard(&self, context: &Context<'_>, new: Option<&Value>, findings: &mut Findings) {
        let Some(tenant) = context.tenant else { return };
        let [old, new] = [context.write.old, new]
            .map(|it| it.and_then(|it| Context::metadata(it).labels).unwrap_or_default());
        for promotion in Promotion::BOTH.into_iter().filter(|it| it.is_on(&new)) {
            let selecting = |labels| tenant.grants().promotions_of(labels);
            let violation = |field: &str, (source, problem)| {
                Violation::new("PromotionDenied", source, field, problem)
            };
            if !promotion.is_on(&old) {
                let field = format!("metadata.labels[{:?}]", promotion.label());
                let of_label = |cause| violation(&field, cause).of_value(Promotion::VALUE);
                match turned_off(promotion, context, tenant) {
                    // So that a restore from a backup gets through.
                    Some(cause) if is_exempt(context) => findings.warn(of_label(cause)),
                    Some(cause) => findings.refuse(of_label(cause)),
                    None => findings.violations.extend(unentitled(context, tenant).map(of_label)),
                }
            } else if promotion == Promotion::ByRules
                && !selecting(&new).is_subset(&selecting(&old))
            {
                let field = "a change of metadata.labels that gives a promoted account more roles";
                let cause = unentitled(context, tenant);
                findings.violations.extend(cause.map(|cause| violation(field, cause)));
            }
        }
    }
}

/// The option and the problem.
type Cause = (&'static str, &'static str);

fn turned_off(promotion: Promotion, context: &Context<'_>, tenant: &TenantFacts) -> Option<Cause> {
    let permissions = tenant.object.spec.permissions.as_ref();
    if !context.snapshot.settings().spec.allow_service_account_promotion {
        Some(("", "promotes nobody: the configuration's allowServiceAccountPromotion is off"))
    } else if promotion == Promotion::ToOwner
        && !permissions.is_none_or(Permissions::allows_owner_promotion)
    {
        Some(("spec.permissions.allowOwnerPromotion", "promotes nobody: the option is off"))
    } else {
        None
    }
}

fn unentitled(context: &Context<'_>, tenant: &TenantFacts) -> Option<Cause> {
    let user = context.write.user;
    if is_exempt(context) || tenant.is_owned_outright_by(user) {
        None
    } else if tenant.is_owned_by(user) {
        Some(("", "needs an owner who is not a promoted ServiceAccount"))
    } else {
        Some(("", "needs an owner of the Tenant"))
    }
}

fn is_exempt(context: &Context<'_>) -> bool {
    context.write.standing == Standing::Exempt
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use crate::fixtures::{Cluster, Trial, user};

    const OWNER: &str = "owner.projectcapsule.dev/promote";
    const RULES: &str = "projectcapsule.dev/promote";
    const ROBOT: &str = "system:serviceaccount:oak-web:robot";

    fn cluster(is_on: bool, permissions: Value) -> Cluster {
        let wide = json!({"clusterRoles": ["edit"], "selector": {"matchLabels": {"wide": "yes"}}});
        let owners = json!([
            {"kind": "User", "name": "owner"},
            {"kind": "Group", "name": "system:serviceaccounts:oak-ci"},
        ]);
        let rules = json!([{"permissions": {"promotions": [wide]}}]);
        let administrators = json!([{"kind": "User", "name": "root"}]);
        Cluster::default()
            .configuration(
                json!({"allowServiceAccountPromotion": is_on, "administrators": administrators}),
            )
            .tenant("oak", json!({"owners": owners, "permissions": permissions, "rules": rules}))
            .namespace("oak-web", Some("oak"))
            .namespace("oak-ci", Some("oak"))
            .account("oak-web", "robot", json!({OWNER: "true"}))
            .account("oak-ci", "twice", json!({OWNER: "true"}))
    }

    fn refusal(cluster: &Cluster, writer: &str, old: Option<Value>, new: Value) -> String {
        let account = |labels| json!({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": {"name": "a", "labels": labels}});
        let groups = ["system:serviceaccounts:oak-ci"];
        let user = user(writer, &groups[..usize::from(writer.contains(":oak-ci:"))]);
        Trial { user, old: old.map(account), ..cluster.write(account(new)) }.violations().join("; ")
    }

    #[test]
    fn only_an_owner_who_is_not_promoted_sets_either_label() {
        let (on, off) = (cluster(true, json!({})), cluster(false, json!({})));
        let table = [
            (&on, "owner", None),
            (&on, "root", None),
            (&on, "system:serviceaccount:oak-ci:listed", None),
            (&on, "system:serviceaccount:oak-ci:twice", Some("not a promoted ServiceAccount")),
            (&on, ROBOT, Some("not a promoted ServiceAccount")),
            (&on, "editor", Some("needs an owner of the Tenant")),
            (&off, "owner", Some("allowServiceAccountPromotion is off")),
            (&off, "root", None),
        ];
        for (cluster, writer, expected) in table {
            for (label, old) in [(OWNER, None), (RULES, None), (OWNER, Some(json!({OWNER: "no"})))]
            {
                let found = refusal(cluster, writer, old, json!({label: "true"}));
                let is_right = expected.map_or(found.is_empty(), |it| found.contains(it));
                assert!(is_right, "{writer} {label}: {found}");
            }
        }
    }

    #[test]
    fn a_tenant_turns_off_only_the_promotion_to_owner() {
        let nested = json!({"promotions": {"allowOwnerPromotion": false}});
        for permissions in [json!({"allowOwnerPromotion": false}), nested] {
            let cluster = cluster(true, permissions);
            let found = refusal(&cluster, "owner", None, json!({OWNER: "true"}));
            assert!(found.ends_with("(spec.permissions.allowOwnerPromotion)"), "{found}");
            assert_eq!(refusal(&cluster, "owner", None, json!({RULES: "true"})), "");
            assert!(!cluster.0.tenant("oak").unwrap().is_owned_by(&user(ROBOT, &[])));
        }
    }

    #[test]
    fn others_may_edit_a_promoted_account_unless_that_gives_it_more() {
        let cluster = cluster(true, json!({}));
        let (plain, wide) = (json!({RULES: "true"}), json!({RULES: "true", "wide": "yes"}));
        let table = [
            ("editor", &plain, json!({RULES: "true", "team": "web"}), true),
            ("editor", &plain, json!({}), true),
            ("editor", &wide, plain.clone(), true),
            ("editor", &json!({}), json!({OWNER: "True", "wide": "yes"}), true),
            ("editor", &plain, wide.clone(), false),
            (ROBOT, &plain, wide.clone(), false),
            ("owner", &plain, wide.clone(), true),
        ];
        for (writer, old, new, is_admitted) in table {
            let found = refusal(&cluster, writer, Some(old.clone()), new.clone());
            assert_eq!(found.is_empty(), is_admitted, "{writer} {old} {new}: {found}");
        }
    }

    #[test]
    fn nobody_becomes_an_owner_by_creating_the_namespace_of_one() {
        let account = |namespace| json!({"kind": "ServiceAccount", "name": format!("system:serviceaccount:{namespace}:a")});
        let group = json!({"kind": "Group", "name": "system:serviceaccounts:oak-jobs"});
        let cluster = cluster(true, json!({}))
            .configuration(
                json!({"allowServiceAccountPromotion": true, "administrators": [account("ops")]}),
            )
            .tenant(
                "oak",
                json!({"owners": [{"kind": "User", "name": "owner"}, account("oak-cd"), group]}),
            )
            .tenant("elm", json!({"owners": [account("elm-cd")]}));
        let table = [
            (ROBOT, "oak-c", true),
            (ROBOT, "oak-cd", false),
            (ROBOT, "oak-jobs", false),
            ("owner", "oak-cd", true),
            ("owner", "elm-cd", false),
            ("owner", "ops", false),
        ];
        for (writer, name, is_admitted) in table {
            let object =
                json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": name}});
            let user = user(writer, &["projectcapsule.dev"]);
            let found = Trial { user, ..cluster.write(object) }.violations();
            assert_eq!(found.is_empty(), is_admitted, "{writer} {name}: {found:?}");
            assert!(found.iter().all(|it| it.contains("its ServiceAccounts")), "{found:?}");
        }
    }
}
