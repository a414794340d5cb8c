//! Fetches what the engine looks up during one scan, so that a class is fetched once for all Pods.

use std::collections::BTreeMap;

use kube::Client;
use tenantgate_filters::{
    admit::{Lookup, Lookups, Rounds},
    impact::Verdict,
};

use super::Pace;
use crate::{describe, objects, raw};

/// Past it they are forgotten, so that memory does not grow with the namespaces.
const MOST_KEPT: usize = 512;

pub struct Answers<'a> {
    client: &'a Client,
    pace: Pace,
    lookups: Lookups,
    /// Not tried again for each object that needs them.
    failed: BTreeMap<Lookup, String>,
    kept: usize,
}

impl<'a> Answers<'a> {
    pub fn new(client: &'a Client, pace: Pace) -> Self {
        Self { client, pace, lookups: Lookups::default(), failed: BTreeMap::new(), kept: 0 }
    }

    /// Judges until nothing is left unanswered.
    pub async fn settle(&mut self, judge: impl Fn(&Lookups) -> Verdict) -> Result<Verdict, String> {
        // Each budget may select the same Pods by a selector of its own.
        self.lookups.forget_narrowed();
        if self.kept > MOST_KEPT {
            *self = Self::new(self.client, self.pace);
        }

        let mut rounds = Rounds::default();
        loop {
            let verdict = judge(&self.lookups);
            let wanted =
                rounds.wanted(&mut self.lookups).map_err(|it| format!("an object {it}"))?;
            let Some(wanted) = wanted else { return Ok(verdict) };
            for lookup in wanted {
                self.fetch(lookup).await?;
            }
        }
    }

    async fn fetch(&mut self, lookup: Lookup) -> Result<(), String> {
        if let Some(cause) = self.failed.get(&lookup) {
            return Err(cause.clone());
        }

        let found = raw::within(self.pace.patience, objects::look_up(self.client, &lookup)).await;
        self.kept += 1;
        self.pace.rest().await;
        // A list that is too large leaves a gap, as one that cannot be read does.
        let found = found.map_err(|error| describe(&error));
        match found.and_then(|answer| answer.map_err(|too_large| too_large.to_string())) {
            Ok(objects) => {
                self.lookups.answer(lookup, objects);
                Ok(())
            }
            Err(error) => {
                let cause = format!("cannot look up {}: {error}", lookup.plural);
                self.failed.insert(lookup, cause.clone());
                Err(cause)
            }
        }
    }
}
