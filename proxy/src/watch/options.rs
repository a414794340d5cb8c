//! Reads a watch's parameters. The API server never sees them, so what it would refuse is refused
//! here.

use std::time::Duration;

use tenantgate_filters::request::Query;

use crate::status::Refusal;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WatchOptions {
    pub from: From,
    pub bookmarks: bool,
    /// Whether the initial events are to end with an annotated bookmark.
    pub streams_list: bool,
    pub timeout: Option<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum From {
    Revision(u64),
    /// The latest revision also satisfies a client who asks for one that is not older than theirs.
    Latest {
        initial_events: bool,
    },
}

impl WatchOptions {
    pub fn parse(query: &Query) -> Result<Self, Refusal> {
        let initial = query.has("sendInitialEvents").then(|| query.flag("sendInitialEvents"));
        match (initial, query.get("resourceVersionMatch")) {
            (None, None) | (Some(_), Some("NotOlderThan")) => {}
            (None, Some(_)) => {
                return Err(Refusal::invalid(
                    "a watch takes resourceVersionMatch only with sendInitialEvents",
                ));
            }
            (Some(_), _) => {
                return Err(Refusal::invalid(
                    "sendInitialEvents needs resourceVersionMatch=NotOlderThan",
                ));
            }
        }
        let from = match (number::<u64>(query, "resourceVersion")?, initial) {
            (0, _) | (_, Some(true)) => From::Latest { initial_events: initial != Some(false) },
            (revision, _) => From::Revision(revision),
        };
        let seconds = number::<i64>(query, "timeoutSeconds")?;
        let timeout = (seconds != 0).then(|| Duration::from_secs(seconds.max(0).unsigned_abs()));
        let bookmarks = query.flag("allowWatchBookmarks");
        Ok(Self { from, bookmarks, streams_list: initial == Some(true), timeout })
    }
}

fn number<T: std::str::FromStr + Default>(query: &Query, name: &str) -> Result<T, Refusal> {
    query.get(name).map_or(Ok(T::default()), |text| {
        text.parse().map_err(|_| Refusal::bad_request(format!("{name} {text:?} is not a number")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_watch_starts_where_the_api_servers_would() {
        let latest = |initial_events| Ok(From::Latest { initial_events });
        let table = [
            ("", latest(true)),
            ("resourceVersion=0", latest(true)),
            ("resourceVersion=7", Ok(From::Revision(7))),
            ("resourceVersion=7&sendInitialEvents=true&@", latest(true)),
            ("resourceVersion=7&sendInitialEvents=false&@", Ok(From::Revision(7))),
            ("sendInitialEvents=false&@", latest(false)),
            ("sendInitialEvents=true", Err(422)),
            ("sendInitialEvents=true&resourceVersionMatch=Exact", Err(422)),
            ("resourceVersion=7&@", Err(422)),
            ("resourceVersion=-1", Err(400)),
            ("timeoutSeconds=soon", Err(400)),
        ];
        for (query, expected) in table {
            let text = query.replace('@', "resourceVersionMatch=NotOlderThan");
            let parsed = WatchOptions::parse(&Query::parse(&text).unwrap());
            assert_eq!(
                parsed.map(|it| it.from).map_err(|it| it.code().as_u16()),
                expected,
                "{text}"
            );
        }
    }
}
