//! The runs of `F`, whose nodes stay in their lanes for several steps.

use core::ops::Range;

use sphincs_core::{Claim, Node, Task};

use super::addresses::{Encode, Encoder};
use super::group::{Group, seed_of};
use super::irregular;
use crate::cpu::proof::Proof;
use crate::lanes::Block;
use crate::lanes::piece::byte_at;

/// Walks through a run of chains: a group at a time, or if they differ in length a turn at a time.
///
/// One loop serves both, so that its kernel is compiled once.
pub struct Chains<'a, B: Block> {
    group: Group<'a, B>,
    turn: usize,
}

impl<'a, B: Block> Chains<'a, B> {
    /// Starts before the first chains of `group`'s run.
    #[cfg_attr(optimized, inline(always))]
    pub fn new(group: Group<'a, B>) -> Self {
        Self { group, turn: usize::MAX }
    }

    /// Moves to the next chains, if there are any.
    #[cfg_attr(optimized, inline(always))]
    pub fn advance(&mut self) -> bool {
        let Some(schedule) = self.group.schedule else { return self.group.advance() };
        self.turn = self.turn.wrapping_add(1);
        self.turn < schedule.turns()
    }

    /// The steps to take, counted from the first.
    #[cfg_attr(optimized, inline(always))]
    pub fn steps(&self) -> Range<u32> {
        0..match self.group.schedule {
            Some(schedule) => schedule.steps(self.turn),
            None => self.group.steps().len() as u32,
        }
    }

    #[cfg_attr(optimized, inline(always))]
    fn tasks(&self) -> Option<impl Fn(usize) -> Task + Copy + use<'a, B>> {
        let schedule = self.group.schedule?;
        Some(schedule.tasks(B::WIDTH, self.turn))
    }

    /// Where the chains start from.
    #[cfg_attr(optimized, inline(always))]
    pub fn node(&self) -> [B; 2] {
        let Some(task) = self.tasks() else { return self.group.node() };
        let table = &*self.group.table;
        let proof = self.group.proof();
        proof.inline(inlined!(|| {
            Group::gather(proof, inlined!(|lane| &table[usize::from(task(lane).chain)]))
        }))
    }

    /// Writes where they have got to: one piece of each node, or both.
    #[cfg_attr(optimized, inline(always))]
    pub fn put<const N: usize>(&mut self, pieces: [B; N]) {
        let Some(task) = self.tasks() else { return self.group.put(pieces) };
        let table = &mut *self.group.table;
        pieces[0].proof().inline(inlined!(|| {
            unroll!(i in [0 1] below (N) {
                pieces[i].scatter(inlined!(|lane, piece| {
                    table[usize::from(task(lane).chain)].as_chunks_mut().0[i] = piece;
                }));
            });
        }));
    }

    /// The first node of each chain's seed, which is `own` unless the run mixes keys.
    #[cfg_attr(optimized, inline(always))]
    pub fn seed(&self, own: &[Node]) -> [B; 2] {
        let seeds = self.group.seeds;
        let proof = self.group.proof();
        match self.tasks() {
            Some(task) if !seeds.is_empty() => irregular::read(
                proof,
                inlined!(|| {
                    Group::gather(
                        proof,
                        inlined!(|lane| &seed_of(seeds, task(lane).chain.into())[0]),
                    )
                }),
            ),
            _ => self.group.seed(own, 0),
        }
    }

    /// The masks of the steps to take, if they are the same for all the chains. Uneven chains may
    /// have theirs as their seeds, and other runs may have `own`. No masks are as good as zeros.
    #[cfg_attr(optimized, inline(always))]
    pub fn common_masks<'m>(&self, own: &'m [Node]) -> Option<&'m [Node]>
    where
        'a: 'm,
    {
        match (self.group.schedule, self.group.seeds) {
            (None, _) | (_, []) => Some(own),
            (Some(schedule), [masks]) if schedule.is_in_step(self.turn) => {
                Some(&masks[schedule.tasks(B::WIDTH, self.turn)(0).step.into()..])
            }
            _ => None,
        }
    }

    /// Each chain's mask of `step`, if they have no [`common_masks`](Self::common_masks).
    #[cfg_attr(optimized, inline(always))]
    pub fn masks(&self, step: u32) -> [B; 2] {
        let proof = self.group.proof();
        let seeds = self.group.seeds;
        let Some(task) = self.tasks() else { return [self.group.zero(); 2] };
        irregular::read(
            proof,
            inlined!(|| {
                if let [masks] = seeds {
                    return Group::gather(proof, inlined!(|lane| mask_of(masks, task(lane), step)));
                }
                Group::gather(
                    proof,
                    inlined!(|lane| {
                        mask_of(seed_of(seeds, task(lane).chain.into()), task(lane), step)
                    }),
                )
            }),
        )
    }
}

#[cfg_attr(optimized, inline(always))]
fn mask_of(masks: &[Node], task: Task, step: u32) -> &Node {
    &masks[usize::from(task.step) + step as usize]
}

/// An encoding that chains use.
pub trait EncodeChain: Encode {
    /// Where in the second piece the low bytes of a chain's index and of its step are.
    const INDEX: usize;
    const STEP: usize;
}

/// Encodes the addresses of [`Chains`].
pub struct ChainEncoder<B, E> {
    encoder: Encoder<B, E>,
    /// The address of each column's first chain, if they are uneven.
    columns: [Node; Claim::SIDE_BY_SIDE],
}

impl<B: Block, E: EncodeChain> ChainEncoder<B, E> {
    #[cfg_attr(optimized, inline(always))]
    pub fn new(encoding: E, chains: &Chains<B>) -> Self {
        let group = &chains.group;
        let mut columns = [Node::default(); Claim::SIDE_BY_SIDE];
        if const { B::WIDTH > 1 } && group.schedule.is_some() {
            for (i, column) in columns[..1 << group.at().column_bits()].iter_mut().enumerate() {
                column.copy_from_slice(encoding.encode(group.at().get(i)).as_flattened());
            }
        }
        Self { encoder: Encoder::new(encoding, group), columns }
    }

    /// The encoded addresses of the chains' first step.
    #[cfg_attr(optimized, inline(always))]
    pub fn of(&self, chains: &Chains<B>) -> [B; 2] {
        let Some(task) = chains.tasks() else { return self.encoder.of(&chains.group) };
        let proof = chains.group.proof();
        let at = chains.group.at();
        if const { B::WIDTH == 1 } {
            return self.encoder.splat(proof, at.get(task(0).chain.into()), task(0).step.into());
        }
        let bits = at.column_bits();
        let [front, back] = if bits == 0 {
            B::splat_node(proof, &self.columns[0])
        } else {
            let columns = &self.columns;
            let last = (1 << bits) - 1;
            irregular::read(
                proof,
                inlined!(|| {
                    Group::gather(
                        proof,
                        inlined!(|lane| {
                            &columns[usize::from(task(lane).chain & last) % columns.len()]
                        }),
                    )
                }),
            )
        };
        let varying = proof.inline(inlined!(|| {
            let places = [E::INDEX, E::STEP];
            B::place(proof, places, inlined!(|lane| [task(lane).chain >> bits, task(lane).step]))
        }));
        [front, back ^ varying]
    }

    /// `address`, `steps` steps on. The compiler can tell that only one byte changes, and computes
    /// what depends on the others once per chain.
    #[cfg_attr(optimized, inline(always))]
    pub fn later(&self, [front, back]: [B; 2], steps: u32) -> [B; 2] {
        [front, back.add_bytes(B::splat(back.proof(), byte_at(E::STEP, steps as u8)))]
    }
}
