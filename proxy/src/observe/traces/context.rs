//! The W3C `traceparent` header.

use http::{HeaderMap, HeaderName, HeaderValue};

pub const TRACEPARENT: HeaderName = HeaderName::from_static("traceparent");
pub const TRACESTATE: HeaderName = HeaderName::from_static("tracestate");

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Context {
    pub trace: u128,
    pub span: u64,
    pub is_sampled: bool,
}

impl Context {
    pub fn root(sample_ratio: f64) -> Self {
        let is_sampled = fastrand::f64() < sample_ratio;
        Self { trace: fastrand::u128(1..), span: fastrand::u64(1..), is_sampled }
    }

    pub fn child(self) -> Self {
        Self { span: fastrand::u64(1..), ..self }
    }

    /// `None` for a header that is missing, repeated or malformed.
    pub fn read(headers: &HeaderMap) -> Option<Self> {
        let mut lines = headers.get_all(TRACEPARENT).iter();
        let line = lines.next().filter(|_| lines.next().is_none())?;
        let mut fields = line.to_str().ok()?.split('-');
        let mut number = |digits: usize| {
            let is_hex = |it: &str| it.bytes().all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f'));
            let field = fields.next().filter(|it| it.len() == digits && is_hex(it))?;
            u128::from_str_radix(field, 16).ok()
        };
        let (version, trace, span, flags) = (number(2)?, number(32)?, number(16)?, number(2)?);
        // A later version may add fields.
        let is_known = version != 0xff && (version > 0 || fields.next().is_none());
        let context = Self { trace, span: span as u64, is_sampled: flags & 1 == 1 };
        (is_known && trace != 0 && span != 0).then_some(context)
    }

    pub fn write(self, headers: &mut HeaderMap) {
        let Self { trace, span, is_sampled } = self;
        let line = format!("00-{trace:032x}-{span:016x}-{:02x}", u8::from(is_sampled));
        headers.insert(TRACEPARENT, HeaderValue::try_from(line).expect("hex is visible ASCII"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_one_well_formed_traceparent_is_a_parent() {
        let (trace, span) = (format!("{:032x}", 0xab), format!("{:016x}", 0xcd));
        for (lines, is_sampled) in [
            (format!("00-{trace}-{span}-01"), Some(true)),
            (format!("00-{trace}-{span}-02"), Some(false)),
            (format!("01-{trace}-{span}-03-more"), Some(true)),
            (format!("00-{trace}-{span}-01-more"), None),
            (format!("ff-{trace}-{span}-01"), None),
            (format!("00-{}-{span}-01", trace.to_uppercase()), None),
            (format!("00-{trace}-{span}-+1"), None),
            (format!("00-{:032}-{span}-01", 0), None),
            (format!("00-{trace}-{:016}-01", 0), None),
            (format!("00-{trace}-{span}"), None),
            (format!("00-{trace}-{span}-01\n00-{trace}-{span}-01"), None),
            ("é".into(), None),
        ] {
            let value = |line: &str| HeaderValue::from_bytes(line.as_bytes()).unwrap();
            let headers = lines.lines().map(|line| (TRACEPARENT, value(line))).collect();
            let expected =
                is_sampled.map(|is_sampled| Context { trace: 0xab, span: 0xcd, is_sampled });
            assert_eq!(Context::read(&headers), expected, "{lines}");
        }
    }

    #[test]
    fn the_ratio_is_the_share_of_new_traces_that_is_sampled() {
        let sampled = |ratio| (0..4000).filter(|_| Context::root(ratio).is_sampled).count();
        assert_eq!((sampled(0.0), sampled(1.0)), (0, 4000));
        assert!((700..1300).contains(&sampled(0.25)));
    }
}
