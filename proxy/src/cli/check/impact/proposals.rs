//! The Tenants of the input, as the API server would store them.

use std::path::PathBuf;

use serde::Deserialize;
use tenantgate_api::Tenant;

use crate::cli::check::{
    input,
    manifest::CAPSULE,
    report::{Remark, Report},
    schema,
};

pub struct Proposals {
    pub tenants: Vec<Tenant>,
    /// How many objects of other kinds the input has.
    pub others: usize,
}

impl Proposals {
    /// What makes the input unusable goes into the errors of `report`.
    pub fn read(sources: &[PathBuf], report: &mut Report) -> Self {
        let all = input::read(sources, report);
        let (mut manifests, others): (Vec<_>, Vec<_>) =
            all.into_iter().partition(|it| it.is(CAPSULE, "Tenant"));
        schema::conform(&mut manifests, report);

        let mut proposals = Self { tenants: Vec::new(), others: others.len() };
        if !report.errors.is_empty() {
            return proposals;
        }
        if manifests.is_empty() {
            let problem = "the input has no Tenant; to judge other manifests, leave this flag out";
            report.errors.push(Remark::in_file("--cluster", problem));
        }

        for manifest in manifests {
            let is_known = |it: &Tenant| it.metadata.name.as_deref() == Some(manifest.name());
            let problem = match Tenant::deserialize(&manifest.object) {
                Err(error) => format!("it cannot be read: {error}"),
                Ok(_) if proposals.tenants.iter().any(is_known) => {
                    let name = manifest.name();
                    format!("the input has Tenant {name:?} already, and only one can count")
                }
                Ok(tenant) => {
                    proposals.tenants.push(tenant);
                    continue;
                }
            };
            report.errors.push(manifest.place.remark("", problem));
        }
        proposals
    }
}
