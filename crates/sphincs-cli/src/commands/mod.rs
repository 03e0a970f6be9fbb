//! One module for each command.

pub mod adopt;
pub mod algorithms;
pub mod completions;
pub mod inspect;
pub mod keygen;
pub mod params;
pub mod passphrase;
pub mod pubkey;
pub mod sign;
pub mod speed;
pub mod split;
pub mod verify;
