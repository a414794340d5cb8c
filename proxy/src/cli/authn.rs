//! The flags of authentication, and the layers that they configure.

use std::{path::PathBuf, sync::Arc};

use clap::Args;
use tenantgate_controller::feed::Feed;

use crate::{
    authn::{Authenticate, ClientTrust, Impersonate, Method, TokenReviewer},
    authz::Authorizer,
};

#[derive(Args)]
#[command(next_help_heading = "Authentication")]
pub struct AuthnFlags {
    /// The CA of client certificates [default: the cluster's own]
    #[arg(long, value_name = "FILE")]
    pub client_ca_file: Option<PathBuf>,
}

pub struct AuthnLayers {
    pub authenticate: Authenticate,
    pub impersonate: Impersonate,
}

impl AuthnFlags {
    pub fn layers(
        &self,
        client: kube::Client,
        feed: Feed,
        authorizer: Arc<Authorizer>,
        trust: ClientTrust,
        skip_impersonation_review: bool,
    ) -> anyhow::Result<AuthnLayers> {
        Ok(AuthnLayers {
            authenticate: Authenticate {
                methods: vec![Method::TlsCertificate, Method::BearerToken],
                trust,
                tokens: TokenReviewer::new(client),
            },
            impersonate: Impersonate { feed, authorizer, skip_review: skip_impersonation_review },
        })
    }
}
