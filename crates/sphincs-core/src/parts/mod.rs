//! The building blocks that the schemes share, cut along the chapters of FIPS 205.
//!
//! [`wots`] has algorithms 5 to 8, [`xmss`] 9 to 11, [`hypertree`] 12 and 13, and [`fors`] 14 to 17.
//!
//! The code differs from the standard in three ways throughout:
//!
//! 1. **A loop over independent hash calls is one call on a table.** The table is a slice of nodes,
//!    and [`Addresses`](crate::Addresses) gives each node its `ADRS`. The hash then fills its vector
//!    lanes from the table. Tables lie in `scratch`, memory that the caller lends. Each scheme checks
//!    the length of `scratch` before it calls these functions.
//! 2. **The seeds are not arguments.** `PK.seed` is inside the hash, and `SK.seed` inside the `key`;
//!    see [`functions`].
//! 3. **A signature is not returned.** A signer writes each piece to a [`Sink`](crate::Sink), at its
//!    `offset` in the signature. A verifier reads from a [`Source`](crate::Source), front to back.
//!
//! Four files give the same results in another way. They build on the four chapters' files, and none
//! of those calls them: each scheme chooses. A function that stands in for an algorithm has its name.
//! All four have loops of their own, so an audit must read them too.
//!
//! | File | Its way | Its own loops, by algorithm |
//! |---|---|---|
//! | [`threads`] | Builds a signature's trees on several threads | 12, 16 |
//! | [`kept`] | Takes paths from trees that were kept, and so does not build those again | 10, 12 |
//! | [`batch`] | Verifies many signatures side by side | 8, 11, 13 |
//! | [`serial`] | Verifies with one hash call at a time and no table, for microcontrollers, which comments call *devices* | 8, 11, 13, 17. SLH-DSA has the last two in its `verify_arriving` |

// What the algorithms are made of.
pub(crate) mod auth_path; // Writing a path, and climbing one
pub(crate) mod base_2b; // Algorithm 4
pub(crate) mod functions; // The hashes that a scheme hands over
pub(crate) mod shape; // Dimensions and offsets
pub(crate) mod treehash; // Algorithms 9 and 15 as a loop
pub(crate) mod uneven; // Chains of different lengths

// The chapters of FIPS 205.
pub(crate) mod fors;
pub(crate) mod hypertree;
pub(crate) mod wots;
pub(crate) mod xmss;

// The same results in other ways.
pub(crate) mod batch;
pub(crate) mod kept;
pub(crate) mod serial;
pub(crate) mod threads;

// Parts that SLH-DSA does not have.
pub(crate) mod bds; // The next path in one tree
pub(crate) mod known_leaves; // Leaves that the caller holds
pub(crate) mod ltree; // What stands in for `T_len` in XMSS
pub(crate) mod traversal; // A stateful key's way to its next index
