//! A watch ends when its caller could no longer open it, and the others go on.

mod access;
mod credentials;

use tenantgate_integration::{Actor, Lines, Request, wait_until};

use crate::tenancy::unique;
use crate::views::{CONFIG_MAPS, MADE, config_map, in_namespace};

fn forwarded(namespace: &str) -> String {
    format!("{}?watch=1&{MADE}", in_namespace(namespace, "configmaps"))
}

fn filtered() -> String {
    format!("{CONFIG_MAPS}?watch=1&{MADE}")
}

#[track_caller]
fn watch(actor: &Actor, path: &str) -> Lines {
    wait_until("the watch opens", || actor.request("GET", path).try_lines())
}

/// A filtered watch gets a 410 if another test changes cluster-wide RBAC just as it opens.
fn under_way(request: Request<'_>, namespace: &str) -> anyhow::Result<Lines> {
    let (mut watch, name) = (request.try_lines()?, unique("sign"));
    config_map(namespace, &name);
    let flows = std::iter::from_fn(|| watch.next_line()).any(|line| line.contains(&name));
    anyhow::ensure!(flows, "the watch ended: {:?}", watch.seen().last());
    Ok(watch)
}

#[track_caller]
fn expect_flowing<'a>(namespace: &str, watches: impl IntoIterator<Item = &'a mut Lines>) {
    let name = unique("sign");
    config_map(namespace, &name);
    for watch in watches {
        watch.wait_for(&name);
    }
}

/// With no error event, after which an informer would list again.
#[track_caller]
fn expect_ended(watch: &mut Lines) {
    let lines = watch.wait_for_end();
    assert!(!lines.iter().any(|line| line.contains(r#""ERROR""#)), "{lines:?}");
}
