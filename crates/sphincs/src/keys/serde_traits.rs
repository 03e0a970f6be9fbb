//! `serde` for what is public. A secret key has neither trait, so no `derive` can write one out.

use std::fmt;
use std::str::FromStr;

use serde::de::{self, Deserialize, Deserializer, Visitor};
use serde::{Serialize, Serializer};

use super::signature::Signature;
use super::verifying_key::VerifyingKey;
use crate::algorithm::Algorithm;
use crate::error::Error;
use crate::prehash::Prehash;

/// Our errors repeat no text that could be a secret, as those of `serde` would.
fn parse<'de, T: FromStr<Err = Error>, D: Deserializer<'de>>(from: D) -> Result<T, D::Error> {
    zeroize::Zeroizing::new(String::deserialize(from)?).parse().map_err(de::Error::custom)
}

macro_rules! as_text {
    ($($(#[$doc:meta])* $type:ty => $text:expr;)*) => { $(
        $(#[$doc])*
        impl Serialize for $type {
            fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
                to.serialize_str(&$text(self))
            }
        }

        impl<'de> Deserialize<'de> for $type {
            fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
                parse(from)
            }
        }
    )* };
}

as_text! {
    /// As its name.
    Algorithm => Algorithm::to_string;
    /// As its name.
    Prehash => Prehash::to_string;
    /// As PEM text.
    VerifyingKey => VerifyingKey::to_pem;
}

/// As base64 in a format for people, and otherwise as bytes.
impl Serialize for Signature {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        if to.is_human_readable() {
            to.collect_str(self)
        } else {
            to.serialize_bytes(self.as_bytes())
        }
    }
}

impl<'de> Deserialize<'de> for Signature {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        match from.is_human_readable() {
            true => from.deserialize_str(SignatureVisitor),
            false => from.deserialize_byte_buf(SignatureVisitor),
        }
    }
}

/// It takes either form, since a buffered value no longer knows which its format has.
struct SignatureVisitor;

impl Visitor<'_> for SignatureVisitor {
    type Value = Signature;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a signature")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Signature, E> {
        text.parse().map_err(E::custom)
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<Signature, E> {
        Ok(bytes.into())
    }
}
