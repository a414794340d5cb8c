//! Paths and URLs, as text alone.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::{Function, Heap, Outcome, function};
use crate::template::value::{
    Entries,
    Value::{self, Bool, Dict, Text},
};

pub(super) const FUNCTIONS: &[Function] = &[
    function!("base pathBase osBase", "PATH: Its last element", _, [Text(path)] => {
        let last = path.rsplit('/').find(|part| !part.is_empty());
        Value::text(last.unwrap_or(if path.is_empty() { "." } else { "/" }))
    }),
    function!("dir pathDir osDir", "PATH: All but its last element", _, [Text(path)] => clean(path.trim_end_matches(|c| c != '/'))),
    function!("ext pathExt osExt", "PATH: Its extension, with the dot", _,
        [Text(path)] => Value::text(path.rfind(['.', '/']).map(|at| &path[at..]).filter(|end| end.starts_with('.')).unwrap_or_default())),
    function!("clean pathClean osClean", "PATH: The shortest equal path", _, [Text(path)] => clean(path)),
    function!("isAbs pathIsAbs osIsAbs", "PATH: Whether it starts with `/`", _, [Text(path)] => Bool(path.starts_with('/'))),
    function!("urlParse", "URL: A dict of `scheme`, `userinfo`, `host`, `hostname`, `path`, `query`, `fragment` and `opaque`", heap,
        [Text(url)] => parse(url, heap)?),
    function!("urlJoin", "DICT: The URL of such a dict", heap, [Dict(parts)] => join(&parts.borrow(), heap)?),
];

/// What Go escapes in a path, and in a fragment.
#[rustfmt::skip]
const PATH: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b'$').remove(b'&').remove(b'+')
    .remove(b',').remove(b'/').remove(b':').remove(b';').remove(b'=').remove(b'@');
const FRAGMENT: &AsciiSet = &PATH.remove(b'?').remove(b'!').remove(b'(').remove(b')').remove(b'*');
/// What would end the host or the user's name early, or is in no URL.
const AUTHORITY: &AsciiSet =
    &percent_encoding::CONTROLS.add(b' ').add(b'/').add(b'?').add(b'#').add(b'@').add(b'\\');

fn clean(path: &str) -> Value {
    let (is_absolute, mut kept) = (path.starts_with('/'), Vec::new());
    for part in path.split('/') {
        match part {
            "" | "." => {}
            ".." if kept.last().is_some_and(|last| *last != "..") => _ = kept.pop(),
            ".." if is_absolute => {}
            _ => kept.push(part),
        }
    }
    let lead = if is_absolute {
        "/"
    } else if kept.is_empty() {
        "."
    } else {
        ""
    };
    Value::text(lead.to_owned() + &kept.join("/"))
}

fn parse(url: &str, heap: &mut Heap) -> Outcome {
    let (rest, fragment) = url.split_once('#').unwrap_or((url, ""));
    let (rest, query) = rest.split_once('?').unwrap_or((rest, ""));
    let is_scheme = |text: &str| {
        text.starts_with(|c: char| c.is_ascii_alphabetic())
            && text.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
    };
    let (scheme, rest) = rest.split_once(':').filter(|(it, _)| is_scheme(it)).unwrap_or(("", rest));
    let (opaque, (authority, path)) = match rest.strip_prefix("//") {
        Some(rest) => ("", rest.split_at(rest.find('/').unwrap_or(rest.len()))),
        None if !scheme.is_empty() && !rest.starts_with('/') => (rest, ("", "")),
        None => ("", ("", rest)),
    };
    let (userinfo, host) = authority.rsplit_once('@').unwrap_or(("", authority));
    let (name, port) = host.rsplit_once(':').filter(|_| !host.ends_with(']')).unwrap_or((host, ""));
    if url.contains(char::is_control)
        || authority.contains([' ', '\\'])
        || !port.bytes().all(|byte| byte.is_ascii_digit())
    {
        return Err(format!("{} is not a URL", crate::cel::excerpt(url)));
    }
    let decode = |text| percent_decode_str(text).decode_utf8().map_err(|error| error.to_string());
    heap.bytes.spend(2 * url.len())?;
    let parts = [
        ("scheme", &*scheme.to_ascii_lowercase()),
        ("userinfo", userinfo),
        ("host", host),
        ("hostname", name.trim_matches(['[', ']'])),
        ("path", &decode(path)?),
        ("query", query),
        ("fragment", &decode(fragment)?),
        ("opaque", opaque),
    ];
    heap.dict(parts.map(|(key, text)| (key.into(), Value::text(text))))
}

fn join(parts: &Entries, heap: &mut Heap) -> Outcome {
    let mut part = |key: &str, escaped: Option<&'static AsciiSet>| match parts.get(key) {
        Some(Text(text)) => heap.visit(text.len()).map(|()| {
            escaped.map_or_else(|| text.to_string(), |set| utf8_percent_encode(text, set).collect())
        }),
        None => Ok(String::new()),
        Some(other) => Err(format!("{key} is a string, not {}", other.kind())),
    };
    let marked = |before: &str, text: String, after: &str| match text.is_empty() {
        true => text,
        false => format!("{before}{text}{after}"),
    };
    let (scheme, opaque) = (marked("", part("scheme", None)?, ":"), part("opaque", None)?);
    let authority =
        marked("", part("userinfo", Some(AUTHORITY))?, "@") + &part("host", Some(AUTHORITY))?;
    let path = part("path", Some(PATH))?;
    let middle = match () {
        () if !opaque.is_empty() => opaque,
        () if authority.is_empty() => marked(if scheme.is_empty() { "" } else { "//" }, path, ""),
        () if path.starts_with('/') => format!("//{authority}{path}"),
        () => format!("//{authority}{}", marked("/", path, "")),
    };
    let query = marked("?", part("query", None)?, "");
    let fragment = marked("#", part("fragment", Some(FRAGMENT))?, "");
    Ok(Value::text([scheme, middle, query, fragment].concat()))
}
