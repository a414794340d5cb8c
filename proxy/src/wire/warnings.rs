//! The `Warning` headers that kubectl prints.

use http::{HeaderMap, HeaderValue, header::WARNING};

use crate::body::Response;

pub fn add_warnings(response: &mut Response, warnings: &[String]) {
    for warning in warnings {
        let text = warning.replace(char::is_control, " ").replace('\\', r"\\").replace('"', "\\\"");
        if let Ok(header) = HeaderValue::from_bytes(format!("299 - \"{text}\"").as_bytes())
            // As the API server does. The webhook may have said the same.
            && !response.headers().get_all(WARNING).iter().any(|said| *said == header)
        {
            response.headers_mut().append(WARNING, header);
        }
    }
}

/// The texts of `299 - "text"`, each of which is escaped as a JSON string is.
pub fn read_warnings(headers: &HeaderMap) -> Vec<String> {
    let text = |header: &HeaderValue| {
        serde_json::from_slice(header.as_bytes().strip_prefix(b"299 - ")?).ok()
    };
    headers.get_all(WARNING).iter().filter_map(text).collect()
}
