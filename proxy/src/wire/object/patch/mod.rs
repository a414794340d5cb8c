//! Extends each type of patch so that its result changes from `before` to `after`.

pub mod apply;
pub mod merge;
pub mod operations;
pub mod strategic;
