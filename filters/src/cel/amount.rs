//! Expressions that give a quantity, or a list of them.

use tenantgate_api::quantity::Quantity;

use super::{
    CelError, Variables,
    evaluate::{evaluate, salvage},
    paid, parse,
    tree::{Form, Macro, Node, Yields},
    value::Value,
};

/// The functions that can give a quantity or a list of them, beside those that can give anything.
const OF_QUANTITIES: [&str; 9] =
    ["quantity", "add", "sub", "+", "slice", "reverse", "flatten", "distinct", "sort"];

#[derive(Debug)]
pub struct Amount(Node);

impl Amount {
    /// As [`super::Expression::compile_within`].
    pub fn compile(
        source: &str,
        variables: &[&str],
        allowance: &mut usize,
    ) -> Result<Self, CelError> {
        let root = parse(source, variables, allowance)?;
        // No variable holds a quantity.
        match root.calls("quantity") && may_give_quantities(&root) {
            true => Ok(Self(root)),
            false => Err(CelError::NotQuantity),
        }
    }

    /// Beside a failure are the quantities of the items that did not fail. The cost is paid from
    /// `allowance`.
    pub fn quantities(
        &self,
        variables: &Variables,
        allowance: &mut usize,
    ) -> (Vec<Quantity>, Option<CelError>) {
        let (value, failure) = match paid(allowance, |budget| evaluate(&self.0, variables, budget))
        {
            Ok(Ok(value)) => (Some(value), None),
            Ok(Err(reason)) => {
                let rest = paid(allowance, |budget| salvage(&self.0, variables, budget));
                (rest.ok().and_then(Result::ok), Some(CelError::Failed(reason)))
            }
            Err(too_costly) => (None, Some(too_costly)),
        };

        let items = match &value {
            Some(Value::List(items)) => items,
            single => single.as_slice(),
        };
        // A list of the object's own has cost one step so far, however long it is.
        if let Err(too_costly) = paid(allowance, |budget| budget.spend(items.len())) {
            return (Vec::new(), Some(too_costly));
        }

        let found = Vec::from_iter(items.iter().filter_map(|item| match item {
            Value::Quantity(quantity) => Some(*quantity),
            _ => None,
        }));
        let misfit = (found.len() < items.len()).then_some(CelError::NotQuantity);
        (found, failure.or(misfit))
    }

    /// Whether it reads nothing of any variable but this field.
    pub fn reads_only(&self, field: &str) -> bool {
        super::Footprint::of_node(&self.0).is_within(field)
    }
}

/// False only where the form alone rules it out.
fn may_give_quantities(node: &Node) -> bool {
    match &node.form {
        _ if node.yields() == Yields::Bool => false,
        Form::Literal(_) | Form::Map(_) => false,
        Form::Conditional(parts) => parts[1..].iter().all(may_give_quantities),
        Form::Call(function, _) => {
            function.yields == Yields::Any || OF_QUANTITIES.contains(&function.name)
        }
        Form::Macro(expansion) if matches!(expansion.kind, Macro::ToList | Macro::Bind) => {
            may_give_quantities(&expansion.body)
        }
        _ => true,
    }
}
