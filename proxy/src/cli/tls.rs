//! Where the flags say that the serving certificate comes from.

use kube::Client;

use super::flags::Flags;
use crate::server::certificates::ServingSource;

pub fn serving_source(flags: &Flags, client: &Client) -> ServingSource {
    if let (Some(certificate), Some(key)) =
        (flags.ssl_cert_path.clone(), flags.ssl_key_path.clone())
    {
        return ServingSource::Files { certificate, key };
    }
    let namespace = flags.namespace.clone();
    let mut names: Vec<_> = ["localhost", "127.0.0.1", "::1"].map(String::from).into();
    for service in ["tenantgate", "capsule-proxy"] {
        names.extend(
            ["", ".cluster.local"].map(|domain| format!("{service}.{namespace}.svc{domain}")),
        );
    }
    names.extend(flags.additional_sans.iter().cloned());
    ServingSource::SelfIssued { client: client.clone(), namespace, names }
}
