use core::slice;

use sphincs_core::xmss_mt::XmssHash;
use sphincs_core::{Addresses, Function, MessageHash, Node};

use super::input::{Domain, PrfKey, Seed, padded};
use super::sha256;
use crate::cpu::Cpu;
use crate::engine::{Engine, Engines, Run, short_hash};
use crate::message::Message;

/// The functions of RFC 8391, section 5.1, with the hashes and the secrets of NIST SP 800-208.
#[derive(Clone)]
pub struct Hash {
    function: Function,
    pub_seed: Node,
    seed: Seed,
    engines: Engines<Seed>,
    prf: &'static Engine<PrfKey>,
}

impl Hash {
    /// The functions under `pub_seed`, on the best back end of this CPU.
    pub fn new(function: Function, pub_seed: &Node) -> Self {
        Self::with_cpu(function, pub_seed, Cpu::detect())
    }

    /// The functions under `pub_seed`, on the best back end of `cpu`.
    #[inline(never)]
    pub fn with_cpu(function: Function, pub_seed: &Node, cpu: Cpu) -> Self {
        let mut seed = Seed { node: *pub_seed, n: function.node_len() };
        let (f, h, prf) = match function {
            Function::Sha256 => {
                use super::sha256::{F, H, Prf};
                seed.node = sha256::keyed_state(Domain::Prf, pub_seed);
                // These calls hold keys and masks besides the state, so four at a time would spill.
                (cpu.sha256::<F, 2>(), cpu.sha256::<H, 2>(), cpu.sha256::<Prf, 4>())
            }
            Function::Sha256_192 => {
                use super::calls::{F, H, Prf};
                (cpu.sha256::<F, 4>(), cpu.sha256::<H, 4>(), cpu.sha256::<Prf, 4>())
            }
            Function::Shake256 | Function::Shake256_192 => {
                use super::calls::{F, H, Prf};
                (cpu.keccak64::<F>(), cpu.keccak64::<H>(), cpu.keccak64::<Prf>())
            }
        };
        Self { function, pub_seed: *pub_seed, seed, engines: Engines { f, h }, prf }
    }

    fn data(&self) -> &Seed {
        &self.seed
    }

    /// Starts the hash of `domain` and `parts`.
    fn after(&self, domain: Domain, parts: &[&[u8]]) -> Message {
        let domain_len = Domain::len(self.seed.n);
        let mut message =
            Message::after(self.function, &[&padded(domain as u64)[32 - domain_len..]]);
        parts.iter().for_each(|part| message.update(part));
        message
    }
}

short_hash! { Hash,
    fn seed(&self) -> Option<&[Node]> {
        Some(slice::from_ref(&self.seed.node))
    }
}

impl XmssHash for Hash {
    type PrfKey = PrfKey;
    type HMsg = Message;

    fn prf_key(&self, sk_seed: &[u8]) -> PrfKey {
        let mut key = PrfKey::new(sk_seed, self.pub_seed, self.seed.n);
        if self.function == Function::Sha256 {
            *key.secret = sha256::keyed_state(Domain::Keygen, &key.secret);
        }
        key
    }

    fn prf(&self, key: &PrfKey, at: &Addresses, table: &mut [Node]) {
        self.prf.run(key, Run::nodes(at, table));
    }

    fn randomizer(&self, sk_prf: &[u8], index: u64) -> Node {
        let mut randomizer = Node::default();
        self.after(Domain::Prf, &[sk_prf, &padded(index)]).finish(&mut randomizer[..self.seed.n]);
        randomizer
    }

    fn h_msg(&self, randomizer: &Node, root: &Node, index: u64) -> Message {
        let n = self.seed.n;
        self.after(Domain::Message, &[&randomizer[..n], &root[..n], &padded(index)[32 - n..]])
    }
}
