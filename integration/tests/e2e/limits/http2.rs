//! Just enough of an HTTP/2 client to see frames, and to disregard what the server announces.

use std::io::{Read, Write};

use tenantgate_integration::Gate;

use crate::socket::{self, Tls};

pub const DATA: u8 = 0;
pub const HEADERS: u8 = 1;
pub const RESET: u8 = 3;
pub const SETTINGS: u8 = 4;
pub const PING: u8 = 6;
pub const GO_AWAY: u8 = 7;

pub struct Http2 {
    pub stream: Tls,
    next_id: u32,
}

impl Http2 {
    pub fn connect(gate: &Gate) -> Self {
        let mut client =
            Self { stream: socket::tls(gate.endpoint(), &["h2"]).unwrap(), next_id: 1 };
        client.stream.write_all(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n").unwrap();
        client.send(SETTINGS, 0, 0, &[]);
        client
    }

    /// Starts a GET with the administrator's token.
    pub fn get(&mut self, path: &str, more: &[(&str, &str)]) {
        let bearer = format!("Bearer {}", socket::admin_token());
        let target = [
            (":method", "GET"),
            (":scheme", "https"),
            (":authority", "localhost"),
            (":path", path),
        ];
        let mut block = Vec::new();
        for (name, value) in target.iter().chain(&[("authorization", &*bearer)]).chain(more) {
            block.extend([vec![0], literal(name), literal(value)].concat());
        }
        let (end_stream, end_headers) = (1, 4);
        self.send(HEADERS, end_stream | end_headers, self.next_id, &block);
        self.next_id += 2;
    }

    pub fn send(&mut self, kind: u8, flags: u8, id: u32, payload: &[u8]) {
        let length = u32::try_from(payload.len()).unwrap().to_be_bytes();
        let frame = [&length[1..], &[kind, flags], &id.to_be_bytes(), payload].concat();
        self.stream.write_all(&frame).unwrap();
    }

    /// The payload of the next frame of this kind.
    pub fn next(&mut self, kind: u8) -> Vec<u8> {
        loop {
            let mut head = [0; 9];
            self.stream.read_exact(&mut head).unwrap();
            let mut payload = vec![0; u32::from_be_bytes([0, head[0], head[1], head[2]]) as usize];
            self.stream.read_exact(&mut payload).unwrap();
            if head[3] == kind {
                return payload;
            }
        }
    }

    pub fn expect_ok(&mut self) {
        let status_200 = 0x88;
        assert_eq!(self.next(HEADERS)[0], status_200);
    }

    pub fn data(&mut self) -> String {
        String::from_utf8(self.next(DATA)).unwrap()
    }
}

/// A string of up to 16 KiB, as HPACK writes it without Huffman coding.
fn literal(text: &str) -> Vec<u8> {
    let length = match text.len().checked_sub(127) {
        None => vec![text.len() as u8],
        Some(rest) => vec![127, rest as u8 | 128, (rest >> 7) as u8],
    };
    [&length, text.as_bytes()].concat()
}
