//! Runs a suite's calls on the lane types that suit the CPU.
//!
//! A call is written once, generic over its lane type, as a loop over the [`Group`]s of a run.
//! `lanes::select` compiles it for each type of its family and picks two for an [`Engine`].

mod addresses;
mod group;
mod hasher;

use core::ops::Range;

use sphincs_core::hash::{Node, Places};

pub use group::Group;
pub use hasher::Hasher;

use crate::backend::Backend;
use crate::lanes::{Aes, Sha2, Sliced, Words};

/// A family of calls that run on the same lane types.
macro_rules! family {
    ($(#[$doc:meta])* $name:ident, $lanes:ident: $bound:ident, $block:ty) => {
        $(#[$doc])*
        pub trait $name {
            /// The keys, masks or constants that the call needs.
            type Data: ?Sized;

            /// Makes all the calls of a run. Implementations are always inlined.
            fn call<$lanes: $bound>(data: &Self::Data, group: Group<$block>);
        }
    };
}

family!(/** A call on 32-bit words. */ Call32, W: Words, Sliced<W, 4>);
family!(/** A call on 64-bit words. */ Call64, W: Words, Sliced<W, 2>);
family!(/** A call of SHA-256 or SHA-512. */ Sha2Call, B: Sha2, B);
family!(/** A call made of AES rounds. */ AesCall, B: Aes, B);

/// Independent calls on a table of nodes. Call `i` writes node `i`.
pub struct Run<'a> {
    at: &'a Places<'a>,
    calls: Range<usize>,
    /// How many rows each call reads.
    arity: usize,
    steps: Range<u32>,
    table: &'a mut [Node],
}

/// A call, compiled for one lane type.
pub struct Routine<D: ?Sized> {
    /// Its lanes.
    pub width: usize,
    /// Its code.
    pub run: fn(&D, &mut Run),
}

/// A call, with code for full vectors and for leftovers.
pub struct Engine<D: ?Sized> {
    backend: Backend,
    wide: Routine<D>,
    lone: Routine<D>,
    max_leftovers: usize,
}

impl<D: ?Sized> Engine<D> {
    /// Up to `max_leftovers` calls that do not fill `wide` go to `lone`. Only calls that encode no
    /// addresses may have a width that is no power of two.
    pub fn new(backend: Backend, wide: Routine<D>, lone: Routine<D>, max_leftovers: usize) -> Self {
        Self { backend, wide, lone, max_leftovers }
    }

    /// The back end of full vectors.
    pub fn backend(&self) -> Backend {
        self.backend
    }

    /// Makes `count` calls that each read `arity` rows of `table`.
    #[inline]
    pub fn run(
        &self,
        data: &D,
        at: &Places,
        (count, arity): (usize, usize),
        steps: Range<u32>,
        table: &mut [Node],
    ) {
        let leftovers = if count < self.wide.width { count } else { count % self.wide.width };
        let split = if leftovers <= self.max_leftovers { count - leftovers } else { count };
        let run = &mut Run { at, calls: 0..split, arity, steps, table };
        if split > 0 {
            (self.wide.run)(data, run);
        }
        if split < count {
            run.calls = split..count;
            (self.lone.run)(data, run);
        }
    }

    /// Makes one call for each node.
    pub fn map(&self, data: &D, at: &Places, table: &mut [Node]) {
        self.run(data, at, (table.len(), 1), 0..1, table);
    }
}
