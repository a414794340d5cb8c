//! What replication needs of admission: to know who wrote a TenantResource, and to keep tenant
//! users' hands off the copies.

mod authors;
mod copies;
#[cfg(test)]
mod tests;

pub use self::{authors::Authors, copies::Copies};
