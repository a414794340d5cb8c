//! The formats that Kubernetes puts on the wire. Nothing here decides or does I/O.

pub mod accept;
pub mod boundary;
pub mod continue_token;
pub mod event;
pub mod form;
pub mod gzip;
pub mod headers;
pub mod impersonation;
pub mod item;
pub mod object;
pub mod page;
pub mod review;
pub mod warnings;
