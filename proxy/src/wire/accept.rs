//! Turns a client's `Accept` into the same wishes in JSON, the one encoding that views are cut in.

use http::{HeaderMap, HeaderValue, StatusCode, header::ACCEPT};

use crate::{body::JSON, status::Refusal};

/// Clients that prefer a binary encoding decode by `Content-Type`, so JSON serves them too.
const SERVED_AS_JSON: [&str; 6] = [
    "application/json",
    "application/vnd.kubernetes.protobuf",
    "application/cbor",
    "application/cbor-seq",
    "application/*",
    "*/*",
];

pub fn in_json(headers: &HeaderMap) -> Result<HeaderValue, Refusal> {
    let Some(accept) = headers.get(ACCEPT).filter(|accept| !accept.is_empty()) else {
        return Ok(JSON);
    };
    let entries = accept.to_str().unwrap_or_default().split(',').filter_map(|entry| {
        let (media_type, parameters) = entry.split_at(entry.find(';').unwrap_or(entry.len()));
        SERVED_AS_JSON.contains(&media_type.trim()).then(|| format!("application/json{parameters}"))
    });
    let accept = HeaderValue::try_from(entries.collect::<Vec<_>>().join(","));
    accept.ok().filter(|accept| !accept.is_empty()).ok_or_else(|| {
        let message = "a filtered list or watch is served only as application/json";
        Refusal::new(StatusCode::NOT_ACCEPTABLE, "NotAcceptable", message)
    })
}

/// The wishes of a watch as those of a list, which names the metadata-only form differently.
pub fn for_list(accept: &HeaderValue) -> HeaderValue {
    let parameters = accept.to_str().unwrap_or_default().split_inclusive([';', ',']);
    let rewritten = parameters.map(|it| match it.trim_end_matches([';', ',']).trim() {
        "as=PartialObjectMetadata" => it.replace("Metadata", "MetadataList"),
        _ => it.into(),
    });
    HeaderValue::try_from(rewritten.collect::<String>()).unwrap_or_else(|_| accept.clone())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wishes_keep_their_order_and_parameters() {
        let table = [
            ("*/*", Some("application/json")),
            (
                "application/vnd.kubernetes.protobuf;as=Table;v=v1, application/json",
                Some("application/json;as=Table;v=v1,application/json"),
            ),
            ("application/yaml", None),
        ];
        for (accept, expected) in table {
            let headers = HeaderMap::from_iter([(ACCEPT, HeaderValue::from_static(accept))]);
            let served = in_json(&headers).ok();
            assert_eq!(served.as_ref().map(|value| value.to_str().unwrap()), expected);
        }
    }
}
