//! The forms that Kubernetes demands of names, label keys and label values.

/// A name that no object of a common kind can have, for a list that is meant to be empty.
pub const NOBODY: &str = "no:such";

pub fn is_dns_label(text: &str) -> bool {
    text.len() <= 63 && !text.contains('.') && is_dns_subdomain(text)
}

/// Kubernetes bounds the whole subdomain, and not each part as DNS does.
pub fn is_dns_subdomain(text: &str) -> bool {
    let letter = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit();
    text.len() <= 253 && text.split('.').all(|part| is_word(part, letter, "-"))
}

pub fn is_label_key(key: &str) -> bool {
    match key.split_once('/') {
        Some((prefix, name)) => is_dns_subdomain(prefix) && is_name(name),
        None => is_name(key),
    }
}

pub fn is_label_value(value: &str) -> bool {
    value.is_empty() || is_name(value)
}

fn is_name(text: &str) -> bool {
    text.len() <= 63 && is_word(text, |c| c.is_ascii_alphanumeric(), "-_.")
}

/// Whether `text` starts and ends with a `letter`, with only letters and `punctuation` between.
fn is_word(text: &str, letter: fn(char) -> bool, punctuation: &str) -> bool {
    text.starts_with(letter)
        && text.ends_with(letter)
        && text.chars().all(|c| letter(c) || punctuation.contains(c))
}
