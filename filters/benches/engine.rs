//! Times both phases of the engine on one Pod, and prints each round's mean as JSON.
//! Its arguments are the number of rounds and the Pods in each.

use std::{
    error::Error,
    hint::black_box,
    sync::Arc,
    time::{Duration, Instant},
};

use serde_json::{Value, json};
use tenantgate_filters::{
    admit::{Engine, Findings, Lookups, Operation, Write, defaults, inspections},
    index::{DEFAULT_USER_GROUP, NamespaceFacts, Snapshot},
    request::Resource,
    user::{AUTHENTICATED, User},
    view::Standing,
    yaml,
};

fn main() -> Result<(), Box<dyn Error>> {
    // `cargo bench` adds a flag of its own.
    let mut numbers = std::env::args().skip(1).filter(|it| it != "--bench").map(|it| it.parse());
    let rounds: u32 = numbers.next().unwrap_or(Ok(5))?;
    let pods: u32 = numbers.next().unwrap_or(Ok(5000))?;

    let documents = yaml::documents(include_str!("engine.yaml"))?;
    let [tenant, namespace, mut pod] =
        <[Value; 3]>::try_from(documents).or(Err("three objects"))?;
    let mut snapshot = Snapshot::default();
    snapshot.set_tenant("orders", Some(Arc::new(serde_json::from_value(tenant)?)));
    let metadata = serde_json::from_value(namespace["metadata"].clone())?;
    snapshot.set_namespace(NAMESPACE, Some(NamespaceFacts::from(&metadata)));
    let resource = Resource {
        version: "v1".into(),
        plural: "pods".into(),
        namespace: Some(NAMESPACE.into()),
        ..Resource::default()
    };
    let groups = vec![DEFAULT_USER_GROUP.into(), AUTHENTICATED.into()];
    let user = User { name: "orders-owner".into(), groups, ..User::default() };
    defaults::fill_in(&resource, "Pod", &mut pod);
    defaults::fill_in_tolerations(&mut pod);
    let write = Write {
        operation: Operation::Create,
        resource: &resource,
        kind: "Pod",
        namespace: snapshot.namespace(NAMESPACE).map(|it| &**it),
        user: &user,
        standing: Standing::of(&user, &snapshot),
        by_controller: false,
        dry_run: false,
        old: None,
    };
    check_rules_apply(&write, &snapshot, &pod)?;

    let mut microseconds = Vec::new();
    for _ in 0..=rounds {
        let mut spent = Duration::ZERO;
        for _ in 0..pods {
            let mut object = pod.clone();
            let start = Instant::now();
            black_box(admit(&write, &snapshot, black_box(&mut object)));
            spent += start.elapsed();
        }
        microseconds.push(spent.as_secs_f64() * 1e6 / f64::from(pods));
    }
    // The first round warms up.
    println!("{}", json!({"microseconds": microseconds[1..]}));
    Ok(())
}

const NAMESPACE: &str = "orders-live";

fn admit(write: &Write<'_>, snapshot: &Snapshot, object: &mut Value) -> Findings {
    let inspections = inspections(&write.target(), write.namespace, snapshot);
    let engine =
        Engine { write, snapshot, lookups: &Lookups::default(), inspections: &inspections };
    let findings = engine.mutate(object);
    if findings.is_refused() { findings } else { engine.validate(Some(object)) }
}

/// An engine that skipped the rules would be fast.
fn check_rules_apply(write: &Write<'_>, snapshot: &Snapshot, pod: &Value) -> Result<(), String> {
    let mut good = pod.clone();
    let findings = admit(write, snapshot, &mut good);
    let spec = &good["spec"];
    if findings.is_refused() || spec["schedulerName"] != "packer" || spec["hostUsers"] != false {
        return Err(format!("the Pod was not mutated and admitted: {:?}", findings.violations));
    }
    let mut bad = pod.clone();
    bad["spec"]["nodeSelector"] = json!({"disk": "fast"});
    match admit(write, snapshot, &mut bad).is_refused() {
        true => Ok(()),
        false => Err("a Pod with a forbidden node selector was admitted".into()),
    }
}
