//! Linked as `kubectl-tenantgate`, the binary is a plugin of the real kubectl.

use super::*;

#[test]
fn kubectl_runs_and_completes_it_and_it_never_serves() {
    let tenant = Tenant::new("plugged");
    let home = tenant.owner.home();
    for name in ["kubectl-tenantgate", "kubectl_complete-tenantgate"] {
        std::os::unix::fs::symlink(shared::PROGRAM, home.join(name)).unwrap();
    }
    let owner = tenant.owner.clone().with_env("PATH", home.to_str().unwrap());

    assert!(
        owner.kubectl("tenantgate status").ok().starts_with(&format!("Tenant {}:", tenant.name))
    );
    assert!(owner.kubectl("tenantgate").ok().contains("Usage: kubectl tenantgate [COMMAND]"));
    for (words, complaint) in [
        ("status --tenant other", "kubectl tenantgate: you have no Tenant"),
        ("status --nonsense", "Usage: kubectl tenantgate status"),
        ("--listening-port 0", "unexpected argument '--listening-port'"),
    ] {
        owner.kubectl(format!("tenantgate {words}")).fails_with(complaint);
    }

    // No HTTP proxy is ever dialled, so the gate's own address can stand for one.
    let proxied = owner.clone().with_env("HTTPS_PROXY", &owner.endpoint().url());
    proxied.kubectl("tenantgate status").fails_with("add the server to NO_PROXY");
    proxied.with_env("NO_PROXY", "127.0.0.0/8").kubectl("tenantgate status").ok();

    assert_eq!(owner.kubectl("__complete tenantgate sta").lines(), ["status", ":4"]);
    assert_eq!(owner.kubectl("__complete tenantgate status --ten").lines(), ["--tenant", ":4"]);
}
