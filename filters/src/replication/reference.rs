//! Which objects a `namespacedItems` or `context` entry means for one target.

use tenantgate_api::{ObjectsReference, Selector, names::is_dns_label};

use super::{Labels, Replication, Target, manifest::check_name, target::compile};

#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// `None` is every namespace.
    pub namespace: Option<String>,
    pub name: Option<String>,
    pub selector: Selector,
    /// A copy loses these labels, or it would be selected in its turn.
    pub selector_keys: Vec<String>,
}

impl Selection {
    pub fn of(
        reference: &ObjectsReference,
        replication: &Replication,
        target: &Target,
    ) -> Result<Self, String> {
        let fill_in = |text: &str| target.fill_in(&text.replace("{{.namespace}}", "{{namespace}}"));
        // A placeholder that gives nothing must not turn one namespace or object into all of them.
        let given = |text: &str| (!text.is_empty()).then(|| fill_in(text));
        let namespace = given(&reference.namespace).or(replication.namespace().map(Into::into));
        if let Some(namespace) = namespace.as_ref().filter(|name| !is_dns_label(name)) {
            return Err(format!("{namespace:?} is not the name of a namespace"));
        }
        let name = given(&reference.name);
        name.as_deref().map(check_name).transpose()?;

        let mut selector = reference.selector.clone().unwrap_or_default();
        let (mut selector_keys, mut labels) = (Vec::new(), Labels::new());
        for (key, value) in selector.match_labels.iter().flatten() {
            selector_keys.push(fill_in(key));
            labels.insert(fill_in(key), fill_in(value));
        }
        selector.match_labels = Some(labels);
        for expression in selector.match_expressions.iter_mut().flatten() {
            expression.key = fill_in(&expression.key);
            expression.values.iter_mut().flatten().for_each(|value| *value = fill_in(value));
            if matches!(expression.operator.as_str(), "In" | "Exists") {
                selector_keys.push(expression.key.clone());
            }
        }
        Ok(Self { namespace, name, selector: compile("selector", Some(&selector))?, selector_keys })
    }

    pub fn selects(&self, namespace: &str, name: &str, labels: &Labels) -> bool {
        (namespace.is_empty() || self.namespace.as_ref().is_none_or(|wanted| wanted == namespace))
            && self.name.as_ref().is_none_or(|wanted| wanted == name)
            && self.selector.matches(labels)
    }
}
