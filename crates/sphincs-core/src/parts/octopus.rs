//! The octopus: the paths of several leaves of one tree, merged so that no node is sent that the
//! verifier can compute. Nodes go level by level, and from left to right within a level.

use super::merkle::{Row, Site};
use crate::flow::Sink;
use crate::hash::Node;

/// The height of the tree.
pub const HEIGHT: u32 = 16;

/// The most leaves that an octopus covers.
pub const MAX_LEAVES: usize = 32;

/// Nodes in the octopus of `leaves`, which are increasing.
///
/// The first leaf needs a whole path. Each further one needs the nodes below the level at which
/// it meets its left neighbour, and makes one of that neighbour's needless.
pub fn node_count(leaves: &[u16]) -> usize {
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
        let (mut child, mut parents) = (0, 0);
        while child < self.len {
            let position = self.positions[child];
            let paired = child + 1 < self.len && self.positions[child + 1] == position ^ 1;
            visit(child, position, paired);
            self.positions[parents] = position / 2;
            (child, parents) = (child + 1 + usize::from(paired), parents + 1);
        }
        self.len = parents;
    }
}

/// Which nodes an octopus holds, in its order.
pub struct Plan {
    positions: [u16; MAX_LEAVES * HEIGHT as usize],
    /// Where each level begins in `positions`; the root's is empty.
    starts: [usize; HEIGHT as usize + 2],
}

impl Plan {
    /// The octopus of `leaves`, which are increasing.
    pub fn new(leaves: &[u16]) -> Self {
        let mut plan = Self { positions: [0; _], starts: [0; _] };
        let (mut known, mut count) = (Known::new(leaves), 0);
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
    pub fn catch(&self, row: &Row, offset: usize, sink: &mut dyn Sink) {
        let (start, end) = (self.starts[row.level as usize], self.starts[row.level as usize + 1]);
        catch_sorted(&self.positions[start..end], row, offset + 32 * start, sink);
    }
}

/// Writes the nodes of `row` at the increasing `positions`, whose list starts at `offset`.
pub(super) fn catch_sorted(positions: &[u16], row: &Row, offset: usize, sink: &mut dyn Sink) {
    let skipped = positions.partition_point(|&position| u32::from(position) < row.first);
    let nodes = positions[skipped..].iter().map_while(|&position| row.get(position.into()));
    for (slot, node) in (skipped..).zip(nodes) {
        sink.put(offset + 32 * slot, node);
    }
}

/// The root that the `nodes` at `leaves` and their `octopus` lead to. The tree's hash must not
/// depend on positions, and the octopus must have [`node_count`] nodes.
pub fn climb(site: &Site, leaves: &[u16], nodes: &[Node], octopus: &[Node]) -> Node {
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
            (filled, used) = (filled + 2, used + usize::from(!paired));
        });
        site.join(level, 0, &mut above[..filled]);
        (row, above) = (above, row);
    }
    row[0]
}
