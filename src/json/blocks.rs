//! Finds quotes and brackets in many bytes at once. Each answer is a mask, with the first byte in its lowest bit.

use wide::u8x16;

/// As many bytes as a mask has bits.
pub(super) const BLOCK: usize = 64;

/// The bytes of a text from one offset on, filled up with zeros.
pub(super) struct Block([u8x16; 4]);

impl Block {
    #[inline]
    pub fn of(text: &[u8]) -> Self {
        let bytes = text.first_chunk().copied().unwrap_or_else(|| {
            let mut padded = [0; BLOCK];
            padded[..text.len()].copy_from_slice(text);
            padded
        });
        let (lanes, _) = bytes.as_chunks();
        Self(std::array::from_fn(|at| u8x16::from_array(lanes[at])))
    }

    #[inline]
    fn mask(&self, test: impl Fn(u8x16) -> u8x16) -> u64 {
        self.0.iter().rev().fold(0, |mask, lane| mask << 16 | u64::from(test(*lane).to_bitmask()))
    }

    /// The quotes that start or end a string. `is_escaped` says whether the first byte is, and is set for the next block.
    #[inline]
    pub fn quotes(&self, is_escaped: &mut bool) -> u64 {
        let mut escaped = u64::from(std::mem::take(is_escaped));
        let mut backslashes = self.mask(|lane| is(lane, b'\\')) & !escaped;
        while backslashes != 0 {
            let first = backslashes & backslashes.wrapping_neg();
            (escaped, *is_escaped) = (escaped | first << 1, first << 1 == 0);
            backslashes &= !(first | first << 1);
        }
        self.mask(|lane| is(lane, b'"')) & !escaped
    }

    /// Brackets and braces, which differ in one bit, also those inside strings.
    #[inline]
    pub fn brackets(&self) -> u64 {
        self.mask(|lane| is(lane | u8x16::splat(0x20), b'{') | is(lane | u8x16::splat(0x20), b'}'))
    }
}

/// The bytes that follow an odd number of `quotes`.
#[inline]
pub(super) fn after_odd(quotes: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].iter().fold(quotes, |mask, shift| mask ^ mask << shift)
}

/// Most strings in a plan end before a call to `memchr` would pay off.
#[inline]
pub(super) fn next_quote_or_backslash(text: &[u8]) -> Option<usize> {
    let (lanes, tail) = text.as_chunks();
    for (at, lane) in lanes.iter().map(|lane| u8x16::from_array(*lane)).enumerate() {
        let hits = (is(lane, b'"') | is(lane, b'\\')).to_bitmask();
        if hits != 0 {
            return Some(at * 16 + hits.trailing_zeros() as usize);
        }
    }
    let in_tail = tail.iter().position(|byte| matches!(byte, b'"' | b'\\'))?;
    Some(text.len() - tail.len() + in_tail)
}

#[inline]
fn is(lane: u8x16, byte: u8) -> u8x16 {
    lane.simd_eq(u8x16::splat(byte))
}
