//! Checksums, UUIDs that follow from their arguments, and AES.

use aws_lc_rs::{
    cipher::{
        AES_256, DecryptionContext, PaddedBlockDecryptingKey, PaddedBlockEncryptingKey,
        UnboundCipherKey,
    },
    digest::{Algorithm, SHA1_FOR_LEGACY_USE_ONLY as SHA1, SHA256, SHA512, digest},
    error::Unspecified,
};
use base64::{Engine, prelude::BASE64_STANDARD};
use data_encoding::HEXLOWER;
use md5::{Digest, Md5};
use uuid::{Builder, Uuid};

use super::{Function, Outcome, dates::from_unix, encodings::decoded, function};
use crate::{
    cel::excerpt,
    template::value::Value::{self, Bool, Int, Text},
};

pub(super) const FUNCTIONS: &[Function] = &[
    function!("sha1sum sha1Sum", "TEXT: SHA-1, in hex", _, [Text(text)] => checksum(&SHA1, text)),
    function!("sha256sum sha256Sum", "TEXT: SHA-256, in hex", _, [Text(text)] => checksum(&SHA256, text)),
    function!("sha512sum sha512Sum", "TEXT: SHA-512, in hex", _, [Text(text)] => checksum(&SHA512, text)),
    function!("md5sum md5Sum", "TEXT: MD5, in hex", _, [Text(text)] => Value::text(HEXLOWER.encode(&Md5::digest(text.as_bytes())))),
    function!("adler32sum adler32Sum", "TEXT: Adler-32, in decimal", _, [Text(text)] => Value::text(adler2::adler32_slice(text.as_bytes()).to_string())),
    function!("deterministicUUID", "TEXT...: The upper-case UUID that Capsule derives from the trimmed texts", _, parts => {
        let parts = parts.iter().map(|part| if let Text(text) = part { Ok(text.trim()) } else { Err("takes strings") });
        let hash = digest(&SHA256, parts.collect::<Result<Vec<_>, _>>()?.join("\x1f").as_bytes());
        Value::text(format!("{:X}", Builder::from_sha1_bytes(leading(hash.as_ref())).into_uuid()))
    }),
    function!("uuidv5", "NAMESPACE NAME: A UUID by SHA-1; the namespace is a UUID, `dns`, `url`, `oid` or `x500`", _, [Text(space), Text(name)] => {
        Value::text(Builder::from_sha1_bytes(leading(digest(&SHA1, &named(space, name)?).as_ref())).into_uuid().to_string())
    }),
    function!("uuidv3", "NAMESPACE NAME: The same by MD5", _, [Text(space), Text(name)] => {
        Value::text(Builder::from_md5_bytes(leading(&Md5::digest(named(space, name)?))).into_uuid().to_string())
    }),
    function!("uuidNil", ": The UUID of zeros", _, [] => Value::text(Uuid::nil().to_string())),
    function!("isUUID", "TEXT: Whether it is a UUID", _, [Text(text)] => Bool(uuid(text).is_ok())),
    function!("uuidVersion", "UUID: Its version", _, [Text(text)] => Int(uuid(text)?.get_version_num() as i64)),
    function!("uuidTime", "UUID: The time in one of version 1, 6 or 7", _, [Text(text)] => {
        let (seconds, nanoseconds) = uuid(text)?.get_timestamp().ok_or("this version holds no time")?.to_unix();
        from_unix(i128::from(seconds) * 1_000_000_000 + i128::from(nanoseconds))?
    }),
    function!("decryptAES", "PASSWORD BASE64: The text that `encryptAES` was given", heap,
    [Text(_), Text(sealed)] if sealed.is_empty() => Value::text(""),
    [Text(password), Text(sealed)] => {
        heap.steps.spend(10)?;
        let sealed = BASE64_STANDARD.decode(&**sealed).map_err(|error| error.to_string())?;
        decoded(decrypt(password, sealed).map_err(|_| "the password is wrong or the text is damaged"))?
    }),
];

/// AES-256-CBC, with the random IV before the ciphertext.
pub(super) fn encrypt(password: &str, text: &str) -> Result<Vec<u8>, Unspecified> {
    let mut bytes = text.as_bytes().to_vec();
    let context = PaddedBlockEncryptingKey::cbc_pkcs7(key(password)?)?.encrypt(&mut bytes)?;
    Ok([<&[u8]>::try_from(&context)?, &bytes].concat())
}

fn decrypt(password: &str, mut sealed: Vec<u8>) -> Result<Vec<u8>, Unspecified> {
    let (iv, bytes) = sealed.split_first_chunk_mut::<16>().ok_or(Unspecified)?;
    let context = DecryptionContext::Iv128((*iv).into());
    Ok(PaddedBlockDecryptingKey::cbc_pkcs7(key(password)?)?.decrypt(bytes, context)?.to_vec())
}

/// Sprig derives no key: it cuts or pads the password.
fn key(password: &str) -> Result<UnboundCipherKey, Unspecified> {
    UnboundCipherKey::new(&AES_256, &leading::<32>(password.as_bytes()))
}

fn leading<const N: usize>(bytes: &[u8]) -> [u8; N] {
    std::array::from_fn(|place| bytes.get(place).copied().unwrap_or(0))
}

fn checksum(algorithm: &'static Algorithm, text: &str) -> Value {
    Value::text(HEXLOWER.encode(digest(algorithm, text.as_bytes()).as_ref()))
}

fn uuid(text: &str) -> Outcome<Uuid> {
    Uuid::try_parse(text).map_err(|_| format!("{} is not a UUID", excerpt(text)))
}

fn named(space: &str, name: &str) -> Outcome<Vec<u8>> {
    let space = match &*space.to_ascii_lowercase() {
        "dns" => Uuid::NAMESPACE_DNS,
        "url" => Uuid::NAMESPACE_URL,
        "oid" => Uuid::NAMESPACE_OID,
        "x500" => Uuid::NAMESPACE_X500,
        _ => uuid(space)?,
    };
    Ok([space.as_bytes(), name.as_bytes()].concat())
}
