//! Our own bearer token, kept fresh.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::Context;
use arc_swap::ArcSwap;
use bytes::Bytes;
use futures::FutureExt;
use http::{HeaderValue, Request, Response, header::AUTHORIZATION};
use http_body_util::Empty;
use kube::{
    Config,
    client::{AuthError, ConfigExt},
};
use tower::{BoxError, Layer, ServiceExt, util::BoxCloneSyncService};

/// The kubelet replaces a projected token minutes before the old one ends.
const REREAD_AFTER: Duration = Duration::from_secs(5);

pub enum OwnToken {
    None,
    /// Read here, because kube takes a file's final line break for part of the token.
    File {
        path: PathBuf,
        last_read: ArcSwap<(HeaderValue, Instant)>,
    },
    /// An inline token or an exec plugin's: kube adds it to a request, and we take it off.
    Kube(BoxCloneSyncService<Request<Empty<Bytes>>, Response<Option<HeaderValue>>, BoxError>),
}

impl OwnToken {
    pub fn new(config: &Config) -> anyhow::Result<Self> {
        if let (None, Some(path)) = (&config.auth_info.token, &config.auth_info.token_file) {
            let header =
                read(path.as_ref()).with_context(|| format!("cannot use the token in {path}"))?;
            let last_read = ArcSwap::from_pointee((header, Instant::now()));
            return Ok(Self::File { path: path.into(), last_read });
        }
        let layer =
            config.auth_layer().map_err(|error| anyhow::Error::from_boxed(unquoted(error.into())));
        let layer = layer.context("cannot get the kubeconfig's credential")?;
        Ok(layer.map_or(Self::None, |layer| {
            let echo = tower::service_fn(|mut request: Request<Empty<Bytes>>| {
                let header = request.headers_mut().remove(AUTHORIZATION);
                std::future::ready(Ok::<_, BoxError>(Response::new(header)))
            });
            Self::Kube(BoxCloneSyncService::new(layer.layer(echo)))
        }))
    }

    pub async fn header(&self) -> Result<Option<HeaderValue>, BoxError> {
        match self {
            Self::None => Ok(None),
            Self::Kube(authorize) => Ok(authorize
                .clone()
                .oneshot(Request::default())
                .boxed()
                .await
                .map_err(unquoted)?
                .into_body()),
            Self::File { path, last_read } => {
                let (mut header, read_at) = (**last_read.load()).clone();
                if read_at.elapsed() > REREAD_AFTER {
                    // A file that is being replaced must not fail a request.
                    header = read(path).unwrap_or(header);
                    last_read.store(Arc::new((header.clone(), Instant::now())));
                }
                Ok(Some(header))
            }
        }
    }
}

/// kube's errors quote what an exec plugin has printed, which may be our token.
fn unquoted(error: BoxError) -> BoxError {
    let first: &(dyn std::error::Error + 'static) = &*error;
    let mut causes = std::iter::successors(Some(first), |cause| cause.source());
    match causes.find_map(|cause| cause.downcast_ref()) {
        Some(AuthError::AuthExecRun { cmd, out, .. }) => {
            format!("{cmd} failed ({})", out.status).into()
        }
        Some(AuthError::AuthExecParse(_)) => "the exec plugin printed no ExecCredential".into(),
        _ => error,
    }
}

fn read(path: &Path) -> anyhow::Result<HeaderValue> {
    let text = std::fs::read_to_string(path)?;
    let token = text.trim_start_matches('\u{feff}').trim();
    anyhow::ensure!(!token.is_empty(), "the file is empty");
    let mut header =
        HeaderValue::try_from(format!("Bearer {token}")).context("it is not one line")?;
    header.set_sensitive(true);
    Ok(header)
}
