//! The events that no watch on the API server carries: initial ones, and those for objects that
//! come into or go out of sight. Each is made of a list at the subscriber's position, so a
//! `DELETED` event shows an object as the client last had it.

use std::{collections::HashSet, sync::Arc};

use http::StatusCode;

use super::{revisions, subscriber::Subscriber};
use crate::{
    status::Refusal,
    view::{Lens, Scan},
    wire::{event::EventType, item::ItemMeta},
};

impl Subscriber {
    pub(super) async fn send_all(&mut self) -> Result<(), Refusal> {
        let lens = self.lens.clone();
        let scan = Scan::new(&self.reader, &lens, Some(self.position));
        self.send_each(scan, EventType::Added, |object| lens.shows(object)).await.map(drop)
    }

    /// Takes a client from what `before` shows to what the lens does. Says whether that was anything.
    pub(super) async fn send_difference(&mut self, before: &Lens) -> Result<bool, Refusal> {
        let (after, position) = (self.lens.clone(), self.position);
        // A quiet watch's position may have been compacted away. That need not cost a 410 when the
        // view has only grown: what has changed since is still to come on the watch.
        let pinned = match self.reader.empty_page(&position.to_string()).await {
            Err(error) if error.code() == StatusCode::GONE && before.is_within(&after) => None,
            page => page.map(|_| Some(position))?,
        };
        let mut any = false;
        if let Some(lost) = before.beyond(&after).filter(|_| pinned.is_some()) {
            let is_lost = |object: &ItemMeta| before.shows(object) && !after.shows(object);
            let scan = Scan::new(&self.reader, &lost, pinned);
            any |= self.send_each(scan, EventType::Deleted, is_lost).await?;
        }
        if let Some(gained) = after.beyond(before) {
            let is_gained = |object: &ItemMeta| {
                let is_past =
                    revisions::parse(&object.resource_version).is_ok_and(|it| it <= position);
                is_past && after.shows(object) && !before.shows(object)
            };
            let scan = Scan::new(&self.reader, &gained, pinned);
            any |= self.send_each(scan, EventType::Added, is_gained).await?;
        }
        Ok(any)
    }

    /// The edit at the position has hidden this object, so the event itself cannot be sent.
    pub(super) async fn send_departure(&mut self, name: &str) -> Result<(), Refusal> {
        let lens = self.lens.clone();
        let scan = Scan::named(&self.reader, name, self.position.saturating_sub(1));
        self.send_each(scan, EventType::Deleted, |object| lens.shows(object)).await.map(drop)
    }

    /// Whether the client held this object before the event at the position.
    pub(super) async fn held(&mut self, name: &str) -> Result<bool, Refusal> {
        if let Some(names) = &self.names {
            return Ok(names.contains(name));
        }
        let mut scan = Scan::new(&self.reader, &self.lens, Some(self.position.saturating_sub(1)));
        let mut names = HashSet::new();
        while let Some(page) = scan.next_page().await? {
            for item in &page.items {
                let object = page.metadata_of(item)?;
                names.extend(self.lens.shows(&object).then_some(object.name));
            }
        }
        Ok(self.names.insert(names).contains(name))
    }

    async fn send_each(
        &mut self,
        mut scan: Scan,
        kind: EventType,
        is_wanted: impl Fn(&ItemMeta) -> bool,
    ) -> Result<bool, Refusal> {
        let mut any = false;
        while let Some(page) = scan.next_page().await? {
            let form = Arc::new(page.form(&self.reader.kind));
            self.outlet.learn(&form);
            for item in &page.items {
                let object = page.metadata_of(item)?;
                if is_wanted(&object) {
                    // A deletion shows only what the client has already.
                    if kind == EventType::Added {
                        self.ensure_nothing_is_lost().await?;
                    }
                    let line = form.event(kind, item, &object.resource_version)?;
                    self.outlet.send_made(kind, line).await?;
                    any = true;
                }
            }
        }
        Ok(any)
    }
}
