//! Prepares a control plane's keys and flags, and starts its components in order.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;
use rcgen::KeyPair;

use super::{ControlPlane, components};
use crate::port::retry_lost_race;
use crate::process::Process;
use crate::scratch::Scratch;
use crate::{Actor, AssetSources, Assets, Authority, Credential, Endpoint, Port, Tool};

#[derive(Clone, Debug, Default)]
pub struct ControlPlaneBuilder {
    /// Each user with their groups, joined by commas.
    token_users: Vec<(String, String)>,
    api_server_flags: Vec<String>,
}

impl ControlPlaneBuilder {
    /// Declares a user of the static token file, which the API server reads only at start-up.
    pub fn token_user(mut self, user: &str, groups: &[&str]) -> Self {
        self.token_users.push((user.to_owned(), groups.join(",")));
        self
    }

    /// Adds a `--name=value` after the launcher's own flags.
    pub fn api_server_flag(mut self, flag: impl Into<String>) -> Self {
        self.api_server_flags.push(flag.into());
        self
    }

    pub fn start(self) -> Result<ControlPlane> {
        let assets = AssetSources::from_env()?.resolve()?;
        let builder = self.token_user(ADMIN, &[MASTERS]);
        retry_lost_race(|| builder.attempt(&assets))
    }

    fn attempt(&self, assets: &Assets) -> Result<ControlPlane> {
        let scratch = Arc::new(Scratch::new()?);
        let (server_ca, client_ca) = (Authority::new("server-ca")?, Authority::new("client-ca")?);
        write_keys(&scratch, &server_ca, &client_ca)?;
        let tokens = self.write_tokens(&scratch)?;

        let [etcd_port, peer_port, port] = [Port::reserve()?, Port::reserve()?, Port::reserve()?];
        let endpoint = Endpoint {
            address: port.address(),
            ca_pem: server_ca.certificate_pem().to_owned(),
            log: Process::log_path(&scratch, Tool::ApiServer.name()),
            assets: assets.clone(),
            scratch,
        };
        let admin = Actor::new(&endpoint, &client_ca.client(ADMIN, &[MASTERS])?)?;
        let admin_by_token = Actor::new(&endpoint, &Credential::token(&tokens[ADMIN]))?;
        let manager = client_ca.client("system:kube-controller-manager", &[MASTERS])?;
        let mut api_server_flags = vec![
            format!("--etcd-servers=http://{}", etcd_port.address()),
            format!("--secure-port={}", port.number()),
        ];
        api_server_flags.extend_from_slice(&self.api_server_flags);

        let etcd = components::etcd(&endpoint, &etcd_port, &peer_port)?;
        let api_server = components::api_server(&admin, &api_server_flags)?;
        let controller_manager = components::controller_manager(&Actor::new(&endpoint, &manager)?)?;
        Ok(ControlPlane {
            controller_manager,
            api_server,
            etcd,
            api_server_flags,
            client_ca,
            tokens,
            admin,
            admin_by_token,
            _ports: [etcd_port, peer_port, port],
        })
    }

    fn write_tokens(&self, scratch: &Scratch) -> Result<HashMap<String, String>> {
        let quoted = |field: &str| format!("\"{}\"", field.replace('"', "\"\""));
        let (mut tokens, mut csv) = (HashMap::new(), String::new());
        for (uid, (user, groups)) in self.token_users.iter().enumerate() {
            let mut secret = [0; 16];
            aws_lc_rs::rand::fill(&mut secret)?;
            let token = format!("{:032x}", u128::from_le_bytes(secret));
            // An empty fourth column would be read as a group with an empty name.
            let groups = if groups.is_empty() { "" } else { &format!(",{}", quoted(groups)) };
            csv += &format!("{token},{},uid-{uid}{groups}\n", quoted(user));
            tokens.insert(user.clone(), token);
        }
        scratch.write("tokens.csv", csv)?;
        Ok(tokens)
    }
}

const ADMIN: &str = "kubernetes-admin";
const MASTERS: &str = "system:masters";

fn write_keys(scratch: &Scratch, server_ca: &Authority, client_ca: &Authority) -> Result<()> {
    let (certificate, key) = server_ca.serving()?;
    scratch.write("serving.crt", certificate)?;
    scratch.write("serving.key", key)?;
    scratch.write("server-ca.crt", server_ca.certificate_pem())?;
    scratch.write("client-ca.crt", client_ca.certificate_pem())?;
    scratch.write("client-ca.key", client_ca.key_pem())?;
    let signing = KeyPair::generate()?;
    scratch.write("service-accounts.key", signing.serialize_pem())?;
    scratch.write("service-accounts.pub", signing.public_key_pem())?;
    Ok(())
}
