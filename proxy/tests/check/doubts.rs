//! What files alone can show to be valid in a Tenant, but probably wrong.

use serde_json::{Value, json};

use super::{check, object};

const TENANT: &str = "\
apiVersion: capsule.clastix.io/v1beta2
kind: Tenant
metadata: {name: oak}
spec:
  owners:
    - {kind: ServiceAccount, name: 'system:serviceaccount:ci:deployer', clusterRoles: [veiw, edit]}
  storageClasses: {allowed: [fast]}
  nodeSelector: {pool: general}
  containerRegistries: {allowedRegex: harbor.corp}
---
";

fn report(input: &str) -> Value {
    let (code, output) = check("-o json", input);
    assert_eq!(code, 0, "{output}");
    serde_json::from_str(&output).unwrap()
}

#[test]
fn a_pattern_is_doubted_at_its_line_and_what_the_input_lacks_needs_a_cluster() {
    let report = report(TENANT);
    let warning = json!({
        "file": report["objects"][0]["file"], "line": 9,
        "field": "spec.containerRegistries.allowedRegex",
        "message": "spec.containerRegistries.allowedRegex: 'harbor.corp' is not anchored, so it also \
                    admits harbor.corp.other.example; write '^harbor\\.corp$'",
    });
    assert_eq!(report["objects"][0]["warnings"], json!([warning]));
    let open = [
        r#"ClusterRole "veiw" (did you mean "view"?)"#,
        r#"ServiceAccount "deployer" in "ci""#,
        r#"StorageClass "fast""#,
        r#"whether "system:serviceaccount:ci:deployer" is a tenant user"#,
        "whether a node has pool=general",
    ];
    assert_eq!(report["needsCluster"], json!(open.map(|it| format!("for Tenant \"oak\": {it}"))));

    let (_, text) = check("", TENANT);
    assert!(text.contains("Needs a cluster:") && text.contains("retained volumes"), "{text}");
    assert!(text.lines().all(|line| line.chars().count() <= 80), "{text}");
}

#[test]
fn an_object_in_the_input_settles_its_question() {
    let input = format!(
        "{TENANT}{{apiVersion: v1, kind: Node, metadata: {{name: a, labels: {{pool: general}}}}}}\n---\n\
         {{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {{name: fast}}}}\n---\n\
         {{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {{name: veiw}}}}\n---\n{}",
        object(
            "capsule.clastix.io/v1beta2",
            "CapsuleConfiguration",
            json!({"name": "default"}),
            json!({})
        ),
    );
    let report = report(&input);
    assert_eq!(
        report["needsCluster"],
        json!([r#"for Tenant "oak": ServiceAccount "deployer" in "ci""#])
    );
    let message = report["objects"][0]["warnings"][0]["message"].as_str().unwrap();
    assert!(message.contains("is not a tenant user by this CapsuleConfiguration"), "{message}");
}

#[test]
fn no_tenant_of_the_examples_earns_a_warning() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples");
    let mut tenants = 0;
    for entry in std::fs::read_dir(folder).unwrap() {
        let text = std::fs::read_to_string(entry.unwrap().path()).unwrap();
        for tenant in text.split("\n---\n").filter(|it| it.contains("\nkind: Tenant\n")) {
            assert_eq!(report(tenant)["objects"][0]["warnings"], json!([]), "{tenant}");
            tenants += 1;
        }
    }
    assert!(tenants > 0);
}
