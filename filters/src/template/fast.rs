//! Fast templates: text in which only `{{tenant.name}}` and `{{namespace}}` are replaced.

use super::TemplateError;
use crate::cel::excerpt;

/// Refuses an unknown or unbalanced placeholder.
pub fn check(text: &str) -> Result<(), TemplateError> {
    let mut rest = text;
    while let Some(start) =
        rest.as_bytes().windows(2).position(|pair| pair == b"{{" || pair == b"}}")
    {
        rest = &rest[start..];
        let reason = match placeholder(rest) {
            Some((TENANT | NAMESPACE, after)) => {
                rest = after;
                continue;
            }
            Some((name, _)) => {
                format!("unknown placeholder {}; known: {TENANT}, {NAMESPACE}", excerpt(name))
            }
            None => format!("unbalanced {}", &rest[..2]),
        };
        return Err(TemplateError::at(text, (text.len() - rest.len(), reason)));
    }
    Ok(())
}

/// Replaces the placeholders, in one pass. What [`check`] refuses stays as it is.
pub fn render(text: &str, tenant: &str, namespace: &str) -> String {
    let (mut out, mut rest) = (String::new(), text);
    while let Some(start) = rest.find("{{") {
        out.push_str(&rest[..start]);
        let (value, after) = match placeholder(&rest[start..]) {
            Some((TENANT, after)) => (tenant, after),
            Some((NAMESPACE, after)) => (namespace, after),
            _ => ("{", &rest[start + 1..]),
        };
        out.push_str(value);
        rest = after;
    }
    out + rest
}

const TENANT: &str = "tenant.name";
const NAMESPACE: &str = "namespace";

/// The name in the placeholder that opens `text`, and what follows it.
fn placeholder(text: &str) -> Option<(&str, &str)> {
    let inside = text.strip_prefix("{{")?;
    let (name, after) = inside.split_at(inside.find(['{', '}'])?);
    Some((name.trim_ascii(), after.strip_prefix("}}")?))
}
