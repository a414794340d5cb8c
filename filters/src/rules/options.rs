//! A Tenant's options, compiled: one field for each family that has any.

use tenantgate_api::Tenant;

use super::policy::OptionCompiler;

#[derive(Default)]
pub struct Options {}

impl Options {
    /// Each field is `compiler.of(&TheFamily, its_compile_function)`.
    pub(super) fn compile(_tenant: &Tenant, _compiler: &mut OptionCompiler<'_>) -> Self {
        Self {}
    }
}
