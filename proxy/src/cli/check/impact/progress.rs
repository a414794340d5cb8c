//! When a scan is worth a line of progress. A small one gets none, and a log gets no escape codes.

use tenantgate_controller::impact::Progress;

/// With fewer lists, a scan ends before anybody wonders.
const MANY_LISTS: usize = 100;
const OBJECTS_A_LINE: usize = 2000;

/// The last that was reached: tenths of the lists, and batches of objects.
#[derive(Default)]
pub struct Milestones([usize; 2]);

impl Milestones {
    pub fn reach(&mut self, progress: Progress) -> Option<String> {
        let Progress { lists, lists_done, objects_read } = progress;
        let tenths = if lists < MANY_LISTS { 0 } else { lists_done * 10 / lists };
        let reached = [tenths, objects_read / OBJECTS_A_LINE];

        (std::mem::replace(&mut self.0, reached) != reached)
            .then(|| format!("{lists_done} of {lists} lists, {objects_read} objects read"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_scan_is_silent_and_a_large_one_reports_now_and_then() {
        for (lists, objects_a_list, lines) in [(99, 20, 0), (5000, 0, 10), (10, 1000, 5)] {
            let mut milestones = Milestones::default();
            let progress = |lists_done| Progress {
                lists,
                lists_done,
                objects_read: lists_done * objects_a_list,
            };
            let printed = (0..=lists).filter_map(|done| milestones.reach(progress(done)));
            assert_eq!(printed.count(), lines, "{lists} lists");
        }
    }
}
