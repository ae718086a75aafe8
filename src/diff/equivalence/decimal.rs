//! Exact arithmetic for numbers with units.

/// `number * unit`, if `number` is digits with at most one point and the product is a whole number that fits.
pub(super) fn times(number: &str, unit: u128) -> Option<u128> {
    let (whole, fraction) = number.split_once('.').unwrap_or((number, ""));
    let digits = [whole, fraction].concat();
    if !digits.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let scaled = digits.parse::<u128>().ok()?.checked_mul(unit)?;
    let divisor = 10u128.checked_pow(fraction.len().try_into().ok()?)?;
    scaled.is_multiple_of(divisor).then_some(scaled / divisor)
}

/// The number that `text` starts with, and the rest.
pub(super) fn split(text: &str) -> (&str, &str) {
    let is_numeric = |each: char| each.is_ascii_digit() || each == '.';
    text.split_at(text.find(|each| !is_numeric(each)).unwrap_or(text.len()))
}
