//! One unary gRPC call to an OTLP collector, over an HTTP/2 connection that is kept.

use std::{io::Write, sync::Arc, time::Duration};

use anyhow::{Context, bail, ensure};
use bytes::Bytes;
use flate2::{Compression, write::GzEncoder};
use http::{
    HeaderMap, HeaderValue, Request,
    header::{CONTENT_TYPE, TE},
    uri::Authority,
};
use http_body_util::{BodyExt, Full, Limited};
use hyper::client::conn::http2::{self, SendRequest};
use hyper_rustls::ConfigBuilderExt;
use hyper_util::rt::{TokioExecutor, TokioIo};
use rustls::{ClientConfig, pki_types::ServerName};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
};
use tokio_rustls::TlsConnector;

use super::unverified::Unverified;

const METHOD: &str = "/opentelemetry.proto.collector.trace.v1.TraceService/Export";
const ANSWER_LIMIT: usize = 64 << 10;

type Connection = SendRequest<Full<Bytes>>;

pub struct Collector {
    /// A host and a port.
    address: Authority,
    tls: Option<Tls>,
    headers: HeaderMap,
    is_gzipped: bool,
    timeout: Duration,
    connection: Option<Connection>,
}

pub struct Tls {
    connector: TlsConnector,
    name: ServerName<'static>,
}

impl Tls {
    pub fn new(name: &str, is_verified: bool) -> anyhow::Result<Self> {
        let builder = ClientConfig::builder_with_provider(tenantgate_certs::provider())
            .with_safe_default_protocol_versions()?;
        let builder = match is_verified {
            true => builder.with_native_roots().context("no system roots; set SSL_CERT_FILE")?,
            false => builder.dangerous().with_custom_certificate_verifier(Arc::new(Unverified)),
        };
        let mut config = builder.with_no_client_auth();
        config.alpn_protocols = vec![b"h2".into()];
        let name = ServerName::try_from(name.trim_matches(['[', ']']).to_owned())
            .with_context(|| format!("{name:?} is not a server's name"))?;
        Ok(Self { connector: Arc::new(config).into(), name })
    }
}

impl Collector {
    pub fn new(
        address: Authority,
        tls: Option<Tls>,
        mut headers: HeaderMap,
        is_gzipped: bool,
        timeout: Duration,
    ) -> Self {
        headers.insert(CONTENT_TYPE, HeaderValue::from_static("application/grpc"));
        headers.insert(TE, HeaderValue::from_static("trailers"));
        if is_gzipped {
            headers.insert("grpc-encoding", HeaderValue::from_static("gzip"));
        }
        Self { address, tls, headers, is_gzipped, timeout, connection: None }
    }

    pub(super) async fn export(&mut self, message: &[u8]) -> anyhow::Result<()> {
        let (frame, kept) = (self.frame(message)?, self.connection.take());
        let call = async {
            // The collector may have closed it since the last batch.
            if let Some(mut kept) = kept
                && let Ok(answer) = self.call(&mut kept, frame.clone()).await
            {
                return anyhow::Ok((kept, answer));
            }
            let mut fresh = self.connect().await?;
            let answer = self.call(&mut fresh, frame).await?;
            Ok((fresh, answer))
        };
        let called = tokio::time::timeout(self.timeout, call).await;
        let (connection, answer) = called
            .context("no answer in time")
            .flatten()
            .with_context(|| format!("the collector at {} cannot be reached", self.address))?;
        self.connection = Some(connection);
        // Only numbers are quoted: its message might repeat our credentials.
        ensure!(answer.status.is_success(), "the collector answers HTTP {}", answer.status);
        match answer.headers.get("grpc-status").and_then(|it| it.to_str().ok()?.parse::<u8>().ok())
        {
            Some(0) => Ok(()),
            Some(code) => bail!("the collector answers gRPC status {code}"),
            None => bail!("the answer of {} is not gRPC", self.address),
        }
    }

    fn frame(&self, message: &[u8]) -> anyhow::Result<Bytes> {
        let mut frame = vec![self.is_gzipped.into(), 0, 0, 0, 0];
        if self.is_gzipped {
            let mut encoder = GzEncoder::new(frame, Compression::fast());
            encoder.write_all(message)?;
            frame = encoder.finish()?;
        } else {
            frame.extend(message);
        }
        let length = u32::try_from(frame.len() - 5)?;
        frame[1..5].copy_from_slice(&length.to_be_bytes());
        Ok(frame.into())
    }

    async fn connect(&self) -> anyhow::Result<Connection> {
        let stream = TcpStream::connect(self.address.as_str()).await?;
        stream.set_nodelay(true)?;
        match &self.tls {
            Some(tls) => handshake(tls.connector.connect(tls.name.clone(), stream).await?).await,
            None => handshake(stream).await,
        }
    }

    /// The head of the answer, with its trailers among the headers.
    async fn call(
        &self,
        connection: &mut Connection,
        frame: Bytes,
    ) -> anyhow::Result<http::response::Parts> {
        let scheme = if self.tls.is_some() { "https" } else { "http" };
        let mut request =
            Request::post(format!("{scheme}://{}{METHOD}", self.address)).body(Full::new(frame))?;
        *request.headers_mut() = self.headers.clone();
        connection.ready().await?;
        let (mut head, body) = connection.send_request(request).await?.into_parts();
        let body = Limited::new(body, ANSWER_LIMIT).collect().await;
        let body = body.map_err(anyhow::Error::from_boxed)?;
        head.headers.extend(body.trailers().cloned().unwrap_or_default());
        Ok(head)
    }
}

async fn handshake<S>(stream: S) -> anyhow::Result<Connection>
where
    S: AsyncRead + AsyncWrite + Send + Unpin + 'static,
{
    let (connection, driver) = http2::handshake(TokioExecutor::new(), TokioIo::new(stream)).await?;
    tokio::spawn(driver);
    Ok(connection)
}
