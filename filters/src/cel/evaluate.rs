//! Walks an expression's tree, charging for every node and every turn of a loop.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    Outcome, Variables,
    budget::Budget,
    operators,
    tree::{Expansion, Form, Macro, Node},
    value::Value,
};

pub(super) fn evaluate(root: &Node, variables: &Variables, budget: &mut Budget) -> Outcome {
    Evaluation { variables, locals: Vec::new(), budget, skips_failures: false }.value(root)
}

/// What is left of a failed result once the items that fail are left out of its lists.
pub(super) fn salvage(root: &Node, variables: &Variables, budget: &mut Budget) -> Outcome {
    Evaluation { variables, locals: Vec::new(), budget, skips_failures: true }.value(root)
}

struct Evaluation<'a> {
    variables: &'a Variables,
    locals: Vec<Value>,
    budget: &'a mut Budget,
    skips_failures: bool,
}

/// A list's indices and items, or a map's keys and values.
type Entries<'a> = Box<dyn Iterator<Item = (Value, &'a Value)> + 'a>;

impl Evaluation<'_> {
    fn value(&mut self, node: &Node) -> Outcome {
        // A literal is free, as in Kubernetes: whatever holds it pays.
        self.budget.spend(usize::from(!matches!(node.form, Form::Literal(_))))?;
        match &node.form {
            Form::Literal(value) => Ok(value.clone()),
            Form::Variable(name) => {
                self.variables.0.get(name).cloned().ok_or_else(|| format!("{name} is not set"))
            }
            Form::Local(place) => {
                self.locals.get(*place).cloned().ok_or_else(|| "unbound variable".into())
            }
            Form::List(items) => self.list(items),
            Form::Map(entries) => self.map(entries),
            Form::Access(access, parts) => operators::access(
                *access,
                &self.value(&parts[0])?,
                &self.value(&parts[1])?,
                self.budget,
            ),
            Form::Logic { decisive, terms } => self.settle(*decisive, terms.iter(), Self::truth),
            Form::Conditional(parts) => {
                let branch = if self.truth(&parts[0])? { 1 } else { 2 };
                self.value(&parts[branch])
            }
            Form::Call(function, nodes) => {
                let mut arguments = Vec::with_capacity(nodes.len());
                for node in nodes {
                    // The fallback of an optional that has a value is never evaluated.
                    if let ("or" | "orValue", [Value::Optional(Some(_))]) =
                        (function.name, &arguments[..])
                    {
                        arguments.push(Value::Null);
                    } else {
                        arguments.push(self.value(node)?);
                    }
                }
                function.call(&arguments, self.budget)
            }
            Form::Macro(expansion) => self.expand(expansion),
        }
    }

    fn truth(&mut self, node: &Node) -> Outcome<bool> {
        truth(self.value(node)?)
    }

    /// A decisive term outweighs any failure, wherever it stands.
    fn settle<T>(
        &mut self,
        decisive: bool,
        terms: impl Iterator<Item = T>,
        judge: impl Fn(&mut Self, T) -> Outcome<bool>,
    ) -> Outcome {
        let mut failure = None;
        for term in terms {
            self.budget.spend(1)?;
            match judge(self, term) {
                Ok(verdict) if verdict == decisive => return Ok(Value::Bool(decisive)),
                Ok(_) => {}
                Err(reason) => failure = failure.or(Some(reason)),
            }
        }
        failure.map_or(Ok(Value::Bool(!decisive)), Err)
    }

    fn list(&mut self, items: &[(Node, bool)]) -> Outcome {
        self.budget.spend(items.len() / 10)?;
        let mut list = Vec::new();
        for (item, optional) in items {
            let element = self.element(item, *optional);
            list.extend(self.skipped(element)?);
        }
        Ok(Value::List(list.into()))
    }

    fn map(&mut self, entries: &[(Node, Node, bool)]) -> Outcome {
        self.budget.spend(entries.len())?;
        let mut map = BTreeMap::new();
        for (key, value, optional) in entries {
            let key = self.value(key)?.key(self.budget)?;
            if let Some(value) = self.element(value, *optional)?
                && map.insert(key, value).is_some()
            {
                return Err("a map repeats a key".into());
            }
        }
        Ok(Value::Map(Arc::new(map)))
    }

    fn element(&mut self, node: &Node, optional: bool) -> Outcome<Option<Value>> {
        match self.value(node)? {
            value if !optional => Ok(Some(value)),
            Value::Optional(inner) => Ok(inner.as_deref().cloned()),
            other => Err(format!("expected an optional, found {}", other.type_name())),
        }
    }

    fn expand(&mut self, expansion: &Expansion) -> Outcome {
        let Expansion { kind, pairs, body, .. } = expansion;
        let target = self.value(&expansion.target)?;
        let entries: Entries = match (kind, &target) {
            (Macro::Bind, _) => return self.with(&[target], body),
            (Macro::OptMap | Macro::OptFlatMap, Value::Optional(None)) => return Ok(target),
            (Macro::OptMap | Macro::OptFlatMap, Value::Optional(Some(inner))) => {
                let mapped = self.with(std::slice::from_ref(inner), body)?;
                return Ok(if *kind == Macro::OptMap {
                    Value::optional(Some(mapped))
                } else {
                    mapped
                });
            }
            (Macro::OptMap | Macro::OptFlatMap, _) => return Err("expected an optional".into()),
            (_, Value::List(items)) => Box::new((0..).map(Value::Int).zip(items.iter())),
            (_, Value::Map(map)) => Box::new(map.iter().map(|(key, value)| (key.value(), value))),
            (_, other) => return Err(format!("cannot iterate over {}", other.type_name())),
        };
        let bindings = entries.map(|(key, value)| match target {
            _ if *pairs => vec![key, value.clone()],
            Value::Map(_) => vec![key],
            _ => vec![value.clone()],
        });
        match kind {
            Macro::All | Macro::Exists => {
                self.settle(*kind == Macro::Exists, bindings, |this, bound| {
                    truth(this.with(&bound, body)?)
                })
            }
            _ => self.gather(expansion, bindings),
        }
    }

    fn gather(
        &mut self,
        expansion: &Expansion,
        bindings: impl Iterator<Item = Vec<Value>>,
    ) -> Outcome {
        let (mut list, mut map) = (Vec::new(), BTreeMap::new());
        for bound in bindings {
            self.budget.spend(1)?;
            let result = self.turn(expansion, &bound);
            let Some(result) = self.skipped(result)? else { continue };
            match expansion.kind {
                Macro::ToList => list.push(result),
                Macro::ToMap => drop(map.insert(bound[0].key(self.budget)?, result)),
                _ => list.extend(truth(result)?.then(|| bound[0].clone())),
            }
        }
        Ok(match expansion.kind {
            Macro::ExistsOne => Value::Bool(list.len() == 1),
            Macro::ToMap => Value::Map(Arc::new(map)),
            _ => Value::List(list.into()),
        })
    }

    /// `None` for an item that the macro's filter drops.
    fn turn(&mut self, expansion: &Expansion, bound: &[Value]) -> Outcome<Option<Value>> {
        if let Some(filter) = &expansion.filter
            && !truth(self.with(bound, filter)?)?
        {
            return Ok(None);
        }
        self.with(bound, &expansion.body).map(Some)
    }

    fn skipped(&self, item: Outcome<Option<Value>>) -> Outcome<Option<Value>> {
        if self.skips_failures { Ok(item.unwrap_or(None)) } else { item }
    }

    fn with(&mut self, bound: &[Value], body: &Node) -> Outcome {
        self.locals.extend_from_slice(bound);
        let outcome = self.value(body);
        self.locals.truncate(self.locals.len() - bound.len());
        outcome
    }
}

fn truth(value: Value) -> Outcome<bool> {
    match value {
        Value::Bool(verdict) => Ok(verdict),
        other => Err(format!("expected a bool, found {}", other.type_name())),
    }
}
