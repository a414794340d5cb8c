//! The soak's verdict, and the gauge that it reads. The soak itself is too long for this suite.

use tenantgate_integration::soak::{Measure, tasks};

use crate::shared;

#[test]
fn only_lasting_growth_after_the_warm_up_fails_a_soak() {
    use Measure::{Descriptors, Memory, Tasks};
    type Series = fn(u64) -> u64;
    let table: [(&str, Measure, u64, Series, Option<bool>); 13] = [
        ("level", Memory, 900, |_| 30_000, Some(true)),
        ("fills during the warm-up", Memory, 900, |at| 100 * at.min(300), Some(true)),
        ("a steady leak", Memory, 900, |at| 30_000 + 10 * at, Some(false)),
        ("up by a tenth", Memory, 900, |at| 30_000 + at / 600 * 3_000, Some(true)),
        ("up by more", Memory, 900, |at| 30_000 + at / 600 * 3_001, Some(false)),
        ("falls", Tasks, 900, |at| 1_000 - at, Some(true)),
        ("a burst at the end", Tasks, 900, |at| 100 + at / 880 * 500, Some(true)),
        ("a sawtooth", Tasks, 900, |at| 100 + at % 50 * 4, Some(true)),
        ("one more every 10 s", Tasks, 900, |at| 100 + at / 10, Some(false)),
        ("up by 30", Descriptors, 900, |at| 50 + at / 600 * 30, Some(true)),
        ("up by 31", Descriptors, 900, |at| 50 + at / 600 * 31, Some(false)),
        ("too short", Descriptors, 20, |_| 50, None),
        ("empty", Descriptors, 0, |_| 50, None),
    ];
    for (name, measure, length, series, is_flat) in table {
        let trend = measure.trend(&(0..length).map(series).collect::<Vec<_>>());
        assert_eq!(trend.as_ref().map(|it| it.is_flat()), is_flat, "{name}: {trend:?}");
    }
}

#[test]
fn a_replica_reports_its_tasks() {
    assert!(tasks(shared::gate()).unwrap() > 0);
}
