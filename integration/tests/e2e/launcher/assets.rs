//! Where the control plane's programs come from.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use tenantgate_integration::{AssetSources, Tool};

use super::release_server::{Fault, ReleaseServer, go, program};

#[test]
fn concurrent_runs_download_each_release_once() {
    let (_root, server, sources) = machine(None);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| sources.resolve().unwrap());
        }
    });
    let assets = sources.resolve().unwrap();
    for tool in Tool::ALL {
        assert_eq!(fs::read_to_string(assets.path(tool)).unwrap(), program(tool.name(), "3.6.0"));
    }
    assert!(assets.has_streaming_lists());
    assert_eq!(server.requests().len(), 2 * Tool::ALL.len(), "{:?}", server.requests());
}

#[test]
fn a_bad_download_is_not_kept_and_the_next_run_carries_on() {
    for (fault, message) in [
        (Fault::Tampered, "kubectl has checksum"),
        (Fault::Truncated, "kubectl: Peer disconnected"),
        (Fault::Missing, "404"),
        (Fault::NoChecksum, "has no checksum"),
    ] {
        let (_root, _, mut sources) = machine(Some(fault));
        let error = format!("{:#}", sources.resolve().unwrap_err());
        assert!(error.contains(message), "{fault:?}: {error}");

        let healthy = ReleaseServer::start(None);
        sources.releases = healthy.releases.clone();
        let kubectl = fs::read_to_string(sources.resolve().unwrap().path(Tool::Kubectl)).unwrap();
        assert_eq!(kubectl, program("kubectl", "3.6.0"));
        assert_eq!(healthy.requests().len(), 4, "only kubectl and helm were still missing");
    }
}

#[test]
fn provided_programs_are_used_and_their_gaps_filled() {
    let (root, server, sources) = machine(None);
    let provided = [Tool::Etcd, Tool::ApiServer, Tool::Kubectl]
        .map(|tool| (tool, put(root.path(), "provided", tool.name(), &program("etcd", "3.5.16"))));
    let assets = sources.resolve().unwrap();
    for (tool, path) in provided {
        assert_eq!(assets.path(tool), path);
    }
    assert!(assets.path(Tool::Helm).starts_with(&sources.cache));
    assert_eq!(server.requests().len(), 4);
}

#[test]
fn an_old_etcd_serves_outside_ci_until_there_is_a_newer_one() {
    let (root, _, mut sources) = machine(None);
    let old = put(root.path(), "provided", "etcd", &program("etcd", "3.4.16"));
    let assets = sources.resolve().unwrap();
    assert_eq!((assets.path(Tool::Etcd), assets.has_streaming_lists()), (old.as_path(), false));

    sources.require_streaming_lists = true;
    assert!(sources.resolve().unwrap_err().to_string().contains("needs etcd 3.5"));

    let new = put(root.path(), "path", "etcd", &program("etcd", "3.10.0"));
    assert_eq!(sources.resolve().unwrap().path(Tool::Etcd), new);
}

#[test]
fn a_conda_client_is_preferred_and_its_failure_is_reported() {
    let (root, server, sources) = machine(None);
    put(root.path(), "path", "conda", "#!/bin/sh\nexit 7\n");
    let error = sources.resolve().unwrap_err().to_string();
    assert!(error.contains("conda failed (exit status: 7)"), "{error}");

    let installer = r#"#!/bin/sh
        while [ "$1" != --prefix ]; do shift; done
        mkdir -p "$2/bin" && cd "$2/bin" && shift 2
        for name in etcd kube-apiserver kube-controller-manager kubectl helm; do
            echo "$@" >$name
        done"#;
    put(root.path(), "path", "micromamba", installer);
    let packages = fs::read_to_string(sources.resolve().unwrap().path(Tool::Helm)).unwrap();
    assert_eq!(packages, "etcd kubernetes-client=1.34 kubernetes-helm=4 kubernetes-server=1.34\n");
    assert_eq!(server.requests(), [""; 0]);
}

#[test]
fn go_is_taken_from_path_unless_it_is_too_old() {
    for (version, is_recent) in
        [("1.9.7", false), ("1.23.12", false), ("1.24.0", true), ("1.30rc1", true)]
    {
        let (root, server, sources) = machine(None);
        let on_path = put(root.path(), "path", "go", &go(version));
        let expected = if is_recent { on_path } else { sources.cache.join("go/bin/go") };
        assert_eq!([sources.go().unwrap(), sources.go().unwrap()], [&*expected; 2], "{version}");
        assert_eq!(server.requests().len(), if is_recent { 0 } else { 2 }, "{version}");
    }
}

#[test]
fn a_conda_client_replaces_a_cached_go_that_is_too_old() {
    let (root, server, sources) = machine(None);
    let cached = put(root.path(), "cache/go/bin", "go", &go("1.19.8"));
    let packaged = put(root.path(), "package/go/bin", "go", &go("1.25.1"));
    let installer = format!(
        r#"#!/bin/sh
        while [ "$1" != --prefix ]; do shift; done
        [ "$3" = 'go-nocgo>=1.24' ] && cp -r '{}' "$2""#,
        packaged.ancestors().nth(3).unwrap().display()
    );
    put(root.path(), "path", "micromamba", &installer);
    assert_eq!(sources.go().unwrap(), cached);
    assert_eq!(fs::read_to_string(cached).unwrap(), go("1.25.1"));
    assert_eq!(server.requests(), [""; 0]);
}

/// A machine on which nothing is installed.
fn machine(fault: Option<Fault>) -> (TempDir, ReleaseServer, AssetSources) {
    let (root, server) = (tempfile::tempdir().unwrap(), ReleaseServer::start(fault));
    let sources = AssetSources {
        provided: Some(root.path().join("provided")),
        cache: root.path().join("cache"),
        path: vec![root.path().join("path")],
        releases: server.releases.clone(),
        require_streaming_lists: false,
        progress: |_| {},
    };
    (root, server, sources)
}

fn put(root: &Path, directory: &str, name: &str, script: &str) -> PathBuf {
    let path = root.join(directory).join(name);
    fs::create_dir_all(root.join(directory)).unwrap();
    fs::write(&path, script).unwrap();
    fs::set_permissions(&path, PermissionsExt::from_mode(0o755)).unwrap();
    path
}
