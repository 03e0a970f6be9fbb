//! A public key as C source.

use std::str::FromStr;

use sphincs::VerifyingKey;

use crate::report::fingerprint;

/// The keywords of C23 that start with a letter, GNU C's, and the type that the source uses.
const TAKEN: &str = "alignas alignof asm auto bool break case char const constexpr continue default \
    do double else enum extern false float for goto if inline int long nullptr register restrict \
    return short signed sizeof static static_assert struct switch thread_local true typedef typeof \
    typeof_unqual uint8_t union unsigned void volatile while";

/// A name that a C program may define, and so is safe to write into its source.
#[derive(Clone)]
pub struct Identifier(String);

impl FromStr for Identifier {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        let is_word = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
        match name.as_bytes() {
            _ if !is_word => Err("a C identifier has only ASCII letters, digits and underscores"),
            [] | [b'0'..=b'9', ..] => Err("a C identifier starts with a letter or an underscore"),
            [b'_', b'_' | b'A'..=b'Z', ..] => {
                Err("C reserves the identifiers that start like this")
            }
            _ if TAKEN.split(' ').any(|taken| taken == name) => Err("C reserves this identifier"),
            _ => Ok(Self(name.into())),
        }
    }
}

/// A file that defines the array `name`, with the raw `key`.
pub fn of_key(Identifier(name): &Identifier, key: &VerifyingKey) -> String {
    let row = |bytes: &[u8]| String::from_iter(bytes.iter().map(|byte| format!(" {byte:#04x},")));
    let rows =
        String::from_iter(key.as_bytes().chunks(12).map(|bytes| format!("   {}\n", row(bytes))));
    let (algorithm, fingerprint) = (key.algorithm(), fingerprint(key));
    format!(
        "/* A public key of {algorithm}, with the fingerprint\n   {fingerprint} */\n\
         #include <stdint.h>\n\nconst uint8_t {name}[] = {{\n{rows}}};\n"
    )
}
