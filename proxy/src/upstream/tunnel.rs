//! Carries the bytes of an upgraded connection, each direction to its own end.
//!
//! `copy_bidirectional` gives up on both when one fails. A command that exits while its input is
//! still arriving would then lose the end of its output, and its exit code.

use std::io;

use hyper::upgrade::OnUpgrade;
use hyper_util::rt::TokioIo;
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, join, split};
use tower::BoxError;

use crate::{farewell::Farewell, wire::boundary::Framing};

/// The most that a TLS record holds.
const BUFFER_SIZE: usize = 16 * 1024;

/// `farewell` is given for a watch, whose tunnel is a WebSocket.
pub(super) async fn run(client: OnUpgrade, server: OnUpgrade, farewell: Option<Farewell>) {
    let tunnel = async {
        let (client, server) = tokio::try_join!(client, server)?;
        let (client, server) = (TokioIo::new(client), TokioIo::new(server));
        let Some(farewell) = farewell else { return Ok(splice(client, server).await?) };
        let (events, to_server) = split(server);
        let server = join(farewell.ending(events, Framing::WebSocket), to_server);
        Ok::<_, BoxError>(splice(client, server).await?)
    };
    if let Err(error) = tunnel.await {
        tracing::debug!(error, "a tunnel broke");
    }
}

/// Ends when both sides have, or when the client can no longer be written to.
async fn splice(
    client: impl AsyncRead + AsyncWrite,
    server: impl AsyncRead + AsyncWrite,
) -> io::Result<()> {
    let ((mut from_client, to_client), (from_server, to_server)) = (split(client), split(server));
    let upload = async {
        if pump(&mut from_client, to_server).await.is_err() {
            // A client that is blocked in a write may never get to read the server's last words.
            let _ = tokio::io::copy(&mut from_client, &mut tokio::io::sink()).await;
        }
        Ok(())
    };
    tokio::try_join!(upload, pump(from_server, to_client)).map(drop)
}

/// Passes on the end of `source` too, however it came about. Only a failed write is an error.
async fn pump(
    mut source: impl AsyncRead + Unpin,
    mut sink: impl AsyncWrite + Unpin,
) -> io::Result<()> {
    let mut buffer = vec![0; BUFFER_SIZE];
    while let Ok(count @ 1..) = source.read(&mut buffer).await {
        sink.write_all(&buffer[..count]).await?;
        sink.flush().await?;
    }
    sink.shutdown().await
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use tokio::{
        io::{DuplexStream, duplex},
        task::JoinHandle,
        time::timeout,
    };

    use super::*;

    const PATIENCE: Duration = Duration::from_secs(30);

    /// The client can take far less at a time than the server can have sent.
    fn ends() -> (DuplexStream, DuplexStream, JoinHandle<io::Result<()>>) {
        let ((client, near), (far, server)) = (duplex(64), duplex(4 * BUFFER_SIZE));
        (client, server, tokio::spawn(splice(near, far)))
    }

    async fn rest(stream: &mut DuplexStream) -> Vec<u8> {
        let mut bytes = Vec::new();
        timeout(PATIENCE, stream.read_to_end(&mut bytes)).await.unwrap().unwrap();
        bytes
    }

    #[tokio::test]
    async fn either_side_can_finish_sending_and_still_get_the_answer() {
        for client_first in [true, false] {
            let (client, server, tunnel) = ends();
            let (mut first, mut last) =
                if client_first { (client, server) } else { (server, client) };
            first.write_all(b"question").await.unwrap();
            first.shutdown().await.unwrap();
            assert_eq!(rest(&mut last).await, b"question");
            last.write_all(b"answer").await.unwrap();
            last.shutdown().await.unwrap();
            assert_eq!(rest(&mut first).await, b"answer");
            timeout(PATIENCE, tunnel).await.unwrap().unwrap().unwrap();
        }
    }

    #[tokio::test]
    async fn the_last_words_of_a_server_reach_a_client_that_is_still_sending() {
        let (mut client, mut server, _tunnel) = ends();
        let output = vec![7; 3 * BUFFER_SIZE];
        server.write_all(&output).await.unwrap();
        drop(server);
        timeout(PATIENCE, client.write_all(&[1; 4096])).await.unwrap().unwrap();
        assert_eq!(rest(&mut client).await, output);
    }

    #[tokio::test]
    async fn a_client_that_has_gone_ends_the_tunnel_of_a_server_that_goes_on() {
        let (client, mut server, tunnel) = ends();
        drop(client);
        server.write_all(b"more").await.unwrap();
        assert!(timeout(PATIENCE, tunnel).await.unwrap().unwrap().is_err());
    }
}
