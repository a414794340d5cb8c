//! What a token says of itself, before anything is verified, which decides who judges it.

use base64::{
    Engine, alphabet,
    engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig},
};
use serde::Deserialize;
use serde_json::Value;

use super::claims::Claims;

/// At least as forgiving as Go, or a respelled token of our issuer could pass for a foreign one.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &alphabet::URL_SAFE,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

#[derive(Debug, PartialEq, Eq)]
pub enum Origin {
    Ours,
    /// Our issuer made it for another client, which the API server may know.
    OtherAudience,
    /// Go's JSON reader, which forgives more and ignores a key's case, might find our issuer in it.
    Unclear,
    Foreign,
}

#[derive(Deserialize)]
struct Stated {
    #[serde(default)]
    iss: Value,
    #[serde(default)]
    aud: Value,
    #[serde(flatten)]
    others: Claims,
}

impl Origin {
    pub fn of(token: &str, issuer: &str, audiences: &[String]) -> Self {
        let [_, payload, _] = token.split('.').collect::<Vec<_>>()[..] else {
            return Self::Foreign;
        };
        let payload = BASE64.decode(payload).unwrap_or_default();
        if !payload.trim_ascii_start().starts_with(b"{") {
            return Self::Foreign;
        }
        let Ok(Stated { iss, aud, others }) = serde_json::from_slice(&payload) else {
            return Self::Unclear;
        };
        let named = aud.as_array().map_or(std::slice::from_ref(&aud), Vec::as_slice);
        match iss == issuer {
            true if audiences.iter().any(|ours| named.iter().any(|it| it == ours)) => Self::Ours,
            true => Self::OtherAudience,
            false if others.keys().any(|key| key.to_uppercase() == "ISS") => Self::Unclear,
            false => Self::Foreign,
        }
    }
}

#[cfg(test)]
mod tests {
    use base64::prelude::BASE64_URL_SAFE_NO_PAD;

    use super::*;

    #[test]
    fn a_token_is_ours_by_issuer_and_audience_however_it_is_spelled() {
        let encode = |claims: &str| BASE64_URL_SAFE_NO_PAD.encode(claims);
        let plain = encode(r#"{"iss":"oaks"}"#);
        for (payload, expected) in [
            (encode(r#"{"iss":"oaks","aud":"b"}"#), Origin::Ours),
            (encode(r#"{"iss":"oaks","aud":["z","a"]}"#), Origin::Ours),
            (encode(r#"{"iss":"oaks","aud":["z"]}"#), Origin::OtherAudience),
            (format!("{plain}="), Origin::OtherAudience),
            (format!("{}1", plain.strip_suffix('0').unwrap()), Origin::OtherAudience),
            (encode(r#"{"iss":"oaks/","aud":"a"}"#), Origin::Foreign),
            (encode(r#"{"iss":"elms","Iss":"oaks"}"#), Origin::Unclear),
            (encode(r#"{"iss":"oaks","iss":null}"#), Origin::Unclear),
            (encode(r#"{"iss":"oaks","name":"\ud800"}"#), Origin::Unclear),
            (encode("[]"), Origin::Foreign),
            ("?".into(), Origin::Foreign),
        ] {
            let found = Origin::of(&format!("h.{payload}.s"), "oaks", &["a".into(), "b".into()]);
            assert_eq!(found, expected, "{payload}");
        }
    }
}
