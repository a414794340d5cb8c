//! One client's watch: passes on what their lens shows, and follows their access.

use std::{
    collections::HashSet,
    pin::pin,
    sync::Arc,
    time::{Duration, Instant},
};

use http::StatusCode;
use tenantgate_controller::metrics::Presence;
use tenantgate_filters::request::Verb;
use tokio::time::{sleep, sleep_until};

use super::{
    access::Access, hub::Source, options::WatchOptions, outlet::Outlet, revisions::OLD_VIEWS_LAST,
    tap::Entry,
};
use crate::{
    authz::{ANSWER_LIFETIME, SETTLING_TIME},
    observe::counts::WATCHES,
    status::Refusal,
    view::{LIST_MEMORY, Lens, Lookout, Reader},
    wire::event::EventType,
};

/// How often access is looked at while a list is being sent, and has just changed.
const CHECK_INTERVAL: Duration = Duration::from_millis(200);
const REVIEW_RETRY: Duration = Duration::from_secs(2);

/// What a client holds when their watch starts.
pub enum Held {
    Nothing,
    /// They asked for changes alone.
    Irrelevant,
    /// What this replica has just listed for them, through one of these lenses.
    Listed(Arc<[Lens]>),
    /// What they may see now, unless they come from a replica that knows of a change that we do not.
    Presumed,
    /// What they might see before their access last changed.
    Unknown,
}

pub struct Subscriber {
    lookout: Arc<Lookout>,
    access: Access,
    pub(super) reader: Arc<Reader>,
    pub(super) outlet: Outlet,
    /// The client holds what this shows at `position`.
    pub(super) lens: Lens,
    pub(super) position: u64,
    start: u64,
    /// What a bookmark may say. With selectors, the revision of a hidden event would tell the
    /// client that a neighbour has an object of that name or label.
    disclosed: u64,
    has_selectors: bool,
    /// When the lens was last found to be right.
    checked: Instant,
    /// The names that the client holds, where an edit can hide an object. Read when first needed.
    pub(super) names: Option<HashSet<String>>,
}

impl Subscriber {
    pub fn new(
        lookout: Arc<Lookout>,
        reader: Arc<Reader>,
        access: Access,
        lens: Lens,
        outlet: Outlet,
    ) -> Self {
        Self {
            has_selectors: reader.has_selectors(),
            lookout,
            access,
            reader,
            outlet,
            lens,
            position: 0,
            start: 0,
            disclosed: 0,
            checked: Instant::now(),
            names: None,
        }
    }

    pub async fn run(
        mut self,
        source: Source,
        held: Held,
        options: WatchOptions,
    ) -> Result<(), Refusal> {
        let _counted = Presence::of(&WATCHES.subscribers);
        match self.follow(source, held, options).await {
            Ok(()) => Ok(()),
            Err(refusal) => self.outlet.fail(&refusal).await,
        }
    }

    async fn follow(
        &mut self,
        mut source: Source,
        held: Held,
        options: WatchOptions,
    ) -> Result<(), Refusal> {
        let mut end = pin!(sleep(options.timeout.unwrap_or(Duration::MAX)));
        // The lens that was just made may rest on a review that had not settled.
        let mut review = pin!(sleep(SETTLING_TIME));
        let mut sure_from = None;
        self.start = source.start();
        (self.position, self.disclosed) = (self.start, self.start);
        match held {
            Held::Nothing => {
                self.send_all().await?;
                self.outlet.bookmark(self.position, options.streams_list).await?;
            }
            Held::Irrelevant => {}
            Held::Listed(lenses) => {
                for listed in lenses.iter() {
                    self.make_good(listed).await?;
                }
            }
            // No shorter than a list is remembered, so that a client who has moved on from a list
            // here cannot go back to the replica that remembers it.
            Held::Presumed => sure_from = Some(Instant::now() + LIST_MEMORY.max(OLD_VIEWS_LAST)),
            Held::Unknown => return Err(access_changed()),
        }
        loop {
            tokio::select! {
                // Access is looked at before more is sent, however busy the stream.
                biased;
                () = self.access.next_change() => {
                    if sure_from.is_some_and(|sure_from| self.access.changed() < sure_from) {
                        return Err(access_changed());
                    }
                    let next = self.review().await?.min(review.deadline().into_std());
                    review.set(sleep_until(next.into()));
                }
                () = &mut review => review.set(sleep_until(self.review().await?.into())),
                () = &mut end => return self.outlet.bookmark(self.disclosed, false).await,
                batch = source.next() => {
                    let Some(batch) = batch? else { return Ok(()) };
                    for entry in batch {
                        self.pass(&entry).await?;
                    }
                }
            }
        }
    }

    /// Brings the lens and the client up to date, and says when to do so again.
    async fn review(&mut self) -> Result<Instant, Refusal> {
        let (changed, now) = (self.access.changed(), Instant::now());
        // With no news of a change, a review that fails is no reason to end the watch at once.
        let is_routine = changed + SETTLING_TIME <= self.checked;
        let lens = match self.current_lens().await {
            Err(failure)
                if failure.code() != StatusCode::GONE
                    && is_routine
                    && now < self.checked + 2 * ANSWER_LIFETIME =>
            {
                return Ok(Instant::now() + REVIEW_RETRY);
            }
            lens => lens?,
        };
        if lens != self.lens {
            if now > changed + OLD_VIEWS_LAST {
                self.access.report_change();
            }
            let before = std::mem::replace(&mut self.lens, lens);
            self.make_good(&before).await?;
        }
        let settled = changed + SETTLING_TIME;
        Ok(if now < settled { settled } else { now + ANSWER_LIFETIME })
    }

    /// For the events of a list, which a slow reader can stretch out for as long as they like.
    pub(super) async fn ensure_nothing_is_lost(&mut self) -> Result<(), Refusal> {
        let is_doubtful = self.checked < self.access.changed() + SETTLING_TIME;
        if is_doubtful && self.checked.elapsed() > CHECK_INTERVAL {
            let lens = self.current_lens().await?;
            return self.lens.is_within(&lens).then_some(()).ok_or_else(access_changed);
        }
        Ok(())
    }

    async fn current_lens(&mut self) -> Result<Lens, Refusal> {
        let (asked, state) = (Instant::now(), self.lookout.feed.current().await?);
        let Reader { caller, resource, .. } = &*self.reader;
        let outlook = self.lookout.outlook(caller, Verb::Watch, resource, &state).await?;
        self.checked = asked;
        Ok(outlook.ok_or_else(access_changed)?.lens)
    }

    async fn make_good(&mut self, before: &Lens) -> Result<(), Refusal> {
        if *before == self.lens {
            return Ok(());
        }
        // If the client resumes from the revision of their list, they hold more than it showed.
        self.lookout.recent.add(&self.reader, &self.start.to_string(), &self.lens).await;
        self.names = None;
        if self.send_difference(before).await? {
            // Those events carry old versions, and a client resumes from the last that it saw.
            self.outlet.bookmark(self.disclosed, false).await?;
        }
        Ok(())
    }

    async fn pass(&mut self, entry: &Entry) -> Result<(), Refusal> {
        self.outlet.learn(&entry.form);
        self.position = entry.revision;
        let name = &entry.object.name;
        let is_shown = entry.kind == EventType::Bookmark || self.lens.shows(&entry.object);
        let was_shown = match entry.kind {
            EventType::Modified if self.lens.depends_on_edits_of(name) => self.held(name).await?,
            _ => is_shown,
        };
        if let Some(names) = self.names.as_mut().filter(|_| entry.kind != EventType::Bookmark) {
            match is_shown && entry.kind != EventType::Deleted {
                true => names.insert(name.clone()),
                false => names.remove(name),
            };
        }
        if was_shown || is_shown || !self.has_selectors {
            self.disclosed = entry.revision;
        }
        match (was_shown, is_shown) {
            (true, true) => self.outlet.relay(entry.kind, entry).await,
            (false, true) => self.outlet.relay(EventType::Added, entry).await,
            (true, false) => {
                self.send_departure(name).await?;
                self.outlet.bookmark(self.position, false).await
            }
            (false, false) => Ok(()),
        }
    }
}

fn access_changed() -> Refusal {
    Refusal::expired("what you may see has changed; list again")
}
