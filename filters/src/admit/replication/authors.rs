//! Stamps a TenantResource with its author: whoever last decided what it does.

use serde_json::Value;
use tenantgate_api::Tenant;

use crate::{
    admit::{
        Context, Coverage, Family, Findings, Hook, Violation,
        fields::{map_mut, text},
        validation::TENANT_RESOURCES,
    },
    authorship::{ANNOTATION, Stamp, Work},
    view::Standing,
};

pub struct Authors;

impl Family for Authors {
    fn name(&self) -> &'static str {
        "authors"
    }

    fn hook(&self) -> Hook {
        TENANT_RESOURCES.hook()
    }

    fn tenant_coverage(&self, _: &Tenant) -> Vec<Coverage> {
        vec![Coverage::of("capsule.clastix.io", "TenantResource").mutating(true)]
    }

    fn mutate(&self, context: &Context<'_>, object: &mut Value, findings: &mut Findings) {
        match decide(context, object) {
            Due::Stamp(stamp) => {
                map_mut(object, &["metadata", "annotations"])
                    .map(|annotations| annotations.insert(ANNOTATION.into(), stamp.into()));
            }
            Due::Foreign(name) => findings.warn(format!(
                "the annotation {ANNOTATION} names {name:?} but was not signed for this object, \
                 which therefore has no author; set it to \"me\" to lend it your own rights"
            )),
            Due::Nothing => {}
        }
    }

    fn guard(&self, context: &Context<'_>, new: Option<&Value>, findings: &mut Findings) {
        if new.is_some_and(|new| matches!(decide(context, new), Due::Stamp(_)))
            && !context.engine().exempts(self, new)
        {
            let field = format!("metadata.annotations[{ANNOTATION:?}]");
            let problem = "cannot record the author: the API server or another webhook changed \
                the object after it was signed; send it as a dry run shows it";
            findings.refuse(Violation::new("AdmissionDenied", "", &field, problem));
        }
    }
}

enum Due {
    Nothing,
    Stamp(String),
    /// An administrator brings the stamp of this other user, and it does not verify.
    Foreign(String),
}

fn decide(context: &Context<'_>, object: &Value) -> Due {
    let write = context.write;
    let read = |object| Work::of(&write.namespace?.name, object);
    // What cannot be read is refused by validation. `tenantgate check` has no key.
    let (Some(key), Some(work)) = (context.snapshot.signing_key(), read(object)) else {
        return Due::Nothing;
    };
    let (sent, stored) = (annotation(object), write.old.and_then(annotation));
    let claimed = sent.and_then(|sent| key.verify(sent, &work));
    let is_another = sent.is_some() && sent != stored;

    if let Some(before) = write.old.and_then(read).filter(|it| it.has_content_of(&work)) {
        let author = stored.and_then(|stored| key.verify(stored, &before));
        match (stored, author) {
            (_, author @ Some(_)) if author == claimed => return Due::Nothing,
            _ if is_another => {}
            (Some(stored), Some(_)) if key.verify(stored, &work).is_some() => {
                return Due::Stamp(stored.into());
            }
            // It was signed for a `generateName` that this write takes away.
            (_, Some(author)) => return Due::Stamp(key.sign(&author, &work)),
            (_, None) => return Due::Nothing,
        }
    }
    if write.standing == Standing::Exempt || write.by_controller {
        // A restore must not put an administrator's rights behind what a tenant wrote.
        match sent.and_then(Stamp::read).filter(|_| is_another) {
            Some(_) if claimed.is_some() => return Due::Nothing,
            Some(stamp) if stamp.name != write.user.name => return Due::Foreign(stamp.name),
            _ => {}
        }
    }
    let own = key.sign(write.user, &work);
    match claimed.is_some() && claimed == key.verify(&own, &work) {
        true => Due::Nothing,
        false => Due::Stamp(own),
    }
}

fn annotation(object: &Value) -> Option<&str> {
    text(&object["metadata"]["annotations"][ANNOTATION])
}
