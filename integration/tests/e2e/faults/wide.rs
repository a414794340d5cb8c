//! A view of more namespaces than one selector names, or than are read at once, is whole.

use super::*;
use crate::views::paging::{direct, pages};

#[test]
fn a_tenant_of_300_namespaces_lists_and_pages_in_the_api_servers_order() {
    Tenant::new("wide").namespace("a");
    // An owner with no roles, so that the namespaces cost no bindings.
    let (name, credential) = shared::token_user();
    let ours = Tenant::new("wide");
    ours.patch(json!({"owners": [{"kind": "User", "name": name, "clusterRoles": []}]}));
    allow_reading(&name, "", "configmaps");
    for number in 0..300 {
        // As names, `1` comes before `1-b`. As the namespaces of objects, it comes after.
        let namespace = format!("{}-{}{}", ours.name, number / 2, ["", "-b"][number % 2]);
        let metadata = json!({"name": namespace, "ownerReferences": [ours.owner_reference()]});
        create(NAMESPACES, json!({"metadata": metadata}));
        (0..[1, 2, 0][number % 3]).for_each(|n| drop(config_map(&namespace, &format!("c{n}"))));
    }

    let owner = shared::gate().actor(&credential);
    let made = format!("{CONFIG_MAPS}?{MADE}");
    for (path, limits) in [(&format!("{NAMESPACES}?"), &[67, 200, 203][..]), (&made, &[67])] {
        let expected = direct(path, &ours.name);
        assert_eq!(expected.len(), 300);
        wait_until("all are listed", || keys(&owner.get(path).json()) == expected);
        for &limit in limits {
            assert_eq!(pages(&owner, path, limit, String::new()), expected, "{limit} a page");
        }
    }
    let listed = owner.kubectl("get cm -A -l made --chunk-size 128 -o json").json();
    assert_eq!(keys(&listed), direct(&made, &ours.name));
}
