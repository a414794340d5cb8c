//! A ConversionReview of `apiextensions.k8s.io/v1`, and its answer.

use serde::Deserialize;
use serde_json::{Value, json, value::RawValue};
use tenantgate_filters::versions::{self, NEW_API_VERSION, OLD_API_VERSION};

use crate::raw;

#[derive(Deserialize)]
struct Review<'a> {
    #[serde(borrow)]
    request: Request<'a>,
}

#[derive(Deserialize)]
struct Request<'a> {
    uid: String,
    #[serde(rename = "desiredAPIVersion")]
    wanted: String,
    #[serde(borrow)]
    objects: Vec<&'a RawValue>,
}

/// Fails for what is no review.
pub fn answer(review: &[u8]) -> serde_json::Result<Value> {
    let Request { uid, wanted, objects } = serde_json::from_slice::<Review>(review)?.request;
    let converted: Result<Vec<_>, _> = objects.iter().map(|it| convert(it, &wanted)).collect();
    let response = match converted {
        Ok(all) => json!({"uid": uid, "convertedObjects": all, "result": {"status": "Success"}}),
        Err(message) => json!({"uid": uid, "result": {"status": "Failure", "message": message}}),
    };
    let (version, kind) = ("apiextensions.k8s.io/v1", "ConversionReview");
    Ok(json!({"apiVersion": version, "kind": kind, "response": response}))
}

/// Without `managedFields`: the API server takes only labels and annotations from our metadata.
fn convert(object: &RawValue, wanted: &str) -> Result<Value, String> {
    let (tenant, is_whole) = match raw::decode(object) {
        Ok(tenant) => (tenant, true),
        // `spec.data` can be nested past any limit.
        Err(_) => (raw::salvage(object), false),
    };
    match (tenant["apiVersion"].as_str().unwrap_or_default(), wanted) {
        _ if tenant["kind"] != "Tenant" => Err("only Tenants are converted".into()),
        (NEW_API_VERSION, OLD_API_VERSION) if is_whole => Ok(versions::to_old(tenant)),
        (NEW_API_VERSION, OLD_API_VERSION) => Ok(versions::to_old_read_only(tenant)),
        _ if !is_whole => Err("the Tenant is nested too deeply".into()),
        (OLD_API_VERSION, NEW_API_VERSION) => versions::to_new(tenant).map(|it| it.tenant),
        (given, _) if given == wanted => Ok(tenant),
        (given, _) => Err(format!("there is no conversion from {given:?} to {wanted:?}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn response(object: &str, wanted: &str) -> Value {
        let request =
            format!(r#"{{"uid":"u","desiredAPIVersion":"{wanted}","objects":[{object}]}}"#);
        answer(format!(r#"{{"request":{request}}}"#).as_bytes()).unwrap()["response"].take()
    }

    #[test]
    fn a_tenant_that_is_nested_too_deeply_is_read_and_not_written() {
        let deep = format!("{}{}", "[".repeat(5000), "]".repeat(5000));
        let spec = json!({"data": "DEEP", "nodeSelector": {"a": "b"}});
        let tenant = json!({"apiVersion": NEW_API_VERSION, "kind": "Tenant", "spec": spec});
        let read = response(&tenant.to_string().replace(r#""DEEP""#, &deep), OLD_API_VERSION);
        let old = &read["convertedObjects"][0];
        assert_eq!(old["spec"], json!({"nodeSelector": {"a": "b"}}));
        let result = &response(&old.to_string(), NEW_API_VERSION)["result"];
        assert!(result["message"].as_str().unwrap().contains("use v1beta2"), "{result}");
    }

    #[test]
    fn what_is_no_tenant_of_a_known_version_fails() {
        assert!(answer(b"{}").is_err());
        for object in ["1", "{}", r#"{"apiVersion":"v9","kind":"Tenant"}"#] {
            assert_eq!(response(object, OLD_API_VERSION)["result"]["status"], "Failure");
        }
    }
}
