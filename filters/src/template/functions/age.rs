//! Key pairs in the formats of age (c2sp.org/age), each from a secret of 32 bytes.

use aws_lc_rs::agreement::{PrivateKey, X25519};
use bech32::{Bech32, ByteIterExt, Fe32IterExt, Hrp};
use ml_kem::{DecapsulationKey768, KeyExport};
use shake::{ExtendableOutput, Shake256, Update, XofReader};

use super::Outcome;

pub(super) struct Pair {
    pub identity: String,
    pub recipient: String,
}

pub(super) fn classic(secret: &[u8; 32]) -> Outcome<Pair> {
    let identity = encode("age-secret-key-", secret).to_uppercase();
    Ok(Pair { identity, recipient: encode("age", &x25519_public(secret)?) })
}

/// MLKEM768-X25519, whose two private keys are drawn from the secret by SHAKE256.
pub(super) fn hybrid(secret: &[u8; 32]) -> Outcome<Pair> {
    let (mut lattice, mut curve) = ([0; 64], [0; 32]);
    let mut stream = Shake256::default().chain(secret).finalize_xof();
    stream.read(&mut lattice);
    stream.read(&mut curve);
    let lattice = DecapsulationKey768::from_seed(lattice.into()).encapsulation_key().to_bytes();
    let public = [lattice.as_slice(), &x25519_public(&curve)?].concat();
    let identity = encode("age-secret-key-pq-", secret).to_uppercase();
    Ok(Pair { identity, recipient: encode("age1pq", &public) })
}

fn x25519_public(secret: &[u8; 32]) -> Outcome<Vec<u8>> {
    let key = PrivateKey::from_private_key(&X25519, secret).map_err(|error| error.to_string())?;
    Ok(key.compute_public_key().map_err(|error| error.to_string())?.as_ref().to_vec())
}

/// age lifts Bech32's limit on length, which `bech32::encode` would enforce.
fn encode(prefix: &str, bytes: &[u8]) -> String {
    let prefix = Hrp::parse_unchecked(prefix);
    bytes.iter().copied().bytes_to_fes().with_checksum::<Bech32>(&prefix).chars().collect()
}
