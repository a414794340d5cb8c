//! A property over random layouts: a list, the union of its parts, and its pages joined are the same.

use std::collections::BTreeSet;

use fastrand::Rng;
use tenantgate_integration::TENANT_GROUP;

use super::*;
use crate::tenancy::{NAMESPACES, unique};

#[test]
fn a_list_is_the_union_of_its_parts_and_all_its_pages_joined() {
    for seed in 0..2 {
        println!("seed {seed}");
        let mut random = Rng::with_seed(seed);
        let layout = Layout::random(&mut random);
        for collection in [CONFIG_MAPS, NAMESPACES, NODES] {
            for actor in &layout.replicas {
                let path = format!("{collection}?{}", layout.selection());
                let expected = layout.expected(collection, &path);
                assert!(expected.len() > 1, "{collection}: {expected:?}");
                wait_until("the replica knows the layout", || {
                    keys(&actor.get(&path).json()) == expected
                });
            }
            let mut forms = ["application/json", TABLE, METADATA];
            random.shuffle(&mut forms);
            layout.check(collection, &layout.selection(), forms[0], &mut random);
            for accept in forms {
                layout.check(
                    collection,
                    &layout.query(collection, &mut random),
                    accept,
                    &mut random,
                );
            }
        }
        admin().request("DELETE", &format!("{NODES}?{}", layout.selection())).send().ok();
    }
}

const NODES: &str = "/api/v1/nodes";
const METADATA: &str = "application/json;as=PartialObjectMetadataList;v=v1;g=meta.k8s.io";
/// With `/` after them, as in a key of etcd, they sort in another order than alone.
const NAMES: [&str; 10] = ["a", "a-b", "a0", "a-0", "a--b", "a-b-c", "aa", "b", "b-a", "b0"];

struct Layout {
    /// Begins each name, and is the value of every object's label `layout`.
    stem: String,
    /// The user at each.
    replicas: [Actor; 2],
    /// The names of Namespaces and of Nodes alike.
    names: Vec<String>,
    /// Of the user's Tenants: those Namespaces, and the Nodes that they select.
    own: BTreeSet<String>,
    /// Where RBAC lets the user list ConfigMaps.
    readable: BTreeSet<String>,
}

impl Layout {
    fn random(random: &mut Rng) -> Self {
        let stem = unique("joined");
        // The user may read ConfigMaps in the first and not in the second. The third is a neighbour.
        let tenants = [Some(json!(["view"])), Some(json!([])), None].map(|roles| {
            let owners =
                roles.map(|roles| json!([{"kind": "User", "name": stem, "clusterRoles": roles}]));
            let pool = unique("pool");
            let spec = json!({"owners": owners, "nodeSelector": {"pool": pool}});
            (Tenant::builder("joined").spec(spec).create(), pool)
        });
        let mut names = NAMES.map(|name| format!("{stem}-{name}")).to_vec();
        random.shuffle(&mut names);
        let (mut own, mut readable) = (BTreeSet::new(), BTreeSet::new());
        for (index, name) in names.iter().enumerate() {
            let holder =
                [0, 0, 0, 1, 1, 2].get(index).copied().unwrap_or_else(|| random.usize(..3));
            let (tenant, pool) = &tenants[holder];
            let metadata = |name: &str, random: &mut Rng| {
                let labels =
                    json!({"layout": stem, "pool": pool, "size": random.usize(..3).to_string()});
                json!({"metadata": {"name": name, "labels": labels}})
            };
            create(NODES, metadata(name, random));
            let mut namespace = metadata(name, random);
            namespace["metadata"]["ownerReferences"] = json!([tenant.owner_reference()]);
            create(NAMESPACES, namespace);
            // The first is empty, and the second never is.
            let count = [0, 3].get(index).copied().unwrap_or_else(|| random.usize(..5));
            for object in random.choose_multiple(NAMES, count) {
                create(&in_namespace(name, "configmaps"), metadata(object, random));
            }
            let is_bound = holder == 1 && index != 3 && random.bool();
            if is_bound {
                bind(&stem, "view", Some(name));
            }
            own.extend((holder < 2).then(|| name.clone()));
            readable.extend((holder == 0 || is_bound).then(|| name.clone()));
        }
        let user = shared::control_plane().certificate(&stem, &[TENANT_GROUP]);
        let replicas = [shared::gate(), second_gate()].map(|gate| gate.actor(&user));
        for name in &readable {
            wait_until("the user is bound", || {
                replicas[0].get(&in_namespace(name, "configmaps")).result()
            });
        }
        Self { stem, replicas, names, own, readable }
    }

    fn selection(&self) -> String {
        format!("labelSelector=layout%3D{}", self.stem)
    }

    fn query(&self, collection: &str, random: &mut Rng) -> String {
        let labels = ["", ",size%3D0", ",size!%3D1", ",size+in+(1,2)", ",!absent", ",absent"];
        let (name, object) = (random.choice(&self.names).unwrap(), random.choice(NAMES).unwrap());
        let field = match collection {
            CONFIG_MAPS if random.bool() => ("name", object),
            CONFIG_MAPS => ("namespace", name.as_str()),
            _ => ("name", name.as_str()),
        };
        let fields = match random.choice([None, Some("!%3D"), Some("!%3D"), Some("%3D")]).unwrap() {
            Some(operator) => format!("&fieldSelector=metadata.{}{operator}{}", field.0, field.1),
            None => String::new(),
        };
        format!("{}{}{fields}", self.selection(), random.choice(labels).unwrap())
    }

    /// The administrator's list, in the API server's order, cut down to the user's view.
    fn expected(&self, collection: &str, path: &str) -> Vec<String> {
        let view = if collection == CONFIG_MAPS { &self.readable } else { &self.own };
        let mut all = keys(&admin().get(path).json());
        all.retain(|key| view.contains(key.split('/').next().unwrap()));
        all
    }

    fn check(&self, collection: &str, query: &str, accept: &str, random: &mut Rng) {
        let path = format!("{collection}?{query}");
        let expected = self.expected(collection, &path);
        let mut turns = self.replicas.iter().cycle().skip(random.usize(..2));
        let mut get =
            |path: &str| turns.next().unwrap().request("GET", path).header("Accept", accept).send();
        let whole = get(&path).ok().json();
        assert_eq!(keys(&whole), expected, "{path} as {accept}");

        // A part is the list of one namespace, or a cluster-scoped object that is asked for by name.
        let mut union = BTreeSet::new();
        for name in &self.names {
            let (part, refusal) = match collection {
                CONFIG_MAPS => (get(&in_namespace(name, &format!("configmaps?{query}"))), 403),
                _ if query == self.selection() => {
                    (self.replicas[0].get(&format!("{collection}/{name}")), 404)
                }
                _ => continue,
            };
            match part.status {
                200 if collection == CONFIG_MAPS => union.extend(keys(&part.json())),
                200 => union.extend([key(&part.json())]),
                _ => drop(part.expect_status(refusal)),
            }
        }
        if collection == CONFIG_MAPS || query == self.selection() {
            assert_eq!(
                union,
                BTreeSet::from_iter(expected.clone()),
                "the parts of {path} as {accept}"
            );
        }

        // The last size changes from page to page.
        let largest = expected.len() + 1;
        for size in [Some(1), Some(random.usize(1..=largest)), Some(expected.len().max(1)), None] {
            let (mut joined, mut token, mut versions) =
                (Vec::new(), String::new(), BTreeSet::new());
            for number in 0.. {
                let limit = size.unwrap_or_else(|| random.usize(1..=largest.min(4)));
                let page = get(&format!("{path}&limit={limit}&continue={token}")).ok().json();
                assert!(
                    keys(&page).len() <= limit && page["kind"] == whole["kind"],
                    "{path}: {page}"
                );
                assert!(number <= largest + NAMES.len(), "{path}: the pages do not end");
                joined.extend(keys(&page));
                versions.insert(page["metadata"]["resourceVersion"].to_string());
                let Some(next) = page["metadata"]["continue"].as_str() else { break };
                token = next.into();
            }
            assert_eq!(joined, expected, "{path} as {accept}, in pages of {size:?}");
            assert_eq!(versions.len(), 1, "{path}: the pages are of {versions:?}");
        }
    }
}
