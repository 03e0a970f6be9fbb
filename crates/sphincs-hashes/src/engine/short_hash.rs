use core::array;
use core::ops::Range;

use sphincs_core::{Address, Addresses, Kind, Node};

use super::run::{Engine, Run};

/// The `F` and `H` of a hash.
pub struct Engines<D: ?Sized + 'static> {
    pub f: &'static Engine<D>,
    pub h: &'static Engine<D>,
}

impl<D: ?Sized> Clone for Engines<D> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<D: ?Sized> Copy for Engines<D> {}

/// Cuts a group into runs, each of which has a single kind.
fn runs(at: &[Address], mut run: impl FnMut(&Addresses, Range<usize>)) {
    let mut start = 0;
    for same in at.chunk_by(|a, b| a.kind == b.kind) {
        run(&Addresses::listed(same), start..start + same.len());
        start += same.len();
    }
}

impl<D: ?Sized> Engines<D> {
    pub fn width(&self) -> usize {
        self.f.wide.width
    }

    #[inline]
    pub fn f_chains(&self, data: &D, at: &Addresses, steps: Range<u32>, nodes: &mut [Node]) {
        // Kernels count steps in the encoded address, at the place where only a chain has them.
        if steps.len() > 1 && at.first().kind != Kind::Chain {
            return self.f_step_by_step(data, at, steps, nodes);
        }
        self.f.run(data, Run::chains(at, steps, nodes));
    }

    #[cold]
    fn f_step_by_step(&self, data: &D, at: &Addresses, steps: Range<u32>, nodes: &mut [Node]) {
        steps.for_each(|step| self.f.run(data, Run::chains(at, step..step + 1, nodes)));
    }

    #[inline]
    pub fn h_level(&self, data: &D, at: &Addresses, table: &mut [Node]) {
        self.h.run(data, Run::pairs(at, table.len() / 2, table));
    }

    #[inline(never)]
    pub fn f_group(&self, data: &D, at: &[Address], nodes: &mut [Node]) {
        runs(at, |at, calls| self.f.run(data, Run::nodes(at, &mut nodes[calls])));
    }

    /// Leaves each result in the place of its pair's left node.
    #[inline(never)]
    fn h_group(&self, data: &D, at: &[Address], pairs: &mut [[Node; 2]]) {
        runs(at, |at, calls| {
            let count = calls.len();
            let table = pairs[calls].as_flattened_mut();
            self.h.run(data, Run::pairs(at, count, table));
            (1..count).rev().for_each(|i| table[2 * i] = table[i]);
        });
    }

    pub fn h_pairs<const N: usize>(
        &self,
        data: &D,
        at: &[Address; N],
        mut pairs: [[Node; 2]; N],
    ) -> [Node; N] {
        self.h_group(data, at, &mut pairs);
        array::from_fn(|i| pairs[i][0])
    }
}

/// Implements `ShortHash`, with any further methods, for a type that has the field `engines` and
/// gives them its `data()`.
macro_rules! short_hash {
    ($hash:ty $(, $($methods:tt)*)?) => {
        const _: () = {
            use core::ops::Range;

            use sphincs_core::{Address, Addresses, Node, Schedule, ShortHash};

            impl $hash {
                /// The back end that runs `F`.
                pub fn backend(&self) -> crate::cpu::Backend {
                    self.engines.f.backend()
                }

                /// The back end that runs `H`.
                #[cfg(feature = "test-hooks")]
                #[doc(hidden)]
                pub fn h_backend(&self) -> crate::cpu::Backend {
                    self.engines.h.backend()
                }
            }

            impl core::fmt::Debug for $hash {
                fn fmt(&self, f: &mut core::fmt::Formatter) -> core::fmt::Result {
                    f.debug_struct(stringify!($hash)).field("backend", &self.backend()).finish()
                }
            }

            impl ShortHash for $hash {
                type Node = Node;

                #[inline]
                fn f(&self, at: Address, node: &Node) -> Node {
                    let mut nodes = [*node];
                    self.f_chains(&Addresses::grid(at, 0), 0..1, &mut nodes);
                    nodes[0]
                }

                #[inline]
                fn h(&self, at: Address, pair: &[Node; 2]) -> Node {
                    let mut pair = *pair;
                    self.h_level(&Addresses::grid(at, 0), &mut pair);
                    pair[0]
                }

                #[inline]
                fn f_x4(&self, at: &[Address; 4], nodes: &[Node; 4]) -> [Node; 4] {
                    let mut nodes = *nodes;
                    self.engines.f_group(self.data(), at, &mut nodes);
                    nodes
                }

                #[inline]
                fn f_x8(&self, at: &[Address; 8], nodes: &[Node; 8]) -> [Node; 8] {
                    let mut nodes = *nodes;
                    self.engines.f_group(self.data(), at, &mut nodes);
                    nodes
                }

                #[inline]
                fn h_x4(&self, at: &[Address; 4], pairs: &[[Node; 2]; 4]) -> [Node; 4] {
                    self.engines.h_pairs(self.data(), at, *pairs)
                }

                #[inline]
                fn width(&self) -> usize {
                    self.engines.width()
                }

                fn f_chains(&self, at: &Addresses, steps: Range<u32>, nodes: &mut [Node]) {
                    self.engines.f_chains(self.data(), at, steps, nodes);
                }

                fn f_uneven(&self, at: &Addresses, schedule: &Schedule, nodes: &mut [Node]) {
                    self.engines.f.run_uneven(self.data(), at, at.seeds(), schedule, nodes);
                }

                fn h_level(&self, at: &Addresses, table: &mut [Node]) {
                    self.engines.h_level(self.data(), at, table);
                }

                #[cfg(all(feature = "valgrind", target_arch = "x86_64"))]
                fn declassify(&self, bytes: &mut [u8]) {
                    crate::valgrind::declassify(bytes);
                }

                $($($methods)*)?
            }
        };
    };
}
pub(crate) use short_hash;
