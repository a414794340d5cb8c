//! Keeps the labels and annotations of a Namespace, and of the objects in it.

use std::{
    collections::HashMap,
    sync::{Mutex, MutexGuard, PoisonError},
};

use kube::Client;
use serde_json::{Value, json};
use tenantgate_api::AdditionalMetadata;
use tenantgate_filters::{
    admit::{
        Context,
        metadata::{
            Section,
            upkeep::{Demands, Gifts, Kind, patch, settle},
        },
    },
    index::{NamespaceFacts, Snapshot},
    user::User,
};
use tokio::sync::OnceCell;

use super::{
    Outcome, is_left_alone,
    record::{Record, Records},
    requests::{Correction, Remote, in_time, resource},
    sweep::sweep,
};
use crate::{describe, install, raw::Form};

pub struct Metadata<'a> {
    client: Client,
    records: Records<'a>,
    /// For the audiences of rules.
    own_user: OnceCell<User>,
    done: Mutex<HashMap<String, Done>>,
}

/// What a namespace's objects were last brought in line with.
#[derive(PartialEq)]
struct Done {
    uid: String,
    demands: Demands,
    resyncs: u64,
}

impl<'a> Metadata<'a> {
    pub fn new(client: Client, own_namespace: &'a str) -> Self {
        let records = Records::new(client.clone(), own_namespace);
        Self { client, records, own_user: OnceCell::new(), done: Mutex::default() }
    }

    pub async fn reconcile(&self, snapshot: &Snapshot, name: &str, resyncs: u64) -> Outcome {
        let before = self.done().remove(name);
        let Some(namespace) = snapshot.namespace(name).filter(|_| !is_left_alone(snapshot, name))
        else {
            return Ok(None);
        };
        let user = self.own_user.get_or_try_init(|| in_time(install::own_identity(&self.client)));
        let user = user.await.map_err(|error| describe(&error))?;

        let NamespaceFacts { uid, labels, annotations, .. } = &**namespace;
        let seen =
            json!({"metadata": {"name": name, "labels": labels, "annotations": annotations}});
        let demands = Demands::of(namespace, user, snapshot);
        let is_right = demands.revise(&Kind::namespace(), &Gifts::new(), &seen) == seen;
        let mut done = Done { uid: uid.clone(), demands, resyncs };
        let has_nothing_to_give = is_right && done.demands.gifts(&Gifts::new()).is_empty();
        if (!is_right || before.as_ref() != Some(&done))
            && (!has_nothing_to_give || self.records.may_have(uid, snapshot, resyncs).await?)
        {
            let mut record = self.records.read(namespace).await?;
            if !(has_nothing_to_give && record.gifts().is_empty()) {
                let demands = self.correct(snapshot, namespace, user, &mut record).await?;
                let Some(demands) = demands else { return Ok(None) };
                done.demands = demands;
                let former = record.gifts();
                if before.as_ref() != Some(&done) {
                    sweep(&self.client, name, &done.demands, &former).await?;
                }
                record.keep(&done.demands.gifts(&former)).await?;
            }
        }
        let shown = shown(&done.demands);
        self.done().insert(name.into(), done);
        Ok(shown)
    }

    /// Corrects the Namespace itself, and returns what is then demanded, or `None` if it has gone
    /// or moved. It is read afresh: the index may not show yet what is to be taken back.
    async fn correct(
        &self,
        snapshot: &Snapshot,
        namespace: &NamespaceFacts,
        user: &User,
        record: &mut Record<'_>,
    ) -> Result<Option<Demands>, String> {
        let resource = resource("", "namespaces", None, &namespace.name);
        let remote =
            Remote { client: &self.client, kind: "Namespace", resource, form: Form::Metadata };
        let is_the_same = |stored: &Value| {
            let live = NamespaceFacts::from(&Context::metadata(stored));
            live.uid == namespace.uid && live.tenant == namespace.tenant && !live.terminating
        };
        let (mut latest, mut attempt) = (remote.get().await?, 0);
        while let Some(stored) = latest.filter(is_the_same) {
            let former = record.gifts();
            let (revised, demands) =
                settle(&stored, &former, user, snapshot).map_err(|error| error.to_string())?;
            // Recorded before it is given, so that a leader who dies in between loses nothing.
            record.keep(&(&former | &demands.gifts(&former))).await?;
            let Some(patch) = patch(&stored, &revised) else { return Ok(Some(demands)) };
            remote.pace(&mut attempt).await?;
            latest = remote.write(Correction::Merge(patch)).await?;
        }
        Ok(None)
    }

    fn done(&self) -> MutexGuard<'_, HashMap<String, Done>> {
        self.done.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn shown(demands: &Demands) -> Option<AdditionalMetadata> {
    let mut shown = AdditionalMetadata::default();
    for (key, value) in demands.kept(&Kind::namespace()) {
        match key.section {
            Section::Labels => shown.labels.insert(key.name, value),
            Section::Annotations => shown.annotations.insert(key.name, value),
        };
    }
    (shown != AdditionalMetadata::default()).then_some(shown)
}
