//! Where items come from, and where they go.

use super::*;

#[test]
fn existing_objects_are_copied_by_name_namespace_and_selector_and_followed() {
    let (ours, neighbour, store) = (Tenant::new("copied"), Tenant::new("passed"), platform());
    let (home, next_door) = (ours.namespace("a"), neighbour.namespace("a"));
    let system = ours.namespace("system");
    plant(&store, "named", json!({}), json!({"v": "1"}));
    plant(&store, "picked", json!({"for": ours.name, "team": "db"}), json!({"v": "2"}));
    plant(&store, "unpicked", json!({"for": neighbour.name}), json!({"v": "3"}));
    create(
        &in_namespace(&system, "secrets"),
        json!({"metadata": {"name": "pull"}, "stringData": {"k": "v"}}),
    );
    let replication = Replication::global(&[&ours], &format!("
        resources:
          - namespacedItems:
              - {{kind: ConfigMap, namespace: {store}, name: named}}
              - {{kind: ConfigMap, namespace: {store}, name: absent}}
              - {{apiVersion: v1, kind: ConfigMap, selector: {{matchLabels: {{for: '{{{{tenant.name}}}}'}}}}}}
              - {{apiVersion: v1, kind: Secret, namespace: '{{{{tenant.name}}}}-system'}}"));
    let status = replication.ready();
    let expected = [
        (&home, "named"),
        (&home, "picked"),
        (&home, "pull"),
        (&system, "named"),
        (&system, "picked"),
    ];
    assert_eq!(
        items(&status),
        expected.map(|(namespace, name)| format!("{namespace}/{name}=True"))
    );
    assert_eq!((&status["size"], &status["selectedTenants"]), (&json!(5), &json!([ours.name])));
    let copy = holds(&home, "picked", json!({"v": "2"}));
    assert_eq!(
        copy["metadata"]["labels"],
        json!({"team": "db", MANAGED_BY: "resources", CREATED_BY: "resources"})
    );
    assert_eq!(copy["metadata"]["ownerReferences"][0]["name"], replication.name);
    admin().get(&config_map_path(&next_door, "named")).expect_status(404);

    edit(&config_map_path(&store, "named"), json!({"data": {"v": null, "w": "new"}}));
    holds(&home, "named", json!({"w": "new"}));
    plant(&store, "absent", json!({}), json!({"v": "late"}));
    holds(&home, "absent", json!({"v": "late"}));
    edit(&config_map_path(&store, "picked"), json!({"metadata": {"labels": {"for": null}}}));
    gone(&config_map_path(&home, "picked"));
    holds(&ours.namespace("b"), "named", json!({"w": "new"}));
}

#[test]
fn a_wildcard_copies_every_kind_that_matches() {
    let ours = Tenant::new("wild");
    let [home, other] = ["a", "b"].map(|suffix| ours.namespace(suffix));
    plant(&home, "map", json!({"share": "yes"}), json!({"v": "1"}));
    create(
        &in_namespace(&home, "secrets"),
        json!({"metadata": {"name": "key", "labels": {"share": "yes"}}}),
    );
    let spec =
        "resources: [{namespacedItems: [{kind: '*', selector: {matchLabels: {share: 'yes'}}}]}]";
    let status = Replication::local(&ours, &home, spec).ready();
    assert_eq!(items(&status), [format!("{other}/map=True"), format!("{other}/key=True")]);
}

#[test]
fn a_read_or_a_render_that_fails_is_named_blocks_no_other_item_and_prunes_nothing() {
    let (ours, store) = (Tenant::new("failing"), platform());
    let home = ours.namespace("a");
    let replication = Replication::global(&[&ours], &one_item("earlier", "{v: '1'}"));
    replication.ready();
    let table = [
        (
            "namespacedItems: [{apiVersion: storage.k8s.io/v1, kind: StorageClass}]".into(),
            "cluster-scoped kind storage.k8s.io/v1/StorageClass is not allowed",
        ),
        (
            "namespacedItems: [{kind: ConfigMap, name: lone}]".into(),
            "with a name needs a namespace",
        ),
        ("namespacedItems: [{kind: Nothing}]".into(), "no kind \"Nothing\""),
        (
            format!(
                "namespacedItems: [{{kind: Secret, namespace: {store}, name: key, optional: false}}]"
            ),
            "Secret \"key\" not found",
        ),
        (
            "generators: [{missingKey: error, template: '{{ $.custom.name }}'}]".into(),
            "item 0/generator-0: error running generator",
        ),
        ("generators: [{template: 'a: [b'}]".to_owned(), "not YAML"),
    ];
    for (round, (block, message)) in table.into_iter().enumerate() {
        let good = format!(
            "{{apiVersion: v1, kind: ConfigMap, metadata: {{name: good}}, data: {{v: '{round}'}}}}"
        );
        replication.change(&format!("resources: [{{{block}}}, {{rawItems: [{good}]}}]"));
        assert_eq!(
            items(&replication.says(message)),
            ["earlier", "good"].map(|it| format!("{home}/{it}=True"))
        );
        holds(&home, "good", json!({"v": round.to_string()}));
    }
    holds(&home, "earlier", json!({"v": "1"}));

    // An item that the API server refuses is known, so what is not wanted beside it can go.
    replication.change(&one_item("good", "{'bad key': v}"));
    let status = replication.says(&format!(
        "1 of 1 items failed, first ConfigMap {home}/good: apply failed for item 0/raw-0"
    ));
    assert_eq!(items(&status), [format!("{home}/good=False")]);
    admin().get(&config_map_path(&home, "earlier")).expect_status(404);
    holds(&home, "good", json!({"v": "5"}));
}

#[test]
fn raw_items_and_generators_fill_the_selected_namespaces() {
    let ours = Tenant::builder("filled").spec(json!({"data": {"plan": "gold"}})).create();
    let [home, live] = ["a", "live"].map(|suffix| ours.namespace(suffix));
    edit(&format!("/api/v1/namespaces/{live}"), json!({"metadata": {"labels": {"stage": "live"}}}));
    let replication = Replication::local(
        &ours,
        &home,
        r#"
        resources:
          - namespaceSelector: {matchLabels: {stage: live}}
            additionalMetadata:
              labels: {owner: "{{tenant.name}}", projectcapsule.dev/managed-by: controller}
              annotations: {place: "{{namespace}}"}
            rawItems:
              - apiVersion: v1
                kind: ConfigMap
                metadata: {name: facts, namespace: kube-system, labels: {owner: nobody}}
                data: {raw: "{{tenant.name}} {{ .Values.kept }}"}
            generators:
              - template: |
                  apiVersion: v1
                  kind: ConfigMap
                  metadata: {name: facts}
                  data:
                    plan: {{ $.tenant.spec.data.plan }}
                    stage: {{ $.namespace.metadata.labels.stage }}
                    zero: {{ $.custom.account.name }}
              - missingKey: invalid
                template: |
                  {{- range $.tenant.spec.owners }}
                  ---
                  apiVersion: v1
                  kind: ConfigMap
                  metadata: {name: {{ .name }}}
                  data: {invalid: {{ $.custom.account.name }}}
                  {{- end }}
        "#,
    );
    let raw = format!("{} {{{{ .Values.kept }}}}", ours.name);
    let mut data = json!({"raw": raw, "plan": "gold", "stage": "live", "zero": ""});
    let metadata = holds(&live, "facts", data.clone())["metadata"].take();
    assert_eq!(
        (&metadata["labels"]["owner"], &metadata["annotations"]["place"]),
        (&json!(ours.name), &json!(live))
    );
    assert_eq!(
        (&metadata["labels"][MANAGED_BY], &metadata["ownerReferences"]),
        (&json!("resources"), &Value::Null)
    );
    holds(&live, &ours.owner_name, json!({"invalid": "<no value>"}));
    wait_until("both are in the status", || replication.ready()["size"] == 2);

    ours.patch(json!({"data": {"plan": "lead"}}));
    data["plan"] = "lead".into();
    holds(&live, "facts", data.clone());
    for (namespace, stage) in [(&home, "live"), (&live, "retired")] {
        edit(
            &format!("/api/v1/namespaces/{namespace}"),
            json!({"metadata": {"labels": {"stage": stage}}}),
        );
    }
    holds(&home, "facts", data);
    gone(&config_map_path(&live, "facts"));
}

#[test]
fn a_context_puts_pull_secrets_into_an_adopted_service_account() {
    let ours = Tenant::new("context");
    let home = ours.namespace("a");
    let account = in_namespace(&home, "serviceaccounts/default");
    wait_until("it exists", || admin().get(&account).result());
    let replication = Replication::local(
        &ours,
        &home,
        r#"
        settings: {adopt: true}
        resources:
          - context:
              resources:
                - {index: pulls, kind: Secret, namespace: "{{.namespace}}", selector: {matchLabels: {pull: "yes"}}}
            generators:
              - template: |
                  apiVersion: v1
                  kind: ServiceAccount
                  metadata: {name: default}
                  {{- with $.pulls }}
                  imagePullSecrets:
                  {{- range . }}
                    - name: {{ .metadata.name }}
                  {{- end }}
                  {{- end }}
        "#,
    );
    assert_eq!(replication.ready()["processedItems"][0]["status"]["created"], Value::Null);
    for name in ["east", "west"] {
        create(
            &in_namespace(&home, "secrets"),
            json!({"metadata": {"name": name, "labels": {"pull": "yes"}}}),
        );
    }
    let pulls = || admin().get(&account).ok().json()["imagePullSecrets"].take();
    wait_until("both are listed", || pulls() == json!([{"name": "east"}, {"name": "west"}]));
    replication.delete();
    assert_eq!(pulls(), Value::Null);
}

#[test]
fn a_scope_makes_items_once_a_tenant_or_just_once() {
    let (oak, elm, store) = (Tenant::new("scoped"), Tenant::new("scoped"), platform());
    plant(&store, "ignored", json!({}), json!({}));
    let roles = Replication::global(&[&oak, &elm], &format!("
        scope: Tenant
        tenantSelector: {{matchLabels: {{kubernetes.io/metadata.name: {}}}}}
        resources:
          - namespacedItems: [{{kind: ConfigMap, namespace: {store}}}]
            rawItems:
              - {{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {{name: 'tenant:{{{{tenant.name}}}}'}}}}",
        oak.name));
    let status = roles.ready();
    assert_eq!(items(&status), [format!("/tenant:{}=True", oak.name)]);
    assert_eq!(status["processedItems"][0]["status"]["clusterScoped"], true);

    let summary = Replication::global(
        &[&oak],
        &format!(
            r#"
        scope: None
        resources:
          - context:
              resources:
                - index: all
                  apiVersion: capsule.clastix.io
                  kind: Tenant
                  selector: {{matchExpressions: [{{key: kubernetes.io/metadata.name, operator: In, values: [{}, {}]}}]}}
            generators:
              - template: |
                  apiVersion: v1
                  kind: ConfigMap
                  metadata: {{name: summary, namespace: {store}}}
                  data: {{count: "{{{{ len $.all }}}}", tenant: "{{{{ $.tenant }}}}"}}
        "#,
            oak.name, elm.name
        ),
    );
    holds(&store, "summary", json!({"count": "2", "tenant": ""}));
    admin().request("DELETE", &oak.path()).send().ok();
    holds(&store, "summary", json!({"count": "1", "tenant": ""}));
    gone(&format!("{RBAC}/clusterroles/tenant:{}", oak.name));
    summary.change(&one_item("homeless", "{}"));
    summary.says("needs a metadata.namespace");
}

#[test]
fn the_example_serves_a_tenant_while_it_has_the_label() {
    let ours = Tenant::new("example");
    let home = ours.namespace("a");
    let example = include_str!("../../../../examples/replication.yaml");
    // The role would give every other test's owners a right.
    let (role, replication) = example.split_once("\n---\n").unwrap();
    admin().kubectl_with_stdin("apply --dry-run=server -f -", role).ok();
    admin().apply(replication).ok();
    edit(&ours.path(), json!({"metadata": {"labels": {"contact": "wanted"}}}));
    let owners = format!("User {}\n", ours.owner_name);
    holds(&home, "contact", json!({"tenant": ours.name, "owners": owners}));
    edit(&ours.path(), json!({"metadata": {"labels": {"contact": null}}}));
    gone(&config_map_path(&home, "contact"));
    admin().kubectl("delete globaltenantresource contact").ok();
}
