//! Reads a list's paging and revision parameters. The API server never sees them as they were sent,
//! so what it would refuse is refused here.

use tenantgate_filters::request::Query;

use crate::{status::Refusal, wire::continue_token::ContinueToken};

pub struct ListOptions {
    pub limit: Option<usize>,
    pub start: Option<ContinueToken>,
    /// The revision that the client insists on. Empty for the latest, which satisfies all others.
    pub revision: String,
}

impl ListOptions {
    pub fn parse(query: &Query) -> Result<Self, Refusal> {
        let limit = query.get("limit").map_or(Ok(0), |text| {
            let refusal = |_| Refusal::bad_request(format!("the limit {text:?} is not a number"));
            text.parse::<i64>().map_err(refusal)
        })?;
        // As on the API server, an informer's first list is never paged.
        let is_whole = query.get("resourceVersion") == Some("0") && query.get("continue").is_none();
        let limit = usize::try_from(limit).ok().filter(|limit| *limit > 0 && !is_whole);
        if query.has("sendInitialEvents") {
            return Err(Refusal::invalid("sendInitialEvents is for a watch, not a list"));
        }
        let start = query.get("continue").map(ContinueToken::decode).transpose();
        let start = start.map_err(Refusal::bad_request)?;
        let matching = query.get("resourceVersionMatch");
        let revision = match (&start, query.get("resourceVersion"), matching) {
            (Some(start), None | Some("0"), None) => &start.revision,
            (Some(_), _, None) => {
                return Err(Refusal::bad_request("resourceVersion cannot go with continue"));
            }
            (Some(_), _, Some(_)) => {
                return Err(Refusal::invalid("resourceVersionMatch cannot go with continue"));
            }
            (None, None, Some(_)) => {
                return Err(Refusal::invalid("resourceVersionMatch needs a resourceVersion"));
            }
            (None, Some(revision), Some("Exact")) => revision,
            // The API server reads a version with a limit as exact. That is how an informer that
            // pages lists again, and it would get the very revision that its watch was refused at.
            (None, _, None | Some("NotOlderThan")) => "",
            (None, _, Some(other)) => {
                let cause = format!("resourceVersionMatch is {other:?}, not Exact or NotOlderThan");
                return Err(Refusal::invalid(cause));
            }
        };
        Ok(Self { limit, revision: revision.to_owned(), start })
    }
}
