//! Lists hold the caller's objects and no others, in every form that a client asks for.

use serde_json::json;
use tenantgate_integration::wait_until;

use super::*;
use crate::tenancy::{NAMESPACES, TENANTS, unique};

const METADATA: &str = "application/json;as=PartialObjectMetadataList;v=v1;g=meta.k8s.io";

fn first_columns(table: &[String], count: usize) -> Vec<String> {
    let cut = |line: &String| line.split_whitespace().take(count).collect::<Vec<_>>().join(" ");
    table.iter().map(cut).collect()
}

#[test]
fn kubectl_shows_only_the_owners_namespaces_tenants_and_objects() {
    let Pair { ours, home, neighbour, next_door } = Pair::new("shown");
    let other = ours.namespace("b");
    for (namespace, name) in [(&home, "z"), (&other, "y"), (&next_door, "x")] {
        config_map(namespace, name);
    }
    let table = |command: &str, count| first_columns(&ours.owner.kubectl(command).lines(), count);
    assert_eq!(table("get ns", 1), ["NAME", &home, &other]);
    assert_eq!(table("get tnt", 1), ["NAME", &ours.name]);
    let (z, y) = (format!("{home} z"), format!("{other} y"));
    assert_eq!(table("get cm -A -l made", 2), ["NAMESPACE NAME", &z, &y]);
    assert_eq!(table("get cm -A -l made --sort-by .metadata.name", 2), ["NAMESPACE NAME", &y, &z]);
    assert_eq!(table(&format!("get ns {home}"), 1), ["NAME", &home]);
    ours.owner.kubectl(["get", "ns", &next_door]).fails_with("NotFound");
    ours.owner.kubectl(["get", "tnt", &neighbour.name]).fails_with("NotFound");
}

#[test]
fn every_representation_has_the_same_items() {
    let Pair { ours, home, next_door, .. } = Pair::new("forms");
    config_map(&home, "kept");
    config_map(&next_door, "hidden");
    let collections = [
        (format!("{NAMESPACES}?"), "NamespaceList", home.clone()),
        (format!("{TENANTS}?"), "TenantList", ours.name.clone()),
        (format!("{CONFIG_MAPS}?{MADE}"), "ConfigMapList", format!("{home}/kept")),
    ];
    for (path, kind, expected) in collections {
        let forms = [
            ("*/*", kind),
            (PROTOBUF_FIRST, kind),
            (TABLE, "Table"),
            (METADATA, "PartialObjectMetadataList"),
        ];
        for (accept, kind) in forms {
            // The API server indents what it sends to curl.
            let request = ours.owner.request("GET", &path).header("User-Agent", "curl/8");
            let reply = request.header("Accept", accept).send().ok();
            assert_eq!(reply.header("content-type"), Some("application/json"));
            assert_eq!(reply.json()["kind"], kind);
            assert_eq!(keys(&reply.json()), [&*expected], "{path} as {accept}");
        }
        let bare = ours.owner.request("GET", &format!("{path}&includeObject=None"));
        let rows = bare.header("Accept", TABLE).send().ok().json()["rows"].take();
        assert_eq!(rows.as_array().unwrap().len(), 1);
        assert_eq!(rows[0]["cells"][0], expected.rsplit('/').next().unwrap());
        assert!(rows[0]["object"].is_null());
        let yaml = ours.owner.request("GET", &path).header("Accept", "application/yaml");
        yaml.send().expect_status(406);
    }
}

#[test]
fn selectors_narrow_a_view_and_never_widen_it() {
    let Pair { ours, home, neighbour, next_door } = Pair::new("select");
    let other = ours.namespace("b");
    for (namespace, name) in [(&home, "p"), (&other, "q"), (&next_door, "p")] {
        config_map(namespace, name);
    }
    let (p, q) = (format!("{home}/p"), format!("{other}/q"));
    let name_label = "labelSelector=kubernetes.io/metadata.name";
    let table = [
        (format!("{CONFIG_MAPS}?labelSelector=made%3Dp"), vec![&*p]),
        (format!("{CONFIG_MAPS}?labelSelector=made,made+notin+(p)"), vec![&q]),
        (format!("{CONFIG_MAPS}?fieldSelector=metadata.name=p"), vec![&p]),
        (format!("{CONFIG_MAPS}?{MADE}&fieldSelector=metadata.namespace!={home}"), vec![&q]),
        (format!("{CONFIG_MAPS}?fieldSelector=metadata.namespace={next_door}"), vec![]),
        (format!("{NAMESPACES}?{name_label}+in+({home},{next_door})"), vec![&home]),
        (format!("{NAMESPACES}?fieldSelector=status.phase=Active"), vec![&home, &other]),
        (format!("{NAMESPACES}?fieldSelector=metadata.name={other}"), vec![&other]),
        (format!("{NAMESPACES}?fieldSelector=metadata.name={next_door}"), vec![]),
        (format!("{TENANTS}?fieldSelector=metadata.name={}", ours.name), vec![&ours.name]),
        (format!("{TENANTS}?fieldSelector=metadata.name={}", neighbour.name), vec![]),
    ];
    for (path, expected) in table {
        assert_eq!(keys(&ours.owner.get(&path).json()), expected, "{path}");
    }
}

#[test]
fn bad_parameters_get_the_api_servers_code_even_with_an_empty_view() {
    let (empty, filled) = (Tenant::new("bad"), Tenant::new("bad"));
    filled.namespace("a");
    let queries = [
        "labelSelector=a+in+(",
        "labelSelector=)",
        "fieldSelector=junk",
        "fieldSelector=spec.nothing=1",
        "limit=many",
        "continue=junk",
        "resourceVersion=0&resourceVersionMatch=Exact",
        "resourceVersion=1&resourceVersionMatch=Nearly",
        "resourceVersionMatch=Exact",
        "sendInitialEvents=true",
    ];
    for collection in [NAMESPACES, TENANTS, CONFIG_MAPS] {
        for path in queries.map(|query| format!("{collection}?{query}")) {
            let direct = admin().get(&path).status;
            assert!(direct >= 400, "{path}");
            for tenant in [&empty, &filled] {
                assert_eq!(tenant.owner.get(&path).expect_status(direct).json()["kind"], "Status");
            }
        }
    }
}

#[test]
fn an_empty_view_is_an_empty_list_with_columns_and_a_revision() {
    Tenant::new("empty").namespace("a");
    let groups = [tenantgate_integration::TENANT_GROUP];
    let newcomer = shared::gate().actor(&shared::control_plane().certificate("newcomer", &groups));
    for path in [NAMESPACES, TENANTS, CONFIG_MAPS, "/api/v1/nodes", DEFINITIONS] {
        let table = newcomer.request("GET", path).header("Accept", TABLE).send().ok().json();
        assert_eq!(table["rows"], json!([]));
        assert_eq!(table["columnDefinitions"][0]["name"], "Name");
        assert!(table["metadata"]["resourceVersion"].is_string());
    }
    let outcome = newcomer.kubectl("get ns,tnt,cm -A");
    assert_eq!((&*outcome.ok(), outcome.stderr.trim()), ("", "No resources found"));
    newcomer.get("/api/v1/nothings").expect_status(404);
    newcomer.get(&format!("{RBAC}/clusterroles")).expect_status(403);
}

#[test]
fn a_namespace_where_rbac_refuses_the_kind_is_left_out() {
    let (viewer, name, [_, second]) = viewer_with_secrets("refused");
    assert_eq!(keys(&viewer.get("/api/v1/secrets").json()), [""; 0]);
    bind(&name, "edit", Some(&second));
    wait_until("the binding works", || viewer.get(&in_namespace(&second, "secrets")).result());
    assert_eq!(keys(&viewer.get("/api/v1/secrets").json()), [format!("{second}/first")]);
}

#[test]
fn events_are_listed_in_both_of_their_groups() {
    let Pair { ours, home, next_door, .. } = Pair::new("events");
    for namespace in [&home, &next_door] {
        let about = json!({"kind": "Pod", "name": "web", "namespace": namespace});
        let event = json!({"metadata": {"name": "e"}, "involvedObject": about, "reason": "Tried"});
        create(&in_namespace(namespace, "events"), event);
    }
    // The `admin` role of Kubernetes 1.34 has no rule for the newer group.
    bind(&ours.owner_name, "cluster-admin", Some(&home));
    let newer = format!("/apis/events.k8s.io/v1/namespaces/{home}/events");
    wait_until("the binding works", || ours.owner.get(&newer).result());
    for kind in ["events", "events.events.k8s.io"] {
        let command = format!("get {kind} -A --field-selector reason=Tried -o json");
        assert_eq!(keys(&ours.owner.kubectl(command).json()), [format!("{home}/e")]);
    }
}

#[test]
fn a_crd_installed_later_is_listed_and_watched() {
    let Pair { ours, home, next_door, .. } = Pair::new("later");
    let group = format!("{}.example.org", unique("later"));
    let path = format!("/apis/{group}/v1/tables");
    ours.owner.get(&path).expect_status(404);
    // Its kind and fields are those of the API server's own Table.
    let schema = json!({"type": "object", "x-kubernetes-preserve-unknown-fields": true});
    let version = json!({"name": "v1", "served": true, "storage": true, "schema": {"openAPIV3Schema": schema}});
    let definition = json!({"metadata": {"name": format!("tables.{group}")}, "spec": {
        "group": group, "scope": "Namespaced", "versions": [version],
        "names": {"plural": "tables", "kind": "Table"},
    }});
    create("/apis/apiextensions.k8s.io/v1/customresourcedefinitions", definition);
    let rule = json!({"apiGroups": [group], "resources": ["tables"], "verbs": ["list", "watch"]});
    create(&format!("{RBAC}/clusterroles"), json!({"metadata": {"name": group}, "rules": [rule]}));
    bind(&ours.owner_name, &group, None);
    for namespace in [&next_door, &home] {
        let object = json!({
            "apiVersion": format!("{group}/v1"), "kind": "Table", "metadata": {"name": "t"},
            "rows": [{"object": {"metadata": {"namespace": home}}}],
        });
        let path = format!("/apis/{group}/v1/namespaces/{namespace}/tables");
        wait_until("it is served", || admin().request("POST", &path).json(&object).send().result());
    }
    let command = format!("get tables.{group} -A -o json");
    let listed = wait_until("discovery has it", || ours.owner.kubectl(&command).result());
    assert_eq!(keys(&listed.parse().unwrap()), [format!("{home}/t")]);
    let mut watch = ours.owner.request("GET", &format!("{path}?watch=1")).lines();
    assert_eq!(key(&watch.next_json()["object"]), format!("{home}/t"));
}

#[test]
fn helm_lists_only_the_owners_releases() {
    let Pair { ours, home, neighbour, next_door } = Pair::new("helm");
    let chart = ours.owner.home().join("chart");
    std::fs::create_dir(&chart).unwrap();
    std::fs::write(chart.join("Chart.yaml"), "{apiVersion: v2, name: blank, version: 1.0.0}")
        .unwrap();
    for (tenant, namespace) in [(&ours, &home), (&neighbour, &next_door)] {
        tenant.owner.helm(["install", &tenant.name, chart.to_str().unwrap(), "-n", namespace]).ok();
    }
    assert_eq!(ours.owner.helm("list -A -q").lines(), [ours.name]);
}

#[test]
fn a_read_that_offers_an_upgrade_is_answered_plainly() {
    let Pair { ours, home, .. } = Pair::new("offer");
    let get = |path: &str| {
        let request = ours.owner.request("GET", path).header("Connection", "Upgrade");
        request.header("Upgrade", "h2c").send().ok().json()
    };
    assert_eq!(keys(&get(NAMESPACES)), [&*home]);
    assert_eq!(key(&get(&format!("{NAMESPACES}/{home}"))), home);
}

#[test]
fn a_long_list_is_compressed_for_a_client_that_asks() {
    let tenant = crate::tenancy::Tenant::builder("gzip").create();
    let namespace = tenant.namespace("web");
    for name in ["a", "b", "c"] {
        let map = json!({"metadata": {"name": name}, "data": {"text": name.repeat(600_000)}});
        let path = format!("{NAMESPACES}/{namespace}/configmaps");
        tenant.owner.request("POST", &path).json(&map).send().ok();
    }
    let list = |query: &str, coding| {
        let request = tenant.owner.request("GET", &format!("/api/v1/configmaps?{query}"));
        request.header("Accept-Encoding", coding).send().ok()
    };
    let ours = "fieldSelector=metadata.name!%3Dkube-root-ca.crt";
    let (plain, packed) = (list(ours, "identity"), list(ours, "gzip"));
    let short = list("fieldSelector=metadata.name%3Dnone", "gzip");
    let codings = [&plain, &packed, &short].map(|it| it.header("content-encoding"));
    assert_eq!(codings, [None, Some("gzip"), None]);
    let unpacked: serde_json::Value =
        serde_json::from_reader(flate2::read::GzDecoder::new(&packed.body[..])).unwrap();
    assert!(unpacked["items"] == plain.json()["items"] && packed.body.len() < 100_000);
    let names = tenant.owner.kubectl("get configmaps -A -o name").lines();
    assert_eq!(names[..3], ["configmap/a", "configmap/b", "configmap/c"]);
}
