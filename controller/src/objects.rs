//! Reads any object as JSON, with our own rights, for admission to judge by.

use std::time::Duration;

use kube::Client;
use serde::de::DeserializeOwned;
use serde_json::{Value, value::RawValue};
use tenantgate_filters::{
    admit::{Excerpt, Lookup, TooLarge},
    request::{Query, Resource},
};

use crate::{raw, status_code};

/// A page is in memory before it is cut down, and a tenant chooses how large each object is.
const WHOLE_OBJECTS_A_PAGE: usize = 50;

/// `None` when there is no such object.
pub async fn get(client: &Client, path: &str) -> kube::Result<Option<Value>> {
    get_as(client, path, raw::Form::Whole).await
}

pub async fn exists(client: &Client, path: &str) -> kube::Result<bool> {
    Ok(get_as(client, path, raw::Form::Metadata).await?.is_some())
}

async fn get_as(client: &Client, path: &str, form: raw::Form) -> kube::Result<Option<Value>> {
    let request = raw::request(path, &Query::default(), form.accept())?;
    match client.request::<Box<RawValue>>(request).await {
        Ok(object) => raw::decode(&object).map(Some).map_err(kube::Error::SerdeError),
        // 400 is the answer to a name that no object can have.
        Err(error) if matches!(status_code(&error), Some(400 | 404)) => Ok(None),
        Err(error) => Err(error),
    }
}

/// Empty when there is no such API.
pub async fn list(client: &Client, path: &str, query: &Query) -> kube::Result<Vec<Value>> {
    match list_as(client, path, query).await {
        Err(error) if status_code(&error) == Some(404) => Ok(Vec::new()),
        listed => listed,
    }
}

/// Every object of a kind.
pub async fn all<K>(client: &Client) -> kube::Result<Vec<K>>
where
    K: kube::Resource<DynamicType = ()> + DeserializeOwned,
{
    list_as(client, &K::url_path(&(), None), &Query::default()).await
}

async fn list_as<T: DeserializeOwned>(
    client: &Client,
    path: &str,
    query: &Query,
) -> kube::Result<Vec<T>> {
    let items = raw::list(client, path, query, raw::Form::Whole).await?.items;
    items.iter().map(|item| raw::decode(item).map_err(kube::Error::SerdeError)).collect()
}

/// The answer to what the engine has asked for.
pub async fn look_up(
    client: &Client,
    lookup: &Lookup,
) -> kube::Result<Result<Vec<Value>, TooLarge>> {
    let Lookup { group, version, plural, namespace, name, excerpt } = lookup.clone();
    let (group, plural) = (group.into(), plural.into());
    let resource = Resource { group, version, plural, namespace, name, subresource: None };
    let objects = match resource.name.as_deref() {
        // A name that would not stay one path segment.
        Some("" | "." | "..") => Vec::new(),
        Some(name) if name.contains(['/', '%']) => Vec::new(),
        Some(_) => Vec::from_iter(get(client, &resource.object_path()).await?),
        None => {
            let path = resource.collection_path(resource.namespace.as_deref());
            if let Some(excerpt) = excerpt {
                let too_large = TooLarge { plural: lookup.plural, most_bytes: excerpt.most_bytes };
                return Ok(list_excerpt(client, &path, &excerpt).await?.ok_or(too_large));
            }
            list(client, &path, &Query::default()).await?
        }
    };
    Ok(Ok(objects))
}

/// Hands over each object of a list, and holds one page at a time. Each page may take `limit`.
pub async fn visit(
    client: &Client,
    path: &str,
    limit: Duration,
    mut visitor: impl FnMut(&RawValue),
) -> kube::Result<()> {
    let mut pages = raw::Pages::new(path, &Query::default(), raw::Form::Whole);
    while let Some(page) = raw::within(limit, pages.next(client)).await? {
        page.items.iter().for_each(|item| visitor(item));
    }
    Ok(())
}

/// Holds one page at a time. `None` once it has kept more than the excerpt allows.
async fn list_excerpt(
    client: &Client,
    path: &str,
    excerpt: &Excerpt,
) -> kube::Result<Option<Vec<Value>>> {
    let query = match &excerpt.labels {
        Some(labels) => Query::default().with("labelSelector", labels),
        None => Query::default(),
    };

    let mut pages = match excerpt.is_of_metadata() {
        true => raw::Pages::new(path, &query, raw::Form::Metadata),
        false => raw::Pages::new(path, &query, raw::Form::Whole).of_size(WHOLE_OBJECTS_A_PAGE),
    };

    let (mut kept, mut bytes) = (Vec::new(), 0);
    while let Some(page) = pages.next(client).await? {
        for item in page.items {
            let object = excerpt.of(&raw::decode(&item).map_err(kube::Error::SerdeError)?);
            bytes += object.to_string().len();
            if bytes > excerpt.most_bytes {
                return Ok(None);
            }
            kept.push(object);
        }
    }
    Ok(Some(kept))
}

#[cfg(test)]
mod tests {
    use std::convert::Infallible;

    use http::{Request, Response, header::ACCEPT};
    use kube::client::Body;
    use serde_json::json;

    use super::*;

    #[tokio::test]
    async fn an_excerpt_asks_for_little_keeps_less_and_stops_when_it_is_too_large() {
        // Each object is named after what was asked for.
        let echo = tower::service_fn(async |request: Request<Body>| {
            let name = format!("{} {:?}", request.uri(), request.headers()[ACCEPT]);
            let item = json!({"metadata": {"name": name, "annotations": {"large": "text"}}});
            let page = json!({"metadata": {}, "items": [item, item]}).to_string();
            Ok::<_, Infallible>(Response::new(Body::from(page.into_bytes())))
        });
        let client = Client::new(echo, "default");
        let excerpt =
            Excerpt { labels: Some("web".into()), fields: &["metadata.name"], most_bytes: 1000 };

        let kept = list_excerpt(&client, "/pods", &excerpt).await.unwrap().unwrap();
        let text = kept[0].to_string();
        assert!(text.contains("labelSelector=web") && text.contains("MetadataList"), "{text}");
        assert!(kept.len() == 2 && !text.contains("large"), "{text}");

        let whole = Excerpt { labels: None, fields: &["metadata.name", "spec"], ..excerpt };
        let kept = list_excerpt(&client, "/pods", &whole).await.unwrap().unwrap();
        assert!(kept[0].to_string().contains("limit=50 "), "{kept:?}");

        let small = Excerpt { most_bytes: text.len(), ..excerpt };
        assert_eq!(list_excerpt(&client, "/pods", &small).await.unwrap(), None);
    }
}
