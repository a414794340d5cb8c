//! Every function whose result changes from call to call: the clock, chance and new keys.

use std::ops::RangeInclusive;

use base64::{Engine, prelude::BASE64_STANDARD};
use k8s_openapi::jiff::{SignedDuration, Timestamp};
use uuid::Builder;

use super::{Function, Heap, Outcome, age, dates, fits, function, hashes};
use crate::template::{
    objects::duration,
    value::Value::{self, Int, Text},
};

pub(super) const FUNCTIONS: &[Function] = &[
    function!("now", ": The time", _, [] => dates::from_unix(Timestamp::now().as_nanosecond())?),
    function!("ago dateAgo", "TIME: The duration since, in whole seconds", _, [time] => {
        let since = Timestamp::now().duration_since(dates::time(time)?.timestamp());
        Value::text(duration::format(SignedDuration::from_secs(since.as_secs_f64().round() as i64)))
    }),
    function!("randAlphaNum", "COUNT: Random letters and digits", heap, [Int(count)] => characters(*count, &[b'0'..=b'9', b'A'..=b'Z', b'a'..=b'z'], heap)?),
    function!("randAlpha", "COUNT: Random letters", heap, [Int(count)] => characters(*count, &[b'A'..=b'Z', b'a'..=b'z'], heap)?),
    function!("randNumeric", "COUNT: Random digits", heap, [Int(count)] => characters(*count, &[b'0'..=b'9'], heap)?),
    function!("randAscii", "COUNT: Random printable ASCII", heap, [Int(count)] => characters(*count, &[b' '..=b'~'], heap)?),
    function!("randBytes", "COUNT: Random bytes, in base64", heap, [Int(count)] => {
        let bytes: Vec<_> = draws(size(*count)?, heap)?.into_iter().map(|draw| draw as u8).collect();
        Value::text(BASE64_STANDARD.encode(bytes))
    }),
    function!("randInt", "LEAST END: A random integer below the end", heap, [Int(least), Int(end)] => {
        let width = u128::from(end.abs_diff(*least));
        let draw = u128::from_le_bytes(bytes(heap)?).checked_rem(width).filter(|_| least < end);
        Int(least.wrapping_add_unsigned(draw.ok_or("the range is empty")? as u64))
    }),
    function!("shuffle", "TEXT: Its characters in random order", heap, [Text(text)] => {
        let mut drawn: Vec<_> = draws(text.len(), heap)?.into_iter().zip(text.chars()).collect();
        drawn.sort_unstable();
        Value::text(drawn.into_iter().map(|(_, c)| c).collect::<String>())
    }),
    function!("uuidv4", ": A random UUID", heap, [] => Value::text(Builder::from_random_bytes(bytes(heap)?).into_uuid().to_string())),
    function!("uuidv7", ": A random UUID that starts with the time", heap, [] => {
        let now = Timestamp::now().as_millisecond().unsigned_abs();
        Value::text(Builder::from_unix_timestamp_millis(now, &bytes(heap)?).into_uuid().to_string())
    }),
    function!("encryptAES", "PASSWORD TEXT: AES-256-CBC under a random IV, in base64, with no authentication", heap,
    [Text(_), Text(text)] if text.is_empty() => Value::text(""),
    [Text(password), Text(text)] => {
        heap.steps.spend(20)?;
        Value::text(BASE64_STANDARD.encode(hashes::encrypt(password, text).map_err(|_| "the cipher failed")?))
    }),
    function!("generateAgeKey", ": A new X25519 key pair for age, as `.Identity` (secret) and `.Recipient`", heap, [] => key_pair(age::classic, 1000, heap)?),
    function!("generateAgePQKey", ": The same with ML-KEM-768 and X25519", heap, [] => key_pair(age::hybrid, 5000, heap)?),
];

fn key_pair(derive: fn(&[u8; 32]) -> Outcome<age::Pair>, steps: usize, heap: &mut Heap) -> Outcome {
    heap.steps.spend(steps)?;
    let age::Pair { identity, recipient } = derive(&bytes(heap)?)?;
    let entries = [("Identity", identity), ("Recipient", recipient)];
    heap.dict(entries.map(|(key, text)| (key.into(), Value::text(text))))
}

fn characters(count: i64, ranges: &[RangeInclusive<u8>], heap: &mut Heap) -> Outcome {
    let alphabet: Vec<_> = ranges.iter().cloned().flatten().map(char::from).collect();
    let pick = |draw: u64| alphabet[(draw % alphabet.len() as u64) as usize];
    Ok(Value::text(draws(size(count)?, heap)?.into_iter().map(pick).collect::<String>()))
}

fn size(count: i64) -> Outcome<usize> {
    let count = usize::try_from(count).map_err(|_| "the count is negative")?;
    fits(count).map(|()| count)
}

/// 64 bits each, so that the remainder by a small number has no bias to speak of.
fn draws(count: usize, heap: &mut Heap) -> Outcome<Vec<u64>> {
    heap.steps.spend(count)?;
    let mut draws = vec![[0; 8]; count];
    fill(draws.as_flattened_mut(), heap)?;
    Ok(draws.into_iter().map(u64::from_le_bytes).collect())
}

fn bytes<const N: usize>(heap: &mut Heap) -> Outcome<[u8; N]> {
    let mut bytes = [0; N];
    fill(&mut bytes, heap).map(|()| bytes)
}

/// Templates make passwords, so all chance is of cryptographic quality.
fn fill(bytes: &mut [u8], heap: &mut Heap) -> Outcome<()> {
    heap.steps.spend(10)?;
    aws_lc_rs::rand::fill(bytes).map_err(|_| "the system gave no random bytes".into())
}
