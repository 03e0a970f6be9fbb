use std::fs;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;
use sphincs::{FileStore, KeyKind, SigningKey, Zeroizing};

use crate::args::Global;
use crate::failure::{About, Failure, Result};
use crate::keys::{Key, KeyFile};
use crate::passphrase::{NewPassphrase, Passphrase};
use crate::progress::Progress;
use crate::{console, input, notes, output, signals, streams};

/// Add, change or remove a secret key's passphrase
#[derive(Args)]
#[command(after_help = "\
--passphrase-file and --passphrase-env give the passphrase that the key has now.

Examples:
  sphincs passphrase -k release.key
  sphincs passphrase -k release.key --passphrase-env OLD --new-passphrase-env NEW
  sphincs passphrase -k release.key --remove")]
pub struct Change {
    /// The secret key, which is replaced; one from standard input goes to standard output
    #[arg(short, long)]
    key: PathBuf,

    #[command(flatten)]
    old: Passphrase,

    #[command(flatten)]
    new: NewPassphrase,
}

fn has_several_secrets(file: &[u8]) -> bool {
    let kinds = KeyKind::all_of(file).unwrap_or_default().into_iter();
    kinds.filter(|kind| !matches!(kind, KeyKind::Public | KeyKind::Certificate)).count() > 1
}

/// The `file` of a stateless `key`, under a new `passphrase`.
fn contents(
    key: &SigningKey,
    file: &[u8],
    passphrase: Option<&[u8]>,
) -> Result<Zeroizing<Vec<u8>>> {
    let contents = key.replace_in(file, passphrase)?;
    // `openssl pkey -text` leaves the secret there, in hex.
    if passphrase.is_some() && contents.windows(5).any(|window| window == b"priv:") {
        return Err(Failure::new(
            "the text beside the key seems to spell it out, and would stay readable; remove it",
        ));
    }
    Ok(contents)
}

/// Puts `new` in place of the file's `old` contents, in one step.
fn replace(path: &Path, old: &[u8], new: &[u8], is_encrypted: bool) -> Result {
    // Nobody holds this while a prompt waits, so the file may have changed by now.
    let held = FileStore::new(path).hold().about(path)?;
    if *held.contents().about(path)? != old {
        return Err(Failure::new("the key was replaced meanwhile, and is left as it is"))
            .about(path);
    }
    let metadata = fs::metadata(path).about(path)?;
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::nlink(&metadata) > 1 {
        let text = "the file has several hard links, and the others would keep the old passphrase";
        return Err(Failure::new(text)).about(path);
    }
    signals::deferred(|| {
        let staged = output::stage(path, true)?;
        // Whoever could read the key only under its passphrase must not now read it without.
        staged.share_like(&metadata, is_encrypted);
        let mut staged = staged.with(new).about(path)?;
        staged.replace().about(path)?;
        let _ = staged.sync_name();
        Ok(())
    })
}

/// Gives a key that was changed in place the mode that [`replace`] would, if this user may. The
/// library has already made sure of that for a key that lost its passphrase.
#[cfg_attr(not(unix), expect(unused_variables, reason = "there are no modes"))]
fn narrow_mode(path: &Path, is_encrypted: bool) {
    #[cfg(unix)]
    if let Ok(metadata) = fs::metadata(path) {
        use std::os::unix::fs::PermissionsExt;

        let group = if is_encrypted { metadata.permissions().mode() & 0o060 } else { 0 };
        let _ = fs::set_permissions(path, fs::Permissions::from_mode(0o600 | group));
    }
}

pub fn run(args: &Change, global: &Global) -> Result {
    let path = &args.key;
    let source = args.new.source();
    let new_file = source.as_ref().and_then(|source| source.file.as_ref());
    input::check_streams([path].into_iter().chain(&args.old.file).chain(new_file))?;
    let is_piped = streams::is_standard(path);
    if is_piped && io::stdout().is_terminal() {
        return Err(Failure::new("a secret key is not printed to a terminal"));
    }
    if !is_piped {
        output::check_name(path)?;
    }

    let file = KeyFile::read(path)?;
    let asks_for_new = source.as_ref().is_some_and(|source| !source.is_given());
    let is_encrypted = file.kind == KeyKind::Encrypted || file.needs_passphrase();
    let refusal = match file.kind {
        KeyKind::Public | KeyKind::Certificate => {
            Some("this holds no secret key, so it needs no passphrase")
        }
        _ if has_several_secrets(&file.contents) => {
            Some("the file holds several secret keys; give each a file of its own")
        }
        _ if !is_encrypted && args.old.is_given() && asks_for_new => Some(
            "the key has no passphrase yet; --new-passphrase-file or --new-passphrase-env gives one",
        ),
        _ => None,
    };
    refusal.map_or(Ok(()), |refusal| Err(Failure::new(refusal)).about(path))?;
    let runtime =
        Progress::new("Loading the key".into(), global.quiet).watch(global.threaded_runtime()?);
    let key = file.open(&args.old, &runtime)?;
    let new = source.map(|source| source.choose()).transpose()?;
    let new = new.as_deref().map(Vec::as_slice);
    match key {
        Key::Stateless(key) if is_piped => {
            return console::write_secret(&contents(&key, &file.contents, new).about(path)?);
        }
        Key::Stateless(key) => {
            let contents = contents(&key, &file.contents, new).about(path)?;
            replace(path, &file.contents, &contents, new.is_some())?;
        }
        Key::Stateful(mut key) => {
            signals::deferred(|| key.set_passphrase(new)).about(path)?;
            narrow_mode(path, new.is_some());
        }
        Key::Public(_) => unreachable!("a public key was refused"),
    }
    let outcome = match (is_encrypted, new) {
        (false, None) => "no passphrase, as before",
        (false, Some(_)) => "passphrase added",
        (true, None) => "passphrase removed",
        (true, Some(_)) => "passphrase changed",
    };
    if global.quiet { Ok(()) } else { console::line(&format!("{}: {outcome}", notes::name(path))) }
}
