//! The dry run of a patch shows node ports that the API server picked, and the real write gets
//! others. They are taken out again, so the mutating phase sees what a webhook would.

use std::collections::HashSet;

use serde_json::Value;
use tenantgate_filters::admit::{
    Family,
    services::{Services, node_ports},
};

use super::save::Attempt;
use crate::status::Refusal;

impl Attempt<'_> {
    /// `patched` without the node ports that neither the patch nor the stored Service gave it.
    ///
    /// A picked port may equal one that was given elsewhere, so each that stays is written into the
    /// patch, unless it is sure to be inherited. The port that is judged is then the one stored.
    pub(super) fn before_allocation(&mut self, patched: &Value) -> Result<Value, Refusal> {
        let demands_ports = (self.case.inspections.iter())
            .any(|it| it.family.name() == Services.name() && it.coverage.mutates);
        let Some(old) = self.case.old.as_ref().filter(|_| demands_ports) else {
            return Ok(patched.clone());
        };
        let mut given = HashSet::new();
        let patch = match self.content.object() {
            Some(apply) => apply.clone(),
            None => serde_json::from_slice(&self.content.encode()).map_err(Refusal::internal)?,
        };
        collect_node_ports(&patch, &mut given);
        collect_node_ports(&old["spec"]["ports"], &mut given);

        let asked = without(patched, |_, _, number| !given.contains(&number));
        let stored: HashSet<_> =
            node_ports::ports(old).map(|(_, port, number)| (&port["name"], number)).collect();
        let is_stored = |port: &Value, number| stored.contains(&(&port["name"], Some(number)));
        let at_risk: HashSet<_> =
            node_ports::omitted(Some(old), &without(&asked, |_, port, it| is_stored(port, it)))
                .into_iter()
                .collect();
        let unpinned =
            without(&asked, |index, port, it| !is_stored(port, it) || at_risk.contains(&index));
        self.content = self.content.amended_over(Some(old), &unpinned, &asked)?;
        Ok(asked)
    }
}

/// The Service without the node ports that `goes` picks by position, port and number.
fn without(service: &Value, goes: impl Fn(usize, &Value, i64) -> bool) -> Value {
    let mut stripped = service.clone();
    for (index, port, number) in node_ports::ports(service) {
        if number.is_some_and(|number| goes(index, port, number))
            && let Some(Value::Object(port)) = stripped.pointer_mut(&format!("/spec/ports/{index}"))
        {
            port.remove("nodePort");
        }
    }
    stripped
}

/// Every number that stands as a node port in a patch of any type.
fn collect_node_ports(value: &Value, found: &mut HashSet<i64>) {
    let is_operation = value["path"].as_str().is_some_and(|path| path.ends_with("/nodePort"));
    found.extend(value[if is_operation { "value" } else { "nodePort" }].as_i64());
    let fields = value.as_object().into_iter().flat_map(|fields| fields.values());
    for inner in fields.chain(value.as_array().into_iter().flatten()) {
        collect_node_ports(inner, found);
    }
}
