//! Hash maps with a cheap, fixed hash function.
//!
//! Invariant: nothing that reaches the output depends on the order of their entries.

use std::hash::{BuildHasherDefault, Hasher};

pub(crate) type HashMap<K, V> = std::collections::HashMap<K, V, BuildHasherDefault<WordHasher>>;
pub(crate) type HashSet<K> = std::collections::HashSet<K, BuildHasherDefault<WordHasher>>;

/// Folds one more word into a hash. The high bits are the good ones.
#[inline(always)]
pub(crate) fn mix(hash: u64, word: u64) -> u64 {
    (hash ^ word ^ (hash >> 32)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

#[derive(Default)]
pub(crate) struct WordHasher(u64);

impl Hasher for WordHasher {
    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0 ^ (self.0 >> 32)
    }

    fn write(&mut self, bytes: &[u8]) {
        let mut at = 0;
        while at < bytes.len() {
            self.0 = mix(self.0, bytes[at] as u64);
            at += 1;
        }
    }

    #[inline(always)]
    fn write_u8(&mut self, word: u8) {
        self.0 = mix(self.0, word as u64);
    }

    #[inline(always)]
    fn write_u32(&mut self, word: u32) {
        self.0 = mix(self.0, word as u64);
    }

    #[inline(always)]
    fn write_u64(&mut self, word: u64) {
        self.0 = mix(self.0, word);
    }

    #[inline(always)]
    fn write_usize(&mut self, word: usize) {
        self.0 = mix(self.0, word as u64);
    }
}
