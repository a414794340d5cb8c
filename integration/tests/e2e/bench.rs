//! The benchmark's statistics, verdicts and report. These need no cluster.

use serde_json::json;
use tenantgate_integration::bench::{Measure, Report, RowReport, Summary, Verdict};

#[test]
fn the_median_is_the_middle_sample_or_between_the_middle_two() {
    let summary = |median, least, most| Some(Summary { median, least, most });
    assert_eq!(Summary::of(&[7.0]), summary(7.0, 7.0, 7.0));
    assert_eq!(Summary::of(&[90.0, 1.0, 2.0]), summary(2.0, 1.0, 90.0));
    assert_eq!(Summary::of(&[4.0, 90.0, 1.0, 2.0]), summary(3.0, 1.0, 90.0));
}

#[test]
fn a_ratio_compares_each_round_with_the_same_round() {
    let ratio = Measure::ratio("", &[2.0, 30.0, 8.0], &[1.0, 10.0, 16.0]);
    assert_eq!(ratio.summary(), Some(Summary { median: 2.0, least: 0.5, most: 3.0 }));
}

#[test]
fn a_target_is_met_only_by_a_real_median_that_is_not_above_it() {
    let verdict = |samples: &[f64]| Measure::new("", "", samples).at_most(2.0).verdict().unwrap();
    assert_eq!(verdict(&[1.0, 2.0, 50.0]), Verdict::Met);
    for samples in [&[0.1, 2.001, 2.1][..], &[], &[1.0, 1.0, f64::NAN], &[f64::NEG_INFINITY]] {
        assert_eq!(verdict(samples), Verdict::Missed, "{samples:?}");
    }
    assert_eq!(Measure::ratio("", &[0.0], &[0.0]).at_most(2.0).verdict(), Some(Verdict::Missed));
    assert_eq!(Measure::new("", "", &[1.0]).verdict(), None);
}

#[test]
fn a_report_fits_100_columns_and_keeps_the_rows_beside_a_failed_one() {
    let row = |name, outcome| RowReport { name, title: "a title", seconds: 1.0, outcome };
    let slow = Measure::new("long ".repeat(30), "µs", &[12345.0, 23456.0]).at_most(50.0);
    let rows = vec![row("broken", Err("cause ".repeat(40))), row("slow", Ok(vec![slow]))];
    let report = Report { quick: true, rounds: 2, setup: Vec::new(), rows };

    let table = report.table();
    assert!(table.lines().all(|line| line.chars().count() <= 100), "{table}");
    for text in ["QUICK RUN", "FAILED: cause", "12345 to 23456", "50 µs  missed", "Missed: 1."] {
        assert!(table.contains(text), "no {text:?} in {table}");
    }
    assert!(report.has_failures());
    let json = report.json();
    assert_eq!(json["quick"], true);
    assert!(json["rows"][0]["error"].is_string());
    let measure = &json["rows"][1]["measures"][0];
    assert_eq!([&measure["median"], &measure["verdict"]], [&json!(17900.5), &json!("missed")]);
}
