//! Keeps secrets out of messages. A slip such as `-k "$(cat key)"` puts one where a name belongs, and
//! standard error often goes to a public log.

use std::env;
use std::error::Error;
use std::path::Path;

use clap::error::{ContextKind, ContextValue, ErrorKind};

/// What stands in the place of a text that is not repeated.
pub const HIDDEN: &str = "<not shown: could be a secret>";

/// The characters of 16 bytes in hex.
const MIN_ENCODED_LEN: usize = 32;

/// Whether `word` is hex, or has the even mix of cases that base64 of random bytes has.
fn is_encoded(word: &str) -> bool {
    let is_common = |is: fn(&u8) -> bool| 8 * word.bytes().filter(is).count() >= word.len();
    word.len() >= MIN_ENCODED_LEN
        && (word.bytes().all(|byte| byte.is_ascii_hexdigit())
            || is_common(u8::is_ascii_uppercase) && is_common(u8::is_ascii_lowercase))
}

/// Whether `text` could be a key or a seed: as PEM, base64, hex or raw bytes.
pub fn looks_secret(text: &str) -> bool {
    let unspaced = text.replace([' ', ':'], "");
    let words = |joining: &'static str| {
        unspaced.split(move |c: char| !c.is_ascii_alphanumeric() && !joining.contains(c))
    };
    text.contains("-----")
        || text.contains(|c: char| c.is_control() || c == char::REPLACEMENT_CHARACTER)
        || words("+/").chain(words("-_")).any(|word| is_encoded(word.trim_start_matches("0x")))
}

/// Whether `path` could be such a secret. What exists is a file's name, however it looks.
pub fn hides(path: &Path) -> bool {
    let exists = |path: &Path| path.symlink_metadata().is_ok();
    if !looks_secret(&path.to_string_lossy()) || exists(path) {
        return false;
    }
    // `FILE.sig` and `KEY.pub` come from a name that was checked.
    if path.extension().is_some_and(|end| end == "sig" || end == "pub")
        && exists(&path.with_extension(""))
    {
        return false;
    }
    let folder = path.ancestors().find(|folder| exists(folder));
    let rest = folder.and_then(|folder| path.strip_prefix(folder).ok()).unwrap_or(path);
    looks_secret(&rest.to_string_lossy())
}

/// Whether the rest of `error` shows the `refused` argument anyway, in its cause or in a suggestion.
fn is_shown_anyway(refused: &str, error: &clap::Error) -> bool {
    use ContextKind::{SuggestedSubcommand, SuggestedValue, ValidValue};

    let plain = |text: &str| text.trim().to_lowercase().replace('_', "-");
    let offers = [SuggestedSubcommand, SuggestedValue, ValidValue].map(|kind| error.get(kind));
    let shown = offers.into_iter().flatten().map(ToString::to_string);
    shown
        .chain(error.source().map(ToString::to_string))
        .any(|text| plain(&text).contains(&plain(refused)))
}

/// A passphrase can be any text, so only these of the arguments that clap refuses are repeated: a
/// few characters, an unknown flag, or what is shown anyway; and none after a flag for passphrases.
fn is_harmless(refused: &str, error: &clap::Error) -> bool {
    let is_flag = error.kind() == ErrorKind::UnknownArgument
        && refused.strip_prefix("--").is_some_and(|name| {
            name.len() <= 24 && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-')
        });
    let follows_passphrase = env::args_os()
        .map(|argument| argument.to_string_lossy().into_owned())
        .skip_while(|argument| {
            !["--pass", "--new-pass"].iter().any(|flag| argument.starts_with(flag))
        })
        .skip(1)
        .any(|argument| argument.starts_with(refused));
    (is_flag || refused.len() <= 3 || is_shown_anyway(refused, error))
        && !looks_secret(refused)
        && !follows_passphrase
}

/// `error`, without the argument that it quotes unless that is harmless.
pub fn usage(mut error: clap::Error) -> clap::Error {
    let quoted = match error.kind() {
        ErrorKind::UnknownArgument => ContextKind::InvalidArg,
        ErrorKind::InvalidSubcommand => ContextKind::InvalidSubcommand,
        _ => ContextKind::InvalidValue,
    };
    let Some(ContextValue::String(refused)) = error.get(quoted) else { return error };
    if refused.is_empty() || is_harmless(refused, &error) {
        return error;
    }
    let is_key = refused.starts_with("-----BEGIN");
    error.insert(quoted, ContextValue::String(HIDDEN.into()));
    // Its tip on passing the argument as a value quotes it twice more.
    error.remove(ContextKind::Suggested);
    if is_key {
        let tip = "a key is given as the name of its file, or as - with the key on standard input";
        error.remove(ContextKind::SuggestedArg);
        error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
    error
}
