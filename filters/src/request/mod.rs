//! Reads a request line the way kube-apiserver's authorizer does, and refuses one that could be
//! read two ways.

mod field_selector;
mod query;
#[cfg(test)]
mod tests;

use std::{borrow::Cow, fmt};

use http::Method;
pub use query::Query;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RequestInfo {
    pub verb: Verb,
    /// `None` for discovery, `/version` and other paths that name no resource.
    pub resource: Option<Resource>,
    pub query: Query,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Resource {
    pub group: String,
    pub version: String,
    pub plural: String,
    /// For a Namespace object, this is its own name.
    pub namespace: Option<String>,
    pub name: Option<String>,
    pub subresource: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Verb {
    Get,
    List,
    Watch,
    Create,
    Update,
    Patch,
    Delete,
    DeleteCollection,
    Proxy,
    /// An HTTP method that has no Kubernetes verb.
    Other,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum RequestError {
    #[error("the path must start with a slash")]
    Relative,
    #[error("the path segment {0:?} could be read two ways")]
    AmbiguousSegment(String),
    #[error("the query parameter {0:?} has a semicolon or a broken percent escape")]
    AmbiguousParameter(String),
    #[error("the query has more than {0} parameters")]
    TooManyParameters(usize),
    #[error("the path names the verb {0} but no resource")]
    VerbAlone(Verb),
    #[error("a path that starts with watch takes only GET")]
    WatchWrite,
}

impl RequestInfo {
    pub fn parse(method: &Method, path: &str, query: Option<&str>) -> Result<Self, RequestError> {
        let path = path.strip_prefix('/').ok_or(RequestError::Relative)?;
        let mut segments = Segments(path.split_terminator('/'));
        let mut verb = Verb::of(method);
        let resource = read_resource(&mut segments, &mut verb)?;

        // What follows a proxy subresource, and its query, is for the server behind it.
        if resource.as_ref().is_some_and(|named| named.subresource.as_deref() == Some("proxy")) {
            return Ok(Self { verb, resource, query: Query::default() });
        }
        while segments.next()?.is_some() {}
        let query = Query::parse(query.unwrap_or_default())?;
        let Some(mut resource) = resource else {
            return Ok(Self { verb, resource: None, query });
        };
        if resource.name.is_none() && verb == Verb::Get {
            verb = if query.flag("watch") { Verb::Watch } else { Verb::List };
            resource.name = query.get("fieldSelector").and_then(field_selector::selected_name);
        } else if resource.name.is_none() && verb == Verb::Delete {
            verb = Verb::DeleteCollection;
        }
        Ok(Self { verb, resource: Some(resource), query })
    }
}

impl Resource {
    pub fn is_namespaces(&self) -> bool {
        self.group.is_empty() && self.plural == "namespaces"
    }

    pub fn is_tenants(&self) -> bool {
        self.group == "capsule.clastix.io" && self.plural == "tenants"
    }

    /// The path of this resource's collection, in one namespace or across the cluster.
    pub fn collection_path(&self, namespace: Option<&str>) -> String {
        let mut path = self.discovery_path();
        if let Some(namespace) = namespace {
            path = format!("{path}/namespaces/{}", escape(namespace));
        }
        format!("{path}/{}", escape(&self.plural))
    }

    /// The path of the named object, without its subresource.
    pub fn object_path(&self) -> String {
        let name = escape(self.name.as_deref().unwrap_or_default());
        let namespace = self.namespace.as_deref().filter(|_| !self.is_namespaces());
        format!("{}/{name}", self.collection_path(namespace))
    }

    pub fn discovery_path(&self) -> String {
        match self.group.as_str() {
            "" => format!("/api/{}", escape(&self.version)),
            group => format!("/apis/{}/{}", escape(group), escape(&self.version)),
        }
    }

    /// `pods` or `deployments.apps`, as the API server's messages have it.
    pub fn qualified(&self) -> String {
        match self.group.as_str() {
            "" => self.plural.clone(),
            group => format!("{}.{group}", self.plural),
        }
    }
}

impl Verb {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Get => "get",
            Self::List => "list",
            Self::Watch => "watch",
            Self::Create => "create",
            Self::Update => "update",
            Self::Patch => "patch",
            Self::Delete => "delete",
            Self::DeleteCollection => "deletecollection",
            Self::Proxy => "proxy",
            Self::Other => "",
        }
    }

    fn of(method: &Method) -> Self {
        match *method {
            Method::GET | Method::HEAD => Self::Get,
            Method::POST => Self::Create,
            Method::PUT => Self::Update,
            Method::PATCH => Self::Patch,
            Method::DELETE => Self::Delete,
            _ => Self::Other,
        }
    }
}

impl fmt::Display for Verb {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

fn read_resource(
    segments: &mut Segments<'_>,
    verb: &mut Verb,
) -> Result<Option<Resource>, RequestError> {
    let group = match segments.next()?.as_deref() {
        Some("api") => Some(String::new()),
        Some("apis") => segments.next()?,
        _ => None,
    };
    let (Some(group), Some(version), Some(mut plural)) =
        (group, segments.next()?, segments.next()?)
    else {
        return Ok(None);
    };
    if plural == "watch" || plural == "proxy" {
        if plural == "watch" && *verb != Verb::Get {
            return Err(RequestError::WatchWrite);
        }
        *verb = if plural == "watch" { Verb::Watch } else { Verb::Proxy };
        plural = segments.next()?.ok_or(RequestError::VerbAlone(*verb))?;
    }

    let (mut name, mut subresource) = (segments.next()?, segments.next()?);
    let namespace = name.clone().filter(|_| plural == "namespaces");
    if namespace.is_some()
        && let Some(inner) = subresource.take_if(|next| next != "status" && next != "finalize")
    {
        (plural, name, subresource) = (inner, segments.next()?, segments.next()?);
    }
    let subresource = subresource.filter(|_| *verb != Verb::Proxy);
    Ok(Some(Resource { group, version, plural, namespace, name, subresource }))
}

/// Decoded path segments. One that a server could merge, drop or split is an error.
struct Segments<'a>(std::str::SplitTerminator<'a, char>);

impl Segments<'_> {
    fn next(&mut self) -> Result<Option<String>, RequestError> {
        let Some(raw) = self.0.next() else { return Ok(None) };
        percent_encoding::percent_decode_str(raw)
            .decode_utf8()
            .ok()
            .filter(|text| escapes_are_whole(raw) && !matches!(&**text, "" | "." | ".."))
            .filter(|text| !text.contains('/'))
            .map(|text| Some(Cow::into_owned(text)))
            .ok_or_else(|| RequestError::AmbiguousSegment(raw.into()))
    }
}

fn escapes_are_whole(raw: &str) -> bool {
    raw.split('%').skip(1).all(|rest| {
        rest.as_bytes().get(..2).is_some_and(|hex| hex.iter().all(u8::is_ascii_hexdigit))
    })
}

fn escape(segment: &str) -> percent_encoding::PercentEncode<'_> {
    const RESERVED: &percent_encoding::AsciiSet =
        &percent_encoding::NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    percent_encoding::utf8_percent_encode(segment, RESERVED)
}
