//! Stands in for a Service: each new connection goes to the next replica that was last seen ready.

use std::net::{Ipv4Addr, Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::{io, thread};

use tenantgate_integration::Gate;

/// Accepts no more once it is dropped.
pub struct TcpBalancer {
    pub address: SocketAddr,
    ready: Arc<Mutex<Vec<SocketAddr>>>,
}

impl TcpBalancer {
    pub fn start() -> Self {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
        let balancer = Self { address: listener.local_addr().unwrap(), ready: Arc::default() };
        let ready = Arc::downgrade(&balancer.ready);
        thread::spawn(move || {
            for (turn, client) in listener.incoming().flatten().enumerate() {
                let Some(ready) = ready.upgrade() else { return };
                let ready = ready.lock().unwrap();
                // No other replica is tried, so that a closed port fails a request.
                if let Some(&replica) = turn.checked_rem(ready.len()).map(|index| &ready[index]) {
                    thread::spawn(move || relay(&client, &TcpStream::connect(replica)?));
                }
            }
        });
        balancer
    }

    /// Asks each replica's `/readyz`, and returns how many are in use from now on.
    pub fn probe(&self, replicas: &[Gate]) -> usize {
        let ready = replicas.iter().filter(|replica| replica.is_ready());
        let ready: Vec<_> = ready.map(|replica| replica.endpoint().address).collect();
        self.ready.lock().unwrap().clone_from(&ready);
        ready.len()
    }
}

impl Drop for TcpBalancer {
    fn drop(&mut self) {
        self.ready = Arc::default();
        let _wakes_the_listener = TcpStream::connect(self.address);
    }
}

fn relay(client: &TcpStream, replica: &TcpStream) -> io::Result<()> {
    let copy = |mut from: &TcpStream, mut to: &TcpStream| {
        to.set_nodelay(true)?;
        let _ = io::copy(&mut from, &mut to);
        to.shutdown(Shutdown::Write)
    };
    thread::scope(|scope| {
        scope.spawn(|| copy(client, replica));
        copy(replica, client)
    })
}
