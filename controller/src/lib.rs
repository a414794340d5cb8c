//! Everything that Tenantgate does in the cluster under its own name.
