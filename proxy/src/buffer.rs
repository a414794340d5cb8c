//! Gathers a body in one piece of memory.
//!
//! A large one gets a mapping of its own, which the kernel takes back when it is dropped. The
//! allocator would keep such a block, and those that it grew out of, once for every thread.

use std::io;

use bytes::Bytes;
use memmap2::MmapMut;

const LARGEST_ON_HEAP: usize = 256 << 10;

pub struct Buffer {
    limit: usize,
    length: usize,
    memory: Memory,
}

#[derive(Debug, thiserror::Error)]
pub enum Overflow {
    #[error("the body is over {0} bytes")]
    Limit(usize),
    #[error("there is no memory for the body: {0}")]
    Memory(#[from] io::Error),
}

enum Memory {
    Heap(Vec<u8>),
    /// As long as the limit. Only the part that is written to becomes resident.
    Mapped(MmapMut),
}

impl Buffer {
    pub fn new(limit: usize) -> Self {
        Self { limit, length: 0, memory: Memory::Heap(Vec::new()) }
    }

    pub fn push(&mut self, piece: &[u8]) -> Result<(), Overflow> {
        let (start, end) = (self.length, self.length + piece.len());
        if end > self.limit {
            return Err(Overflow::Limit(self.limit));
        }

        match &mut self.memory {
            Memory::Heap(heap) if end <= LARGEST_ON_HEAP => heap.extend_from_slice(piece),
            Memory::Heap(heap) => {
                let mut mapping = MmapMut::map_anon(self.limit)?;
                // A huge page would make 2 MiB of a small part of that. Not every kernel has them.
                #[cfg(target_os = "linux")]
                let _ = mapping.advise(memmap2::Advice::NoHugePage);
                mapping[..start].copy_from_slice(heap);
                mapping[start..end].copy_from_slice(piece);
                self.memory = Memory::Mapped(mapping);
            }
            Memory::Mapped(mapping) => mapping[start..end].copy_from_slice(piece),
        }
        self.length = end;
        Ok(())
    }

    pub fn into_bytes(self) -> Bytes {
        match self.memory {
            Memory::Heap(heap) => heap.into(),
            Memory::Mapped(mapping) => Bytes::from_owner(mapping).slice(..self.length),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_come_out_as_they_went_in_up_to_the_limit_and_no_further() {
        const LIMIT: usize = 2 * LARGEST_ON_HEAP;
        for length in [0, 1, LARGEST_ON_HEAP, LARGEST_ON_HEAP + 1, LIMIT] {
            let content = Vec::from_iter((0..length).map(|it| (it % 251) as u8));
            for size in [1000, LIMIT] {
                let mut buffer = Buffer::new(LIMIT);
                content.chunks(size).for_each(|piece| buffer.push(piece).unwrap());

                let excess = vec![0; LIMIT - length + 1];
                assert!(matches!(buffer.push(&excess), Err(Overflow::Limit(LIMIT))));
                assert!(buffer.into_bytes() == content, "{length} bytes in pieces of {size}");
            }
        }
    }
}
