//! The body of a write, in any encoding or patch type: read as JSON, and changed in its own terms.
//!
//! What is sent on is always encoded again from what was read, with each key and field once, so
//! that the API server cannot read it differently from us.

mod difference;
mod patch;
mod protobuf;
mod schema;
pub mod shape;
#[cfg(test)]
mod tests;
mod whole;

use bytes::Bytes;
use http::{HeaderMap, HeaderValue, StatusCode, header::CONTENT_TYPE};
use serde_json::Value;
pub use tenantgate_filters::reading::Document;
use tenantgate_filters::{
    reading::{self, Fault, Reading, json},
    yaml,
};

use self::protobuf::Envelope;
use crate::status::Refusal;

const JSON: &str = "application/json";
const YAML: &str = "application/yaml";
const PROTOBUF: &str = "application/vnd.kubernetes.protobuf";
const APPLY: &str = "application/apply-patch+yaml";
const MERGE_PATCH: &str = "application/merge-patch+json";
const STRATEGIC_PATCH: &str = "application/strategic-merge-patch+json";
const JSON_PATCH: &str = "application/json-patch+json";

#[derive(Clone, Debug)]
pub struct WriteBody {
    form: Form,
    /// An array of objects for a JSON patch, else an object.
    content: Value,
    duplicates: Vec<String>,
}

#[derive(Clone, Debug)]
enum Form {
    Json,
    Protobuf(Envelope),
    Apply,
    MergePatch,
    StrategicPatch,
    JsonPatch,
}

/// The JSON patch that makes `after` of `before`.
pub fn json_patch(before: &Value, after: &Value) -> Vec<Value> {
    let [before, after] = [before, after].map(|object| difference::members(Some(object)));
    let mut operations = Vec::new();
    patch::operations::extend(&mut operations, before, after);
    operations
}

impl WriteBody {
    pub fn parse(headers: &HeaderMap, is_patch: bool, body: Bytes) -> Result<Self, Refusal> {
        Self::read(media_type(headers, is_patch)?, body)
            .map_err(|fault| Refusal::bad_request(format!("the body cannot be read: {fault}")))
    }

    pub fn is_apply(&self) -> bool {
        matches!(self.form, Form::Apply)
    }

    /// The object of a create, an update or an apply. In JSON and YAML it may lack `apiVersion` and
    /// `kind`, which the API server then takes from the path.
    pub fn object(&self) -> Option<&Value> {
        matches!(self.form, Form::Json | Form::Protobuf(_) | Form::Apply).then_some(&self.content)
    }

    /// The paths of keys that were sent twice, such as `spec.containers[0].name`. Only the last
    /// value is sent on, so `fieldValidation` has to be honoured for these by the caller.
    pub fn duplicate_fields(&self) -> &[String] {
        &self.duplicates
    }

    /// Whether this is a patch that could give its object the label. It errs towards yes.
    pub fn may_set_label(&self, key: &str) -> bool {
        let names_it = |labels: &Value| labels.get(key).is_some();
        let reaches_it = |operation: &Value| {
            let path = operation["path"].as_str().unwrap_or_default();
            let steps =
                path.split('/').skip(1).map(|step| step.replace("~1", "/").replace("~0", "~"));
            steps.zip(["metadata", "labels", key]).all(|(step, ours)| step == ours)
        };
        match (&self.form, &self.content) {
            (Form::JsonPatch, Value::Array(operations)) => operations.iter().any(reaches_it),
            (Form::MergePatch | Form::StrategicPatch, patch) => {
                names_it(&patch["metadata"]["labels"])
            }
            _ => false,
        }
    }

    /// A copy that gives `after` where this one gives `before`.
    ///
    /// For a whole object, `before` is [`Self::object`], perhaps with defaults filled in. For a
    /// patch it is the result of a dry run, and the copy is right only while the stored object
    /// stays as it was: pin it.
    pub fn amended(&self, before: &Value, after: &Value) -> Result<Self, Refusal> {
        self.amended_over(None, before, after)
    }

    /// As [`Self::amended`]. With the stored object, a merge patch that removes a whole map, as in
    /// `"labels": null`, can be made to keep some of it.
    pub fn amended_over(
        &self,
        stored: Option<&Value>,
        before: &Value,
        after: &Value,
    ) -> Result<Self, Refusal> {
        let mut amended = self.clone();
        if before != after {
            amended.amend(stored, before, after).map_err(|fault| self.cannot_carry(&fault))?;
        }
        Ok(amended)
    }

    /// A copy that succeeds only on this version of the object. It replaces a version that the
    /// caller sent, which the dry run has checked.
    pub fn pinned(&self, resource_version: &str, uid: Option<&str>) -> Result<Self, Refusal> {
        let mut pinned = self.clone();
        for (name, value) in [("resourceVersion", Some(resource_version)), ("uid", uid)] {
            if let Some(value) = value {
                pinned.set_metadata(name, value).map_err(|fault| self.cannot_carry(&fault))?;
            }
        }
        Ok(pinned)
    }

    /// The type of [`Self::encode`]'s bytes. An object in YAML goes on as JSON.
    pub fn content_type(&self) -> HeaderValue {
        HeaderValue::from_static(self.form.media_type())
    }

    pub fn encode(&self) -> Bytes {
        match &self.form {
            Form::Protobuf(envelope) => envelope.encode(),
            Form::Apply => yaml::write(&self.content).into(),
            _ => self.content.to_string().into(),
        }
    }

    fn read(media_type: &str, body: Bytes) -> Result<Self, Fault> {
        let mut reading = Reading::default();
        let (form, mut content) = match media_type {
            PROTOBUF => {
                let envelope = Envelope::parse(body)?;
                let object = envelope.to_json()?;
                (Form::Protobuf(envelope), object)
            }
            YAML => (Form::Json, yaml::read(&body, &mut reading)?),
            APPLY => (Form::Apply, yaml::read(&body, &mut reading)?),
            MERGE_PATCH => (Form::MergePatch, json::read(&body, &mut reading)?),
            STRATEGIC_PATCH => (Form::StrategicPatch, json::read(&body, &mut reading)?),
            JSON_PATCH => (Form::JsonPatch, json::read(&body, &mut reading)?),
            _ => (Form::Json, json::read(&body, &mut reading)?),
        };
        match (&form, &mut content) {
            (Form::JsonPatch, Value::Array(all)) if all.iter().all(Value::is_object) => {}
            (Form::JsonPatch, _) => return Err(Fault::new("it is not a list of operations")),
            (Form::Json, object @ Value::Object(_)) => whole::fill_null_strings(object),
            (_, Value::Object(_)) => {}
            _ => return Err(Fault::new("it is not an object")),
        }
        Ok(Self { form, content, duplicates: reading.into_duplicates() })
    }

    fn amend(&mut self, stored: Option<&Value>, from: &Value, to: &Value) -> Result<(), Fault> {
        let (Value::Object(before), Value::Object(after)) = (from, to) else {
            return Err(Fault::new("the result is not an object"));
        };
        let message = schema::Message::of_object(from);
        match (&mut self.form, &mut self.content) {
            (Form::Protobuf(envelope), object) => {
                let mut wanted = object.clone();
                whole::carry(&mut wanted, from, to);
                *object = envelope.rewrite(object, &wanted)?;
            }
            (Form::Apply, Value::Object(sent)) => patch::apply::extend(sent, from, after, message)?,
            (Form::MergePatch, Value::Object(sent)) => {
                patch::merge::extend(sent, stored, before, after)?;
            }
            (Form::StrategicPatch, Value::Object(sent)) => {
                patch::strategic::extend(sent, before, after, message);
            }
            (Form::JsonPatch, Value::Array(sent)) => patch::operations::extend(sent, before, after),
            (_, object) => whole::carry(object, from, to),
        }
        Ok(())
    }

    fn set_metadata(&mut self, name: &str, value: &str) -> Result<(), Fault> {
        match (&mut self.form, &mut self.content) {
            (_, Value::Array(sent)) => patch::operations::set_metadata(sent, name, value),
            (Form::Protobuf(envelope), object) => {
                let mut wanted = object.clone();
                whole::set_metadata(&mut wanted, name, value)?;
                *object = envelope.rewrite(object, &wanted)?;
            }
            (Form::StrategicPatch, sent) => patch::strategic::set_metadata(sent, name, value)?,
            (Form::MergePatch, sent) => patch::merge::set_metadata(sent, name, value)?,
            (_, object) => whole::set_metadata(object, name, value)?,
        }
        Ok(())
    }

    fn cannot_carry(&self, fault: &Fault) -> Refusal {
        let media_type = self.form.media_type();
        Refusal::bad_request(format!(
            "this {media_type} body cannot take a change that admission requires: {fault}"
        ))
    }
}

impl Form {
    fn media_type(&self) -> &'static str {
        match self {
            Self::Json => JSON,
            Self::Protobuf(_) => PROTOBUF,
            Self::Apply => APPLY,
            Self::MergePatch => MERGE_PATCH,
            Self::StrategicPatch => STRATEGIC_PATCH,
            Self::JsonPatch => JSON_PATCH,
        }
    }
}

fn media_type(headers: &HeaderMap, is_patch: bool) -> Result<&'static str, Refusal> {
    let declared = headers.get(CONTENT_TYPE).map(|value| value.to_str().unwrap_or("?"));
    let declared = declared.filter(|text| !text.is_empty()).unwrap_or(JSON);
    let declared = declared.split(';').next().unwrap_or_default().trim();
    let known: &[_] = match is_patch {
        true => &[APPLY, MERGE_PATCH, STRATEGIC_PATCH, JSON_PATCH],
        false => &[JSON, YAML, PROTOBUF],
    };
    known.iter().copied().find(|it| it.eq_ignore_ascii_case(declared)).ok_or_else(|| {
        let message = format!("the body is {declared:?}; accepted are {}", known.join(", "));
        Refusal::new(StatusCode::UNSUPPORTED_MEDIA_TYPE, "UnsupportedMediaType", message)
    })
}
