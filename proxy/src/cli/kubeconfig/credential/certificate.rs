//! A client certificate, from a CertificateSigningRequest. The key never leaves this machine.

use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use base64::prelude::{BASE64_STANDARD, Engine};
use k8s_openapi::{api::certificates::v1::CertificateSigningRequest, jiff::Timestamp};
use kube::{
    Api, ResourceExt,
    api::{DeleteParams, PostParams},
};
use serde_json::{Value, json};
use tenantgate_certs::client::SigningRequest;
use tokio::{
    signal::unix::{SignalKind, signal},
    time::Instant,
};

use crate::cli::kubeconfig::{
    KubeconfigFlags,
    cluster::{Answer, Cluster},
    tell, warn,
};

const SIGNER: &str = "kubernetes.io/kube-apiserver-client";
const POLL: Duration = Duration::from_millis(250);

/// The kubeconfig's `user`, and when the certificate says that it ends.
pub async fn request(
    user: &str,
    groups: &[String],
    life: Duration,
    flags: &KubeconfigFlags,
    cluster: &Cluster,
) -> anyhow::Result<(Value, Timestamp)> {
    let request = SigningRequest::new(user, groups).context("cannot make a key")?;
    let object = serde_json::from_value(json!({
        "metadata": {"generateName": format!("tenantgate-{}-", flags.tenant)},
        "spec": {
            "request": BASE64_STANDARD.encode(request.pem()),
            "signerName": SIGNER,
            "usages": ["digital signature", "client auth"],
            "expirationSeconds": life.as_secs(),
        },
    }))?;

    // From here on a signal does not end the process before the request is deleted.
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let api = Api::<CertificateSigningRequest>::all(cluster.client.clone());
    let created = cluster.ask(api.create(&PostParams::default(), &object)).await?;
    let created = created.required("this cluster has no CertificateSigningRequests")?;

    let pending = Pending { name: created.name_any(), api, cluster };
    let chain = tokio::select! {
        chain = pending.see_through(created, flags) => chain,
        _ = interrupt.recv() => Err(anyhow!("interrupted")),
        _ = terminate.recv() => Err(anyhow!("terminated")),
    };
    pending.delete().await;

    let chain = chain?;
    let expires = request.expiry_of(&chain).context("what was issued cannot be used")?;
    let entry = json!({
        "client-certificate-data": BASE64_STANDARD.encode(chain),
        "client-key-data": BASE64_STANDARD.encode(request.key_pem()),
    });
    Ok((entry, expires.try_into()?))
}

struct Pending<'a> {
    name: String,
    api: Api<CertificateSigningRequest>,
    cluster: &'a Cluster,
}

#[derive(Debug, PartialEq)]
enum Stage {
    Unapproved,
    Approved,
    Issued(Vec<u8>),
}

impl Pending<'_> {
    /// Returns the certificate's chain.
    async fn see_through(
        &self,
        created: CertificateSigningRequest,
        flags: &KubeconfigFlags,
    ) -> anyhow::Result<Vec<u8>> {
        let name = &self.name;
        if !self.approve(created).await? {
            tell(&format!(
                "You may not approve the request, so it waits up to {:?} for an administrator to run:\n  kubectl certificate approve {name}",
                flags.wait
            ));
        }

        let (started, mut approved) = (Instant::now(), None);
        loop {
            let stored = self.cluster.ask(self.api.get(name)).await?;
            match stage(stored.required("somebody has deleted the request")?)? {
                Stage::Issued(chain) => return Ok(chain),
                Stage::Unapproved => {
                    ensure!(
                        started.elapsed() < flags.wait,
                        "nobody approved the request within --wait"
                    )
                }
                Stage::Approved => ensure!(
                    approved.get_or_insert_with(Instant::now).elapsed() < flags.timeout,
                    "the request was approved, but not signed within --timeout; a cluster that does not run the signer {SIGNER} needs --service-account or OIDC"
                ),
            }
            tokio::time::sleep(POLL).await;
        }
    }

    /// False if the caller may not.
    async fn approve(&self, mut request: CertificateSigningRequest) -> anyhow::Result<bool> {
        let approved = json!({
            "type": "Approved", "status": "True",
            "reason": "TenantgateKubeconfig", "message": "Approved by its requester",
        });
        request.status = Some(serde_json::from_value(json!({"conditions": [approved]}))?);

        let options = PostParams::default();
        let approval = async {
            match self.api.replace_subresource("approval", &self.name, &options, &request).await {
                // Somebody was quicker, and the request will tell what they decided.
                Err(kube::Error::Api(status)) if status.code == 409 => Ok(()),
                answer => answer.map(|_: CertificateSigningRequest| ()),
            }
        };
        Ok(!matches!(self.cluster.ask(approval).await?, Answer::Forbidden(_)))
    }

    async fn delete(&self) {
        let cause =
            match self.cluster.ask(self.api.delete(&self.name, &DeleteParams::default())).await {
                Ok(Answer::Found(_) | Answer::Missing) => return,
                Ok(Answer::Forbidden(cause)) => cause,
                Err(error) => error.to_string(),
            };
        warn(&format!(
            "the CertificateSigningRequest {} stays until Kubernetes collects it: {cause}",
            self.name
        ));
    }
}

fn stage(request: CertificateSigningRequest) -> anyhow::Result<Stage> {
    let status = request.status.unwrap_or_default();
    let condition = |kind: &str| {
        status.conditions.iter().flatten().find(|it| it.type_ == kind && it.status == "True")
    };

    for (kind, outcome) in [("Denied", "was denied"), ("Failed", "failed")] {
        if let Some(condition) = condition(kind) {
            let why = condition.message.as_ref().or(condition.reason.as_ref());
            bail!("the request {outcome}{}", why.map(|it| format!(": {it:?}")).unwrap_or_default());
        }
    }

    Ok(match status.certificate.clone().filter(|chain| !chain.0.is_empty()) {
        Some(chain) => Stage::Issued(chain.0),
        None if condition("Approved").is_some() => Stage::Approved,
        None => Stage::Unapproved,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_request_that_is_denied_or_has_failed_ends_the_wait() {
        let is = |kind| json!({"type": kind, "status": "True", "message": "why"});
        let table = [
            (json!({}), Ok(Stage::Unapproved)),
            (json!({"conditions": [is("Approved")]}), Ok(Stage::Approved)),
            (
                json!({"conditions": [is("Approved")], "certificate": "YQ=="}),
                Ok(Stage::Issued(b"a".into())),
            ),
            (json!({"conditions": [is("Denied")]}), Err(r#"the request was denied: "why""#)),
            (
                json!({"conditions": [is("Approved"), is("Failed")]}),
                Err(r#"the request failed: "why""#),
            ),
        ];
        for (status, expected) in table {
            let request = json!({"spec": {"request": "", "signerName": SIGNER}, "status": status});
            let found = stage(serde_json::from_value(request).unwrap());
            assert_eq!(found.map_err(|it| it.to_string()), expected.map_err(String::from));
        }
    }
}
