//! What replication needs of admission: to know who wrote a TenantResource.

mod authors;

pub use authors::Authors;
