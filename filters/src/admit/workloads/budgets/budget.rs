//! One PodDisruptionBudget, read as Kubernetes reads it.

use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use serde::Deserialize;
use serde_json::Value;
use tenantgate_api::Selector;

use super::subject::{self, Labels};
use crate::admit::{Context, Excerpt, Found, Lookup, TooLarge, fields::text};

pub const GROUP: &str = "policy";
pub const KIND: &str = "PodDisruptionBudget";
pub const UNHEALTHY_POLICIES: [&str; 2] = ["IfHealthyBudget", "AlwaysAllow"];

/// In bytes. It is small, since every Pod that is created reads the list.
const LARGEST_LIST: usize = 2 * 1024 * 1024;

pub struct Budget<'a> {
    /// In the namespace's list, since names may be alike. `None` for the one that is written.
    pub position: Option<usize>,
    /// As messages name it.
    pub name: &'a str,
    /// `None` for a null one, which selects nothing. So does one that is not valid.
    pub selector: Result<Option<Selector>, String>,
    /// The most comparisons that [`Self::selects`] makes.
    pub cost: usize,
    object: &'a Value,
}

impl<'a> Budget<'a> {
    pub fn new(object: &'a Value) -> Self {
        let written = Option::<LabelSelector>::deserialize(&object["spec"]["selector"]);
        let cost = written.iter().flatten().map(|it| {
            it.match_labels.iter().flatten().count() + it.match_expressions.iter().flatten().count()
        });
        let cost = cost.sum::<usize>().max(1);

        let selector = written.map_err(|error| error.to_string()).and_then(|written| {
            written.as_ref().map(Selector::try_from).transpose().map_err(|error| error.to_string())
        });
        Self { position: None, name: subject::name(object), selector, cost, object }
    }

    /// Those of the write's namespace. One that is terminating still holds back evictions.
    pub fn look_up(context: &Context<'a>) -> Result<Vec<Self>, &'a TooLarge> {
        let fields = &["metadata.name", "metadata.generateName", "spec"];
        let Found::Objects(all) = context.look_up_excerpt(Lookup {
            group: GROUP,
            version: "v1".into(),
            plural: "poddisruptionbudgets",
            namespace: context.write.resource.namespace.clone(),
            name: None,
            excerpt: Some(Excerpt { labels: None, fields, most_bytes: LARGEST_LIST }),
        })?
        else {
            return Ok(Vec::new());
        };
        let listed = |(position, object)| Self { position: Some(position), ..Self::new(object) };
        Ok(all.iter().enumerate().map(listed).collect())
    }

    /// Manifests in the input of `tenantgate check` may have no name, and only their content tells
    /// them apart.
    pub fn is_same_as(&self, other: &Budget<'_>) -> bool {
        let names = [self.object, other.object].map(|it| text(&it["metadata"]["name"]));
        match names {
            [None, None] => self.name == other.name && self.object["spec"] == other.object["spec"],
            [own, others] => own == others,
        }
    }

    pub fn selects(&self, labels: &Labels) -> bool {
        matches!(&self.selector, Ok(Some(selector)) if selector.matches(labels))
    }

    pub fn unhealthy_policy(&self) -> &'a str {
        unhealthy_policy(self.object)
    }

    /// How many of `replicas`, all healthy, it lets go at once.
    pub fn evictable(&self, replicas: i64) -> Result<i64, String> {
        let amount = |field| {
            let value = Some(&self.object["spec"][field]).filter(|it| !it.is_null());
            let junk =
                || format!("its spec.{field} is neither a count nor a percentage up to 100%");
            value.map(|it| amount(it, replicas).ok_or_else(junk)).transpose()
        };

        let count = match (amount("minAvailable")?, amount("maxUnavailable")?) {
            (Some(_), Some(_)) => return Err("it has both minAvailable and maxUnavailable".into()),
            (Some(available), None) => replicas - available,
            (None, unavailable) => unavailable.unwrap_or(0),
        };
        Ok(count.min(replicas).max(0))
    }
}

pub fn unhealthy_policy(budget: &Value) -> &str {
    text(&budget["spec"]["unhealthyPodEvictionPolicy"]).unwrap_or(UNHEALTHY_POLICIES[0])
}

/// A percentage is rounded up.
fn amount(value: &Value, replicas: i64) -> Option<i64> {
    let Value::String(text) = value else { return value.as_i64().filter(|count| *count >= 0) };
    let digits = text.strip_suffix('%').filter(|it| it.bytes().all(|it| it.is_ascii_digit()))?;
    let percent = digits.parse::<u128>().ok().filter(|percent| *percent <= 100)?;
    (u128::try_from(replicas).ok()? * percent).div_ceil(100).try_into().ok()
}
