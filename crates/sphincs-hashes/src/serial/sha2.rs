use hmac::{Hmac, KeyInit};
use sphincs_core::{MessageHash, Node};

use super::hash::{Hash, Incremental};
use crate::kernels::sha2::{self as kernel, AlignedBlock, initial};

/// The state of HMAC.
pub struct Mac<M>(M);

impl<M: hmac::Mac + KeyInit> Mac<M> {
    pub fn new(key: &[u8]) -> Self {
        Self(M::new_from_slice(key).expect("HMAC takes keys of any length"))
    }
}

impl<M: hmac::Mac> MessageHash for Mac<M> {
    fn update(&mut self, piece: &[u8]) {
        self.0.update(piece);
    }

    fn finish(self, digest: &mut [u8]) {
        digest.iter_mut().zip(self.0.finalize().into_bytes()).for_each(|(to, byte)| *to = byte);
    }
}

/// A hash in progress, with blocks of `BLOCK` bytes.
pub struct State<W, const BLOCK: usize> {
    words: [W; 8],
    block: AlignedBlock<BLOCK>,
    len: u64,
}

impl<W, const BLOCK: usize> State<W, BLOCK> {
    #[inline(always)]
    fn update(
        &mut self,
        mut bytes: &[u8],
        compress: impl Fn(&mut [W; 8], &mut AlignedBlock<BLOCK>),
    ) {
        // With no loop on its way, a short call's positions are all constants.
        let used = self.len as usize % BLOCK;
        if !cfg!(for_size) && bytes.len() < BLOCK - used {
            self.block.0[used..][..bytes.len()].copy_from_slice(bytes);
            self.len = self.len.wrapping_add(bytes.len() as u64);
            return;
        }
        while !bytes.is_empty() {
            let free = &mut self.block.0[self.len as usize % BLOCK..];
            let (taken, rest) = bytes.split_at(bytes.len().min(free.len()));
            free[..taken.len()].copy_from_slice(taken);
            bytes = rest;
            self.len = self.len.wrapping_add(taken.len() as u64);
            if taken.len() == free.len() {
                compress(&mut self.words, &mut self.block);
            }
        }
    }

    #[inline(always)]
    fn pad(&mut self, compress: impl Fn(&mut [W; 8], &mut AlignedBlock<BLOCK>)) {
        let used = self.len as usize % BLOCK;
        self.block.0[used..].fill(0);
        self.block.0[used] = 0x80;
        // The length field is an eighth of a block.
        if used >= BLOCK - BLOCK / 8 {
            compress(&mut self.words, &mut self.block);
            self.block.0.fill(0);
        }
        self.block.0[BLOCK - 8..].copy_from_slice(&(self.len << 3).to_be_bytes());
        compress(&mut self.words, &mut self.block);
    }
}

/// A function for each row: its word, the bytes in its block, and its compression function.
macro_rules! functions {
    ($($(#[$doc:meta])* $name:ident: $word:ty, $block:literal, $compress:ident;)*) => { $(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug)]
        pub struct $name;

        impl $name {
            const INITIAL: [$word; 8] = {
                let mut words = [0; 8];
                unroll!(i in [0 1 2 3 4 5 6 7] { words[i] = initial(i, <$word>::BITS) as $word; });
                words
            };
        }

        impl Hash for $name {}

        impl Incremental for $name {
            type State = State<$word, $block>;
            type Prefix = [$word; 8];
            type Mac = Mac<Hmac<sha2::$name>>;

            const LEN: Option<usize> = Some($block / 2);

            #[inline(always)]
            fn blank() -> Self::State {
                State { words: [0; _], block: AlignedBlock([0; _]), len: 0 }
            }

            #[inline]
            fn start(&self, state: &mut Self::State) {
                state.words = Self::INITIAL;
                state.len = 0;
            }

            #[inline]
            fn prefix(&self, block: &[Node; 2]) -> Self::Prefix {
                let mut words = Self::INITIAL;
                let padded = &mut AlignedBlock([0; _]);
                padded.0[..64].copy_from_slice(block.as_flattened());
                kernel::$compress(&mut words, padded);
                words
            }

            #[inline(always)]
            fn resume(&self, state: &mut Self::State, prefix: &Self::Prefix) {
                state.words = *prefix;
                state.len = $block;
            }

            #[cfg_attr(not(for_size), inline(always))]
            fn update(&self, state: &mut Self::State, bytes: &[u8]) {
                state.update(bytes, kernel::$compress);
            }

            #[cfg_attr(not(for_size), inline(always))]
            fn finish(&self, state: &mut Self::State, digest: &mut [u8]) {
                state.pad(kernel::$compress);
                for (bytes, word) in state.block.0.as_chunks_mut().0.iter_mut().zip(&state.words) {
                    *bytes = word.to_be_bytes();
                }
                let len = digest.len().min($block / 2);
                digest[..len].copy_from_slice(&state.block.0[..len]);
            }

            #[inline]
            fn mac(&self, key: &[u8]) -> Self::Mac {
                Mac::new(key)
            }
        }
    )* };
}

functions! {
    /// SHA-256.
    Sha256: u32, 64, compress_256;
    /// SHA-512.
    Sha512: u64, 128, compress_512;
}
