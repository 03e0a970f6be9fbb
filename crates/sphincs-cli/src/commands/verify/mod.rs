mod args;
mod check;
mod manifest;

use std::path::Path;

pub use self::args::Verify;
use self::check::Checker;
use crate::failure::{Failure, Result, refuse_if};
use crate::global::Global;
use crate::report::Subject;
use crate::{ahead, input, streams};

/// The files that one thread holds and checks side by side, which fill the widest lanes.
const GROUP_LEN: usize = 16;

pub fn run(args: &Verify, global: &Global) -> Result {
    let files = match &args.manifest {
        Some(list) => vec![list],
        None => input::messages_and_signatures(Path::new(""), &args.files).0,
    };
    let several = "-s names the signature of a single file; without it each FILE needs FILE.sig";
    refuse_if(args.signature.is_some() && files.len() > 1, several)?;
    let is_unnamed =
        args.signature.is_none() && files.iter().any(|file| streams::is_standard(file));
    refuse_if(is_unnamed, "standard input has no name, so its signature needs -s SIG")?;
    input::check_streams(files.iter().copied().chain(args.trust.files()).chain(&args.signature))?;
    let checker = &match args.trust.load(&args.options, &global.runtime()?) {
        // A chain that fails is the verdict on all that it was given for.
        Err(failure) if failure.is_verdict() => {
            let digest = args.options.digest.iter().map(|digest| Subject::Digest(digest));
            for subject in files.iter().map(|file| Subject::File(file)).chain(digest) {
                args.show(subject, Err(failure.clone()));
            }
            return Ok(());
        }
        trusted => Checker { args, trusted: trusted? },
    };

    if let Some(list) = &args.manifest {
        checker.manifest(list, global.threaded_runtime()?)?;
    } else if let Some(digest) = &args.options.digest {
        let unnamed = || Failure::new("a digest has no name, so its signature needs -s SIG");
        checker.digest(digest, args.signature.as_ref().ok_or_else(unnamed)?)?;
    } else if let [file] = files[..] {
        args.show(Subject::File(file), checker.verify_file(file, true));
    } else {
        let threads = global.threads().min(files.len());
        let groups = Vec::from_iter(files.chunks(files.len().div_ceil(threads).min(GROUP_LEN)));
        let prepare = |group: &&[_]| checker.verify_small_files(group);
        ahead::for_each(&groups, threads, prepare, |group, signers| {
            for (file, signer) in group.iter().zip(signers) {
                let verdict = signer.map_or_else(|| checker.verify_file(file, true), Ok);
                args.show(Subject::File(file), verdict);
            }
        });
    }
    Ok(())
}
