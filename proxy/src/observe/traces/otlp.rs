//! The few messages of `opentelemetry.proto.collector.trace.v1` that we send, and the fields of
//! them that we fill. The OpenTelemetry SDK and a gRPC stack would be resident for all who never trace.

use prost::Message;

#[derive(Message)]
pub struct ExportRequest {
    #[prost(message, repeated, tag = "1")]
    resource_spans: Vec<ResourceSpans>,
}

#[derive(Message)]
struct ResourceSpans {
    #[prost(message, optional, tag = "1")]
    resource: Option<Resource>,
    #[prost(message, repeated, tag = "2")]
    scope_spans: Vec<ScopeSpans>,
}

#[derive(Message)]
struct Resource {
    #[prost(message, repeated, tag = "1")]
    attributes: Vec<KeyValue>,
}

#[derive(Message)]
struct ScopeSpans {
    #[prost(message, optional, tag = "1")]
    scope: Option<Scope>,
    #[prost(message, repeated, tag = "2")]
    spans: Vec<Span>,
}

#[derive(Message)]
struct Scope {
    #[prost(string, tag = "1")]
    name: String,
}

#[derive(Message)]
pub struct Span {
    #[prost(bytes = "vec", tag = "1")]
    pub trace_id: Vec<u8>,
    #[prost(bytes = "vec", tag = "2")]
    pub span_id: Vec<u8>,
    #[prost(bytes = "vec", tag = "4")]
    pub parent_span_id: Vec<u8>,
    #[prost(string, tag = "5")]
    pub name: String,
    #[prost(int32, tag = "6")]
    pub kind: i32,
    /// In nanoseconds since the epoch, as is the end.
    #[prost(fixed64, tag = "7")]
    pub start: u64,
    #[prost(fixed64, tag = "8")]
    pub end: u64,
    #[prost(message, repeated, tag = "9")]
    pub attributes: Vec<KeyValue>,
    #[prost(message, optional, tag = "15")]
    pub status: Option<Status>,
}

#[derive(Message)]
pub struct Status {
    #[prost(int32, tag = "3")]
    code: i32,
}

#[derive(Message)]
pub struct KeyValue {
    #[prost(string, tag = "1")]
    key: String,
    #[prost(message, optional, tag = "2")]
    value: Option<AnyValue>,
}

/// Exactly one is set.
#[derive(Message)]
struct AnyValue {
    #[prost(string, optional, tag = "1")]
    text: Option<String>,
    #[prost(int64, optional, tag = "3")]
    number: Option<i64>,
}

impl ExportRequest {
    pub fn of(spans: Vec<Span>) -> Self {
        let name = env!("CARGO_PKG_NAME");
        let mut attributes = vec![
            KeyValue::text("service.name", name.into()),
            KeyValue::text("service.version", env!("CARGO_PKG_VERSION").into()),
        ];
        let host = std::env::var("HOSTNAME").ok();
        attributes.extend(host.map(|host| KeyValue::text("service.instance.id", host)));
        let scope_spans = vec![ScopeSpans { scope: Some(Scope { name: name.into() }), spans }];
        let resource = Some(Resource { attributes });
        Self { resource_spans: vec![ResourceSpans { resource, scope_spans }] }
    }
}

impl Status {
    pub const ERROR: Self = Self { code: 2 };
}

impl KeyValue {
    pub fn text(key: &str, text: String) -> Self {
        Self { key: key.into(), value: Some(AnyValue { text: Some(text), number: None }) }
    }

    pub fn number(key: &str, number: i64) -> Self {
        Self { key: key.into(), value: Some(AnyValue { text: None, number: Some(number) }) }
    }
}
