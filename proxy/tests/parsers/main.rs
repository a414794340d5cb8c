//! Runs the properties of the fuzz targets on their seeds, and on inputs generated from a fixed
//! seed: well-formed ones, which must be accepted, and damaged ones.

#![cfg(test)]

mod inputs;

#[path = "../../../fuzz/targets"]
mod targets {
    pub mod continue_token;
    pub mod json_path;
    pub mod list;
    pub mod protobuf;
    pub mod request;
    pub mod selector;
    pub mod watch;
    pub mod xfcc;
}

use std::{fs, path::Path};

use proptest::{
    collection::vec,
    prelude::*,
    sample::{Index, select},
    test_runner::{Config, RngSeed, TestError, TestRunner},
};
use tenantgate::fuzzing::Lines;

macro_rules! parsers {
    ($($name:ident),*) => {$(
        mod $name {
            use super::{targets::$name::check, *};

            #[test]
            fn well_formed_input_is_accepted_and_keeps_the_properties() {
                run(inputs::$name(), |input| assert!(check(input), "refused"));
            }

            #[test]
            fn damaged_input_keeps_the_properties() {
                run(damaged(inputs::$name()), |input| _ = check(input));
            }

            #[test]
            fn seeds_keep_the_properties() {
                replay(stringify!($name), check);
            }
        }
    )*};
}

parsers!(continue_token, json_path, list, protobuf, request, selector, watch, xfcc);

#[test]
fn an_overlong_event_is_refused_even_when_its_end_has_arrived() {
    let mut lines = Lines::default();
    lines.push(&vec![b' '; 32 * 1024 * 1024 + 1]);
    lines.push(b"\n");
    assert!(lines.next_line().is_err());
}

fn run(inputs: impl Strategy<Value = Vec<u8>>, property: impl Fn(&[u8])) {
    let config = Config {
        cases: 256,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Config::default()
    };
    let outcome = TestRunner::new(config).run(&inputs, |input| {
        property(&input);
        Ok(())
    });
    if let Err(TestError::Fail(reason, input)) = &outcome {
        panic!("{reason}\ninput: {}", input.escape_ascii());
    }
    outcome.unwrap();
}

/// Replaces a few short stretches with nothing, or with a byte that some format gives a meaning.
fn damaged(inputs: impl Strategy<Value = Vec<u8>>) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![3 => select(&b"\\\"/.%;,=&!()[]{} \n\0"[..]), 1 => any::<u8>()];
    let edits = vec((any::<Index>(), 0..3usize, proptest::option::of(byte)), 1..4);
    (inputs, edits).prop_map(|(mut input, edits)| {
        for (at, length, byte) in edits {
            let at = at.index(input.len() + 1);
            input.splice(at..input.len().min(at + length), byte);
        }
        input
    })
}

/// A seed must be accepted, unless its name starts with `refused-`.
fn replay(target: &str, check: fn(&[u8]) -> bool) {
    let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("../fuzz/seeds").join(target);
    for seed in fs::read_dir(directory).unwrap() {
        let seed = seed.unwrap().path();
        println!("{}", seed.display());
        let is_bad = seed.file_name().unwrap().to_string_lossy().starts_with("refused-");
        assert_eq!(check(&fs::read(&seed).unwrap()), !is_bad);
    }
}
