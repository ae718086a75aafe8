//! The plain text behind the encodings that Terraform's functions and providers apply.

use std::borrow::Cow;
use std::io::Read;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

/// `base64encode(jsonencode(jsonencode(secret)))` has three.
pub(super) const MOST_LAYERS: usize = 4;

/// gzip expands by up to a thousand times; `user_data` and its like are far smaller than this.
const MOST_INFLATED_BYTES: u64 = 1 << 20;

/// What the shortest secret that spreads takes up in base64.
const SHORTEST_RUN: usize = 8;

/// What XML writes for signs. `&amp;` comes last, since it escapes the others.
const ENTITIES: [(&str, &str); 6] =
    [("&lt;", "<"), ("&gt;", ">"), ("&quot;", "\""), ("&apos;", "'"), ("&#39;", "'"), ("&amp;", "&")];

const LENIENT_BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// By byte: both alphabets and line breaks. A table, because every byte of every new object comes here.
const IN_BASE64: [bool; 256] = {
    let (mut table, mut byte) = ([false; 256], 0u8);
    while byte.is_ascii() {
        table[byte as usize] =
            byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_' | b'\r' | b'\n');
        byte += 1;
    }
    table
};

/// Whether `found` holds for `text`, or for anything that it or a part of it decodes to.
pub(super) fn any_reading(text: &[u8], found: &mut impl FnMut(&[u8]) -> bool) -> bool {
    search(text, MOST_LAYERS, found)
}

fn search(text: &[u8], layers: usize, found: &mut impl FnMut(&[u8]) -> bool) -> bool {
    if found(text) {
        return true;
    }
    let Some(layers) = layers.checked_sub(1) else {
        return false;
    };
    let has_shell_escape = || {
        let mut escaped = memchr::memchr_iter(b'\\', text).filter_map(|at| text.get(at + 1));
        escaped.any(|next| !next.is_ascii_alphanumeric() && !matches!(next, b'"' | b'\\'))
    };
    let may_be_quoted =
        memchr::memchr3(b'%', b'+', b'$', text).or_else(|| memchr::memchr2(b'\'', b'&', text)).is_some()
            || has_shell_escape();
    if may_be_quoted && unquotings(text).any(|plain| found(&plain)) {
        return true;
    }
    if let Some(plain) = unescape(text) {
        // Whatever else the text hides, it still does with its escapes gone.
        return search(&plain, layers, found);
    }
    let runs = text.split(|&byte| !IN_BASE64[usize::from(byte)]);
    let mut read = |plain: &[u8]| if is_text(plain) { search(plain, layers, found) } else { found(plain) };
    let mut plain = Vec::new();
    runs.filter(|run| run.len() >= SHORTEST_RUN).any(|run| any_decoding(run, &mut plain, &mut read))
}

/// The text behind a value that is base64, perhaps of gzip, from end to end.
pub(super) fn whole_base64(text: &str) -> Option<String> {
    let bytes = LENIENT_BASE64.decode(Some(text).filter(|_| text.len() >= SHORTEST_RUN)?).ok()?;
    // What was not read to its end must not pass for harmless text.
    let plain = Some(inflated(&bytes).unwrap_or(bytes)).filter(|plain| plain.len() as u64 != MOST_INFLATED_BYTES)?;
    String::from_utf8(plain).ok().filter(|plain| is_text(plain.as_bytes()))
}

/// Where the encoded part of a run starts is not known, so each of the four phases is tried. `plain` is only room.
fn any_decoding(run: &[u8], plain: &mut Vec<u8>, found: &mut dyn FnMut(&[u8]) -> bool) -> bool {
    // Base64 of six bytes of text all but always has a capital; identifiers and ids have none.
    if !run.iter().fold(false, |seen, byte| seen | byte.is_ascii_uppercase()) {
        return run.iter().all(u8::is_ascii_hexdigit) && hex::decode(run).is_ok_and(|plain| found(&plain));
    }
    let standard = |&byte: &u8| match byte {
        b'-' => Some(b'+'),
        b'_' => Some(b'/'),
        b'\r' | b'\n' => None,
        _ => Some(byte),
    };
    let symbols = match run.iter().all(u8::is_ascii_alphanumeric) {
        true => Cow::Borrowed(run),
        false => run.iter().filter_map(standard).collect(),
    };
    (0..4).filter_map(|phase| symbols.get(phase..)).any(|symbols| {
        let whole_bytes = symbols.len() - usize::from(symbols.len() % 4 == 1);
        plain.clear();
        LENIENT_BASE64.decode_vec(&symbols[..whole_bytes], plain).is_ok()
            && found(inflated(plain).as_deref().unwrap_or(plain))
    })
}

/// `None` if the bytes are no gzip.
fn inflated(bytes: &[u8]) -> Option<Vec<u8>> {
    bytes.starts_with(&[0x1f, 0x8b]).then(|| {
        let mut plain = Vec::new();
        // What was inflated before an error is still worth searching.
        _ = flate2::read::GzDecoder::new(bytes).take(MOST_INFLATED_BYTES).read_to_end(&mut plain);
        plain
    })
}

fn is_text(bytes: &[u8]) -> bool {
    std::str::from_utf8(bytes).is_ok_and(|text| text.chars().all(|c| !c.is_control() || c.is_whitespace()))
}

/// The text as URLs, XML, the shell, YAML's single quotes and templates would have meant it, each on its own.
fn unquotings(text: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let text = String::from_utf8_lossy(text);
    let from_url = |text: &str| percent_encoding::percent_decode_str(text).collect::<Vec<_>>();
    let readings = [
        text.contains('%').then(|| from_url(&text)),
        text.contains('+').then(|| from_url(&text.replace('+', " "))),
        text.contains("''").then(|| text.replace("''", "'").into()),
        (text.contains("$${") || text.contains("%%{")).then(|| text.replace("$${", "${").replace("%%{", "%{").into()),
        text.contains("$$").then(|| text.replace("$$", "$").into()),
        text.contains('\\').then(|| text.replace(r"'\''", "'").replace('\\', "").into()),
        (text.contains('&') && text.contains(';'))
            .then(|| ENTITIES.iter().fold(text.to_string(), |text, (entity, sign)| text.replace(entity, sign)).into()),
    ];
    readings.into_iter().flatten()
}

/// Undoes one level of the backslash escapes of JSON, YAML and HCL. `None` if there are none.
fn unescape(text: &[u8]) -> Option<Vec<u8>> {
    memchr::memchr(b'\\', text)?;
    let (mut plain, mut rest) = (Vec::with_capacity(text.len()), text);
    while let Some(at) = memchr::memchr(b'\\', rest) {
        plain.extend_from_slice(&rest[..at]);
        let escape = &rest[at..];
        let (character, length) = match escape.get(1) {
            Some(b'n') => ('\n', 2),
            Some(b'r') => ('\r', 2),
            Some(b't') => ('\t', 2),
            Some(&quoted @ (b'\\' | b'"' | b'/' | b'\'')) => (char::from(quoted), 2),
            Some(b'u') if let Some(character) = code_point(escape, 4) => (character, 6),
            Some(b'U') if let Some(character) = code_point(escape, 8) => (character, 10),
            _ => ('\\', 1),
        };
        plain.extend(character.encode_utf8(&mut [0; 4]).bytes());
        rest = &escape[length..];
    }
    plain.extend_from_slice(rest);
    (plain.len() < text.len()).then_some(plain)
}

fn code_point(escape: &[u8], digits: usize) -> Option<char> {
    let digits = std::str::from_utf8(escape.get(2..2 + digits)?).ok()?;
    char::from_u32(u32::from_str_radix(digits, 16).ok()?)
}
