//! Finding the proxy's URL and CA among what the chart installs. No address here is contacted.

use rcgen::{CertificateParams, KeyPair};
use tenantgate_integration::{Authority, Release};

use super::*;
use crate::tenancy::unique;

const LOGIN: &str = "--oidc-issuer-url https://id.example --oidc-client-id cluster";
const VALUES: &str = "
proxy:
  options: {certificateVolumeName: own}
  service: {type: LoadBalancer}
  ingress: {enabled: true, hosts: [{host: api.example}]}
";

#[test]
fn the_address_and_the_ca_are_found_where_that_is_certain() {
    let (tenant, admin, home) = (Tenant::new("found"), admin(), unique("release"));
    let attempt = |more: &str| {
        let flags = format!("--proxy-namespace {home} -f found --force {LOGIN} {more}");
        run(&admin, &format!("kubeconfig --tenant {} {flags}", tenant.name))
    };
    let cluster = |more: &str| {
        attempt(more).text();
        contents(&admin, "found")["clusters"][0]["cluster"].take()
    };
    let kubectl = |arguments: &str| admin.kubectl(format!("-n {home} {arguments}")).ok();
    attempt("").fails_with("cannot find the proxy's address");
    attempt("--server https://api.example").fails_with("cannot find the proxy's CA");

    kubectl(&format!("create namespace {home}"));
    let shown = "-s templates/workload.yaml -s templates/services.yaml -s templates/routes.yaml";
    let objects = admin.helm_with_stdin(
        format!("template tenantgate {} -n {home} {shown} -f-", Release::CHART),
        VALUES,
    );
    admin.apply(objects.ok()).ok();

    let (authority, key, service) = (
        Authority::new("own").unwrap(),
        KeyPair::generate().unwrap(),
        format!("tenantgate.{home}.svc"),
    );
    let names = CertificateParams::new([service.clone(), "api.example".into()]).unwrap();
    let certificate = names.signed_by(&key, &authority.issuer()).unwrap().pem();
    // A key beside the CA must not be handed on.
    let with_key = format!("{}{}", authority.certificate_pem(), authority.key_pem());
    admin
        .apply(json!({
            "apiVersion": "v1", "kind": "Secret", "metadata": {"namespace": home, "name": "own"},
            "stringData": {"ca.crt": with_key, "tls.crt": certificate},
        }))
        .ok();
    let ca = BASE64_STANDARD.encode(authority.certificate_pem());

    for flags in ["", "--server https://api.example"] {
        attempt(flags).fails_with("at https://api.example, an Ingress or Gateway ends TLS");
    }
    assert_eq!(cluster("--system-roots"), json!({"server": "https://api.example"}));
    attempt("--server https://other.example").fails_with("certificate is not for other.example");
    attempt("--certificate-authority kubeconfig").fails_with("holds no CERTIFICATE block");
    fs::write(admin.home().join("ca"), &with_key).unwrap();
    let expected = json!({"server": "https://other.example", "certificate-authority-data": ca});
    assert_eq!(cluster("--server https://other.example --certificate-authority ca"), expected);

    let status = json!({"status": {"loadBalancer": {"ingress": [{"hostname": "lb.example"}]}}});
    kubectl(&format!("patch service tenantgate --subresource status -p '{status}'"));
    let expected = json!({"server": "https://lb.example:9001", "tls-server-name": service, "certificate-authority-data": ca});
    assert_eq!(cluster(""), expected);

    kubectl("annotate ingress tenantgate nginx.ingress.kubernetes.io/ssl-passthrough=true");
    assert_eq!(
        cluster(""),
        json!({"server": "https://api.example", "certificate-authority-data": ca})
    );

    kubectl("delete ingress tenantgate");
    kubectl(r#"patch service tenantgate -p '{"spec": {"type": "ClusterIP"}}'"#);
    attempt("").fails_with(&format!("which in the cluster is https://{service}:9001"));
    kubectl("delete deployment tenantgate");
}
