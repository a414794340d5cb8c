//! A request at each stage of the stack. Each type holds what the layers so far have established.

use std::{net::IpAddr, sync::Arc};

use http::HeaderValue;
use rustls::pki_types::CertificateDer;
use tenantgate_controller::feed::State;
use tenantgate_filters::request::RequestInfo;

use crate::{
    authn::{Caller, PresentedChain},
    body::Request,
    observe::Trail,
};

/// What the requests of one client connection share.
pub struct Connection {
    pub peer: IpAddr,
    pub peer_header: HeaderValue,
    pub certificates: Option<Arc<PresentedChain>>,
}

pub struct Inbound {
    pub request: Request,
    pub connection: Arc<Connection>,
    pub trail: Arc<Trail>,
}

pub struct Authenticated {
    pub request: Request,
    pub caller: Caller,
    pub trail: Arc<Trail>,
}

pub struct Call {
    pub request: Request,
    pub caller: Caller,
    pub info: Arc<RequestInfo>,
    /// The one state of the index that this request is judged by.
    pub state: Arc<State>,
}

impl Connection {
    pub fn new(peer: IpAddr, certificates: Option<&[CertificateDer<'static>]>) -> Self {
        let peer = peer.to_canonical();
        Self {
            peer,
            peer_header: HeaderValue::try_from(peer.to_string())
                .expect("an IP address is visible ASCII"),
            certificates: certificates.map(|chain| PresentedChain::new(chain.to_vec()).into()),
        }
    }
}
