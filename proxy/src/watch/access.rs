//! Follows, for each user who watches, when their view or their rights in it last changed.
//! One user's watches are not woken by another's changes.

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use tenantgate_controller::feed::{Feed, State};
use tenantgate_filters::{
    user::User,
    view::{Standing, View},
};
use tokio::sync::{
    Mutex,
    broadcast::{self, error::RecvError},
    watch,
};
use tokio_util::task::AbortOnDropHandle;

use crate::authn::digest;

/// Longer than the ten minutes after which an informer renews its watch.
const REMEMBERED_FOR: Duration = Duration::from_secs(15 * 60);
/// Besides those who are watching. Each costs a little at every change in the cluster.
const REMEMBERED_USERS: usize = 2048;

pub struct Accesses {
    feed: Feed,
    users: Users,
    _task: AbortOnDropHandle<()>,
}

/// One watch's news of one user's access.
pub struct Access {
    news: watch::Receiver<Instant>,
    changed: watch::Sender<Instant>,
}

type Users = Arc<Mutex<HashMap<[u8; 32], Followed>>>;

struct Followed {
    user: User,
    changed: watch::Sender<Instant>,
    /// `None` after a state was missed.
    known: Option<Grounds>,
    /// The time of the state that they were first looked at in.
    since: Instant,
    /// When they were last known to watch.
    asked: Instant,
    was_watching: bool,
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
        let users = Users::default();
        let task = AbortOnDropHandle::new(tokio::spawn(follow(users.clone(), feed.every_state())));
        Self { feed, users, _task: task }
    }

    pub async fn of(&self, user: &User) -> Access {
        let mut users = self.users.lock().await;
        // Under the lock, so that no later state is looked at without them.
        let followed = users.entry(digest(&(&user.name, &user.groups))).or_insert_with(|| {
            let first = self.feed.latest();
            // Of a user who is new here, we know only that nothing changed after this.
            let (since, known) = (first.changed(), Some(Grounds::of(user, &first)));
            Followed {
                user: user.clone(),
                changed: watch::Sender::new(since),
                known,
                since,
                asked: since,
                was_watching: true,
            }
        });
        (followed.asked, followed.was_watching) = (Instant::now(), true);
        let access =
            Access { news: followed.changed.subscribe(), changed: followed.changed.clone() };
        let idle = users.iter().filter(|(_, it)| it.changed.is_closed());
        if users.len() > REMEMBERED_USERS
            && idle.clone().count() > REMEMBERED_USERS
            && let Some(oldest) = idle.min_by_key(|(_, it)| it.asked).map(|(key, _)| *key)
        {
            users.remove(&oldest);
        }
        access
    }
}

impl Access {
    pub fn changed(&self) -> Instant {
        *self.news.borrow()
    }

    pub async fn next_change(&mut self) {
        // This holds a sender itself.
        let _ = self.news.changed().await;
    }

    /// For a change that only a review revealed, such as one in an authorization webhook.
    pub fn report_change(&self) {
        self.changed.send_replace(Instant::now());
    }
}

impl Followed {
    fn look_at(&mut self, state: &State) {
        if state.changed() <= self.since {
            return;
        }
        let grounds = Some(Grounds::of(&self.user, state));
        if grounds != self.known {
            self.changed.send_modify(|last| *last = state.changed().max(*last));
            self.known = grounds;
        }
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
async fn follow(users: Users, mut states: broadcast::Receiver<Arc<State>>) {
    loop {
        let received = states.recv().await;
        let mut users = users.lock().await;
        let now = Instant::now();
        for followed in users.values_mut().filter(|it| it.was_watching) {
            (followed.asked, followed.was_watching) = (now, !followed.changed.is_closed());
        }
        users.retain(|_, it| now < it.asked + REMEMBERED_FOR);
        match received {
            Ok(state) => users.values_mut().for_each(|followed| followed.look_at(&state)),
            Err(RecvError::Lagged(_)) => users.values_mut().for_each(|it| it.known = None),
            Err(RecvError::Closed) => return,
        }
    }
}
