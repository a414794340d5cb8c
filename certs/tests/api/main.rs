//! Tests of the public interface, by topic. They need the `openssl` command.
#![cfg(test)]

mod chains;
mod files;
mod handshake;
mod identity;
mod openssl;
mod renewal;
mod verdicts;
mod xfcc;
