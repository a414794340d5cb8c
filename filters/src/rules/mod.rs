//! A Tenant's options and rules, compiled once per change, and what all rule families share:
//! matching, precedence, audiences and templates.
//!
//! Compiling is also validating: a Tenant is refused on write for exactly the faults found here.

mod audience;
mod fault;
mod matcher;
mod options;
mod policy;
mod render;
mod rule;
mod verdict;

pub use fault::{At, Fault};
pub use matcher::{Matcher, Pattern};
pub use options::Options;
pub use policy::{Broken, Effective, OptionCompiler, Policy};
pub(crate) use render::Templates;
pub use rule::{Conditions, Rule};
pub use verdict::{Applied, Candidate, decide, decide_lazily, enforced_by};
