//! Durations as Go spells them, in flags and in resources.

use std::time::Duration;

/// `time.ParseDuration`. A negative one counts as zero.
pub fn parse(text: &str) -> Result<Duration, &'static str> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    // kube's parser takes more than Go's: nothing at all, several signs, a closing 0.
    let well_formed = unsigned == "0"
        || !unsigned.starts_with(['+', '-']) && unsigned.ends_with(char::is_alphabetic);
    let parsed = unsigned.parse::<kube::core::Duration>().ok().filter(|_| well_formed);
    let parsed = parsed.map(Duration::from).filter(|it| i64::try_from(it.as_nanos()).is_ok());
    let length = parsed.ok_or("expected a duration such as 500ms, 30s or 1h30m")?;
    Ok(if text.starts_with('-') { Duration::ZERO } else { length })
}
