//! We read a path as the API server does, and refuse one that could be read two ways.

use tenantgate_filters::request::RequestInfo;

use super::*;

/// RBAC's refusal spells out how the API server read the request.
#[test]
fn a_request_is_classified_as_the_api_server_classifies_it() {
    let nobody = shared::control_plane().actor(&shared::control_plane().certificate("nobody", &[]));
    let lines = [
        "GET /logs/x",
        "POST /api/v1",
        "POST /apis/apps/v1/",
        "GET /apix/v1/pods",
        "GET /api/v1/pods/",
        "GET /api/v9/%70ods",
        "GET /api/v1/pods?watch",
        "GET /api/v1/pods?watch=no",
        "GET /api/v1/pods?watch=FALSE&watch=true",
        "GET /api/v1/pods?%77atch=1&limit=junk",
        "GET /api/v1/pods?watch=0",
        "GET /api/v1/watch/pods",
        "GET /api/v1/watch/namespaces/a",
        "GET /api/v1/watch/namespaces/a/pods/p",
        "GET /api/v1/namespaces/a?watch=1",
        "GET /api/v1/namespaces/watch/pods",
        "GET /api/v1/namespaces/a/namespaces/b",
        "GET /api/v1/namespaces/a/status/x",
        "GET /apis/g/v1/namespaces/a/finalize",
        "GET /api/v1/namespaces/a/pods/p/log/more",
        "GET /api/v1/namespaces/a/services/s:80/proxy/x",
        "GET /api/v1/proxy/namespaces/a/pods/p/x",
        "GET /api/v1/namespaces?fieldSelector=metadata.name=a",
        "GET /api/v1/pods?fieldSelector=a!=b,metadata.name==p",
        "GET /api/v1/pods?fieldSelector=metadata.name=q,metadata.name=p",
        "GET /api/v1/pods?fieldSelector=metadata.name=p%5C,q",
        "GET /api/v1/pods?fieldSelector=metadata.name!=p",
        "GET /api/v1/pods?fieldSelector=metadata.name=p,junk",
        "GET /api/v1/pods?fieldSelector=metadata.name=..",
        "POST /api/v1/namespaces/",
        "PUT /api/v1/namespaces/a/finalize/",
        "PATCH /apis/apps/v1/namespaces/a/deployments/d/scale",
        "DELETE /api/v1/namespaces/a",
        "DELETE /api/v1/namespaces/a/pods?fieldSelector=metadata.name=p",
        "OPTIONS /api/v1/namespaces/a/pods",
    ];
    for line in lines {
        let (method, target) = line.split_once(' ').unwrap();
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let info = RequestInfo::parse(&method.parse().unwrap(), path, Some(query)).unwrap();
        let refusal = nobody.request(method, target).send().expect_status(403).json();
        let ending = info.resource.as_ref().map_or(format!("path {path:?}"), |resource| {
            let part = resource.subresource.as_ref().map(|part| format!("/{part}"));
            let what = format!("{}{}", resource.plural, part.unwrap_or_default());
            let place = resource.namespace.as_ref().map(|it| format!("in the namespace {it:?}"));
            let place = place.unwrap_or("at the cluster scope".into());
            format!(
                "cannot {} resource {what:?} in API group {:?} {place}",
                info.verb, resource.group
            )
        });
        assert!(refusal["message"].as_str().unwrap().ends_with(&ending), "{line}: {refusal}");
        let name = info.resource.and_then(|resource| resource.name);
        assert_eq!(refusal["details"]["name"].as_str(), name.as_deref(), "{line}");
    }
}

#[test]
fn another_spelling_of_a_path_is_filtered_too_or_refused() {
    let Pair { ours, home, next_door, .. } = Pair::new("spelt");
    config_map(&home, "kept");
    config_map(&next_door, "hidden");
    bind(&ours.owner_name, "view", None);
    for path in ["/api/v1/configmaps/", "/api/v1/%63onfigmaps", "/%61pi/v1/configmaps"] {
        let list = ours.owner.get(&format!("{path}?{MADE}&watch=false")).json();
        assert_eq!(keys(&list), [format!("{home}/kept")], "{path}");
    }
    let ambiguous = [
        "//api/v1/configmaps".into(),
        "/api/v1/namespaces//configmaps".into(),
        "/api/v1/./configmaps".into(),
        "/api%2Fv1/configmaps".into(),
        "/api/v1/configmaps?watch=1;x".into(),
        in_namespace(&home, &format!("../{next_door}/configmaps")),
        in_namespace(&home, &format!("%2e%2e/{next_door}/configmaps")),
    ];
    for path in ambiguous {
        assert_eq!(ours.owner.get(&path).expect_status(400).json()["reason"], "BadRequest");
    }
}
