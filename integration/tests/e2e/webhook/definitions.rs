//! CRDs that Capsule or another release of ours has left, and whose conversion they keep.

use std::{os::unix::process::CommandExt, process::Command};

use serde_json::{Value, json};
use tenantgate_integration::{Actor, ControlPlane, wait_until};

use super::{
    merge,
    versions::{DEFINITION, OLD_TENANTS, apply, wait_served},
};
use crate::{
    shared,
    tenancy::{NAMESPACES, TENANTS},
};

const DEFINITIONS: &str = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
const HASH: &str = "tenantgate.projectcapsule.dev/schema-hash";
const FIELDS: &str = "/schema/openAPIV3Schema/properties/spec/properties";

#[test]
fn a_definition_loses_no_field_and_its_conversion_is_taken_only_from_a_capsule_that_is_gone() {
    let control_plane = ControlPlane::start().unwrap();
    let (admin, builder) = (control_plane.admin(), shared::gate_builder().webhook());
    let spec = || admin.get(DEFINITION).json()["spec"].take();
    let convert =
        |conversion| merge(admin, DEFINITION, json!({"spec": {"conversion": conversion}}));
    let service = json!({"namespace": "default", "name": "capsule", "path": "/convert"});
    let webhook = json!({"clientConfig": {"service": service, "url": null, "caBundle": null}, "conversionReviewVersions": ["v1"]});
    let capsules = json!({"strategy": "Webhook", "webhook": webhook});

    store_as_old(admin);
    convert(capsules.clone()).ok();
    wait_until("the Tenant cannot be read", || admin.get(TENANTS).status != 200);
    let failure = format!("{:#}", builder.start(&control_plane).err().unwrap());
    assert!(failure.contains("still stored as v1beta1"), "{failure}");

    // The fix that it names. The Tenant is rewritten before the conversion becomes ours.
    convert(Value::Null).ok();
    wait_until("the Tenant can be read", || admin.get(TENANTS).result());
    let gate = builder.start(&control_plane).unwrap();
    let is_ours = || spec()["conversion"].to_string().contains("/tenantgate/convert");
    wait_until("the conversion is ours", is_ours);
    let versions = spec()["versions"].take();
    let fields = versions[0].pointer(FIELDS).unwrap();
    assert!(fields["foreign"].is_object() && fields["rules"].is_object());

    let services = format!("{NAMESPACES}/default/services");
    let service = json!({"metadata": {"name": "capsule"}, "spec": {"ports": [{"port": 443}]}});
    admin.request("POST", &services).json(&service).send().ok();
    convert(capsules).ok();
    wait_until("it has looked", || gate.log().contains("converted by another webhook"));
    assert!(!is_ours());
    admin.request("DELETE", &format!("{services}/capsule")).send().ok();
    wait_until("the conversion is ours again", is_ours);
    assert_eq!(spec()["versions"], versions);
    drop(gate);

    // As if a newer release had upgraded it. Nobody answers for the conversion during this start.
    merge(admin, DEFINITION, json!({"metadata": {"annotations": {HASH: "newer"}}})).ok();
    let gate = builder.start(&control_plane).unwrap();
    let upgraded = admin.get(DEFINITION).json();
    assert_eq!(
        upgraded["metadata"]["annotations"][HASH],
        printed()["metadata"]["annotations"][HASH]
    );
    assert_eq!(upgraded["spec"]["versions"][1]["served"], true);
    assert_eq!(admin.get(&format!("{TENANTS}/ancient")).json()["spec"]["foreign"], "kept");

    // As a GitOps tool applies the printed definition.
    let path = format!("{DEFINITION}?fieldManager=gitops&force=true");
    let request = admin.request("PATCH", &path);
    let applied = request.body("application/apply-patch+yaml", printed().to_string()).send().ok();
    assert_eq!(applied.json()["spec"]["versions"][1]["served"], false);
    wait_until("it is served again", || spec()["versions"][1]["served"] == true);
    wait_served(&control_plane);
    let cordon = json!({"capsule.clastix.io/cordon": "true"});
    let owners = json!({"owners": [{"kind": "User", "name": "ann"}]});
    wait_until("it is written", || {
        apply(admin, "v1beta1", "late", cordon.clone(), &owners).result()
    });
    drop(gate);

    let mut uninstall = Command::new(shared::PROGRAM);
    uninstall.arg0("tenantgate").args(["uninstall", "--kubeconfig"]).arg(admin.kubeconfig());
    let output = uninstall.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(spec()["conversion"], json!({"strategy": "None"}));
    wait_until("v1beta1 is gone", || admin.get(OLD_TENANTS).status == 404);
    let applied = apply(admin, "v1beta2", "late", json!({}), &json!({"rules": [{}]})).ok();
    assert_eq!(applied.json()["spec"]["cordoned"], true);
}

/// Installs a definition that lacks a field of ours and has one more, with a Tenant stored as v1beta1.
fn store_as_old(admin: &Actor) {
    let mut definition = printed();
    definition["metadata"]["annotations"].take();
    let versions = &mut definition["spec"]["versions"];
    for at in [0, 1] {
        let fields = versions[at].pointer_mut(FIELDS).unwrap().as_object_mut().unwrap();
        fields.remove("rules");
        fields.insert("foreign".into(), json!({"type": "string"}));
        versions[at]["served"] = true.into();
    }
    let later = versions.clone();
    (versions[0]["storage"], versions[1]["storage"]) = (false.into(), true.into());
    admin.request("POST", DEFINITIONS).json(&definition).send().ok();
    let spec = json!({"foreign": "kept"});
    wait_until("it is stored", || apply(admin, "v1beta1", "ancient", json!({}), &spec).result());
    admin.get(&format!("{OLD_TENANTS}/ancient")).ok();
    merge(admin, DEFINITION, json!({"spec": {"versions": later}})).ok();
}

/// The Tenant's, from `tenantgate crds`.
fn printed() -> Value {
    let output = Command::new(shared::PROGRAM).arg0("tenantgate").arg("crds").output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let tenants = text.split("---\n").find(|it| it.contains("name: tenants.capsule.clastix.io"));
    serde_saphyr::from_str(tenants.unwrap()).unwrap()
}
