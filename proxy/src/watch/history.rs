//! The latest entries of a shared watch, bounded in bytes. It never waits for a reader.

use std::{
    collections::VecDeque,
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use super::tap::Entry;

const MOST_BYTES: usize = 4 << 20;
/// Of all histories together, since a user can make any number by varying a selector.
const MOST_BYTES_OF_ALL: usize = 8 << 20;
/// What each may keep however much the others hold.
const ASSURED_BYTES: usize = 16 << 10;
/// Clients resume within seconds, or their watch is soon theirs alone.
const OLDEST: Duration = Duration::from_secs(60);
/// The most that one reader takes at once, and so keeps alive beyond these limits.
const BATCH_BYTES: usize = 256 << 10;

pub struct History {
    entries: VecDeque<(Instant, Arc<Entry>)>,
    /// The number of the first entry, counted from the start of the watch.
    first: usize,
    /// Every entry after this revision is still here.
    since: u64,
    began: Instant,
    bytes: usize,
    bytes_of_all: Arc<AtomicUsize>,
}

impl History {
    pub fn new(since: u64, bytes_of_all: Arc<AtomicUsize>) -> Self {
        Self {
            entries: VecDeque::new(),
            first: 0,
            since,
            began: Instant::now(),
            bytes: 0,
            bytes_of_all,
        }
    }

    pub fn since(&self) -> u64 {
        self.since
    }

    /// When the last entry came, or else the watch began.
    pub fn last_news(&self) -> Instant {
        self.entries.back().map_or(self.began, |(arrived, _)| *arrived)
    }

    pub fn push(&mut self, entry: Entry) {
        self.bytes += size(&entry);
        self.bytes_of_all.fetch_add(size(&entry), Relaxed);
        self.entries.push_back((Instant::now(), Arc::new(entry)));
        while self.entries.len() > 1 && self.is_over_a_limit() {
            let Some((_, oldest)) = self.entries.pop_front() else { break };
            self.first += 1;
            self.since = oldest.revision;
            self.bytes -= size(&oldest);
            self.bytes_of_all.fetch_sub(size(&oldest), Relaxed);
        }
    }

    /// The number to read from for all that follows `revision`, unless some of that is gone.
    pub fn find(&self, revision: u64) -> Option<usize> {
        let earlier = self.entries.partition_point(|(_, entry)| entry.revision <= revision);
        (revision >= self.since).then_some(self.first + earlier)
    }

    /// Some entries from this number on. `None` when that one is gone.
    pub fn read(&self, number: usize) -> Option<Vec<Arc<Entry>>> {
        let mut bytes = 0;
        let entries = self.entries.range(number.checked_sub(self.first)?..).map(|(_, entry)| entry);
        let batch = entries.take_while(|entry| {
            let has_room = bytes < BATCH_BYTES;
            bytes += size(entry);
            has_room
        });
        Some(batch.cloned().collect())
    }

    fn is_over_a_limit(&self) -> bool {
        self.bytes > MOST_BYTES
            || (self.bytes > ASSURED_BYTES && self.bytes_of_all.load(Relaxed) > MOST_BYTES_OF_ALL)
            || self.entries.front().is_some_and(|(arrived, _)| arrived.elapsed() > OLDEST)
    }
}

impl Drop for History {
    fn drop(&mut self) {
        self.bytes_of_all.fetch_sub(self.bytes, Relaxed);
    }
}

fn size(entry: &Entry) -> usize {
    entry.line.len() + size_of::<Entry>()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::wire::{event::EventType, form::Form};

    const MIB: usize = 1 << 20;

    fn filled(revisions: &[u64], bytes_each: usize, all: &Arc<AtomicUsize>) -> History {
        let mut history = History::new(10, all.clone());
        for &revision in revisions {
            history.push(Entry {
                kind: EventType::Added,
                revision,
                object: Default::default(),
                line: vec![0; bytes_each - size_of::<Entry>()].into(),
                form: Arc::new(Form {
                    api_version: "v1".into(),
                    kind: "Pod".into(),
                    columns: None,
                }),
            });
        }
        history
    }

    fn after(history: &History, revision: u64) -> Option<Vec<u64>> {
        Some(history.read(history.find(revision)?)?.iter().map(|it| it.revision).collect())
    }

    #[test]
    fn a_resume_gets_all_that_follows_it_or_nothing() {
        let history = filled(&[12, 15, 15, 20], 1024, &Arc::default());
        let table = [
            (9, None),
            (10, Some(vec![12, 15, 15, 20])),
            (14, Some(vec![15, 15, 20])),
            (15, Some(vec![20])),
            (99, Some(vec![])),
        ];
        for (revision, expected) in table {
            assert_eq!(after(&history, revision), expected, "{revision}");
        }
    }

    #[test]
    fn the_oldest_entries_go_and_a_reader_who_needs_them_is_told() {
        let history = filled(&[11, 12, 13, 14, 15, 16], MIB, &Arc::default());
        assert_eq!((history.bytes, after(&history, 11)), (MOST_BYTES, None));
        assert!(history.read(1).is_none());
        assert_eq!(after(&history, 12), Some(vec![13]), "one entry fills a batch");
        assert_eq!(after(&filled(&[11, 12], 5 * MIB, &Arc::default()), 11), Some(vec![12]));
    }

    #[test]
    fn many_histories_share_one_limit_and_give_their_share_back() {
        let all = Arc::default();
        let full: Vec<_> = (0..2).map(|_| filled(&[11, 12, 13, 14], MIB, &all)).collect();
        let late = filled(&Vec::from_iter(11..200), 1024, &all);
        assert_eq!(all.load(Relaxed), MOST_BYTES_OF_ALL + ASSURED_BYTES);
        drop((full, late));
        assert_eq!(all.load(Relaxed), 0);
    }
}
