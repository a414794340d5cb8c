//! The test control plane, the sandbox and the end-to-end tests.
