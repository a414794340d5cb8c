//! Finds the live objects that a Tenant would refuse: one scan for `check`, for the warning on a
//! write and for the metric. It lists page by page, and watches and caches nothing.

mod answers;
mod count;
mod schedule;

use std::{
    collections::{BTreeSet, VecDeque},
    time::Duration,
};

use futures::{StreamExt, stream::FuturesUnordered};
use kube::Client;
use serde_json::{Value, value::RawValue};
use tenantgate_filters::{
    admit::glob,
    impact::{Kind, Reading, Site, Study, Tally},
    request::Query,
};
use tokio::task::yield_now;

use self::answers::Answers;
pub use self::count::keep_count;
use crate::{
    describe,
    discovery::kinds::Kinds,
    raw::{self, Form, Listing, Pages},
    status_code,
};

const PAGE_SIZE: usize = 100;
/// The scans that follow each other share what discovery said.
const DISCOVERY_LIFETIME: Duration = Duration::from_secs(30);
const DISCOVERIES_IN_FLIGHT: usize = 4;

pub struct Scanner {
    client: Client,
    kinds: Kinds,
    pace: Pace,
}

/// How hard a scan may press the API server.
#[derive(Clone, Copy)]
pub struct Pace {
    /// Lists at a time, and so pages in memory.
    pub in_flight: usize,
    /// After each page and each lookup.
    pub pause: Duration,
    /// For each answer.
    pub patience: Duration,
}

#[derive(Clone, Copy, Default)]
pub struct Progress {
    /// One for each kind in each namespace.
    pub lists: usize,
    pub lists_done: usize,
    pub objects_read: usize,
}

struct List<'a> {
    site: &'a Site,
    kind: &'a Kind,
    path: String,
    form: Form,
}

impl Scanner {
    pub fn new(client: Client, pace: Pace) -> Self {
        Self { kinds: Kinds::remembering(client.clone(), DISCOVERY_LIFETIME), client, pace }
    }

    /// What cannot be read is a gap in the tally, and the scan goes on. It may be dropped at any
    /// time, and `tally` then has what was found until then.
    pub async fn scan(&self, study: &Study, tally: &mut Tally, mut report: impl FnMut(Progress)) {
        let mut answers = Answers::new(&self.client, self.pace);
        let mut sites = Vec::new();
        for namespace in study.namespaces() {
            let site = study.site(namespace);
            match answers.settle(|lookups| study.judge_namespace(&site, lookups)).await {
                Ok(verdict) => tally.add(verdict),
                Err(cause) => tally.miss("namespaces", cause),
            }
            sites.push(site);
            yield_now().await;
        }
        if sites.is_empty() {
            return;
        }

        let kinds = self.kinds(study, tally).await;
        let lists = lists(study, &sites, &kinds);
        let mut progress = Progress { lists: lists.len(), ..Progress::default() };
        let mut waiting = VecDeque::from_iter(&lists);
        let mut fetching = FuturesUnordered::new();
        loop {
            while fetching.len() < self.pace.in_flight
                && let Some(list) = waiting.pop_front()
            {
                let pages = Pages::new(&list.path, &Query::default(), list.form).of_size(PAGE_SIZE);
                fetching.push(self.next_page(list, pages));
            }

            let Some((list, pages, page)) = fetching.next().await else { return };
            match page {
                Ok(Some(page)) => {
                    progress.objects_read += page.items.len();
                    for item in page.items {
                        list.judge(study, &item, &mut answers, tally).await;
                        // A whole page would hold up a deadline, or the leader's other work.
                        yield_now().await;
                    }
                    self.pace.rest().await;
                    fetching.push(self.next_page(list, pages));
                }
                Ok(None) => progress.lists_done += 1,
                Err(error) => {
                    // A kind that has been removed since discovery has no objects.
                    if status_code(&error) != Some(404) {
                        list.miss(&describe(&error), tally);
                    }
                    // A kind that gives no answer would cost as long again in every namespace.
                    let before = waiting.len();
                    if matches!(status_code(&error), None | Some(503 | 504)) {
                        waiting.retain(|it| !std::ptr::eq(it.kind, list.kind));
                    }
                    progress.lists_done += 1 + before - waiting.len();
                    self.pace.rest().await;
                }
            }
            report(progress);
        }
    }

    /// Those that can be created in a namespace, of the groups that the Tenant may reach.
    async fn kinds(&self, study: &Study, tally: &mut Tally) -> Vec<Kind> {
        let (wildcards, exact): (Vec<_>, Vec<_>) =
            study.group_patterns().into_iter().partition(|pattern| pattern.contains('*'));
        let mut groups = BTreeSet::from_iter(exact);
        if !wildcards.is_empty() {
            let mut served = vec![String::new()];
            match self.kinds.groups().await {
                Ok(all) => served.extend(all.groups.iter().map(|it| it.name.clone())),
                Err(cause) => tally.miss("the API groups", cause),
            }
            served.retain(|group| wildcards.iter().any(|pattern| glob(pattern, group)));
            groups.extend(served);
        }

        let discover =
            |group: String| async move { (self.kinds.of_group(&group, None).await, group) };
        let mut answers =
            futures::stream::iter(groups).map(discover).buffered(DISCOVERIES_IN_FLIGHT);
        let mut kinds = Vec::new();
        while let Some((served, group)) = answers.next().await {
            match served {
                Ok(served) => kinds.extend(served),
                Err(cause) => tally.miss(&format!("the API group {group:?}"), cause),
            }
        }
        kinds.retain(|it| it.namespaced && it.is_listable && it.is_creatable);
        kinds.into_iter().map(|it| Kind { name: it.name, resource: it.resource }).collect()
    }

    async fn next_page<'a>(
        &self,
        list: &'a List<'a>,
        mut pages: Pages<'a>,
    ) -> (&'a List<'a>, Pages<'a>, kube::Result<Option<Listing>>) {
        let page = raw::within(self.pace.patience, pages.next(&self.client)).await;
        (list, pages, page)
    }
}

impl Pace {
    async fn rest(self) {
        if !self.pause.is_zero() {
            tokio::time::sleep(self.pause).await;
        }
    }
}

impl List<'_> {
    async fn judge(
        &self,
        study: &Study,
        item: &RawValue,
        answers: &mut Answers<'_>,
        tally: &mut Tally,
    ) {
        // The decoder's own words could quote a Secret.
        let Ok(object) = raw::decode::<Value>(item) else {
            return self.miss("an object is nested too deeply, or cannot be decoded", tally);
        };
        match answers.settle(|lookups| study.judge(self.site, self.kind, &object, lookups)).await {
            Ok(verdict) => tally.add(verdict),
            Err(cause) => self.miss(&cause, tally),
        }
    }

    fn miss(&self, cause: &str, tally: &mut Tally) {
        tally.miss(&self.kind.resource.qualified(), format!("in {}: {cause}", self.site.name()));
    }
}

/// Pods come last: they are the most, and mostly their controllers stand for them.
fn lists<'a>(study: &Study, sites: &'a [Site], kinds: &'a [Kind]) -> Vec<List<'a>> {
    let pairs = sites.iter().flat_map(|site| kinds.iter().map(move |kind| (site, kind)));
    let list = |(site, kind): (&'a Site, &'a Kind)| {
        let form = match study.reading(site, kind)? {
            Reading::Metadata => Form::Metadata,
            Reading::Whole => Form::Whole,
        };
        Some(List { site, kind, path: kind.resource.collection_path(Some(site.name())), form })
    };
    let mut lists: Vec<_> = pairs.filter_map(list).collect();
    lists.sort_by_key(|list| list.kind.name == "Pod");
    lists
}
