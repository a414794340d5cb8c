//! A request line is refused for a stated reason, or read as kube-apiserver reads it.
//! The input is `METHOD /path?query`.

#![cfg_attr(not(test), no_main)]

use http::Method;
use percent_encoding::percent_decode_str;
use tenantgate_filters::request::{Query, RequestError, RequestInfo, Resource};

#[cfg(not(test))]
libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    check(input);
});

/// Whether the input was accepted. Panics when a property fails.
pub fn check(input: &[u8]) -> bool {
    let line = String::from_utf8_lossy(input);
    let Some((method, target)) = line.split_once(' ') else { return false };
    let Ok(method) = method.parse::<Method>() else { return false };
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let info = match RequestInfo::parse(&method, path, Some(query)) {
        Ok(info) => info,
        Err(error) => {
            assert!(could_cause(&error, path, query), "{error}");
            return false;
        }
    };

    let (verb, mut resource) = as_the_api_server(&method, path, query);
    // The selector target checks which name a selector gives.
    if let (Some(expected), Some(read)) = (&mut resource, &info.resource)
        && matches!(verb, "list" | "watch")
        && first(query, "fieldSelector").is_some()
    {
        expected.name = expected.name.take().or(read.name.clone());
    }
    assert_eq!(info.resource, resource);
    if resource.as_ref().is_some_and(|resource| resource.subresource.as_deref() == Some("proxy")) {
        assert_eq!((info.verb.as_str(), info.query), (verb, Query::default()));
        return true;
    }
    assert_eq!(info.verb.as_str(), verb);

    // A server that cleans paths would find nothing to clean.
    let decoded = decode(path);
    assert_eq!(decoded.matches('/').count(), path.matches('/').count());
    assert!(!decoded.contains("//") && !decoded.split('/').any(|part| matches!(part, "." | "..")));

    assert_eq!(parameters(query).count(), query.split('&').filter(|pair| !pair.is_empty()).count());
    for (name, _) in parameters(query).take(8) {
        assert_eq!(info.query.get(&name), first(query, &name).as_deref().filter(|v| !v.is_empty()));
        assert_eq!(info.query.flag(&name), flag(query, &name), "{name}");
    }
    assert_eq!(Query::parse(&info.query.to_string()), Ok(info.query));
    resource.iter().for_each(our_path_names_the_same_collection);
    true
}

fn our_path_names_the_same_collection(resource: &Resource) {
    // Words that mean something else where the plural goes; no resource is called so.
    if matches!(&*resource.plural, "watch" | "proxy" | "namespaces") {
        return;
    }
    let path = resource.collection_path(resource.namespace.as_deref());
    assert!(path.parse::<http::Uri>().is_ok_and(|uri| uri.path() == path), "{path}");
    let collection = Resource { name: None, subresource: None, ..resource.clone() };
    assert_eq!(as_the_api_server(&Method::GET, &path, ""), ("list", Some(collection)));
}

fn could_cause(error: &RequestError, path: &str, query: &str) -> bool {
    match error {
        RequestError::Relative => !path.starts_with('/'),
        RequestError::TooManyParameters(most) => query.matches('&').count() >= *most,
        RequestError::AmbiguousSegment(raw) => {
            path.contains(raw) && (raw.contains('%') || matches!(&**raw, "" | "." | ".."))
        }
        RequestError::AmbiguousParameter(_) => query.contains([';', '%']),
        RequestError::VerbAlone(verb) => {
            decode(path).trim_end_matches('/').ends_with(verb.as_str())
        }
        RequestError::WatchWrite => decode(path).contains("/watch"),
    }
}

/// The API server decodes the whole path and then splits it, where we split first.
fn as_the_api_server(method: &Method, path: &str, query: &str) -> (&'static str, Option<Resource>) {
    let verb = match method.as_str() {
        "GET" | "HEAD" => "get",
        "POST" => "create",
        "PUT" => "update",
        "PATCH" => "patch",
        "DELETE" => "delete",
        _ => "",
    };
    let path = decode(path);
    let parts: Vec<_> = path.trim_matches('/').split('/').collect();
    let (group, version, parts) = match &parts[..] {
        ["api", version, rest @ ..] if !rest.is_empty() => ("", *version, rest),
        ["apis", group, version, rest @ ..] if !rest.is_empty() => (*group, *version, rest),
        _ => return (verb, None),
    };
    let (verb, parts) = match parts {
        ["watch", rest @ ..] => ("watch", rest),
        ["proxy", rest @ ..] => ("proxy", rest),
        _ => (verb, parts),
    };
    let (namespace, parts) = match parts {
        ["namespaces", name] | ["namespaces", name, "status" | "finalize", ..] => {
            (Some(name), parts)
        }
        ["namespaces", name, rest @ ..] => (Some(name), rest),
        _ => (None, parts),
    };
    let resource = Resource {
        group: group.into(),
        version: version.into(),
        plural: parts[0].into(),
        namespace: namespace.map(ToString::to_string),
        name: parts.get(1).map(ToString::to_string),
        subresource: parts.get(2).filter(|_| verb != "proxy").map(ToString::to_string),
    };
    let verb = match (verb, &resource.name) {
        ("get", None) if flag(query, "watch") => "watch",
        ("get", None) => "list",
        ("delete", None) => "deletecollection",
        _ => verb,
    };
    (verb, Some(resource))
}

/// Go compares with Unicode case folding.
fn flag(query: &str, name: &str) -> bool {
    first(query, name).is_some_and(|value| value != "0" && value.to_uppercase() != "FALSE")
}

fn first(query: &str, name: &str) -> Option<String> {
    parameters(query).find(|(found, _)| found == name).map(|(_, value)| value)
}

/// Go drops a parameter that has a semicolon or a broken escape.
fn parameters(query: &str) -> impl Iterator<Item = (String, String)> {
    let is_whole =
        |pair: &str| percent_decode_str(pair).count() + 2 * pair.matches('%').count() == pair.len();
    let kept = move |pair: &&str| !pair.is_empty() && !pair.contains(';') && is_whole(pair);
    query.split('&').filter(kept).map(|pair| {
        let pair = pair.replace('+', " ");
        let (name, value) = pair.split_once('=').unwrap_or((&pair, ""));
        (decode(name), decode(value))
    })
}

fn decode(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into()
}
