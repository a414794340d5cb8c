//! The tasks that the process cannot do without.

use anyhow::anyhow;
use tokio::task::JoinSet;

/// The tasks that must not end, by name.
#[derive(Default)]
pub struct Essentials(JoinSet<&'static str>);

impl Essentials {
    pub fn spawn(&mut self, name: &'static str, task: impl Future<Output = ()> + Send + 'static) {
        self.0.spawn(async move {
            task.await;
            name
        });
    }

    /// Ends them all, and waits until they have.
    pub async fn stop(&mut self) {
        self.0.shutdown().await;
    }

    /// Waits until one has ended.
    pub async fn failure(&mut self) -> anyhow::Error {
        match self.0.join_next().await {
            Some(Ok(name)) => anyhow!("the {name} ended"),
            Some(Err(panic)) => anyhow!(panic).context("a task failed"),
            None => std::future::pending().await,
        }
    }
}
