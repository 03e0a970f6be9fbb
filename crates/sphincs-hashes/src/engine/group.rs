use core::marker::PhantomData;
use core::ops::Range;

use sphincs_core::Address;
use sphincs_core::hash::{Node, Places};

use super::Run;
use crate::lanes::{Block, halves};

/// The most lanes of a call that writes two rows.
const MAX_WIDTH: usize = 16;

/// Walks through a run, one call per lane at a time, and moves nodes into and out of the lanes.
///
/// Lanes beyond the run's end repeat its last call's inputs, and their results are dropped.
pub struct Group<'a, B> {
    at: Places<'a>,
    start: usize,
    first: usize,
    next: usize,
    end: usize,
    arity: usize,
    steps: Range<u32>,
    table: &'a mut [Node],
    lanes: PhantomData<B>,
}

impl<'a, B: Block> Group<'a, B> {
    /// Starts before the first group of `run`.
    #[cfg_attr(optimized, inline(always))]
    pub fn new<'r: 'a>(run: &'a mut Run<'r>) -> Self {
        let Range { start, end } = run.calls;
        let (at, arity, steps) = (*run.at, run.arity, run.steps.clone());
        Self {
            at,
            start,
            first: start,
            next: start,
            end,
            arity,
            steps,
            table: run.table,
            lanes: PhantomData,
        }
    }

    /// Moves to the next group, if there is one.
    #[cfg_attr(optimized, inline(always))]
    pub fn advance(&mut self) -> bool {
        (self.first, self.next) = (self.next, self.next + B::WIDTH);
        self.first < self.end
    }

    /// Goes back to before the first group.
    #[cfg_attr(optimized, inline(always))]
    pub fn rewind(&mut self) {
        self.next = self.start;
    }

    /// The run's addresses. They are all of one kind.
    #[cfg_attr(optimized, inline(always))]
    pub fn places(&self) -> &Places<'a> {
        &self.at
    }

    /// The listed addresses, each with its call's `N` inputs. A grid has none.
    #[cfg_attr(optimized, inline(always))]
    pub fn listed<const N: usize>(&mut self) -> impl Iterator<Item = (&Address, &mut [Node; N])> {
        self.at.listed.iter().zip(self.table.as_chunks_mut().0).take(self.end).skip(self.start)
    }

    /// The steps to take.
    #[cfg_attr(optimized, inline(always))]
    pub fn steps(&self) -> Range<u32> {
        self.steps.clone()
    }

    /// How many rows each call reads.
    #[cfg_attr(optimized, inline(always))]
    pub fn arity(&self) -> usize {
        self.arity
    }

    #[cfg_attr(optimized, inline(always))]
    fn is_full(&self) -> bool {
        B::WIDTH == 1 || self.next <= self.end
    }

    /// The number of the call in `lane`.
    #[cfg_attr(optimized, inline(always))]
    pub fn call(&self, lane: usize) -> usize {
        if lane == 0 { self.first } else { (self.first + lane).min(self.end - 1) }
    }

    /// `node(lane)` in each lane.
    #[cfg_attr(optimized, inline(always))]
    pub fn gather<'n>(node: impl Fn(usize) -> &'n Node) -> [B; 2] {
        [gather!(B, |lane| halves(node(lane))[0]), gather!(B, |lane| halves(node(lane))[1])]
    }

    /// The input of calls that read one row.
    #[cfg_attr(optimized, inline(always))]
    pub fn node(&self) -> [B; 2] {
        if self.is_full() {
            let nodes = &self.table[self.first..][..B::WIDTH];
            gather!(Self, |lane| &nodes[lane])
        } else {
            gather!(Self, |lane| &self.table[self.call(lane)])
        }
    }

    /// Input `row` of the call in `lane`.
    #[cfg_attr(optimized, inline(always))]
    fn input(&self, lane: usize, arity: usize, row: usize) -> &Node {
        let call = self.call(lane);
        let column = self.at.column(call);
        &self.table[(call - column) * arity + column + (row << self.at.column_bits)]
    }

    /// The inputs of calls that read two rows.
    #[cfg_attr(optimized, inline(always))]
    pub fn pair(&self) -> [B; 4] {
        let ([a, b], [c, d]);
        let (left, stride) = (self.at.left(self.first), 1 << self.at.column_bits);
        if self.is_full() && stride == 1 {
            let nodes = &self.table[left..][..2 * B::WIDTH];
            [a, b] = gather!(Self, |lane| &nodes[2 * lane]);
            [c, d] = gather!(Self, |lane| &nodes[2 * lane + 1]);
        } else if self.is_full() && self.at.column(self.first) + B::WIDTH <= stride {
            let (lefts, rights) =
                (&self.table[left..][..B::WIDTH], &self.table[left + stride..][..B::WIDTH]);
            [a, b] = gather!(Self, |lane| &lefts[lane]);
            [c, d] = gather!(Self, |lane| &rights[lane]);
        } else {
            [a, b] = gather!(Self, |lane| self.input(lane, 2, 0));
            [c, d] = gather!(Self, |lane| self.input(lane, 2, 1));
        }
        [a, b, c, d]
    }

    /// Piece `number` of the inputs when they are cut to `node_len` bytes and joined. It must begin
    /// within them; what follows their end is unspecified.
    #[cfg_attr(optimized, inline(always))]
    pub fn piece(&self, node_len: usize, number: usize) -> B {
        let (row, offset) = match node_len {
            16 => (number, 0),
            32 => (number / 2, number % 2 * 16),
            _ => (16 * number / 24, 16 * number % 24),
        };
        if offset + 16 <= node_len || row + 1 == self.arity {
            return gather!(B, |lane| self.input(lane, self.arity, row)[offset.min(16)..]
                .as_chunks()
                .0[0]);
        }
        gather!(B, |lane| {
            let mut piece = halves(self.input(lane, self.arity, row))[1];
            piece[8..].copy_from_slice(&self.input(lane, self.arity, row + 1)[..8]);
            piece
        })
    }

    /// Writes lane `i` to node `STRIDE * i`, if there is one.
    #[cfg_attr(optimized, inline(always))]
    fn scatter<const N: usize, const STRIDE: usize>(pieces: [B; N], nodes: &mut [Node]) {
        unroll!(i in [0 1] below (N) {
            pieces[i].scatter(#[inline(always)] |lane, piece| {
                if let Some(node) = nodes.get_mut(STRIDE * lane) {
                    node.as_chunks_mut().0[i] = piece;
                }
            });
        });
    }

    /// Writes the results: one piece of each node, or both.
    #[cfg_attr(optimized, inline(always))]
    pub fn put<const N: usize>(&mut self, pieces: [B; N]) {
        if self.is_full() {
            Self::scatter::<N, 1>(pieces, &mut self.table[self.first..][..B::WIDTH]);
        } else {
            Self::scatter::<N, 1>(pieces, &mut self.table[self.first..self.end]);
        }
    }

    /// Writes two rows, where [`pair`](Self::pair) reads them, as far as the table goes.
    #[cfg_attr(optimized, inline(always))]
    pub fn put_pair(&mut self, [a, b, c, d]: [B; 4]) {
        let (left, stride) = (self.at.left(self.first), 1 << self.at.column_bits);
        if stride == 1
            && self.is_full()
            && let Some(nodes) = self.table.get_mut(left..left + 2 * B::WIDTH)
        {
            Self::scatter::<2, 2>([a, b], nodes);
            Self::scatter::<2, 2>([c, d], &mut nodes[1..]);
        } else if stride >= B::WIDTH {
            Self::scatter::<2, 1>([a, b], &mut self.table[left..][..B::WIDTH]);
            if let Some(rights) = self.table.get_mut(left + stride..left + stride + B::WIDTH) {
                Self::scatter::<2, 1>([c, d], rights);
            }
        } else {
            let mut rows = [[Node::default(); MAX_WIDTH]; 2];
            Self::scatter::<2, 1>([a, b], &mut rows[0]);
            Self::scatter::<2, 1>([c, d], &mut rows[1]);
            for (lane, call) in (self.first..self.next.min(self.end)).enumerate() {
                for (row, node) in
                    rows.iter().zip(self.table[self.at.left(call)..].iter_mut().step_by(stride))
                {
                    *node = row[lane];
                }
            }
        }
    }
}
