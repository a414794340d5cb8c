//! The parts of their variables that expressions can read. Converting an object costs more than
//! most evaluations, so the rest is left out.

use std::{borrow::Cow, collections::BTreeMap, sync::Arc};

use serde_json::Value as Json;

use super::{
    Expression, Variables,
    tree::{Form, Node},
    value::{Key, Value},
};

/// A tree of field names, whose first level is the variables.
#[derive(Clone, Debug, Default)]
pub struct Footprint {
    /// Whether this value is used for more than picking fields by literal names.
    is_whole: bool,
    fields: BTreeMap<Arc<str>, Self>,
}

impl Footprint {
    pub fn of<'a>(expressions: impl IntoIterator<Item = &'a Expression>) -> Self {
        let mut footprint = Self::default();
        expressions.into_iter().for_each(|it| footprint.include(&Self::of_node(&it.0)));
        footprint
    }

    pub(super) fn of_node(root: &Node) -> Self {
        let mut footprint = Self::default();
        footprint.add(root);
        footprint
    }

    /// Whether nothing is read of any variable but this field.
    pub fn is_within(&self, field: &str) -> bool {
        self.fields.values().all(|it| !it.is_whole && it.fields.keys().all(|name| **name == *field))
    }

    pub fn include(&mut self, other: &Self) {
        self.is_whole |= other.is_whole;
        for (name, field) in &other.fields {
            self.fields.entry(name.clone()).or_default().include(field);
        }
    }

    /// Whether anything at this path, which starts with a variable, can be read.
    pub fn touches(&self, path: &[&str]) -> bool {
        let Some((name, rest)) = path.split_first() else { return true };
        self.is_whole || self.fields.get(*name).is_some_and(|field| field.touches(rest))
    }

    /// For these expressions alone. `value_of` is asked only for the variables that they read.
    pub fn variables<'a>(&self, value_of: impl Fn(&str) -> Cow<'a, Json>) -> Variables {
        let variable =
            |(name, part): (&Arc<str>, &Self)| (name.to_string(), part.cut(&value_of(name), 0));
        Variables(self.fields.iter().map(variable).collect())
    }

    fn add(&mut self, node: &Node) {
        let Some(path) = literal_path(node) else {
            return node.form.parts().into_iter().for_each(|part| self.add(part));
        };
        let end = path.into_iter().fold(self, |it, name| it.fields.entry(name).or_default());
        end.is_whole = true;
    }

    fn cut(&self, json: &Json, depth: usize) -> Value {
        let Some(all) = json.as_object().filter(|_| !self.is_whole) else {
            return Value::from_json(json, depth);
        };
        let kept = self.fields.iter().filter_map(|(name, part)| {
            Some((Key::String(name.clone()), part.cut(all.get(&**name)?, depth + 1)))
        });
        Value::Map(Arc::new(kept.collect()))
    }
}

/// The variable and the fields of an expression such as `object.spec['name']`.
fn literal_path(node: &Node) -> Option<Vec<Arc<str>>> {
    match &node.form {
        Form::Variable(name) => Some(vec![name.as_str().into()]),
        Form::Access(_, parts) => {
            let Form::Literal(Value::String(key)) = &parts[1].form else { return None };
            let mut path = literal_path(&parts[0])?;
            path.push(key.clone());
            Some(path)
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn compile(source: &str) -> Expression {
        Expression::compile(source, &["object"]).unwrap()
    }

    #[test]
    fn what_is_left_out_changes_no_result_and_no_failure() {
        let spec = json!({"replicas": 3, "ratio": 0.5, "ports": [80, 443], "none": null});
        let object =
            json!({"metadata": {"name": "web", "labels": {"team/id": "shop"}}, "spec": spec});
        let sources = [
            "has(object.spec.replicas) && size(object.spec) == 4",
            "object.spec.replicas == 3 && 'ratio' in object.spec",
            "object.spec.replicas == 3 && object.spec['rat' + 'io'] == 0.5",
            "object.?spec.?ratio.orValue(0) == 0.5 && object.?spec.value().size() == 4",
            "cel.bind(it, object.metadata, it.name == object.metadata.name && size(it) == 2)",
            "[object][0].metadata.name == 'web' && has(object.spec)",
            "object.spec.ports.exists(port, port > object.spec.replicas * 100)",
            "object.metadata.labels[object.metadata.name] == ''",
            "has(object.spec.none) && !has(object.spec.none.deeper)",
            "object.spec.ports.first == 1",
            "object.spec.replicas.first == 1",
            "object.status.ready",
        ];
        for source in sources.into_iter().chain(include_str!("true.txt").lines()) {
            let expression = compile(source);
            let part = Footprint::of([&expression]).variables(|_| Cow::Borrowed(&object));
            let whole = Variables::default().with("object", &object);
            assert_eq!(expression.holds(&part), expression.holds(&whole), "{source}");
        }
    }

    #[test]
    fn a_field_is_touched_by_what_reads_it_its_parent_or_its_child() {
        for (source, expected) in [
            ("object.spec.tolerations == []", true),
            ("size(object.spec) > 0", true),
            ("object.spec.tolerations.first == 1", true),
            ("object.spec[object.kind] == 1", true),
            ("object.spec.hostUsers", false),
            ("true", false),
        ] {
            let mut footprint = Footprint::of([&compile("object.kind == ''")]);
            footprint.include(&Footprint::of([&compile(source)]));
            assert_eq!(footprint.touches(&["object", "spec", "tolerations"]), expected, "{source}");
        }
    }
}
