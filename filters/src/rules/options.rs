//! A Tenant's options, compiled: one field for each family that has any.

use tenantgate_api::Tenant;

use super::policy::OptionCompiler;
use crate::admit::classes::ClassOptions;
use crate::admit::metadata::{self, NamespaceMetadata, PODS, SERVICES};
use crate::admit::workloads::{ImageOptions, Workloads};
use crate::admit::{
    hostnames::{self, HostnameOptions},
    services::{ServiceOptions, Services},
};

pub struct Options {
    pub classes: ClassOptions,
    pub images: ImageOptions,
    pub services: ServiceOptions,
    pub hostnames: HostnameOptions,
    pub namespace_metadata: metadata::NamespaceOptions,
    pub service_metadata: metadata::ObjectOptions,
    pub pod_metadata: metadata::ObjectOptions,
}

impl Options {
    /// Each field is `compiler.of(&TheFamily, its_compile_function)`.
    pub(super) fn compile(_tenant: &Tenant, compiler: &mut OptionCompiler<'_>) -> Self {
        Self {
            classes: ClassOptions::compile(compiler),
            images: compiler.of(&Workloads, ImageOptions::compile),
            services: compiler.of(&Services, ServiceOptions::compile),
            hostnames: compiler.of(&hostnames::INGRESSES, HostnameOptions::compile),
            namespace_metadata: compiler
                .of(&NamespaceMetadata, metadata::NamespaceOptions::compile),
            service_metadata: compiler.of(&SERVICES, |tenant, root| SERVICES.compile(tenant, root)),
            pod_metadata: compiler.of(&PODS, |tenant, root| PODS.compile(tenant, root)),
        }
    }
}
