//! Stands in for the Service in front of several replicas' webhook ports.
//!
//! It ends TLS and speaks only HTTP/1.1, since to a loopback address the API server would send every
//! review over one HTTP/2 connection, and so to one replica.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Weak};

use anyhow::{Context, Result};
use rustls::{ServerConfig, ServerConnection, StreamOwned};

use crate::mock::tls_config;
use crate::{Actor, Authority};

/// Answers nothing once it is dropped.
pub struct Balancer {
    pub url: String,
    pub ca_pem: String,
    shared: Arc<Shared>,
}

struct Shared {
    tls: Arc<ServerConfig>,
    backends: Vec<Actor>,
    /// How many of the backends, from the first, are in use.
    in_use: AtomicUsize,
    turn: AtomicUsize,
}

impl Balancer {
    /// Posts each request to the next of `backends`.
    pub fn start(backends: Vec<Actor>) -> Result<Self> {
        let authority = Authority::new("balancer-ca")?;
        let (tls, in_use) = (tls_config(&authority)?.into(), backends.len().into());
        let shared = Arc::new(Shared { tls, backends, in_use, turn: AtomicUsize::new(0) });
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        let (url, server) =
            (format!("https://{}", listener.local_addr()?), Arc::downgrade(&shared));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten().take_while(|_| server.strong_count() > 0) {
                let server = server.clone();
                std::thread::spawn(move || serve(&server, stream));
            }
        });
        Ok(Self { url, ca_pem: authority.certificate_pem().into(), shared })
    }

    /// As a Service does once it has noticed that the others are gone.
    pub fn keep_only_the_first(&self) {
        self.shared.in_use.store(1, Ordering::Relaxed);
    }
}

fn serve(server: &Weak<Shared>, stream: TcpStream) -> Result<()> {
    stream.set_nodelay(true)?;
    let tls = server.upgrade().context("stopped")?.tls.clone();
    let mut stream = BufReader::new(StreamOwned::new(ServerConnection::new(tls)?, stream));
    loop {
        let lines = (&mut stream).lines();
        let lines = lines.take_while(|line| !line.as_ref().is_ok_and(String::is_empty));
        let head = lines.collect::<Result<Vec<_>, _>>()?;
        let path = head.first().and_then(|line| line.split(' ').nth(1)).context("closed")?;
        let length = head.iter().find_map(|line| line.strip_prefix("Content-Length: "));
        let mut body = vec![0; length.context("no length")?.parse()?];
        stream.read_exact(&mut body)?;

        let server = server.upgrade().context("stopped")?;
        let turn = server.turn.fetch_add(1, Ordering::Relaxed);
        let backend = &server.backends[turn % server.in_use.load(Ordering::Relaxed)];
        let reply = backend.request("POST", path).body("application/json", body).try_send();
        let (status, body) = reply.map_or((502, Vec::new()), |it| (it.status, it.body));
        let headers = format!("Content-Type: application/json\r\nContent-Length: {}", body.len());
        let head = format!("HTTP/1.1 {status} -\r\n{headers}\r\n\r\n");
        stream.get_mut().write_all(&[head.as_bytes(), &body].concat())?;
        stream.get_mut().flush()?;
    }
}
