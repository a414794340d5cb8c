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

/// Anyone may ask, so the answer is bounded. etcd stores no object of this size.
const LARGEST_OBJECT: usize = 3 << 20;
const LARGEST_ANSWER: usize = 64 << 20;

/// JSON. Fails for what is no review.
pub fn answer(review: &[u8]) -> serde_json::Result<String> {
    let Request { uid, wanted, objects } = serde_json::from_slice::<Review>(review)?.request;
    let (all, result) = match convert_all(&objects, &wanted) {
        Ok(all) => (all.join(","), json!({"status": "Success"})),
        Err(message) => (String::new(), json!({"status": "Failure", "message": message})),
    };
    let response =
        format!(r#"{{"uid":{},"result":{result},"convertedObjects":[{all}]}}"#, json!(uid));
    Ok(format!(
        r#"{{"apiVersion":"apiextensions.k8s.io/v1","kind":"ConversionReview","response":{response}}}"#
    ))
}

/// One tree at a time: as text, an object takes a fraction of the memory.
fn convert_all(objects: &[&RawValue], wanted: &str) -> Result<Vec<String>, String> {
    let mut size = 0;
    let as_text = |object: &&RawValue| {
        if object.get().len() > LARGEST_OBJECT {
            return Err(format!("an object is over {LARGEST_OBJECT} bytes"));
        }
        let text = convert(object, wanted)?.to_string();
        size += text.len();
        match size > LARGEST_ANSWER {
            true => {
                Err(format!("the answer is over {LARGEST_ANSWER} bytes; list in smaller pages"))
            }
            false => Ok(text),
        }
    };
    objects.iter().map(as_text).collect()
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
        let text = answer(format!(r#"{{"request":{request}}}"#).as_bytes()).unwrap();
        text.parse::<Value>().unwrap()["response"].take()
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
        let text = "x".repeat(LARGEST_OBJECT);
        let huge = json!({"apiVersion": NEW_API_VERSION, "kind": "Tenant", "spec": {"data": text}});
        for object in ["1", "{}", r#"{"apiVersion":"v9","kind":"Tenant"}"#, &huge.to_string()] {
            assert_eq!(response(object, OLD_API_VERSION)["result"]["status"], "Failure");
        }
    }
}
