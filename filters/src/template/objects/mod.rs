//! Times, durations and versions: values that only functions make, with Go's methods as fields.

pub mod constraint;
pub mod duration;
pub mod layout;
pub mod version;

use k8s_openapi::jiff::{SignedDuration, Zoned, tz::TimeZone};
use serde_json::Value as Json;

use self::version::Version;
use super::value::Value::{self, Bool, Float, Int};

pub enum Object {
    Time(Zoned),
    Duration(SignedDuration),
    Version(Version),
}

impl Object {
    pub fn type_name(&self) -> &'static str {
        match self {
            Self::Time(_) => "time.Time",
            Self::Duration(_) => "time.Duration",
            Self::Version(_) => "*semver.Version",
        }
    }

    pub fn show(&self) -> String {
        match self {
            Self::Time(time) => layout::format("2006-01-02 15:04:05.999999999 -0700 MST", time),
            Self::Duration(span) => duration::format(*span),
            Self::Version(version) => version.to_string(),
        }
    }

    pub fn export(&self) -> Json {
        match self {
            Self::Time(time) => layout::format("2006-01-02T15:04:05.999999999Z07:00", time).into(),
            Self::Duration(span) => (span.as_nanos() as i64).into(),
            Self::Version(_) => self.show().into(),
        }
    }

    pub(super) fn field(&self, name: &str) -> Option<Value> {
        Some(match (self, name) {
            (_, "String") => Value::text(self.show()),
            (Self::Time(time), "Year") => Int(time.year().into()),
            (Self::Time(time), "Month") => Value::text(layout::format("January", time)),
            (Self::Time(time), "Weekday") => Value::text(layout::format("Monday", time)),
            (Self::Time(time), "Day") => Int(time.day().into()),
            (Self::Time(time), "YearDay") => Int(time.day_of_year().into()),
            (Self::Time(time), "Hour") => Int(time.hour().into()),
            (Self::Time(time), "Minute") => Int(time.minute().into()),
            (Self::Time(time), "Second") => Int(time.second().into()),
            (Self::Time(time), "Unix") => Int(time.timestamp().as_second()),
            (Self::Time(time), "UnixMilli") => Int(time.timestamp().as_millisecond()),
            (Self::Time(time), "UTC") => Self::Time(time.with_time_zone(TimeZone::UTC)).into(),
            (Self::Time(time), "IsZero") => Bool(time.timestamp().as_second() == YEAR_ONE),
            (Self::Duration(span), "Hours") => Float(span.as_secs_f64() / 3600.0),
            (Self::Duration(span), "Minutes") => Float(span.as_secs_f64() / 60.0),
            (Self::Duration(span), "Seconds") => Float(span.as_secs_f64()),
            (Self::Duration(span), "Milliseconds") => Int(span.as_millis() as i64),
            (Self::Version(version), "Major") => Int(version.numbers[0]),
            (Self::Version(version), "Minor") => Int(version.numbers[1]),
            (Self::Version(version), "Patch") => Int(version.numbers[2]),
            (Self::Version(version), "Prerelease") => Value::text(version.prerelease.as_str()),
            (Self::Version(version), "Metadata") => Value::text(version.metadata.as_str()),
            (Self::Version(version), "Original") => Value::text(&version.original),
            _ => return None,
        })
    }
}

/// Go's zero time, in Unix seconds.
const YEAR_ONE: i64 = -62_135_596_800;
