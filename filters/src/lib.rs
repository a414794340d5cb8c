//! Tenantgate's decisions, as pure functions.
