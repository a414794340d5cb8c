//! Keeps each client connection, and the upstream connections that it uses, on one thread.
//!
//! Passing a request between threads costs more than all that we do with it. A lane only moves
//! bytes: whatever parses objects is sent [`aside`], where a long job holds up no connection.

use std::{
    cell::OnceCell,
    io,
    num::NonZeroUsize,
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::{
    runtime::{Builder, Handle, Runtime},
    task::JoinHandle,
};

/// One lane forwards more than an API server answers, so more would only cost memory.
pub const MOST_LANES: usize = 4;

thread_local! {
    /// The number of this thread's lane, and the runtime that all lanes share.
    static LANE: OnceCell<(usize, Handle)> = const { OnceCell::new() };
}

/// The threads of the process.
pub struct Runtimes {
    pub shared: Runtime,
    lanes: Vec<Runtime>,
}

#[derive(Clone)]
pub struct Lanes {
    shared: Handle,
    /// Each with a token that its connections hold.
    lanes: Arc<[(Handle, Arc<()>)]>,
}

impl Runtimes {
    pub fn start() -> io::Result<Self> {
        let shared = Runtime::new()?;
        let cores = std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let lane = |number| {
            let shared = shared.handle().clone();
            let mark = move || LANE.with(|lane| drop(lane.set((number, shared.clone()))));
            let mut builder = Builder::new_multi_thread();
            builder.worker_threads(1).thread_name("lane").on_thread_start(mark).enable_all().build()
        };
        let lanes = (0..(cores / 2).clamp(1, MOST_LANES)).map(lane).collect::<Result<_, _>>()?;
        Ok(Self { shared, lanes })
    }

    pub fn lanes(&self) -> Lanes {
        let lanes = self.lanes.iter().map(|lane| (lane.handle().clone(), Arc::default()));
        Lanes { shared: self.shared.handle().clone(), lanes: lanes.collect() }
    }

    /// Drops every task.
    pub fn shut_down(self, limit: Duration) {
        let began = Instant::now();
        for runtime in self.lanes.into_iter().chain([self.shared]) {
            runtime.shutdown_timeout(limit.saturating_sub(began.elapsed()));
        }
    }
}

impl Lanes {
    /// On the lane that has the fewest.
    pub fn spawn(&self, connection: impl Future<Output = ()> + Send + 'static) {
        let quietest = self.lanes.iter().min_by_key(|(_, token)| Arc::strong_count(token));
        if let Some((lane, token)) = quietest.cloned() {
            lane.spawn(async move {
                connection.await;
                drop(token);
            });
        }
    }

    /// Of the whole process.
    pub fn live_tasks(&self) -> usize {
        let all = self.lanes.iter().map(|(lane, _)| lane).chain([&self.shared]);
        all.map(|runtime| runtime.metrics().num_alive_tasks()).sum()
    }
}

/// Below [`MOST_LANES`], or `None` on a shared thread.
pub fn current() -> Option<usize> {
    LANE.with(|lane| lane.get().map(|(number, _)| *number))
}

/// Runs a task on the shared threads, which take work from each other.
pub fn aside<T: Send + 'static>(task: impl Future<Output = T> + Send + 'static) -> JoinHandle<T> {
    LANE.with(|lane| match lane.get() {
        Some((_, shared)) => shared.spawn(task),
        None => tokio::spawn(task),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn work_that_is_sent_aside_leaves_its_lane() {
        let runtimes = Runtimes::start().unwrap();
        let (tell, told) = std::sync::mpsc::channel();
        runtimes.lanes().spawn(async move {
            tell.send((current(), aside(async { current() }).await.unwrap())).unwrap();
        });
        assert_eq!(told.recv().unwrap(), (Some(0), None));
    }
}
