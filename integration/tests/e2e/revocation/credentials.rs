//! Credentials that expire, are revoked, or cannot be checked.

use std::time::{Duration, Instant, SystemTime};

use serde_json::json;
use tenantgate_integration::{
    Authority, Credential, IssuerKey, Lines, OidcIssuer, TENANT_GROUP, wait_until, wait_within,
};

use super::{expect_ended, expect_flowing, filtered, forwarded, under_way, watch};
use crate::authn::cluster::{cluster, once_every};
use crate::tenancy::{NAMESPACES, Tenant, unique};
use crate::views::{RBAC, admin, bind, in_namespace};
use crate::{shared, socket};

const OFTEN: &str = "--watch-recheck-period=200ms";
const XFCC: &str = "X-Forwarded-Client-Cert";
const EVERY_METHOD: &str = "--trusted-proxy-cidrs=127.0.0.1/32 \
    --auth-preferred-types=TLSCertificate,XForwardedClientCert,BearerToken";

#[test]
fn a_watch_ends_when_its_certificate_or_oidc_token_expires() {
    let (plane, key) = (shared::control_plane(), IssuerKey::ec("ec").unwrap());
    let issuer = OidcIssuer::start(&[&key]).unwrap();
    let builder = shared::gate_builder().flags(issuer.flags()).flags(EVERY_METHOD);
    let flags = "--oidc-username-prefix=- --oidc-groups-claim=groups --watch-recheck-period=1h";
    let gate = builder.flags(flags).start(plane).unwrap();
    let tenant = Tenant::builder("expiring").gate(&gate).create();
    let (home, user) = (tenant.namespace("a"), &tenant.owner_name);
    let paths = [forwarded(&home), filtered()];
    let mut lasting = paths
        .each_ref()
        .map(|path| wait_until("it opens", || under_way(tenant.owner.request("GET", path), &home)));

    let (mut watches, callers) = wait_until("brief credentials are used in time", || {
        let end = SystemTime::now() + Duration::from_secs(5);
        let certificate =
            plane.client_ca().client_with(user, &[TENANT_GROUP], |it| it.not_after = end.into())?;
        let token = key.sign(&issuer.claims(&json!({
            "preferred_username": user, "groups": [TENANT_GROUP], "exp": OidcIssuer::now() + 5,
        })))?;
        let anonymous = gate.actor(&Credential::anonymous());
        let callers = [
            (gate.actor(&certificate), "Accept", "*/*".to_owned()),
            (anonymous.clone(), XFCC, escaped(&certificate)),
            (anonymous, "Authorization", format!("Bearer {token}")),
        ];
        let mut watches = Vec::new();
        for (actor, header, value) in &callers {
            for path in &paths {
                watches.push(under_way(actor.request("GET", path).header(header, value), &home)?);
            }
        }
        anyhow::Ok((watches, callers))
    });
    for (watches, (actor, header, value)) in watches.chunks_mut(2).zip(callers) {
        watches.iter_mut().for_each(expect_ended);
        let again = actor.request("GET", &paths[0]).header(header, &value).send();
        assert!(again.expect_status(401).text().contains("has expired"));
    }
    expect_flowing(&home, &mut lasting);
    socket::wait_for_metric(&gate, "tenantgate_open_watches 2");
}

#[test]
fn a_watch_ends_when_its_ca_is_withdrawn_and_the_audit_log_says_so() {
    let [old, new] = ["old", "new"].map(|name| Authority::new(name).unwrap());
    let directory = tempfile::tempdir().unwrap();
    let [file, next, audit] = ["ca.crt", "next", "audit"].map(|name| directory.path().join(name));
    std::fs::write(&file, [old.certificate_pem(), new.certificate_pem()].concat()).unwrap();
    let files = format!("--client-ca-file={} --audit-log-path={}", file.display(), audit.display());
    let builder = shared::gate_builder().flags(files).flags(OFTEN).flags(EVERY_METHOD);
    let gate = builder.start(shared::control_plane()).unwrap();
    let tenant = Tenant::new("withdrawn");
    let home = tenant.namespace("a");
    let [before, after] =
        [&old, &new].map(|ca| ca.client(&tenant.owner_name, &[TENANT_GROUP]).unwrap());
    let [mut direct, mut renewed] =
        [&before, &after].map(|credential| watch(&gate.actor(credential), &forwarded(&home)));
    let ingress = gate.actor(&Credential::anonymous());
    let mut relayed = wait_until("it opens", || {
        under_way(ingress.request("GET", &filtered()).header(XFCC, &escaped(&before)), &home)
    });
    expect_flowing(&home, [&mut direct, &mut relayed, &mut renewed]);

    std::fs::write(&next, new.certificate_pem()).unwrap();
    std::fs::rename(next, file).unwrap();
    expect_ended(&mut direct);
    expect_ended(&mut relayed);
    expect_flowing(&home, [&mut renewed]);
    wait_until("both are audited", || {
        std::fs::read_to_string(&audit).unwrap().matches(r#""revoked":"credential""#).count() == 2
    });
}

#[test]
fn the_watches_of_a_revoked_token_end_and_have_shared_their_reviews() {
    let (plane, namespace) = (&cluster().plane, unique("revoked"));
    let counted = cluster().gate(shared::gate_builder().flags(OFTEN));
    let kubectl = |command: &str| plane.admin().kubectl(format!("-n {namespace} {command}")).ok();
    plane
        .admin()
        .request("POST", NAMESPACES)
        .json(&json!({"metadata": {"name": namespace}}))
        .send()
        .ok();
    kubectl("create serviceaccount deleted");
    kubectl("create serviceaccount kept");
    kubectl(&format!(
        "create rolebinding all --clusterrole view --group system:serviceaccounts:{namespace}"
    ));
    kubectl(r#"run holder --image none --overrides '{"spec":{"serviceAccountName":"kept"}}'"#);
    let bound = kubectl("create token kept --bound-object-kind Pod --bound-object-name holder");
    let tokens = [
        plane.service_account_token(&namespace, "deleted"),
        Credential::token(bound.trim()),
        plane.service_account_token(&namespace, "kept"),
    ];
    let (actors, started) = (tokens.map(|token| counted.gate.actor(&token)), Instant::now());
    let path = format!("{}?watch=1", in_namespace(&namespace, "configmaps"));
    let [deleted, bound, mut kept] = (actors.each_ref())
        .map(|actor| (0..10).map(|_| watch(actor, &path)).collect::<Vec<Lines>>());

    kubectl("delete serviceaccount/deleted pod/holder");
    // The API server's cache and ours may together take 20 seconds.
    let ended = r#"tenantgate_revoked_watches_total{cause="credential"} 20"#;
    wait_within(Duration::from_secs(60), ended, || counted.gate.metrics().unwrap().contains(ended))
        .unwrap();
    deleted.into_iter().chain(bound).for_each(|mut watch| expect_ended(&mut watch));
    let (reviews, most) = (counted.reviews("tokenreviews"), 3 * once_every(10, started).end());
    assert!(reviews <= most, "{reviews} reviews");
    actors[..2].iter().for_each(|actor| drop(actor.get(&path).expect_status(401)));
    kubectl("create configmap afterwards");
    kept.iter_mut().for_each(|watch| drop(watch.wait_for("afterwards")));
}

#[test]
fn a_token_that_cannot_be_reviewed_keeps_its_watch() {
    let (plane, own_name) = (shared::control_plane(), unique("demoted-gate"));
    let own = plane.actor(&plane.certificate(&own_name, &[]));
    let binding = bind(&own_name, "cluster-admin", None);
    wait_until("the gate's user is bound", || own.get(&format!("{RBAC}/roles")).result());
    let builder = shared::gate_builder().kubeconfig(own.kubeconfig()).flags(OFTEN);
    let gate = builder.flags("--zap-log-level=debug").start(plane).unwrap();
    let (home, caller) = (Tenant::new("doubted").namespace("a"), plane.admin_by_token());
    let caller = gate.actor(caller.credential());
    let mut open = watch(&caller, &forwarded(&home));

    admin().request("DELETE", &binding).send().ok();
    wait_until("reviews fail", || gate.log().matches("could not be judged").count() > 2);
    caller.get(&forwarded(&home)).expect_status(503);
    expect_flowing(&home, [&mut open]);
}

fn escaped(credential: &Credential) -> String {
    let (chain, _) = credential.certificate.as_ref().unwrap();
    chain.replace('\r', "").replace('\n', "%0A").replace(' ', "%20")
}
