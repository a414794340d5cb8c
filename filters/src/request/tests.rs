use super::*;

/// `verb group/version plural[/subresource] namespace name`, with `-` for what is absent.
fn reading(line: &str) -> Result<String, RequestError> {
    let (method, target) = line.split_once(' ').unwrap();
    let (path, query) = target.split_once('?').map_or((target, None), |(p, q)| (p, Some(q)));
    let info = RequestInfo::parse(&method.parse().unwrap(), path, query)?;
    let Some(Resource { group, version, plural, namespace, name, subresource }) = info.resource
    else {
        return Ok(format!("{} -", info.verb));
    };
    let subresource = subresource.map(|name| format!("/{name}")).unwrap_or_default();
    let [namespace, name] = [namespace, name].map(|part| part.unwrap_or("-".into()));
    Ok(format!("{} {group}/{version} {plural}{subresource} {namespace} {name}", info.verb))
}

#[test]
fn paths_read_as_the_api_server_reads_them() {
    let table = [
        ("GET /", "get -"),
        ("GET /api/v1", "get -"),
        ("GET /apis/apps/v1/", "get -"),
        ("GET /openapi/v3/apis/apps/v1", "get -"),
        ("GET /api/v1/pods", "list /v1 pods - -"),
        ("HEAD /api/v1/pods/", "list /v1 pods - -"),
        ("GET /api/v1/%70ods", "list /v1 pods - -"),
        ("GET /api/v1/pods?watch=1", "watch /v1 pods - -"),
        ("GET /api/v1/pods?watch", "watch /v1 pods - -"),
        ("GET /api/v1/pods?watch=no", "watch /v1 pods - -"),
        ("GET /api/v1/pods?watch=FALSE&watch=true", "list /v1 pods - -"),
        ("GET /api/v1/pods?watch=fal%C5%BFe", "list /v1 pods - -"),
        ("GET /api/v1/pods?%77atch=0", "list /v1 pods - -"),
        ("GET /api/v1/watch/pods", "watch /v1 pods - -"),
        ("GET /api/v1/watch/namespaces/a", "watch /v1 namespaces a a"),
        ("GET /api/v1/watch/namespaces/a/pods/p", "watch /v1 pods a p"),
        ("GET /api/v1/namespaces/a/pods/p?watch=1", "get /v1 pods a p"),
        ("GET /api/v1/namespaces", "list /v1 namespaces - -"),
        ("POST /api/v1/namespaces/", "create /v1 namespaces - -"),
        ("PATCH /api/v1/namespaces/a", "patch /v1 namespaces a a"),
        ("PUT /api/v1/namespaces/a/status", "update /v1 namespaces/status a a"),
        ("PUT /api/v1/namespaces/a/finalize/", "update /v1 namespaces/finalize a a"),
        (
            "DELETE /apis/apps/v1/namespaces/a/deployments",
            "deletecollection apps/v1 deployments a -",
        ),
        (
            "PUT /apis/apps/v1/namespaces/a/deployments/d/scale",
            "update apps/v1 deployments/scale a d",
        ),
        ("GET /api/v1/nodes/n/proxy/a//b/../%2F?x=;", "get /v1 nodes/proxy - n"),
        ("GET /api/v1/namespaces/a/services/s:80/proxy//", "get /v1 services/proxy a s:80"),
        ("GET /api/v1/proxy/namespaces/a/pods/p/x", "proxy /v1 pods a p"),
        ("OPTIONS /api/v1/namespaces/a/pods", " /v1 pods a -"),
        ("GET /api/v1/pods?fieldSelector=metadata.name%3Dp", "list /v1 pods - p"),
        ("GET /api/v1/pods?fieldSelector=a!=b,metadata.name==p", "list /v1 pods - p"),
        ("GET /api/v1/pods?fieldSelector=metadata.name=q,metadata.name=p", "list /v1 pods - p"),
        (r"GET /api/v1/pods?fieldSelector=metadata.name=p\,q", "list /v1 pods - p,q"),
        ("GET /api/v1/pods?fieldSelector=metadata.name!=p", "list /v1 pods - -"),
        ("GET /api/v1/pods?fieldSelector=metadata.name=p,junk", "list /v1 pods - -"),
        ("GET /api/v1/pods?fieldSelector=metadata.name=..", "list /v1 pods - -"),
    ];
    for (line, expected) in table {
        assert_eq!(reading(line).as_deref(), Ok(expected), "{line}");
    }
}

#[test]
fn a_request_that_could_be_read_two_ways_is_refused() {
    let segment = |raw: &str| RequestError::AmbiguousSegment(raw.into());
    let table = [
        ("GET *", RequestError::Relative),
        ("GET //api/v1/pods", segment("")),
        ("GET /api/v1//pods", segment("")),
        ("GET /api/v1/pods//", segment("")),
        ("GET /version/../api/v1/pods", segment("..")),
        ("GET /api/v1/namespaces/a/pods/p/log/../../../../b/pods", segment("..")),
        ("GET /api/v1/namespaces/a/%2e%2E/b/pods", segment("%2e%2E")),
        ("GET /api/v1/namespaces/a%2Fpods", segment("a%2Fpods")),
        ("GET /api/v1/namespaces/%zz", segment("%zz")),
        ("GET /api/v1/namespaces/%ff", segment("%ff")),
        ("GET /api/v1/watch", RequestError::VerbAlone(Verb::Watch)),
        ("PUT /api/v1/watch/namespaces/a", RequestError::WatchWrite),
        ("POST /api/v1/namespaces?dryRun=All;x", RequestError::AmbiguousParameter("dryRun".into())),
        ("POST /api/v1/namespaces?dryRun=%", RequestError::AmbiguousParameter("dryRun".into())),
    ];
    for (line, expected) in table {
        assert_eq!(reading(line), Err(expected), "{line}");
    }
}

#[test]
fn a_name_stays_text_in_a_selector_and_a_path() {
    let query = Query::default().requiring_name(r"a,b=c\");
    let name = field_selector::selected_name(query.get("fieldSelector").unwrap());
    assert_eq!(name.as_deref(), Some(r"a,b=c\"));

    let resource = Resource { version: "v1".into(), plural: "a?b".into(), ..Resource::default() };
    assert_eq!(resource.collection_path(Some("x y")), "/api/v1/namespaces/x%20y/a%3Fb");
}

#[test]
fn a_query_that_go_would_drop_whole_is_refused() {
    let padded = |count| {
        let padding = "&".repeat(count);
        reading(&format!("DELETE /api/v1/namespaces/a/secrets?labelSelector=a{padding}"))
    };
    assert!(padded(8999).is_ok());
    assert_eq!(padded(9000), Err(RequestError::TooManyParameters(9000)));
}
