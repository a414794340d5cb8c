//! The registration as a table.
