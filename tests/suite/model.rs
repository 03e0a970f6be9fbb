//! SLH-DSA and robust round-2 SHAKE256, plainly and slowly, for any parameters. It follows the
//! standard's recursive algorithms and shares no code with the library.

use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256, Sha512};
use shake::{ExtendableOutput, Shake256};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Suite {
    Sha2,
    Shake,
    Round2Robust,
}

pub struct Model<'a> {
    pub suite: Suite,
    /// `n`, `h`, `d`, `a`, `k` and `w`.
    pub values: [u32; 6],
    pub seed: &'a [u8],
}

/// A tree's layer and number.
type Place = (u32, u64);

fn shake(parts: &[&[u8]], len: usize) -> Vec<u8> {
    let mut output = vec![0; len];
    Shake256::digest_xof(parts.concat(), &mut output);
    output
}

/// Bits `start..start + len` of `bytes`, counted from the top of the first byte, as a number.
fn bits(bytes: &[u8], start: u32, len: u32) -> u64 {
    (start..start + len).fold(0, |number, bit| {
        number << 1 | u64::from(bytes[bit as usize / 8] >> (7 - bit % 8) & 1)
    })
}

impl Model<'_> {
    fn n(&self) -> usize {
        self.values[0] as usize
    }

    /// `SK.seed`, `SK.prf` or `PK.seed`.
    fn part(&self, number: usize) -> &[u8] {
        &self.seed[number * self.n()..][..self.n()]
    }

    fn address((layer, tree): Place, words: [u32; 4]) -> Vec<u8> {
        [
            &layer.to_be_bytes()[..],
            &[0; 4],
            &tree.to_be_bytes(),
            words.map(u32::to_be_bytes).as_flattened(),
        ]
        .concat()
    }

    fn sha2(&self, wide: bool, input: &[u8]) -> Vec<u8> {
        if wide { Sha512::digest(input).to_vec() } else { Sha256::digest(input).to_vec() }
    }

    fn hash(&self, place: Place, words: [u32; 4], input: &[u8]) -> Vec<u8> {
        let n = self.n();
        let seed = self.part(2);
        let address = Self::address(place, words);
        match self.suite {
            Suite::Shake => shake(&[seed, &address, input], n),
            Suite::Round2Robust => {
                let masked: Vec<_> = shake(&[seed, &address], input.len())
                    .iter()
                    .zip(input)
                    .map(|(a, b)| a ^ b)
                    .collect();
                shake(&[seed, &address, &masked], n)
            }
            Suite::Sha2 => {
                let wide = n > 16 && input.len() > n;
                let padding = &[0; 128][n..if wide { 128 } else { 64 }];
                self.sha2(
                    wide,
                    &[seed, padding, &address[3..4], &address[8..16], &address[19..], input]
                        .concat(),
                )[..n]
                    .to_vec()
            }
        }
    }

    fn secret(&self, place: Place, [kind, x, y, z]: [u32; 4]) -> Vec<u8> {
        match self.suite {
            Suite::Round2Robust => {
                shake(&[self.part(0), &Self::address(place, [kind, x, y, z])], self.n())
            }
            _ => self.hash(place, [if kind == 0 { 5 } else { 6 }, x, y, z], self.part(0)),
        }
    }

    fn digits(&self, node: &[u8]) -> Vec<u32> {
        let w = self.values[5];
        let mut digits: Vec<_> = (0..8 * node.len() as u32 / w.ilog2())
            .map(|i| bits(node, i * w.ilog2(), w.ilog2()) as u32)
            .collect();
        let checksum: u32 = digits.iter().map(|digit| w - 1 - digit).sum();
        let places = (digits.len() as u32 * (w - 1)).ilog(w) + 1;
        digits.extend((0..places).rev().map(|place| checksum / w.pow(place) % w));
        digits
    }

    fn chains(&self, place: Place, key: u32, lengths: Vec<u32>) -> Vec<u8> {
        let chain = |(i, len)| {
            (0..len).fold(self.secret(place, [0, key, i, 0]), |node, step| {
                self.hash(place, [0, key, i, step], &node)
            })
        };
        (0..).zip(lengths).flat_map(chain).collect()
    }

    /// A node of an XMSS tree, or of the FORS key `fors`.
    fn node(&self, place: Place, fors: Option<u32>, level: u32, index: u32) -> Vec<u8> {
        let words = fors.map_or([2, 0, level, index], |key| [3, key, level, index]);
        match (level, fors) {
            (0, Some(_)) => self.hash(place, words, &self.secret(place, words)),
            (0, None) => {
                let whole = vec![self.values[5] - 1; self.digits(self.part(2)).len()];
                self.hash(place, [1, index, 0, 0], &self.chains(place, index, whole))
            }
            _ => self.hash(
                place,
                words,
                &[0, 1].map(|side| self.node(place, fors, level - 1, 2 * index + side)).concat(),
            ),
        }
    }

    fn randomizer_and_digest(&self, root: &[u8], message: &[u8], len: usize) -> (Vec<u8>, Vec<u8>) {
        let n = self.n();
        let prf_key = self.part(1);
        let seed = self.part(2);
        let (opt_rand, message) = if self.suite == Suite::Round2Robust {
            (&[0; 32][..n], message.to_vec())
        } else {
            (seed, [&[0, 0], message].concat())
        };
        if self.suite != Suite::Sha2 {
            let randomizer = shake(&[prf_key, opt_rand, &message], n);
            return (randomizer.clone(), shake(&[&randomizer, seed, root, &message], len));
        }
        let input = [opt_rand, &message].concat();
        let randomizer = match n {
            16 => Hmac::<Sha256>::new_from_slice(prf_key)
                .unwrap()
                .chain_update(input)
                .finalize()
                .into_bytes()[..n]
                .to_vec(),
            _ => Hmac::<Sha512>::new_from_slice(prf_key)
                .unwrap()
                .chain_update(input)
                .finalize()
                .into_bytes()[..n]
                .to_vec(),
        };
        let inner = self.sha2(n > 16, &[&randomizer, seed, root, &message].concat());
        let digest = (0u32..).flat_map(|counter| {
            self.sha2(n > 16, &[&randomizer, seed, &inner, &counter.to_be_bytes()].concat())
        });
        (randomizer.clone(), digest.take(len).collect())
    }

    /// The path of `leaf`, and the root that it leads to.
    fn open(&self, place: Place, fors: Option<u32>, height: u32, leaf: u32) -> (Vec<u8>, Vec<u8>) {
        let mut path = Vec::new();
        let mut node = self.node(place, fors, 0, leaf);
        for level in 0..height {
            let sibling = self.node(place, fors, level, leaf >> level ^ 1);
            let pair =
                if leaf >> level & 1 == 0 { [&node[..], &sibling] } else { [&sibling[..], &node] }
                    .concat();
            node = self.hash(
                place,
                [
                    if fors.is_some() { 3 } else { 2 },
                    fors.unwrap_or(0),
                    level + 1,
                    leaf >> (level + 1),
                ],
                &pair,
            );
            path.extend(sibling);
        }
        (path, node)
    }

    /// The deterministic signature of `message`, which must lead to the public `root`.
    pub fn sign(&self, root: &[u8], message: &[u8]) -> Vec<u8> {
        let [_, h, d, a, k, _] = self.values;
        let height = h / d;
        let [fors_bits, tree_bits, leaf_bits] =
            [k * a, h - height, height].map(|bits| bits.next_multiple_of(8));
        let (mut signature, digest) = self.randomizer_and_digest(
            root,
            message,
            (fors_bits + tree_bits + leaf_bits) as usize / 8,
        );
        let mut tree = bits(&digest, fors_bits + tree_bits - (h - height), h - height);
        let mut key = bits(&digest, fors_bits + tree_bits + leaf_bits - height, height) as u32;

        let mut roots = Vec::new();
        for i in 0..k {
            let low_first = (0..a).map(|bit| {
                u32::from(digest[(i * a + bit) as usize / 8] >> ((i * a + bit) % 8) & 1) << bit
            });
            let leaf = (i << a)
                + if self.suite == Suite::Round2Robust {
                    low_first.sum()
                } else {
                    bits(&digest, i * a, a) as u32
                };
            let (path, root) = self.open((0, tree), Some(key), a, leaf);
            signature.extend([self.secret((0, tree), [3, key, 0, leaf]), path].concat());
            roots.extend(root);
        }
        let mut node = self.hash((0, tree), [4, key, 0, 0], &roots);
        for layer in 0..d {
            let (path, root) = self.open((layer, tree), None, height, key);
            signature.extend([self.chains((layer, tree), key, self.digits(&node)), path].concat());
            (node, key, tree) = (root, (tree % (1 << height)) as u32, tree >> height);
        }
        assert_eq!(node, root, "the model's root is another");
        signature
    }
}
