//! Admission. The files in `cases/` are one table, which runs through every door.

mod binder;
mod case;
pub mod door;
mod evictions;
mod mutated_pods;
mod network;
mod node_ports;
mod pod_defaults;
mod scheduling_defaults;
mod table;

/// A test for each file of cases.
macro_rules! tables {
    ($($name:ident),* $(,)?) => {$(
        #[test]
        fn $name() {
            table::run(stringify!($name), include_str!(concat!("admission/cases/", stringify!($name), ".yaml")));
        }
    )*};
}

tables! {
    classes,
    device_rules,
    disruption_budgets,
    external_ips,
    hostnames,
    lifecycle,
    listener_sets,
    metadata_options,
    metadata_rules,
    mutations,
    namespaces,
    network_policies,
    placement,
    profiles,
    promotion,
    quota_expressions,
    replications,
    resources,
    services,
    unbuilt,
    validation,
    volume_rules,
    volumes,
    workloads,
}
