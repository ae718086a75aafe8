//! Names that say their value is a secret, whether or not anything marked it.

use std::sync::LazyLock;

/// A name that ends in one of these, such as `DB_PASSWORD`, `clientSecret` or `x-api-key`.
const ENDINGS: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "secret",
    "token",
    "credential",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "masterkey",
    "accountkey",
    "sharedkey",
    "primarykey",
    "secondarykey",
    "signingkey",
    "licensekey",
    "encryptionkey",
    "authkey",
    "clientkey",
    "sessionkey",
    "subscriptionkey",
    "appkey",
    "applicationkey",
    "keybase",
    "connectionstring",
    "authorization",
    "kubeconfig",
    "webhookurl",
    "dockerconfigjson",
];

/// These count only as a whole last word: `db_pass`, but not `bypass`.
const LAST_WORDS: &[&str] = &["pass", "pwd", "pw", "psk", "pat", "dsn", "auth", "creds"];

/// Words that may follow without changing what the value is: `secret_string`, `private_key_pem`.
const FORMS: &[&str] = &[
    "string",
    "value",
    "data",
    "text",
    "binary",
    "pem",
    "openssh",
    "pkcs",
    "base",
    "b",
    "hex",
    "json",
    "raw",
    "hash",
    "plain",
    "plaintext",
    "wo",
    "old",
    "new",
    "prod",
    "production",
    "staging",
    "dev",
    "test",
    "live",
    "ci",
    "default",
    "readonly",
    "ro",
    "rw",
    "admin",
    "primary",
    "secondary",
];

/// Whether `name` says secret. `token_ttl`, `secret_arn` and `password_length` do not.
pub fn says_secret(name: &str) -> bool {
    let mut rest = name.as_bytes();
    loop {
        rest = trim_end(rest);
        if !may_end_a_listed_word(rest) {
            return false;
        }
        let (before, word) = rest.split_at(last_word_start(rest));
        let is_one_of = |words: &[&str]| words.iter().any(|w| word.eq_ignore_ascii_case(w.as_bytes()));
        if has_secret_ending(rest) || is_one_of(LAST_WORDS) {
            return true;
        }
        if !is_one_of(FORMS) {
            return false;
        }
        rest = before;
    }
}

/// Every key of every value that is looked at comes here, and nearly all fail on their last letters.
fn may_end_a_listed_word(name: &[u8]) -> bool {
    static LAST_LETTERS: LazyLock<[u32; 32]> = LazyLock::new(|| {
        let mut may_precede = [0; 32];
        for word in [ENDINGS, LAST_WORDS, FORMS].concat() {
            match *word.as_bytes() {
                [.., before, last] => may_precede[slot(last)] |= 1 << slot(before),
                [only] => may_precede[slot(only)] = u32::MAX,
                [] => {}
            }
        }
        may_precede
    });
    fn slot(letter: u8) -> usize {
        usize::from(letter % 32)
    }
    let ends_one =
        |name: &[u8]| matches!(*name, [.., before, last] if LAST_LETTERS[slot(last)] >> slot(before) & 1 == 1);
    ends_one(name) || ends_one(singular(name))
}

fn singular(name: &[u8]) -> &[u8] {
    name.strip_suffix(b"s").or(name.strip_suffix(b"S")).unwrap_or(name)
}

fn trim_end(name: &[u8]) -> &[u8] {
    &name[..name.iter().rposition(u8::is_ascii_alphabetic).map_or(0, |last| last + 1)]
}

fn last_word_start(name: &[u8]) -> usize {
    let starts_word =
        |pair: &[u8]| !pair[0].is_ascii_alphabetic() || (pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
    name.windows(2).rposition(starts_word).map_or(0, |at| at + 1)
}

/// Case, separators and a plural `s` do not count.
fn has_secret_ending(name: &[u8]) -> bool {
    let mut tail = [0; 16];
    let letters = singular(name).iter().rev().filter(|byte| byte.is_ascii_alphabetic());
    for (slot, letter) in tail.iter_mut().rev().zip(letters) {
        *slot = letter.to_ascii_lowercase();
    }
    ENDINGS.iter().any(|ending| tail.ends_with(ending.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::says_secret;

    #[test]
    fn tells_secrets_from_names_that_only_sound_like_one() {
        for name in [
            "password",
            "DB_TOKEN",
            "clientSecret",
            "x-api-key",
            "secret_string",
            "private_key_pem",
            "PGPASSWORD",
            "db_pass",
            "password2",
            "SECRET_KEY_BASE",
            "auth.rootPassword",
            "tokens",
            "secret_b64",
            "AWS_SECRET_ACCESS_KEY",
            ".dockerconfigjson",
        ] {
            assert!(says_secret(name), "{name}");
        }
        for name in [
            "TOKEN_TTL",
            "secret_arn",
            "password_length",
            "key",
            "kms_key_id",
            "bypass",
            "value",
            "",
            "hash_key",
            "user_data",
            "PASSWORD_PARAMETER",
            "source_code_hash",
            "public_key",
            "__",
        ] {
            assert!(!says_secret(name), "{name}");
        }
    }
}
