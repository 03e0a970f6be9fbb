use core::slice;

use sphincs_core::lms::{Identifier, LmsHash};
use sphincs_core::{Addresses, Function, Node};

use super::calls::{Chain, Compress, Tree};
use super::input::{MESSAGE, PrfKey};
use crate::cpu::Cpu;
use crate::engine::{Engines, Run, short_hash};
use crate::message::Message;

/// The functions of RFC 8554 in one tree, over any hash of NIST SP 800-208.
#[derive(Clone)]
pub struct Hash {
    function: Function,
    cpu: Cpu,
    tree: Tree,
    engines: Engines<Tree>,
}

impl Hash {
    /// The functions under `identifier`, on the best back end of this CPU.
    pub fn new(function: Function, identifier: &Identifier) -> Self {
        Self::with_cpu(function, identifier, Cpu::detect())
    }

    /// The functions under `identifier`, on the best back end of `cpu`.
    #[inline(never)]
    pub fn with_cpu(function: Function, identifier: &Identifier, cpu: Cpu) -> Self {
        let engines = match function.is_shake() {
            true => Engines { f: cpu.keccak64::<Chain>(), h: cpu.keccak64::<Compress>() },
            false => Engines { f: cpu.sha256::<Chain, 4>(), h: cpu.sha256::<Compress, 4>() },
        };
        let mut tree = Tree { identifier: Node::default(), n: function.node_len() };
        tree.identifier[..identifier.len()].copy_from_slice(identifier);
        Self { function, cpu, tree, engines }
    }

    fn data(&self) -> &Tree {
        &self.tree
    }
}

short_hash! { Hash,
    fn seed(&self) -> Option<&[Node]> {
        Some(slice::from_ref(&self.tree.identifier))
    }
}

impl LmsHash for Hash {
    type PrfKey = PrfKey;
    type HMsg = Message;

    fn for_tree(&self, function: Function, identifier: &Identifier) -> Option<Self> {
        Some(Self::with_cpu(function, identifier, self.cpu))
    }

    fn prf_key(&self, seed: &[u8]) -> PrfKey {
        PrfKey::new(seed)
    }

    fn prf(&self, key: &PrfKey, at: &Addresses, table: &mut [Node]) {
        key.fill(self, at, table);
    }

    fn leaves(&self, at: &Addresses, table: &mut [Node]) {
        self.engines.h.run(&self.tree, Run::columns(at, table));
    }

    fn h_msg(&self, leaf: u32, randomizer: &[u8]) -> Message {
        let identifier = &self.tree.identifier[..size_of::<Identifier>()];
        Message::after(self.function, &[identifier, &leaf.to_be_bytes(), &MESSAGE, randomizer])
    }
}
