//! The capsule.clastix.io resource types and their schemas.
