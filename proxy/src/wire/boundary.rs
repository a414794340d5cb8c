//! Follows the bytes of a watch, without reading its events, to know where it may be ended.

use http::{
    HeaderMap,
    header::{CONTENT_ENCODING, CONTENT_TYPE},
};

#[derive(Clone, Copy, PartialEq)]
pub enum Framing {
    Lines,
    /// Protobuf: each event follows its length, in four bytes.
    Prefixed,
    /// The frames of a server, which have no mask.
    WebSocket,
}

pub struct Boundary {
    framing: Framing,
    is_reached: bool,
    /// Of the frame under way, whole once `remaining` is known.
    header: Vec<u8>,
    remaining: Option<u64>,
    /// Whether more frames of a WebSocket message are to come.
    is_fragment: bool,
}

impl Framing {
    /// `None` for a body in which we cannot tell the events apart.
    pub fn of(response: &HeaderMap) -> Option<Self> {
        let media_type = response.get(CONTENT_TYPE)?.to_str().ok()?.split(';').next()?;
        match media_type {
            _ if response.contains_key(CONTENT_ENCODING) => None,
            "application/json" => Some(Self::Lines),
            "application/vnd.kubernetes.protobuf" => Some(Self::Prefixed),
            _ => None,
        }
    }

    /// The length of a frame's payload, once its header is whole.
    fn length(self, header: &[u8]) -> Option<u64> {
        let digits = match (self, header) {
            (Self::Prefixed, [_, _, _, _]) => header,
            (Self::WebSocket, [_, ..126]) => &header[1..],
            (Self::WebSocket, [_, 126, _, _]) => &header[2..],
            (Self::WebSocket, _) if header.len() == 10 => &header[2..],
            _ => return None,
        };
        Some(digits.iter().fold(0, |length, digit| length << 8 | u64::from(*digit)))
    }
}

impl Boundary {
    pub fn new(framing: Framing) -> Self {
        Self { framing, is_reached: true, header: Vec::new(), remaining: None, is_fragment: false }
    }

    /// Whether what has passed is whole events.
    pub fn is_reached(&self) -> bool {
        self.is_reached
    }

    /// How many of these bytes are to be sent: all, or if `is_ending`, the rest of the event.
    pub fn pass(&mut self, bytes: &[u8], is_ending: bool) -> usize {
        let mut passed = 0;
        while passed < bytes.len() && !(is_ending && self.is_reached) {
            let rest = &bytes[passed..];
            passed += match self.framing {
                Framing::Lines => {
                    let end = is_ending.then(|| rest.iter().position(|byte| *byte == b'\n'));
                    let last = end.flatten().unwrap_or(rest.len() - 1);
                    self.is_reached = rest[last] == b'\n';
                    last + 1
                }
                _ => self.pass_frame(rest),
            };
        }
        passed
    }

    /// Takes one byte of a header, or what there is of a payload.
    fn pass_frame(&mut self, bytes: &[u8]) -> usize {
        let taken = match &mut self.remaining {
            Some(remaining) => {
                let taken = (*remaining).min(bytes.len() as u64);
                *remaining -= taken;
                taken as usize
            }
            None => {
                self.header.push(bytes[0]);
                self.remaining = self.framing.length(&self.header);
                1
            }
        };
        self.is_reached = false;
        if self.remaining == Some(0) {
            let (is_last, is_control) = (self.header[0] & 0x80 != 0, self.header[0] & 0x08 != 0);
            if self.framing == Framing::WebSocket && !is_control {
                self.is_fragment = !is_last;
            }
            self.header.clear();
            (self.remaining, self.is_reached) = (None, !self.is_fragment);
        }
        taken
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wherever_the_end_is_asked_for_the_event_under_way_is_finished_and_no_other_begun() {
        let framed = |header: &[u8], length| [header, &vec![b'\n'; length]].concat();
        let table = [
            (Framing::Lines, vec![b"{}\n".to_vec(), b"{\"a\":1}\n".to_vec()]),
            (Framing::Prefixed, vec![framed(&[0, 0, 1, 2], 258), framed(&[0; 4], 0)]),
            (
                Framing::WebSocket,
                vec![
                    framed(&[0x81, 125], 125),
                    framed(&[0x82, 126, 1, 0], 256),
                    framed(&[0x81, 127, 0, 0, 0, 0, 0, 0, 0, 3], 3),
                    [framed(&[0x01, 2], 2), framed(&[0x8a, 0], 0), framed(&[0x80, 1], 1)].concat(),
                ],
            ),
        ];
        for (framing, events) in table {
            let bytes = events.concat();
            let ends: Vec<_> = (0..=events.len()).map(|n| events[..n].concat().len()).collect();
            for asked in 0..=bytes.len() {
                let mut boundary = Boundary::new(framing);
                assert_eq!(boundary.pass(&bytes[..asked], false), asked);
                assert_eq!(boundary.is_reached(), ends.contains(&asked));
                let rest: usize = bytes[asked..].chunks(7).map(|it| boundary.pass(it, true)).sum();
                assert_eq!(Some(&(asked + rest)), ends.iter().find(|end| **end >= asked));
            }
        }
    }
}
