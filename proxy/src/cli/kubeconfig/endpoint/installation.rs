//! What the chart has installed, as far as the caller may read it.

use anyhow::bail;
use serde_json::Value;
use tenantgate_controller::objects;
use tenantgate_filters::request::Query;

use super::routes::{self, Way, items};
use crate::cli::kubeconfig::cluster::Cluster;

/// The chart's other labels follow its values.
const SERVER: &str = "app.kubernetes.io/component=server";
const GATEWAY_API: &str = "/apis/gateway.networking.k8s.io";

#[derive(Default)]
pub struct Installation {
    namespace: String,
    workload: Value,
    service: Value,
    addresses: Vec<(String, Way)>,
}

impl Installation {
    pub async fn read(namespace: &str, cluster: &Cluster) -> anyhow::Result<Self> {
        let list = async |api: &str, plural: &str, labels: &str| {
            let path = format!("{api}/namespaces/{namespace}/{plural}");
            let query = Query::default().with("labelSelector", labels);
            let listed = cluster.ask(objects::list(&cluster.client, &path, &query)).await?;
            anyhow::Ok(listed.found().unwrap_or_default())
        };

        let mut workloads = list("/apis/apps/v1", "deployments", SERVER).await?;
        workloads.extend(list("/apis/apps/v1", "daemonsets", SERVER).await?);
        workloads.retain(|it| {
            named(&it["spec"]["template"]["spec"]["containers"], "tenantgate").is_some()
        });
        if workloads.len() > 1 {
            bail!(
                "it is installed there more than once; pass --server and --certificate-authority"
            );
        }
        let Some(workload) = workloads.pop() else {
            return Ok(Self { namespace: namespace.into(), ..Self::default() });
        };

        let mut services = list("/api/v1", "services", SERVER).await?.into_iter();
        let pods = &workload["spec"]["selector"]["matchLabels"];
        let service =
            services.find(|it| it["spec"]["selector"] == *pods && proxy_port(it).is_some());
        let service = service.unwrap_or_default();

        let mut addresses = Vec::new();
        for version in ["v1", "v1alpha3", "v1alpha2"] {
            for route in list(&format!("{GATEWAY_API}/{version}"), "tlsroutes", "").await? {
                let gateways = gateways(&route, namespace, cluster).await?;
                addresses.extend(routes::of_tls_route(&route, &gateways, &service));
            }
        }
        for ingress in list("/apis/networking.k8s.io/v1", "ingresses", "").await? {
            addresses.extend(routes::of_ingress(&ingress, &service));
        }
        addresses
            .extend(proxy_port(&service).and_then(|port| routes::of_load_balancer(&service, port)));

        Ok(Self { namespace: namespace.into(), workload, service, addresses })
    }

    /// `None` for an address that no object in the cluster has.
    pub fn way_to(&self, url: &str) -> Option<Way> {
        let known = self.addresses.iter().filter(|(it, _)| it == url.trim_end_matches('/'));
        known.map(|(_, way)| *way).min()
    }

    /// The only address of the best way from outside the cluster.
    pub fn address(&self) -> anyhow::Result<(String, Way)> {
        let mut best = self.addresses.clone();
        best.retain(|(_, way)| !(self.is_plain() && *way == Way::LoadBalancer));
        let way = best.iter().map(|(_, way)| *way).min();
        best.retain(|it| Some(it.1) == way);
        best.sort();
        best.dedup();

        let within =
            self.service_name().zip(proxy_port(&self.service)).filter(|_| !self.is_plain());
        match (&best[..], within) {
            ([only], _) => Ok(only.clone()),
            ([], Some((name, port))) => bail!(
                "no TLSRoute, Ingress or load balancer gives the proxy an address; pass --server with the URL that its holder reaches, which in the cluster is https://{name}:{}",
                port["port"]
            ),
            ([], None) => bail!(
                "cannot find the proxy's address in the namespace {}; pass --server https://HOST:PORT, or the --proxy-namespace of the chart's release",
                self.namespace
            ),
            (several, _) => {
                let urls = Vec::from_iter(several.iter().map(|(url, _)| url.as_str()));
                bail!(
                    "the proxy has several addresses; pass --server with one of {}",
                    urls.join(", ")
                )
            }
        }
    }

    /// By which Pods reach it.
    pub fn service_name(&self) -> Option<String> {
        Some(format!("{}.{}.svc", self.service["metadata"]["name"].as_str()?, self.namespace))
    }

    pub fn is_plain(&self) -> bool {
        proxy_port(&self.service).is_some_and(|port| port["appProtocol"] == "http")
    }

    /// The Secret of a certificate that the proxy has not issued itself.
    pub fn mounted_secret(&self) -> Option<&str> {
        let volumes = &self.workload["spec"]["template"]["spec"]["volumes"];
        named(volumes, "proxy-tls")?["secret"]["secretName"].as_str()
    }
}

/// For each of a route's parents, its Gateway, or null.
async fn gateways(route: &Value, namespace: &str, cluster: &Cluster) -> anyhow::Result<Vec<Value>> {
    let mut gateways = Vec::new();
    for parent in items(&route["spec"]["parentRefs"]) {
        let namespace = parent["namespace"].as_str().unwrap_or(namespace);
        let path = format!("{GATEWAY_API}/v1/namespaces/{namespace}/gateways");
        let listed = cluster.ask(objects::list(&cluster.client, &path, &Query::default())).await?;
        let mut listed = listed.found().into_iter().flatten();
        gateways
            .push(listed.find(|it| it["metadata"]["name"] == parent["name"]).unwrap_or_default());
    }
    Ok(gateways)
}

fn proxy_port(service: &Value) -> Option<&Value> {
    named(&service["spec"]["ports"], "proxy")
}

fn named<'a>(list: &'a Value, name: &str) -> Option<&'a Value> {
    items(list).find(|it| it["name"] == name)
}
