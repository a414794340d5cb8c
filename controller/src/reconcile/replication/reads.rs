//! Reads the sources and the context of one block, with the replication's own rights.

use std::{collections::HashSet, sync::Arc};

use moka::future::Cache;
use serde_json::{Map, Value, value::RawValue};
use tenantgate_api::{ObjectsReference, ResourceBlock};
use tenantgate_filters::{
    admit::Context,
    replication::{Inputs, Selection, Target},
    request::Query,
};

use super::{
    memory::{Read, Visit},
    objects::get,
    pass::Pass,
};
use crate::{
    describe,
    discovery::kinds::Kind,
    raw::{self, Form, Pages, in_time},
    status_code,
};

/// Of all that is read for one target.
const MOST_BYTES: usize = 16 << 20;
/// A wildcard is one for each kind.
const MOST_READS: usize = 512;
const SHARED_BYTES: u64 = 32 << 20;

/// What one pass has read, by path and query, since most targets read the same.
pub struct Answers(Cache<String, Result<Objects, Failure>>);

#[derive(Clone, Default)]
struct Objects {
    all: Arc<Vec<Value>>,
    places: Arc<HashSet<(String, String)>>,
    bytes: usize,
}

#[derive(Clone)]
struct Failure {
    is_forbidden: bool,
    cause: String,
}

pub struct Reader<'a> {
    pub pass: &'a Pass<'a>,
    pub target: &'a Target,
    pub visit: &'a mut Visit,
    pub bytes: usize,
}

impl Answers {
    pub fn new() -> Self {
        let weight = |_: &String, answer: &Result<Objects, Failure>| {
            u32::try_from(answer.as_ref().map_or(0, |it| it.bytes) + 256).unwrap_or(u32::MAX)
        };
        Self(Cache::builder().weigher(weight).max_capacity(SHARED_BYTES).build())
    }
}

impl Reader<'_> {
    pub async fn inputs(&mut self, position: usize, block: &ResourceBlock) -> Inputs {
        let mut inputs = Inputs::default();
        // A copy needs a namespace to go to.
        let references = block.namespaced_items.iter().filter(|_| self.target.namespace.is_some());
        for (entry, reference) in references.enumerate().collect::<Vec<_>>() {
            match self.read(reference, true).await {
                Ok((selection, lists)) => {
                    let source = |objects| (entry, selection.selector_keys.clone(), objects);
                    inputs.sources.extend(lists.into_iter().map(source));
                }
                Err(cause) => {
                    self.visit.problems.push(format!("item {position}/replica-{entry}: {cause}"));
                    if self.visit.problems.len() >= MOST_READS {
                        break;
                    }
                }
            }
        }
        if !block.generators.is_empty() {
            match self.context(block).await {
                Ok(context) => inputs.context = Some(context),
                Err(cause) => {
                    self.visit.problems.push(format!("context of block {position}: {cause}"))
                }
            }
        }
        inputs
    }

    async fn context(&mut self, block: &ResourceBlock) -> Result<Map<String, Value>, String> {
        let mut context = Map::new();
        let entries = block.context.as_ref().map_or(&[][..], |context| &context.resources);
        for (position, entry) in entries.iter().enumerate() {
            let (_, lists) = self.read(&entry.objects, false).await?;
            let index =
                if entry.index.is_empty() { position.to_string() } else { entry.index.clone() };
            context.insert(index, lists.iter().flat_map(|list| list.iter().cloned()).collect());
        }
        if let Some(namespace) = &self.target.namespace {
            let path = format!("/api/v1/namespaces/{}", namespace.name);
            let object = in_time(crate::objects::get(&self.pass.shared.client, &path)).await;
            let object = object.map_err(|error| describe(&error))?;
            context.insert("namespace".into(), object.ok_or("the namespace is gone")?);
        }
        Ok(context)
    }

    /// The objects of each kind that the reference means.
    async fn read(
        &mut self,
        reference: &ObjectsReference,
        is_to_copy: bool,
    ) -> Result<(Selection, Vec<Arc<Vec<Value>>>), String> {
        let Pass { shared, replication, state, inbox, memory, .. } = self.pass;
        let selection = Selection::of(reference, replication, self.target)?;
        let (is_wildcard, mut lists) = (reference.kind == "*", Vec::new());
        for kind in shared.kinds.matching(&reference.api_version, &reference.kind).await? {
            let namespace = selection.namespace.as_deref().filter(|_| kind.namespaced);
            let may_be_read = replication.reaches(namespace, &state.snapshot);
            if !kind.namespaced && (is_to_copy || !may_be_read) {
                if is_wildcard {
                    continue;
                }
                return Err(format!(
                    "cluster-scoped kind {}/{} is not allowed",
                    kind.api_version(),
                    kind.name
                ));
            } else if !may_be_read {
                return Err(format!(
                    "namespace {:?} is outside the Tenant",
                    namespace.unwrap_or_default()
                ));
            } else if kind.namespaced && namespace.is_none() && selection.name.is_some() {
                return Err(format!("a {} with a name needs a namespace", kind.name));
            }
            if self.visit.reads.len() >= MOST_READS {
                return Err(format!("one namespace or Tenant gets at most {MOST_READS} reads"));
            }
            shared.signals.subscribe(inbox, &kind, namespace.unwrap_or_default()).await;
            let key = format!(
                "{:?}",
                (&kind.resource, namespace, &selection.name, selection.selector.to_string())
            );
            let fetch = fetch(self.pass, &kind, namespace, &selection);
            let answer = self.pass.answers.0.get_with(key, Box::pin(fetch)).await;
            let earlier = || {
                let mut reads = memory.visit(self.target)?.reads.iter();
                Some(reads.find(|it| it.kind == kind && it.selection == selection)?.found.clone())
            };
            let found = answer
                .as_ref()
                .ok()
                .map(|it| it.places.clone())
                .or_else(earlier)
                .unwrap_or_default();
            // A wildcard passes over a forbidden kind, but not over one that it has drawn on.
            let may_be_skipped = is_wildcard && found.is_empty();
            self.visit.reads.push(Read { kind: kind.clone(), selection: selection.clone(), found });
            match answer {
                Ok(objects) => {
                    self.bytes += objects.bytes;
                    lists.push(objects.all);
                }
                Err(failure) if may_be_skipped && failure.is_forbidden => {
                    self.visit.unread.push(kind)
                }
                Err(failure) => return Err(failure.cause),
            }
            if self.bytes > MOST_BYTES {
                return Err(too_much());
            }
        }
        match &selection.name {
            Some(name) if !reference.optional && lists.iter().all(|list| list.is_empty()) => {
                Err(format!("{} {name:?} not found", reference.kind))
            }
            _ => Ok((selection, lists)),
        }
    }
}

async fn fetch(
    Pass { client, .. }: &Pass<'_>,
    kind: &Kind,
    namespace: Option<&str>,
    selection: &Selection,
) -> Result<Objects, Failure> {
    let mut items: Vec<Box<RawValue>> = Vec::new();
    let size = |items: &[Box<RawValue>]| items.iter().map(|it| it.get().len()).sum::<usize>();
    if let Some(name) = &selection.name {
        items.extend(
            get(client, &kind.object_path(namespace.unwrap_or_default(), name), false).await?,
        );
    } else {
        let path = kind.resource.collection_path(namespace);
        let query = Query::default().with("labelSelector", selection.selector.to_string());
        let mut pages = Pages::new(&path, &query, Form::Whole).of_size(50);
        while let Some(page) = in_time(pages.next(client)).await? {
            items.extend(page.items);
            if size(&items) > MOST_BYTES {
                return Err(Failure { is_forbidden: false, cause: too_much() });
            }
        }
    }
    let (mut all, mut places) = (Vec::new(), HashSet::new());
    for item in &items {
        let mut object: Map<String, Value> = raw::decode(item).map_err(kube::Error::SerdeError)?;
        // The items of a built-in kind's list do not say what they are.
        object.extend([
            ("apiVersion".into(), kind.api_version().into()),
            ("kind".into(), kind.name.clone().into()),
        ]);
        let object = Value::Object(object);
        let metadata = Context::metadata(&object);
        if selection.selector.matches(&metadata.labels.unwrap_or_default()) {
            places.insert((
                metadata.namespace.unwrap_or_default(),
                metadata.name.unwrap_or_default(),
            ));
            all.push(object);
        }
    }
    Ok(Objects { all: all.into(), places: places.into(), bytes: size(&items) })
}

fn too_much() -> String {
    format!("the objects to read for one namespace or Tenant are over {} MiB", MOST_BYTES >> 20)
}

impl From<kube::Error> for Failure {
    fn from(error: kube::Error) -> Self {
        Self { is_forbidden: status_code(&error) == Some(403), cause: describe(&error) }
    }
}
