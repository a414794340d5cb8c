//! Tenantgate's serving certificates and client certificate checks.
