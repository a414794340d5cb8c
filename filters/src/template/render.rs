//! Runs a template's tree.

use std::mem;

use super::{
    Fault, MissingKey, Outcome,
    functions::Function,
    heap::{Heap, OBJECT_STEPS},
    tree::{Base, Block, Definition, Pipeline, Statement, Term, Tree},
    value::Value,
};
use crate::cel::excerpt;

/// Blocks and template calls within each other.
const MAX_DEPTH: usize = 100;

pub(super) fn render(
    tree: &Tree,
    data: &serde_json::Value,
    missing: MissingKey,
) -> Result<String, Fault> {
    // Declared first, so that it outlives every value.
    let mut heap = Heap::new();
    let data = settled(heap.import(data, 0).map_err(at(0))?);
    let mut run =
        Run { tree, missing, heap: &mut heap, slots: Vec::new(), depth: 0, out: String::new() };
    run.definition(0, &tree.main, &data)?;
    Ok(run.out)
}

struct Run<'a> {
    tree: &'a Tree,
    missing: MissingKey,
    heap: &'a mut Heap,
    slots: Vec<Value>,
    depth: usize,
    out: String,
}

#[derive(PartialEq)]
enum Flow {
    Next,
    Break,
    Continue,
}

impl Run<'_> {
    fn definition(
        &mut self,
        offset: usize,
        definition: &Definition,
        dot: &Value,
    ) -> Result<Flow, Fault> {
        self.heap.steps.spend(definition.slots).map_err(at(offset))?;
        let outer = mem::replace(&mut self.slots, vec![Value::Missing; definition.slots]);
        self.slots[0] = dot.clone();
        self.block(&definition.body, dot).inspect(|_| self.slots = outer)
    }

    fn block(&mut self, block: &Block, dot: &Value) -> Result<Flow, Fault> {
        for (offset, statement) in block {
            if self.depth == MAX_DEPTH {
                return Err((
                    *offset,
                    format!("blocks and templates run more than {MAX_DEPTH} deep"),
                ));
            }
            self.heap.steps.spend(1).map_err(at(*offset))?;
            self.depth += 1;
            let flow = self.statement(*offset, statement, dot)?;
            self.depth -= 1;
            if flow != Flow::Next {
                return Ok(flow);
            }
        }
        Ok(Flow::Next)
    }

    fn statement(
        &mut self,
        offset: usize,
        statement: &Statement,
        dot: &Value,
    ) -> Result<Flow, Fault> {
        match statement {
            Statement::Text(text) => self.write(offset, text),
            Statement::Action(pipeline) => self.action(offset, pipeline, dot),
            Statement::Choice { moves_dot, branches, otherwise } => {
                for (condition, body) in branches {
                    let value = self.pipeline(condition, dot)?;
                    if value.is_true() {
                        return self.block(body, if *moves_dot { &value } else { dot });
                    }
                }
                self.block(otherwise, dot)
            }
            Statement::Range { over, body, otherwise } => {
                if self.range(offset, over, body, dot)? {
                    Ok(Flow::Next)
                } else {
                    self.block(otherwise, dot)
                }
            }
            Statement::Template(name, data) => {
                self.heap.visit(name.len()).map_err(at(offset))?;
                let definition = self.tree.named.get(name);
                let definition = definition
                    .ok_or_else(|| (offset, format!("no template is named {}", excerpt(name))))?;
                let data =
                    data.as_ref().map_or(Ok(Value::Missing), |data| self.pipeline(data, dot))?;
                self.definition(offset, definition, &data)
            }
            Statement::Break => Ok(Flow::Break),
            Statement::Continue => Ok(Flow::Continue),
        }
    }

    fn write(&mut self, offset: usize, text: &str) -> Result<Flow, Fault> {
        self.heap.append(&mut self.out, text).map(|()| Flow::Next).map_err(at(offset))
    }

    fn action(&mut self, offset: usize, pipeline: &Pipeline, dot: &Value) -> Result<Flow, Fault> {
        let text = match self.pipeline(pipeline, dot)? {
            _ if !pipeline.targets.is_empty() => return Ok(Flow::Next),
            Value::Missing if self.missing == MissingKey::Blank => return Ok(Flow::Next),
            Value::Missing => "<no value>".into(),
            value => self.heap.show(&value).map_err(at(offset))?,
        };
        self.write(offset, &text)
    }

    /// Whether there was anything to range over.
    fn range(
        &mut self,
        offset: usize,
        over: &Pipeline,
        body: &Block,
        dot: &Value,
    ) -> Result<bool, Fault> {
        let source = self.pipeline(over, dot)?;
        let entries: Box<dyn Iterator<Item = (Value, Value)>> = match &source {
            Value::Missing => return Ok(false),
            Value::Int(count) if over.targets.len() < 2 => {
                Box::new((0..*count).map(|n| (Value::Nil, Value::Int(n))))
            }
            Value::List(list) => Box::new((0..).map(Value::Int).zip(list.iter().cloned())),
            Value::Dict(dict) => {
                let entries = self.heap.entries(dict).map_err(at(offset))?;
                Box::new(entries.into_iter().map(|(key, item)| (Value::Text(key), item)))
            }
            other => return Err((offset, format!("cannot range over {}", other.kind()))),
        };
        let mut ran = false;
        for (key, item) in entries {
            ran = true;
            self.heap.steps.spend(1).map_err(at(offset))?;
            for (slot, value) in over.targets.iter().rev().zip([item.clone(), key]) {
                self.slots[*slot] = value;
            }
            if self.block(body, &item)? == Flow::Break {
                break;
            }
        }
        Ok(ran)
    }

    fn pipeline(&mut self, pipeline: &Pipeline, dot: &Value) -> Result<Value, Fault> {
        let mut piped = None;
        for stage in &pipeline.stages {
            piped = Some(self.term(stage, dot, piped)?);
        }
        let value = piped.map_or(Value::Missing, settled);
        for slot in &pipeline.targets {
            self.slots[*slot] = value.clone();
        }
        Ok(value)
    }

    fn term(&mut self, term: &Term, dot: &Value, piped: Option<Value>) -> Result<Value, Fault> {
        self.heap.steps.spend(1).map_err(at(term.offset))?;
        let base = match &term.base {
            Base::Dot => dot.clone(),
            Base::Constant(json) => self.heap.import(json, 0).map_err(at(term.offset))?,
            Base::Variable(slot) => self.slots[*slot].clone(),
            Base::Group(inner) => self.pipeline(inner, dot)?,
            Base::Call(name, function, terms) => {
                let mut arguments = Vec::new();
                for term in terms {
                    let argument = self.term(term, dot, None)?;
                    if matches!((*name, argument.is_true()), ("and", false) | ("or", true)) {
                        return Ok(argument);
                    }
                    arguments.push(argument);
                }
                arguments.extend(piped);
                Function::call(function, arguments, self.heap)
                    .map_err(|why| (term.offset, format!("{name}: {why}")))?
            }
        };
        term.fields
            .iter()
            .try_fold(base, |value, name| self.field(&value, name))
            .map_err(at(term.offset))
    }

    fn field(&mut self, value: &Value, name: &str) -> Outcome {
        self.heap.visit(name.len())?;
        let found = match value {
            Value::Dict(dict) => dict.borrow().get(name).cloned(),
            Value::Object(object) => {
                self.heap.steps.spend(OBJECT_STEPS)?;
                let unknown = || format!("cannot read {} of {}", excerpt(name), object.type_name());
                Some(object.field(name).ok_or_else(unknown)?)
            }
            Value::Missing => None,
            Value::Nil if self.missing == MissingKey::Blank => None,
            Value::Nil => return Err(format!("cannot read {} of nil", excerpt(name))),
            other => return Err(format!("cannot read {} of {}", excerpt(name), other.kind())),
        };
        match (found, self.missing, value) {
            (Some(found), ..) => Ok(found),
            (None, MissingKey::Error, _) => {
                Err(format!("map has no entry for key {}", excerpt(name)))
            }
            (None, MissingKey::Zero, Value::Dict(_)) => Ok(Value::Nil),
            (None, ..) => Ok(Value::Missing),
        }
    }
}

/// As in Go, a nil that leaves a pipeline becomes no value.
fn settled(value: Value) -> Value {
    if let Value::Nil = value { Value::Missing } else { value }
}

fn at(offset: usize) -> impl Fn(String) -> Fault {
    move |reason| (offset, reason)
}
