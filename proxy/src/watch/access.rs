//! Follows, for each user who watches, when their view or their rights in it last changed.
//! One user's watches are not woken by another's changes.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use moka::future::Cache;
use tenantgate_controller::feed::{Feed, State};
use tenantgate_filters::{
    user::User,
    view::{Standing, View},
};
use tokio::sync::{
    broadcast::{self, error::RecvError},
    watch,
};
use tokio_util::task::AbortOnDropHandle;

use crate::authn::digest;

/// Longer than the ten minutes after which an informer renews its watch.
const REMEMBERED_FOR: Duration = Duration::from_secs(15 * 60);
/// Each costs a little at every change in the cluster.
const REMEMBERED_USERS: u64 = 2048;

pub struct Accesses {
    feed: Feed,
    users: Cache<[u8; 32], Arc<Follower>>,
}

/// One watch's news of one user's access.
pub struct Access {
    news: watch::Receiver<Instant>,
    follower: Arc<Follower>,
}

struct Follower {
    changed: watch::Sender<Instant>,
    _task: AbortOnDropHandle<()>,
}

/// All in the index that a lens is made of.
#[derive(PartialEq)]
struct Grounds {
    in_step: bool,
    standing: Standing,
    view: View,
    rbac_changed: Instant,
}

impl Accesses {
    pub fn new(feed: Feed) -> Self {
        let users = Cache::builder().max_capacity(REMEMBERED_USERS).time_to_idle(REMEMBERED_FOR);
        Self { feed, users: users.build() }
    }

    pub async fn of(&self, user: &User) -> Access {
        let start = async {
            let (states, first) = (self.feed.every_state(), self.feed.latest());
            // Of a user who is new here, we know only that nothing changed after this.
            let changed = watch::Sender::new(first.changed());
            let task = tokio::spawn(follow(user.clone(), first, states, changed.clone()));
            Arc::new(Follower { changed, _task: AbortOnDropHandle::new(task) })
        };
        let follower = self.users.get_with(digest(&(&user.name, &user.groups)), start).await;
        Access { news: follower.changed.subscribe(), follower }
    }
}

impl Access {
    pub fn changed(&self) -> Instant {
        *self.news.borrow()
    }

    pub async fn next_change(&mut self) {
        // The follower that this holds keeps a sender.
        let _ = self.news.changed().await;
    }

    /// For a change that only a review revealed, such as one in an authorization webhook.
    pub fn report_change(&self) {
        self.follower.changed.send_replace(Instant::now());
    }
}

impl Grounds {
    fn of(user: &User, state: &State) -> Self {
        let view = View::of(user, &state.snapshot);
        let local = view.namespaces().iter().map(|name| state.rbac_changed(Some(name))).max();
        Self {
            in_step: state.in_step().is_ok(),
            standing: Standing::of(user, &state.snapshot),
            rbac_changed: local.unwrap_or_else(|| state.rbac_changed(None)),
            view,
        }
    }
}

/// Looks at every state: another replica may have served a grant that was at once taken back.
async fn follow(
    user: User,
    first: Arc<State>,
    mut states: broadcast::Receiver<Arc<State>>,
    changed: watch::Sender<Instant>,
) {
    let (mut known, started) = (Some(Grounds::of(&user, &first)), first.changed());
    drop(first);
    loop {
        match states.recv().await {
            Ok(state) if state.changed() <= started => {}
            Ok(state) => {
                let grounds = Some(Grounds::of(&user, &state));
                if grounds != known {
                    changed.send_modify(|last| *last = state.changed().max(*last));
                    known = grounds;
                }
            }
            Err(RecvError::Lagged(_)) => known = None,
            Err(RecvError::Closed) => return,
        }
    }
}
