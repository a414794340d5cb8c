//! What the caller asks of a write keeps its meaning.

use super::*;

#[test]
fn a_dry_run_is_mutated_and_judged_and_stores_nothing() {
    let shop = Shop::new("dry");
    let command = "create --dry-run=server -o json -f -";
    shop.kubectl_with(command, config_map("it", "tin")).fails_with(DENIED);
    let shown = shop.kubectl_with(command, config_map("it", "gold")).json();
    assert_eq!(shown["metadata"]["labels"]["seal"], "on");
    admin().get(&shop.path("it")).expect_status(404);

    let stored = shop.create(&config_map("it", "gold"));
    shop.kubectl("label configmap it note=x --dry-run=server").ok();
    shop.kubectl("delete configmap it --dry-run=server").ok();
    assert_eq!(shop.stored("it"), stored);
}

#[test]
fn the_field_manager_owns_the_write_and_conflicts_with_others() {
    let shop = Shop::new("managers");
    let apply = |manager: &str, tier| {
        let command = format!("apply --server-side --field-manager={manager} -f -");
        shop.kubectl_with(&command, config_map("it", tier))
    };
    apply("first", "gold").ok();
    let managers = shop.stored("it")["metadata"]["managedFields"].take();
    assert_eq!(
        Vec::from_iter(managers.as_array().unwrap().iter().map(|it| &it["manager"])),
        ["first"]
    );
    apply("second", "iron").fails_with(r#"conflicts with "first""#);
}

#[test]
fn field_validation_refuses_warns_once_or_ignores() {
    let shop = Shop::new("strict");
    for (level, is_stored, complaints) in
        [("strict", false, 1), ("warn", true, 1), ("ignore", true, 0)]
    {
        let mut object = config_map(level, "gold");
        object["surplus"] = "x".into();
        let outcome = shop.kubectl_with(&format!("create --validate={level} -f -"), object);
        let said = outcome.stderr.matches(r#"unknown field "surplus""#).count();
        assert_eq!((outcome.succeeded(), said), (is_stored, complaints), "{outcome}");
    }
}

#[test]
fn the_callers_own_resource_version_is_a_precondition() {
    let shop = Shop::new("versions");
    let stale = shop.create(&config_map("it", "gold"));
    shop.kubectl("label configmap it note=x").ok();
    let commands = [
        "replace -f -",
        "patch configmap it --type=merge --patch-file=/dev/stdin",
        "apply --server-side --force-conflicts -f -",
    ];
    for (number, command) in commands.into_iter().enumerate() {
        let write = |version: &Value| {
            let mut object = config_map("it", &format!("t{number}"));
            object["metadata"]["resourceVersion"] = version["metadata"]["resourceVersion"].clone();
            shop.kubectl_with(command, object)
        };
        write(&stale).fails_with("the object has been modified");
        write(&shop.stored("it")).ok();
    }
}
