//! The tenant label on volumes.

use serde_json::{Value, json};

use super::Site;
use crate::shared;

pub const LABEL: &str = "/metadata/labels/capsule.clastix.io~1tenant";

/// Makes a volume and a claim that fit only each other, and returns the volume's path.
pub fn pair(site: &Site, suffix: &str, labels: Value) -> String {
    let name = format!("{}-{suffix}", site.namespace);
    let size = json!({"storage": "1Gi"});
    let spec = json!({"storageClassName": name, "accessModes": ["ReadWriteOnce"]});
    let mut volume = json!({"metadata": {"name": name, "labels": labels}, "spec": spec});
    volume["spec"]["capacity"] = size.clone();
    volume["spec"]["csi"] = json!({"driver": "disks.example", "volumeHandle": name});
    let path = site.create("/api/v1/persistentvolumes", volume);
    site.expect(&path, "/status/phase", json!("Available"));
    let mut claim = json!({"metadata": {"name": suffix}, "spec": spec});
    claim["spec"]["resources"] = json!({"requests": size});
    site.create(&site.path("/api/v1", "persistentvolumeclaims"), claim);
    site.expect(&path, "/spec/claimRef/name", json!(suffix));
    path
}

#[test]
fn only_an_unlabelled_volume_whose_claim_is_bound_gets_the_label() {
    let site = Site::new(shared::with_webhook(), json!({}));
    let (ours, theirs) = (json!(site.tenant.name), json!({"capsule.clastix.io/tenant": "other"}));
    // The binder reserves its volume, but its own write to the claim is refused.
    let unbound =
        json!([{"expression": "has(object.spec.volumeName) && object.metadata.name == 'refused'"}]);
    let entry =
        json!({"kinds": ["PersistentVolumeClaim"], "labels": {"never": {"required": true}}});
    let enforce = json!({"action": "allow", "conditions": unbound, "metadata": [entry]});
    site.change(json!({"rules": [{"enforce": enforce}]}));
    let refused = pair(&site, "refused", json!({}));
    site.expect(&refused, "/status/phase", json!("Bound"));
    let bound = pair(&site, "bound", json!({}));
    site.expect(&bound, LABEL, ours.clone());

    let relabelled = pair(&site, "relabelled", json!({}));
    site.expect(&relabelled, LABEL, ours.clone());
    site.merge(&relabelled, json!({"metadata": {"labels": theirs}}));
    site.merge(&bound, json!({"metadata": {"labels": null}}));
    site.expect(&bound, LABEL, ours);
    assert_eq!(site.read(&relabelled, LABEL), "other");
    assert_eq!(site.read(&refused, LABEL), Value::Null);
}
