//! The words for `enforce.workloads.resources`: what each policy sets, and then what it checks.

use tenantgate_api::{Action, WorkloadRule};

use super::phrases::{Sentences, listed, verb};
use crate::{
    admit::workloads::{
        Targets,
        resources::{Place, Policies, Treatment},
    },
    rules::At,
};

pub(super) fn describe(action: Action, rule: &WorkloadRule, said: &mut Sentences) {
    let targets = Targets::new(&rule.targets);
    for ((list, name), treatment) in Policies::compile(rule, &At::default()).0 {
        let subject = format!("the {name} {list} in {}", places(&targets, &name));

        let demand = match treatment {
            Treatment::Preserve => {
                said.say(format!("Leaves {subject} alone, whatever earlier rules say"));
                continue;
            }
            Treatment::Default(value) => {
                said.say(format!("Sets {subject}, if it is missing: {value}"));
                continue;
            }
            Treatment::Remove => {
                said.say(format!("Removes {subject}"));
                "none".into()
            }
            Treatment::MatchRequest => {
                said.say(format!("Always sets {subject}: the request"));
                "the request".into()
            }
            Treatment::Ratio(ratio) => {
                let product = format!("{} times the request", ratio.to_f64());
                said.say(format!("Sets {subject}, if it is missing: {product}"));
                format!("at most {product}")
            }
        };

        said.say(match action {
            Action::Allow => format!("Allows as {subject}: {demand}"),
            _ => format!("{} as {subject}: anything but ({demand})", verb(action)),
        });
    }
}

fn places(targets: &Targets, name: &str) -> String {
    let of_kind = |kind| {
        let reached = Place::ALL.into_iter().filter(|it| it.is_reached(targets, kind, name));
        let fields = Vec::from_iter(reached.map(|place| match place {
            Place::Pod => "spec.resources",
            Place::Each(part) => part.field(),
        }));
        format!("the {} of {kind}s", fields.join(" and "))
    };
    listed(targets.kinds().into_iter().map(of_kind))
}
