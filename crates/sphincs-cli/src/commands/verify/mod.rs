mod args;
mod check;
mod manifest;
mod selection;

use std::path::{Path, PathBuf};

pub use self::args::Verify;
use self::check::Checker;
use crate::args::Global;
use crate::failure::{Failure, Result, keep_going};
use crate::report::{Report, Subject};
use crate::{in_order, input, streams};

/// The files that one thread holds and checks side by side, which fill the widest lanes.
const GROUP_LEN: usize = 16;

pub fn run(args: &Verify, global: &Global) -> Result {
    let signed = match &args.manifest {
        Some(list) => vec![list],
        None => input::messages_and_signatures(Path::new(""), &args.files).0,
    };
    if args.signature.is_some() && signed.len() > 1 {
        return Err(Failure::new(
            "-s names the signature of a single file; without it each FILE needs FILE.sig",
        ));
    }
    if args.signature.is_none() && signed.iter().any(|file| streams::is_standard(file)) {
        return Err(Failure::new("standard input has no name, so its signature needs -s SIG"));
    }
    input::check_streams(signed.iter().copied().chain(args.trust.files()).chain(&args.signature))?;
    let keyring = args
        .trust
        .load(&global.runtime()?, |algorithm| args.options.check_for_verifying(algorithm))?;
    keyring.keys.iter().for_each(|trusted| args.options.warn_if_weak(trusted.key.algorithm()));
    let checker =
        &Checker { args, keyring, report: Report { json: args.json, quiet: global.quiet } };

    if let Some(list) = &args.manifest {
        return checker.manifest(list, global.runtime_and_threads()?.1);
    }
    let Some(digest) = &args.options.digest else { return each(checker, &signed, global) };
    let unnamed = || Failure::new("a digest has no name, so its signature needs -s SIG");
    let verdict = checker.verify_digest(digest, args.signature.as_ref().ok_or_else(unnamed)?)?;
    checker.show_last(Subject::Digest(digest), verdict)
}

/// Checks each of `files` against its own signature.
fn each(checker: &Checker, files: &[&PathBuf], global: &Global) -> Result {
    let in_turn = |(file, signer): (&&PathBuf, Option<_>)| {
        checker.show(
            Subject::File(file),
            signer.map_or_else(|| checker.verify_file(file, global.quiet), Ok),
        )
    };
    if let [file] = files {
        return keep_going(in_turn((file, None)));
    }
    let threads = global.threads().min(files.len());
    let groups = files.chunks(files.len().div_ceil(threads.max(1)).clamp(1, GROUP_LEN));
    in_order::map(
        groups,
        threads,
        |group| checker.verify_small_files(group),
        |signers| keep_going(files.iter().zip(signers.flatten()).flat_map(in_turn)),
    )
}
