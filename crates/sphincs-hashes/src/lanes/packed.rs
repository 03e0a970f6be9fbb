use core::ops::{BitAnd, BitXor};

use super::vector::{Vector, table};
#[cfg(any(vectors = "x86_64", feature = "emulated"))]
use super::{Aes, vector::AesVector};
use super::{Block, Piece, Sha2};

/// A piece in each lane, across up to eight registers. Their instructions are independent, so
/// each hides the others' latency.
#[derive(Clone, Copy)]
pub(super) struct Packed<V, const N: usize>(pub(super) [V; N]);

/// Runs a block for each of `N` registers.
macro_rules! each {
    ($i:ident $body:block) => { unroll!($i in [0 1 2 3 4 5 6 7] below (N) $body) };
}
#[cfg(vectors = "aarch64")]
pub(super) use each;

/// A method that sets each register `$i` of `self` to `$value`.
macro_rules! register_by_register {
    (fn $method:ident($self:ident $(, $argument:ident: $type:ty)*) |$i:ident| $value:expr) => {
        #[cfg_attr(optimized, inline(always))]
        fn $method(mut $self $(, $argument: $type)*) -> Self {
            each!($i { $self.0[$i] = $value; });
            $self
        }
    };
}

impl<V: Vector, const N: usize> Packed<V, N> {
    #[cfg_attr(optimized, inline(always))]
    pub(super) fn zip_registers(mut self, mut other: Self, bits: u32) -> [Self; 2] {
        each!(i { [self.0[i], other.0[i]] = self.0[i].zip(other.0[i], bits); });
        [self, other]
    }
}

impl<V: Vector, const N: usize> BitXor for Packed<V, N> {
    type Output = Self;
    register_by_register!(fn bitxor(self, other: Self) |i| self.0[i].xor(other.0[i]));
}

impl<V: Vector, const N: usize> BitAnd for Packed<V, N> {
    type Output = Self;
    register_by_register!(fn bitand(self, other: Self) |i| self.0[i].and(other.0[i]));
}

impl<V: Vector, const N: usize> Block for Packed<V, N> {
    const WIDTH: usize = N * V::PIECES;

    #[cfg_attr(optimized, inline(always))]
    fn enter<R>(work: impl FnOnce() -> R) -> R {
        V::enter(work)
    }

    #[cfg_attr(optimized, inline(always))]
    fn splat(piece: Piece) -> Self {
        Self([V::splat(piece); N])
    }

    #[cfg_attr(optimized, inline(always))]
    fn gather(piece: impl Fn(usize) -> Piece) -> Self {
        let mut block = Self::zero();
        each!(i { block.0[i] = gather!(V, |j| piece(i * V::PIECES + j)); });
        block
    }

    #[cfg_attr(optimized, inline(always))]
    fn scatter(self, mut put: impl FnMut(usize, Piece)) {
        each!(i { self.0[i].scatter(#[inline(always)] |j, piece| put(i * V::PIECES + j, piece)); });
    }

    register_by_register!(fn add_bytes(self, other: Self) |i| self.0[i].add(other.0[i], 32));
}

#[cfg(any(vectors = "x86_64", feature = "emulated"))]
impl<V: AesVector, const N: usize> Aes for Packed<V, N> {
    register_by_register!(fn round(self, key: Self) |i| self.0[i].round(key.0[i]));
    register_by_register!(fn last_round(self, key: Self) |i| self.0[i].last_round(key.0[i]));

    // Finishing one register before the next keeps a single temporary alive instead of `N`.
    register_by_register!(
        fn two_rounds(self, first: Self, second: Self) |i| self.0[i].round(first.0[i]).round(second.0[i]).now()
    );

    // Short of registers, the compiler would spill the values that the next round waits for. So
    // those of `other`, which have a round to spare, are put in memory by hand.
    #[cfg_attr(optimized, inline(always))]
    fn feistel(&mut self, key: Self, other: &mut Self, abreast: usize) {
        // Besides the values, a step needs its key and a temporary, and a parked one a third.
        let fits = 2 * N * abreast + 2 <= V::REGISTERS;
        let in_registers = if fits { N } else { (V::REGISTERS - 3) / abreast - N };
        each!(i {
            let (half_way, slot) = (self.0[i].round(key.0[i]), &mut other.0[i]);
            if i < in_registers {
                self.0[i] = half_way.round(*slot).now();
                *slot = self.0[i];
            } else {
                // SAFETY: `slot` is a reference, so it is valid and aligned.
                unsafe {
                    self.0[i] = half_way.round(core::ptr::read_volatile(slot)).now();
                    core::ptr::write_volatile(slot, self.0[i]);
                }
            }
        });
    }

    #[cfg_attr(optimized, inline(always))]
    fn zip(self, other: Self, bits: u32) -> [Self; 2] {
        self.zip_registers(other, bits)
    }
}

/// The round constants of words of `bits` bits, as the pieces of the schedule that they go with.
#[cfg(any(vectors = "x86_64", vectors = "aarch64"))]
pub(super) const fn constants<const PIECES: usize>(bits: u32) -> [Piece; PIECES] {
    let (mut pieces, len, mut i) = ([[0; 16]; PIECES], bits as usize / 8, 0);
    while i < 16 * PIECES {
        pieces[i / 16][i % 16] =
            crate::kernels::sha2::constant(i / len, bits).to_le_bytes()[i % len];
        i += 1;
    }
    pieces
}

/// A register with instructions for SHA-256 or SHA-512.
pub(super) trait ShaVector: Vector {
    /// Bits in a word.
    const BITS: u32;

    fn compress<const N: usize>(state: &mut [Packed<Self, N>], block: &[Packed<Self, N>]);
}

impl<V: ShaVector, const N: usize> Sha2 for Packed<V, N> {
    const PIECES: usize = V::BITS as usize / 8;

    #[cfg_attr(optimized, inline(always))]
    fn compress(state: &mut [Self], block: &[Self]) {
        V::compress(state, block);
    }

    register_by_register!(fn swap_words(self) |i| self.0[i].swap_bytes(V::BITS));

    register_by_register!(fn straddle(self, next: Self, overlap: usize) |i| {
        self.0[i].shuffle(WINDOWS[16 + 16 - overlap]).or(next.0[i].shuffle(WINDOWS[16 - overlap]))
    });
}

/// Entry `16 + k` is the shuffle that moves bytes `k` places towards the front, and fills in zeros.
const WINDOWS: [Piece; 32] = {
    let (mut tables, mut entry) = ([[0; 16]; 32], 0);
    while entry < 32 {
        tables[entry] = table!(|i| if (i + entry) / 16 == 1 { i + entry - 16 } else { 0x80 });
        entry += 1;
    }
    tables
};
