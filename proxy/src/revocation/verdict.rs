//! Why a watch is ended, and how long one may go on without an answer.

use std::time::{Duration, Instant};

use http::StatusCode;

use crate::status::Refusal;

/// An outage revokes nothing, but reviews that keep failing must not hide a revocation for ever.
const DOUBT_LIMIT: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Credential,
    Impersonation,
    Access,
    Unverified,
}

/// `Ok(None)` lets the watch go on, and an error means that we could not find out.
pub(super) type Verdict = Result<Option<Cause>, Refusal>;

/// Since when one check has had no answer.
#[derive(Default)]
pub(super) struct Doubt(Option<Instant>);

impl Cause {
    pub fn label(self) -> &'static str {
        match self {
            Self::Credential => "credential",
            Self::Impersonation => "impersonation",
            Self::Access => "access",
            Self::Unverified => "unverified",
        }
    }

    /// Tells a refusal of the caller from a failure of ours.
    pub(super) fn if_refused(self, refusal: Refusal) -> Verdict {
        match refusal.code() {
            StatusCode::UNAUTHORIZED | StatusCode::FORBIDDEN => Ok(Some(self)),
            _ => Err(refusal),
        }
    }
}

impl Doubt {
    pub fn weigh(&mut self, verdict: Verdict, now: Instant) -> Option<Cause> {
        match verdict {
            Ok(cause) => {
                self.0 = None;
                cause
            }
            Err(failure) => {
                tracing::debug!(reason = failure.reason(), "a watch could not be judged");
                let since = *self.0.get_or_insert(now);
                (now - since >= DOUBT_LIMIT).then_some(Cause::Unverified)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_refusal_or_two_minutes_without_an_answer_end_a_watch() {
        let (start, mut doubt) = (Instant::now(), Doubt::default());
        for (second, code, expected) in [
            (0, 503, None),
            (119, 504, None),
            (130, 200, None),
            (140, 429, None),
            (259, 503, None),
            (260, 503, Some(Cause::Unverified)),
            (270, 401, Some(Cause::Credential)),
        ] {
            let verdict = match StatusCode::from_u16(code).unwrap() {
                StatusCode::OK => Ok(None),
                code => Cause::Credential.if_refused(Refusal::new(code, "", "")),
            };
            let now = start + Duration::from_secs(second);
            assert_eq!(doubt.weigh(verdict, now), expected, "at {second}");
        }
    }
}
