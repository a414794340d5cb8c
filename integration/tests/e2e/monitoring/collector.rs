//! An OTLP/gRPC collector on loopback, which reads protobuf by field number and shares no code with
//! the exporter.

use std::collections::BTreeMap;
use std::convert::Infallible;
use std::io::Read;
use std::net::SocketAddr;
use std::sync::{Arc, Mutex};

use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http2;
use hyper::{HeaderMap, Request, Response};
use hyper_util::rt::{TokioExecutor, TokioIo};
use rustls::ServerConfig;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject};
use tenantgate_integration::Authority;
use tokio::runtime::Runtime;
use tokio_rustls::TlsAcceptor;

/// Stops when it is dropped.
pub struct Collector {
    pub address: SocketAddr,
    pub ca_pem: String,
    pub received: Arc<Mutex<Received>>,
    _runtime: Runtime,
}

#[derive(Default)]
pub struct Received {
    pub server_name: Option<String>,
    pub headers: HeaderMap,
    /// Every message, uncompressed.
    pub bytes: Vec<u8>,
    pub spans: Vec<Span>,
}

#[derive(Clone, Debug)]
pub struct Span {
    pub trace: String,
    pub id: String,
    pub parent: String,
    pub name: String,
    pub attributes: BTreeMap<String, String>,
}

impl Collector {
    pub fn start() -> Self {
        let authority = Authority::new("collector-ca").unwrap();
        let (certificate, key) = authority.serving().unwrap();
        let chain = vec![CertificateDer::from_pem_slice(certificate.as_bytes()).unwrap()];
        let tls = ServerConfig::builder_with_provider(tenantgate_certs::provider());
        let tls = tls.with_safe_default_protocol_versions().unwrap().with_no_client_auth();
        let key = PrivateKeyDer::from_pem_slice(key.as_bytes()).unwrap();
        let tls = TlsAcceptor::from(Arc::new(tls.with_single_cert(chain, key).unwrap()));

        let (runtime, received) = (Runtime::new().unwrap(), Arc::<Mutex<Received>>::default());
        let listener = runtime.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let (address, kept) = (listener.local_addr().unwrap(), received.clone());
        runtime.spawn(async move {
            while let Ok((stream, _)) = listener.accept().await {
                let Ok(stream) = tls.accept(stream).await else { continue };
                kept.lock().unwrap().server_name = stream.get_ref().1.server_name().map(Into::into);
                let kept = kept.clone();
                let service = hyper::service::service_fn(move |it| export(it, kept.clone()));
                let server = http2::Builder::new(TokioExecutor::new());
                tokio::spawn(server.serve_connection(TokioIo::new(stream), service));
            }
        });
        Self { address, ca_pem: authority.certificate_pem().into(), received, _runtime: runtime }
    }

    pub fn find(&self, is_wanted: impl Fn(&Span) -> bool) -> Option<Span> {
        self.received.lock().unwrap().spans.iter().find(|it| is_wanted(it)).cloned()
    }
}

async fn export(
    request: Request<Incoming>,
    received: Arc<Mutex<Received>>,
) -> Result<Response<impl hyper::body::Body<Data = Bytes, Error = Infallible>>, hyper::Error> {
    let (head, body) = request.into_parts();
    assert_eq!(head.uri.path(), "/opentelemetry.proto.collector.trace.v1.TraceService/Export");
    let frame = body.collect().await?.to_bytes();
    assert_eq!(frame[1..5], u32::try_from(frame.len() - 5).unwrap().to_be_bytes());
    let mut message = Vec::new();
    match frame[0] {
        0 => message.extend(&frame[5..]),
        _ => drop(flate2::read::GzDecoder::new(&frame[5..]).read_to_end(&mut message).unwrap()),
    }
    let scopes = fields(&message, 1).into_iter().flat_map(|resource| fields(resource, 2));
    let mut received = received.lock().unwrap();
    received.spans.extend(scopes.flat_map(|scope| fields(scope, 2)).map(span));
    received.headers = head.headers;
    received.bytes.extend(&message);
    let trailers = HeaderMap::from_iter([("grpc-status".parse().unwrap(), 0.into())]);
    let empty = Full::new(Bytes::from_static(&[0; 5]));
    Ok(Response::new(empty.with_trailers(std::future::ready(Some(Ok(trailers))))))
}

fn span(message: &[u8]) -> Span {
    let hex = |tag| fields(message, tag).concat().iter().map(|it| format!("{it:02x}")).collect();
    let text = |message: &[u8], tag| String::from_utf8(fields(message, tag).concat()).unwrap();
    let attribute = |pair| {
        let value = fields(pair, 2)[0];
        let number = fields(value, 3).pop().map(|mut it| varint(&mut it).to_string());
        (text(pair, 1), number.unwrap_or_else(|| text(value, 1)))
    };
    let attributes = fields(message, 9).into_iter().map(attribute).collect();
    Span { trace: hex(1), id: hex(2), parent: hex(4), name: text(message, 5), attributes }
}

/// The bytes of each field with this number.
fn fields(mut message: &[u8], tag: usize) -> Vec<&[u8]> {
    let mut found = Vec::new();
    while !message.is_empty() {
        let key = varint(&mut message);
        let length = match key & 7 {
            0 => message.iter().position(|byte| *byte < 0x80).unwrap() + 1,
            1 => 8,
            2 => varint(&mut message),
            other => panic!("wire type {other}"),
        };
        let content = message.split_off(..length).unwrap();
        found.extend((key >> 3 == tag).then_some(content));
    }
    found
}

fn varint(bytes: &mut &[u8]) -> usize {
    let byte = usize::from(*bytes.split_off_first().unwrap());
    if byte < 0x80 { byte } else { (byte & 0x7f) | (varint(bytes) << 7) }
}
