//! What quotas need of the inline door, which sees how a write ends.

use http::StatusCode;
use serde_json::Value;
use tenantgate_controller::ledger::HeldShare;
use tenantgate_filters::{admit::fields::text, quota::native::mirror_name};

use super::{
    request::object_in,
    save::{Attempt, Stop},
};
use crate::{
    body::{self, Response},
    status::Refusal,
};

impl Attempt<'_> {
    /// The API server's dry run meets the ResourceQuota that mirrors a quota before we have judged
    /// the write. That knows only its namespace's figures, and lags, so the ledger is asked instead.
    pub(super) async fn trial_under_quotas(&mut self, sent: &Value) -> Result<Value, Stop> {
        let answer = match self.trial().await {
            Err(Stop::Answered(answer)) if answer.status() == StatusCode::FORBIDDEN => answer,
            outcome => return outcome,
        };
        let (head, content) = answer.into_parts();
        let content = body::read_answer(content).await?;
        let (judge, said) = (&self.door.judge, Refusal::of_status(head.status, &content).to_json());
        let said = said["message"].as_str().unwrap_or_default();
        let snapshot = &self.write.state.snapshot;
        let quotas = self.write.namespace.iter().flat_map(|it| snapshot.quotas_in(it));
        let mirrors: Vec<_> = quotas.filter_map(|quota| mirror_name(&quota.id)).collect();
        let is_exceeded = mirrors.iter().any(|it| said.contains(&format!("exceeded quota: {it},")));
        let unchanged = || Stop::Answered(Response::from_parts(head, body::full(content)).into());
        if !is_exceeded && !mirrors.iter().any(|it| said.contains(&format!("failed quota: {it}:")))
        {
            return Err(unchanged());
        }

        let mut findings = judge.validate(&mut self.case, Some(sent)).await?;
        // What it seems to lack, a LimitRange has supplied, so only the API server can measure it.
        if is_exceeded && findings.is_refused() {
            return Err(unchanged());
        }
        let shares = std::mem::take(&mut findings.shares);
        if !findings.is_refused()
            && let Some(violation) = judge.foresee_quotas(&self.case, sent, &shares).await?
        {
            findings.refuse(violation);
        }
        if findings.is_refused() {
            judge.conclude(&self.case, Some(sent), findings).await?;
        }
        self.trial().await
    }

    /// Frees the shares of a write that failed, and tells the ledger which object a create stored.
    /// The leader sees an update end by itself.
    pub(super) async fn settle_shares(
        &self,
        held: Vec<HeldShare>,
        response: Response,
    ) -> Result<Response, Refusal> {
        let ledger = &self.door.judge.ledger;
        if response.status().is_client_error() {
            ledger.release_shares(held).await;
            return Ok(response);
        }
        if held.is_empty() || self.case.old.is_some() || !response.status().is_success() {
            return Ok(response);
        }
        let (head, content) = response.into_parts();
        let content = body::read_answer(content).await?;
        if let Ok(Value::Object(created)) = object_in(&content)
            && let Some(metadata) = created.get("metadata")
            && let Some((name, uid)) = text(&metadata["name"]).zip(text(&metadata["uid"]))
        {
            ledger.identify(held, name, uid);
        }
        Ok(Response::from_parts(head, body::full(content)))
    }
}
