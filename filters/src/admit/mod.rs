//! Admission: whether a write may go ahead, and what it must carry. One module a guarded family.

pub mod namespace;
pub mod unenforced;
