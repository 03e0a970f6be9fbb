//! The octopus: the paths of several leaves of one tree, merged so that no node is sent that the
//! verifier can compute. Nodes go level by level, and from left to right within a level.

use super::merkle::{self, Row};
use crate::flow::Sink;
use crate::hash::{Address, Node, ShortHash};

/// The height of the tree.
pub(crate) const HEIGHT: u32 = 16;

/// The most leaves that an octopus covers.
pub(crate) const MAX_LEAVES: usize = 32;

/// Nodes in the octopus of `leaves`, which are increasing.
///
/// The first leaf needs a whole path. Each further one needs the nodes below the level at which
/// it meets its left neighbour, and makes one of that neighbour's needless.
pub(crate) fn node_count(leaves: &[u16]) -> usize {
    let meetings = leaves.windows(2).map(|pair| (pair[0] ^ pair[1]).ilog2() as usize);
    HEIGHT as usize + meetings.sum::<usize>() + 1 - leaves.len()
}

/// The increasing positions of the nodes that the verifier knows on one level.
struct Known {
    positions: [u16; MAX_LEAVES],
    len: usize,
}

impl Known {
    fn new(leaves: &[u16]) -> Self {
        let mut positions = [0; MAX_LEAVES];
        positions[..leaves.len()].copy_from_slice(leaves);
        Self { positions, len: leaves.len() }
    }

    /// Moves a level up. For each parent, `visit` gets the rank and position of its first known
    /// child, and whether the other one is known too.
    fn rise(&mut self, mut visit: impl FnMut(usize, u16, bool)) {
        let mut child = 0;
        let mut parents = 0;
        while child < self.len {
            let position = self.positions[child];
            let paired = child + 1 < self.len && self.positions[child + 1] == position ^ 1;
            visit(child, position, paired);
            self.positions[parents] = position / 2;
            child += 1 + usize::from(paired);
            parents += 1;
        }
        self.len = parents;
    }
}

/// Which nodes an octopus holds, in its order.
pub(crate) struct Plan {
    positions: [u16; MAX_LEAVES * HEIGHT as usize],
    /// Where each level begins in `positions`; the root's is empty.
    starts: [usize; HEIGHT as usize + 2],
}

impl Plan {
    /// The octopus of `leaves`, which are increasing.
    pub fn new(leaves: &[u16]) -> Self {
        let mut plan = Self { positions: [0; _], starts: [0; _] };
        let mut known = Known::new(leaves);
        let mut count = 0;
        for level in 1..=HEIGHT as usize {
            known.rise(|_, position, paired| {
                if !paired {
                    plan.positions[count] = position ^ 1;
                    count += 1;
                }
            });
            plan.starts[level..].fill(count);
        }
        plan
    }

    /// Writes the nodes of `row` that belong to the octopus, which starts at `offset`.
    pub fn collect(&self, row: &Row, offset: usize, sink: &mut dyn Sink) {
        let start = self.starts[row.level as usize];
        let end = self.starts[row.level as usize + 1];
        collect_sorted(&self.positions[start..end], row, offset + 32 * start, sink);
    }
}

/// Writes the nodes of `row` at the increasing `positions`, whose list starts at `offset`.
pub(super) fn collect_sorted(positions: &[u16], row: &Row, offset: usize, sink: &mut dyn Sink) {
    let skipped = positions.partition_point(|&position| u32::from(position) < row.first);
    let nodes = positions[skipped..].iter().map_while(|&position| row.get(position.into()));
    for (slot, node) in (skipped..).zip(nodes) {
        sink.put(offset + 32 * slot, node);
    }
}

/// The root that the `nodes` at `leaves` and their `octopus` lead to. The tree's hash must not
/// depend on positions, and the octopus must have [`node_count`] nodes.
pub(crate) fn climb<H: ShortHash<Node = Node> + ?Sized>(
    hash: &H,
    tree: Address,
    leaves: &[u16],
    nodes: &[Node],
    octopus: &[Node],
) -> Node {
    let mut known = Known::new(leaves);
    let mut rows = [[Node::default(); 2 * MAX_LEAVES]; 2];
    let [mut row, mut above] = rows.each_mut();
    row[..nodes.len()].copy_from_slice(nodes);
    let mut used = 0;
    for level in 0..HEIGHT {
        let mut filled = 0;
        known.rise(|child, position, paired| {
            let side = usize::from(position % 2);
            above[filled + side] = row[child];
            above[filled + 1 - side] = if paired { row[child + 1] } else { octopus[used] };
            filled += 2;
            used += usize::from(!paired);
        });
        merkle::join(hash, tree, level, 0, &mut above[..filled]);
        core::mem::swap(&mut row, &mut above);
    }
    row[0]
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;
    use std::vec::Vec;

    use super::*;
    use crate::hash::toy::mix;

    /// A hash that ignores positions, as Gravity-SPHINCS's does.
    struct Unaddressed;

    impl ShortHash for Unaddressed {
        type Node = Node;

        fn f(&self, _: Address, node: &Node) -> Node {
            mix(Address::default(), &[*node])
        }

        fn h(&self, _: Address, pair: &[Node; 2]) -> Node {
            mix(Address::default(), pair)
        }
    }

    fn levels() -> Vec<Vec<Node>> {
        let leaf = |index| mix(Address { index, ..Address::default() }, &[]);
        let above = |row: &Vec<Node>| {
            let parents = row.chunks_exact(2).map(|pair| mix(Address::default(), pair));
            (row.len() > 1).then(|| parents.collect())
        };
        std::iter::successors(Some((0..1 << HEIGHT).map(leaf).collect()), above).collect()
    }

    #[test]
    fn an_octopus_is_the_separate_paths_merged_and_leads_to_the_root() {
        let levels = levels();
        let mut random = 1u32;
        for case in 0..MAX_LEAVES * 14 {
            let crowding = case % 14;
            let picked = (0..=case / 14).map(|_| {
                random = random.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
                (random >> 16) as u16 >> crowding
            });
            let leaves = Vec::from_iter(BTreeSet::from_iter(picked));
            let along = |side: usize| {
                let path = |leaf: usize| (0..16).map(move |level| (level, leaf >> level ^ side));
                BTreeSet::from_iter(leaves.iter().flat_map(|&leaf| path(leaf.into())))
            };
            let merged = Vec::from_iter(
                along(1).difference(&along(0)).map(|&(level, position)| levels[level][position]),
            );

            let plan = Plan::new(&leaves);
            let mut collected = std::vec![Node::default(); node_count(&leaves)];
            for (level, nodes) in (0..).zip(&levels) {
                plan.collect(&Row { level, first: 0, nodes }, 0, &mut collected.as_flattened_mut());
            }
            assert_eq!(collected, merged, "{leaves:?}");

            let nodes = Vec::from_iter(leaves.iter().map(|&leaf| levels[0][usize::from(leaf)]));
            let root = climb(&Unaddressed, Address::default(), &leaves, &nodes, &merged);
            assert_eq!(root, levels[16][0], "{leaves:?}");
        }
    }
}
