//! A TCP relay on loopback, which drops connections and switches replicas as a load balancer may.

use std::io::{Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

pub struct Relay {
    pub address: SocketAddr,
    state: Arc<Mutex<State>>,
}

#[derive(Default)]
struct State {
    /// `None` ends the relay.
    target: Option<SocketAddr>,
    sockets: Vec<TcpStream>,
    /// How many more bytes reach the client before the cut.
    fuse: Option<usize>,
}

impl Relay {
    pub fn start(target: SocketAddr) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let state = Arc::new(Mutex::new(State { target: Some(target), ..State::default() }));
        let relay = Self { address: listener.local_addr().unwrap(), state: Arc::clone(&state) };
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let mut locked = state.lock().unwrap();
                let Some(target) = locked.target else { return };
                let Ok(server) = TcpStream::connect(target) else { continue };
                let copies = || [&client, &server].map(|socket| socket.try_clone().unwrap());
                locked.sockets.extend(copies());
                let ([client, server], [to_client, to_server]) = (copies(), copies());
                let state = Arc::clone(&state);
                thread::spawn(move || pump(client, to_server, None));
                thread::spawn(move || pump(server, to_client, Some(&state)));
            }
        });
        relay
    }

    /// For the connections to come.
    pub fn aim(&self, target: SocketAddr) {
        self.state.lock().unwrap().target = Some(target);
    }

    pub fn cut(&self) {
        self.state.lock().unwrap().cut();
    }

    /// Cuts once that many more bytes have reached the client, wherever in an event that is.
    pub fn cut_after(&self, bytes: Option<usize>) {
        self.state.lock().unwrap().fuse = bytes;
    }
}

impl Drop for Relay {
    fn drop(&mut self) {
        self.state.lock().unwrap().target = None;
        self.cut();
        // Wakes the thread that accepts.
        let _ = TcpStream::connect(self.address);
    }
}

impl State {
    fn cut(&mut self) {
        for socket in self.sockets.drain(..) {
            let _ = socket.shutdown(Shutdown::Both);
        }
    }
}

fn pump(mut from: TcpStream, mut to: TcpStream, fused: Option<&Mutex<State>>) {
    let _ = to.set_nodelay(true);
    let mut buffer = [0; 1 << 14];
    while let Ok(length @ 1..) = from.read(&mut buffer) {
        let passed = fused.map_or(length, |state| {
            let fuse = &mut state.lock().unwrap().fuse;
            let passed = fuse.map_or(length, |left| left.min(length));
            *fuse = fuse.and_then(|left| left.checked_sub(length));
            passed
        });
        if to.write_all(&buffer[..passed]).is_err() || passed < length {
            break;
        }
    }
    for socket in [from, to] {
        let _ = socket.shutdown(Shutdown::Both);
    }
}
