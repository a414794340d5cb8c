//! `tenantgate crds`: the definitions, for those who install them by their own means.

use std::io::{ErrorKind, Write};

pub fn run() -> anyhow::Result<()> {
    let mut documents = String::new();
    for definition in tenantgate_controller::install::definitions() {
        documents += &format!("---\n{}", serde_saphyr::to_string(&definition)?);
    }
    match std::io::stdout().write_all(documents.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}
