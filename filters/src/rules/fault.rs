//! Collects what is wrong with a configuration, each fault with the path of its field.

use std::{cell::RefCell, fmt, rc::Rc};

use serde::de::DeserializeOwned;
use tenantgate_api::{Lenient, Open};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    path: Vec<Step>,
    pub problem: String,
}

const UNKNOWN: &str = "is not a field that this version enforces";

/// A place in the object that is being compiled. All places of one object share their faults.
#[derive(Clone, Default)]
pub struct At {
    path: Vec<Step>,
    faults: Rc<RefCell<Vec<Fault>>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
enum Step {
    Field(String),
    Key(String),
    Index(usize),
}

impl At {
    /// Runs `compile` at the root of an object, and returns its faults beside its result.
    pub fn collect<T>(compile: impl FnOnce(&Self) -> T) -> (T, Vec<Fault>) {
        let root = Self::default();
        (compile(&root), root.faults.take())
    }

    /// `name` may be several fields, joined by dots.
    #[must_use]
    pub fn field(&self, name: &str) -> Self {
        self.below(name.split('.').map(|name| Step::Field(name.into())))
    }

    #[must_use]
    pub fn key(&self, key: &str) -> Self {
        self.below([Step::Key(key.into())])
    }

    #[must_use]
    pub fn index(&self, index: usize) -> Self {
        self.below([Step::Index(index)])
    }

    pub fn fault(&self, problem: impl fmt::Display) {
        let fault = Fault { path: self.path.clone(), problem: problem.to_string() };
        self.faults.borrow_mut().push(fault);
    }

    /// The value, or else its error as a fault here.
    pub fn ok<T>(&self, result: Result<T, impl fmt::Display>) -> Option<T> {
        result.map_err(|error| self.fault(error)).ok()
    }

    /// Compiles each item of the list that is here, leaving out those that fail.
    pub fn each<'a, I, T>(
        &self,
        items: &'a [I],
        compile: impl Fn(&'a I, &Self) -> Option<T>,
    ) -> Vec<T> {
        items
            .iter()
            .enumerate()
            .filter_map(|(index, item)| compile(item, &self.index(index)))
            .collect()
    }

    /// The value that is here, or else a fault that says what is wrong with its type.
    pub fn read<'a, T: DeserializeOwned>(&self, field: &'a Lenient<T>) -> Option<&'a T> {
        if let Lenient::Malformed(value) = field {
            let cause = T::deserialize(value).err().map(|error| format!(": {error}"));
            self.fault(format!("cannot be read{}", cause.unwrap_or_default()));
        }
        field.get()
    }

    /// What is known of the object that is here. Each of its other fields is a fault.
    pub fn known<'a, T>(&self, object: &'a Open<T>) -> &'a T {
        self.unknown(object.unknown.keys());
        &object.known
    }

    /// A fault for each of these fields of the object that is here.
    pub fn unknown(&self, paths: impl IntoIterator<Item = impl AsRef<str>>) {
        for path in paths {
            self.field(path.as_ref()).fault(UNKNOWN);
        }
    }

    /// A fault if the list that is here has more than `most` items.
    pub fn at_most(&self, most: usize, length: usize) {
        if length > most {
            self.fault(format!("has {length} entries, and at most {most} are allowed"));
        }
    }

    /// How many faults the whole object has so far.
    pub(crate) fn fault_count(&self) -> usize {
        self.faults.borrow().len()
    }

    pub fn path(&self) -> String {
        show(&self.path)
    }

    /// Whether the fault is at this place, inside it, or at a place that holds it.
    pub(crate) fn overlaps(&self, fault: &Fault) -> bool {
        self.path.iter().zip(&fault.path).all(|pair| match pair {
            (Step::Field(ours) | Step::Key(ours), Step::Field(theirs) | Step::Key(theirs)) => {
                ours == theirs
            }
            (ours, theirs) => ours == theirs,
        })
    }

    fn below(&self, steps: impl IntoIterator<Item = Step>) -> Self {
        let mut below = self.clone();
        below.path.extend(steps);
        below
    }
}

impl Fault {
    /// Whether it is about a field's name, which no template in its value can put right.
    pub(crate) fn is_of_an_unknown_field(&self) -> bool {
        self.problem == UNKNOWN && !self.path().contains("{{")
    }

    pub fn path(&self) -> String {
        show(&self.path)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.path(), self.problem)
    }
}

fn show(path: &[Step]) -> String {
    let steps = path.iter().map(|step| match step {
        Step::Field(name) => format!(".{name}"),
        Step::Key(key) => format!("[{key:?}]"),
        Step::Index(index) => format!("[{index}]"),
    });
    steps.collect::<String>().trim_start_matches('.').into()
}
