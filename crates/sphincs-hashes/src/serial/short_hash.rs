/// The items of `ShortHash` for a type whose `hash_node` and `hash_pair` leave `F` and `H` in their
/// first node. Inlined, a run of one call is left with nothing but that call.
macro_rules! one_at_a_time {
    () => {
        type Node = sphincs_core::Node;

        #[inline]
        fn f(&self, at: Address, node: &Node) -> Node {
            let mut node = *node;
            self.hash_node(&at, &mut node);
            node
        }

        #[inline]
        fn h(&self, at: Address, pair: &[Node; 2]) -> Node {
            let mut pair = *pair;
            self.hash_pair(&at, &mut pair);
            pair[0]
        }

        #[inline(always)]
        fn width(&self) -> usize {
            1
        }

        #[inline(always)]
        fn f_chains(&self, at: &Addresses, steps: core::ops::Range<u32>, nodes: &mut [Node]) {
            for (i, node) in nodes.iter_mut().enumerate() {
                let mut at = at.get(i);
                at.step = at.step.wrapping_add(steps.start);
                for _ in steps.clone() {
                    self.hash_node(&at, node);
                    at.step = at.step.wrapping_add(1);
                }
            }
        }

        #[inline(always)]
        fn h_level(&self, at: &Addresses, table: &mut [Node]) {
            if let Ok(pair) = <&mut [Node; 2]>::try_from(&mut *table) {
                return self.hash_pair(&at.get(0), pair);
            }
            for i in 0..table.len() / 2 {
                table[i] = self.h(at.get(i), &at.pair(i).map(|input| table[input]));
            }
        }

        #[cfg(all(feature = "valgrind", target_arch = "x86_64"))]
        fn declassify(&self, bytes: &mut [u8]) {
            crate::valgrind::declassify(bytes);
        }
    };
}
pub(crate) use one_at_a_time;
