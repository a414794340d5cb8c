//! Compresses a long answer for a client that asks, as the API server does.

use std::io::Write;

use bytes::Bytes;
use flate2::{Compression, write::GzEncoder};
use futures::{Stream, StreamExt};
use http::{
    HeaderMap, HeaderValue,
    header::{ACCEPT_ENCODING, CONTENT_ENCODING, VARY},
};

use crate::{
    body::{self, Body},
    status::Refusal,
};

/// The API server's own threshold.
pub const WORTH_IT: usize = 128 * 1024;

pub fn is_accepted(headers: &HeaderMap) -> bool {
    let lines = headers.get_all(ACCEPT_ENCODING).iter().filter_map(|line| line.to_str().ok());
    lines.flat_map(|line| line.split(',')).any(|entry| {
        let mut parts = entry.split(';').map(str::trim);
        parts.next().is_some_and(|coding| coding.eq_ignore_ascii_case("gzip"))
            && !parts.any(|it| it.strip_prefix("q=").is_some_and(|it| it.parse() == Ok(0.0)))
    })
}

/// Marks `headers`. A failure leaves the stream with no trailer, so it cannot pass for whole.
pub fn compress(
    headers: &mut HeaderMap,
    mut chunks: impl Stream<Item = Result<Bytes, Refusal>> + Send + Unpin + 'static,
) -> Body {
    headers.insert(CONTENT_ENCODING, HeaderValue::from_static("gzip"));
    headers.append(VARY, HeaderValue::from_static("Accept-Encoding"));
    body::streamed(body::produced(|mut output| async move {
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        while let Some(chunk) = chunks.next().await {
            encoder.write_all(&chunk?).map_err(Refusal::internal)?;
            output.send(std::mem::take(encoder.get_mut())).await?;
        }
        output.send(encoder.finish().map_err(Refusal::internal)?).await
    }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gzip_is_used_only_where_it_is_named_and_not_ruled_out() {
        let table = [
            ("gzip", true),
            ("br, GZIP;q=0.5", true),
            ("gzip; q=0.0, br", false),
            ("identity", false),
            ("x-gzipped", false),
        ];
        for (line, expected) in table {
            let headers = HeaderMap::from_iter([(ACCEPT_ENCODING, HeaderValue::from_static(line))]);
            assert_eq!(is_accepted(&headers), expected, "{line}");
        }
    }
}
