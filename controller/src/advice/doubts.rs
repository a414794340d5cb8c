//! Answers the questions that a Tenant raises, with lists of metadata.

use std::collections::BTreeSet;

use futures::{StreamExt, stream};
use kube::Client;
use tenantgate_api::Tenant;
use tenantgate_filters::{
    admit::classes::KINDS,
    advice::{Advice, Answer, Doubt, Facts, Origin, Question},
    request::{Query, Resource},
};
use tokio::time::Instant;

use super::{READS_AT_ONCE, by};
use crate::{
    feed::State,
    raw::{self, Form, Pages},
    status_code,
};

const MOST_LISTS: usize = 32;
const PAGE_SIZE: usize = 500;
/// An older cluster has DeviceClasses and GatewayClasses only in a beta version.
const VERSIONS: [&str; 3] = ["v1", "v1beta2", "v1beta1"];

/// What is valid in the Tenant but probably wrong. What could not be checked is the last of them.
/// `is_new` says that no Tenant of its name is stored.
pub async fn doubts(
    client: &Client,
    mut facts: Facts<'_>,
    tenant: &Tenant,
    is_new: bool,
    deadline: Instant,
) -> Vec<Doubt> {
    let (mut asked, mut trouble) = (BTreeSet::new(), None);
    loop {
        let advice = Advice::on(tenant, is_new, &facts);
        let open = advice.questions.difference(&asked).take(MOST_LISTS - asked.len());
        let open: Vec<_> = open.cloned().collect();
        if open.is_empty() {
            return advice.give_up(trouble.as_deref().unwrap_or("there is too much to list"));
        }

        asked.extend(open.clone());
        let ask = |question| async move { (by(deadline, ask(client, &question)).await, question) };
        let mut answers = stream::iter(open).map(ask).buffer_unordered(READS_AT_ONCE);
        while let Some((answer, question)) = answers.next().await {
            match answer {
                Ok(answer) => facts.learn(question, answer),
                Err(cause) => trouble = Some(cause),
            }
        }
    }
}

/// The index shows what exists. It may lag behind a role or a class that was applied a moment before
/// the Tenant, so what it lacks is asked for.
pub fn indexed_facts(state: &State) -> Facts<'_> {
    let mut facts = Facts::new(&state.snapshot, Origin::Cluster);
    for kind in KINDS.into_iter().filter(|kind| !state.unsynced.contains(kind.plural)) {
        let classes = state.inventory.classes.get(kind.plural).into_iter().flatten();
        let objects = classes.map(|(name, labels)| (name.clone(), labels.clone())).collect();
        facts.learn(Question::classes(kind), Answer { objects, is_whole: false });
    }
    facts
}

async fn ask(client: &Client, question: &Question) -> kube::Result<Answer> {
    for version in VERSIONS {
        match list(client, question, version).await {
            Err(error) if status_code(&error) == Some(404) => {}
            answer => return answer,
        }
    }
    Ok(Answer { is_whole: true, ..Answer::default() })
}

async fn list(client: &Client, question: &Question, version: &str) -> kube::Result<Answer> {
    let resource = Resource {
        group: question.group.into(),
        version: version.into(),
        plural: question.plural.into(),
        ..Resource::default()
    };
    let path = resource.collection_path(question.namespace.as_deref());
    let query = Query::default().with("labelSelector", question.selector());
    let mut pages = Pages::new(&path, &query, Form::Metadata).of_size(question.most.min(PAGE_SIZE));

    let mut answer = Answer::default();
    while answer.objects.len() < question.most {
        let Some(page) = pages.next(client).await? else {
            return Ok(Answer { is_whole: true, ..answer });
        };
        for item in &page.items {
            let metadata = raw::decode_metadata(item).map_err(kube::Error::SerdeError)?;
            let name = metadata.name.unwrap_or_default();
            answer.objects.insert(name, metadata.labels.unwrap_or_default());
        }
    }
    Ok(answer)
}
