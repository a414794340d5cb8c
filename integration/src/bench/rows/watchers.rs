//! What many watchers of one resource cost: upstream watches, and memory.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use futures::{StreamExt, TryStreamExt, stream};
use http_body_util::{BodyExt, Empty};
use hyper::body::{Bytes, Incoming};
use hyper::client::conn::http2::{SendRequest, handshake};
use hyper_util::rt::{TokioExecutor, TokioIo};
use tokio::net::TcpStream;
use tokio_rustls::TlsConnector;

use crate::bench::client::{JSON, Route};
use crate::bench::cluster::Cluster;
use crate::bench::rounds::{CONNECTIONS, announce_round, settle};
use crate::bench::{Lab, Measure, objects};
use crate::wait::PATIENCE;
use crate::{ProcessStats, announce};

pub fn run(lab: &mut Lab) -> Result<Vec<Measure>> {
    let cluster = lab.shared_cluster()?;
    let tenants: Vec<_> = (0..lab.size(10, 2)).map(|index| format!("watch{index}")).collect();
    let gate = cluster.gate()?;
    tenants.iter().try_for_each(|tenant| cluster.add_tenant(tenant, 5))?;
    drop(gate);

    let (each, rounds) = (lab.size(100, 10), lab.costly_rounds());
    let (mut measures, mut upstream) = (Vec::new(), Vec::new());
    for (layout, connections) in [("100 on a connection", 1), ("each on its own connection", each)]
    {
        announce(&format!("  {layout}"));
        let mut memory = Vec::new();
        for round in 1..=rounds {
            announce_round(round, rounds);
            let marker = format!("marker-{connections}-{round}");
            let (watches, bytes) = sample(&cluster, &tenants, connections, each, &marker)?;
            upstream.push(watches);
            memory.push(bytes / 1e3 / (tenants.len() * each) as f64);
        }
        let name = format!("memory a watcher, {layout}");
        measures.push(Measure::new(name, "kB", &memory).at_most(30.0));
    }
    measures.insert(0, Measure::new("upstream watches", "", &upstream).at_most(2.0));
    Ok(measures)
}

const PATH: &str = "/api/v1/configmaps";

/// The upstream watches and the bytes that a fresh gate gains when each tenant's owner opens `each`
/// watches over so many `connections`, and all of them have been sent a change.
fn sample(
    cluster: &Cluster,
    tenants: &[String],
    connections: usize,
    each: usize,
    marker: &str,
) -> Result<(f64, f64)> {
    let gate = cluster.gate()?;
    let mut routes = Vec::new();
    for tenant in tenants {
        let route = Route::new(gate.endpoint(), &cluster.owner_certificate(tenant)?)?;
        route.connect()?.get(PATH, JSON)?;
        routes.extend(std::iter::repeat_n(route, connections));
    }
    let read = || -> Result<(f64, f64)> {
        let is_ours = |it: &str| it.contains("resource=\"configmaps\"") && it.contains("\"WATCH\"");
        let watches = cluster.metric("apiserver_longrunning_requests", is_ours)?;
        Ok((watches, ProcessStats::read(gate.pid())?.resident_bytes as f64))
    };
    let before = read()?;

    // Dropping it closes the connections, before the gate is stopped.
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build()?;
    let opening = stream::iter(&routes).map(|route| open(route, each / connections));
    let opening = opening.buffer_unordered(CONNECTIONS).try_collect::<Vec<_>>();
    let mut clients = runtime.block_on(within_limit(opening)).context("opening the watches")?;
    let mut admin = cluster.admin.connect()?;
    for tenant in tenants {
        let path = objects::path(&format!("{tenant}-0"), "configmaps");
        admin.create(&path, &objects::config_map(marker))?;
    }
    for watch in clients.iter_mut().flat_map(|(_, watches)| watches) {
        runtime.block_on(within_limit(receive(watch, marker))).context("awaiting an event")?;
    }
    settle(gate.pid());
    let after = read()?;
    ensure!(after.0 > before.0, "the API server's metrics show no new watch of ConfigMaps");
    Ok((after.0 - before.0, after.1 - before.1))
}

/// One HTTP/2 connection with `count` watches.
async fn open(route: &Route, count: usize) -> Result<(SendRequest<Empty<Bytes>>, Vec<Incoming>)> {
    let mut tls = Arc::unwrap_or_clone(route.tls.clone().context("the gate has no TLS")?);
    tls.alpn_protocols = vec![b"h2".to_vec()];
    let socket = TcpStream::connect(route.address).await?;
    socket.set_nodelay(true)?;
    let socket =
        TlsConnector::from(Arc::new(tls)).connect(route.address.ip().into(), socket).await?;
    let (mut sender, connection) = handshake(TokioExecutor::new(), TokioIo::new(socket)).await?;
    tokio::spawn(connection);
    let url = format!("https://{}{PATH}?watch=true&allowWatchBookmarks=true", route.address);
    let mut watches = Vec::new();
    for _ in 0..count {
        sender.ready().await?;
        let request = hyper::Request::get(&url).header("Accept", JSON).body(Empty::new())?;
        let response = sender.send_request(request).await?;
        ensure!(response.status() == 200, "a watch got {}", response.status());
        watches.push(response.into_body());
    }
    Ok((sender, watches))
}

async fn receive(watch: &mut Incoming, marker: &str) -> Result<()> {
    let mut text = String::new();
    while !text.contains(marker) {
        let frame =
            watch.frame().await.with_context(|| format!("a watch ended after {text:.400}"))??;
        text += &String::from_utf8_lossy(&frame.into_data().unwrap_or_default());
    }
    Ok(())
}

async fn within_limit<T>(work: impl Future<Output = Result<T>>) -> Result<T> {
    tokio::time::timeout(2 * PATIENCE, work).await?
}
