//! The hashes that reports and tokens are made of. Users store them, so their recipe changes only with [`VERSION`].

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use derive_more::AsRef;
use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest as _, Sha256};

/// The version of digests and tokens.
pub(crate) const VERSION: u32 = 1;

/// 120 bits, so that a token in hex and its label's prefix fit the 50 characters of a label on GitHub.
const BYTES: usize = 15;

/// A key must not be guessable itself, since a report lets anyone test a guess.
const SHORTEST_KEY: usize = 16;

/// The start of a SHA-256. It prints as base64.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, AsRef)]
#[as_ref([u8])]
pub(crate) struct Digest([u8; BYTES]);

impl Digest {
    /// Each part is hashed with its length, so that no two lists of parts read alike.
    pub fn of(kind: &str, parts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> Self {
        let mut hash = Sha256::new();
        let mut add = |part: &[u8]| {
            hash.update((part.len() as u64).to_le_bytes());
            hash.update(part);
        };
        add(kind.as_bytes());
        parts.into_iter().for_each(|part| add(part.as_ref()));
        Self::cut(&hash.finalize())
    }

    fn cut(hash: &[u8]) -> Self {
        Self(std::array::from_fn(|at| hash[at]))
    }

    /// Hands on `prefix` and the digest as it prints. A report has a dozen for each change, so this allocates nothing.
    pub fn with_text<T>(self, prefix: &str, read: impl FnOnce(&str) -> T) -> T {
        let mut text = [0; 2 * BYTES];
        let (start, rest) = text.split_at_mut(prefix.len());
        start.copy_from_slice(prefix.as_bytes());
        let length = prefix.len() + URL_SAFE_NO_PAD.encode_slice(self.0, rest).unwrap_or_default();
        read(str::from_utf8(&text[..length]).unwrap_or_default())
    }

    pub fn parse(text: &str) -> Option<Self> {
        URL_SAFE_NO_PAD.decode(text).ok()?.try_into().ok().map(Self)
    }
}

impl std::fmt::Display for Digest {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.with_text("", |text| f.write_str(text))
    }
}

/// A secret of the team's, without which digests and tokens leave out the values that a report hides.
#[derive(Clone, derive_more::Debug)]
#[debug("{}", crate::redact::SENSITIVE)]
pub struct DigestKey(Hmac<Sha256>);

/// A key that could be guessed.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("{} must have at least {SHORTEST_KEY} characters; make one with `openssl rand -hex 32`", DigestKey::VARIABLE)]
pub struct ShortKey;

impl DigestKey {
    /// The environment variable from which the command takes it.
    pub const VARIABLE: &str = "PLANGUARD_DIGEST_KEY";

    /// White space at either end does not count, since stores of secrets differ in keeping it.
    pub fn new(secret: &[u8]) -> Result<Self, ShortKey> {
        let secret = Some(secret.trim_ascii()).filter(|secret| secret.len() >= SHORTEST_KEY).ok_or(ShortKey)?;
        Hmac::new_from_slice(secret).map(Self).map_err(|_| ShortKey)
    }

    /// Tells this key from others.
    pub(crate) fn id(&self) -> Digest {
        self.seal("", Digest::default())
    }

    /// The address keeps a reader from seeing that two resources have one secret.
    pub(crate) fn seal(&self, address: &str, digest: Digest) -> Digest {
        Digest::cut(&self.0.clone().chain_update(digest).chain_update(address).finalize().into_bytes())
    }
}
