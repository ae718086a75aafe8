//! Keys and certificates, where white space at the end means nothing.

use super::place::Place;

const SSH_KEY_TYPES: &[&str] = &["ssh-rsa AAAA", "ssh-ed25519 AAAA", "ecdsa-sha2-"];

pub(super) fn same(before: &str, after: &str, place: Place) -> bool {
    let text = before.trim_ascii_end();
    // OpenSSH refuses a private key of its own format that lacks the final newline.
    let is_pem = || text.starts_with("-----BEGIN ") && text.ends_with("-----") && !text.contains("OPENSSH");
    let is_public_key = || SSH_KEY_TYPES.iter().any(|start| text.starts_with(start));
    text == after.trim_ascii_end() && (is_pem() || is_public_key()) && !place.is(|row| &row.verbatim)
}
