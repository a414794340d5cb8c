//! Writers of YAML and TOML that lay text out as Go's do, and charge for each piece of it.

pub mod toml;
pub mod yaml;
