//! What the writer of a Tenant should know although the write is valid: what the Tenant may not
//! have meant, and what its deletion takes with it.

pub mod deletion;
mod doubts;
mod facts;
mod mentions;
mod patterns;
#[cfg(test)]
mod tests;
pub(crate) mod wording;

pub use self::{
    doubts::{Advice, Doubt, Unchecked, warnings},
    facts::{Answer, Facts, Origin, Question},
};
