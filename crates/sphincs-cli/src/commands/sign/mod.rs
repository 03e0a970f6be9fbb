mod args;
mod job;
mod manifest;

use std::path::PathBuf;

pub use self::args::Sign;
use self::job::{Job, MAX_SIGNERS};
use crate::args::Global;
use crate::failure::{About, Failure, Result, keep_going};
use crate::keys::{Key, KeyFile};
use crate::output::Inputs;
use crate::progress::Progress;
use crate::report::{Identity, Report};
use crate::{input, limits, listing, message, notes};

pub fn run(args: &Sign, global: &Global) -> Result {
    message::watch_stdin();
    let base = listing::base(args.folder.as_deref())?;
    let whole_folder = [PathBuf::from(".")];
    let given = if args.files.is_empty() && args.folder.is_some() {
        &whole_folder
    } else {
        &args.files[..]
    };
    let (files, signatures) = &input::messages_and_signatures(base, given);
    if args.manifest.is_some() && !signatures.is_empty() {
        let names = notes::some_of(signatures.iter().map(|path| notes::name(path)));
        notes::warn(&format!("taken for the signatures of other files, and not listed: {names}"));
    }
    // A manifest's files are looked at as they are found.
    let messages = if args.manifest.is_some() { &[] } else { &files[..] };
    if args.output.is_some() && messages.len() > 1 {
        return Err(Failure::new(
            "-o takes the signature of a single file; without it each FILE gets FILE.sig",
        ));
    }
    let inputs = || messages.iter().copied().chain([&args.key]).chain(&args.passphrase.file);
    input::check_streams(inputs())?;
    let (runtime, threads) = global.runtime_and_threads()?;
    let runtime = Progress::new("Loading the key".into(), global.quiet).watch(runtime);
    let file = KeyFile::read(&args.key)?;
    let mut key = file.open(&args.passphrase, &runtime)?;
    if let Key::Public(_) = key {
        let noun = if file.kind == sphincs::KeyKind::Public { "one" } else { "key" };
        let text = format!("this is a {}; `sign` needs the secret {noun}", file.kind);
        return Err(Failure::new(text)).about(&args.key);
    }
    drop(file);
    let algorithm = key.algorithm();
    args.options.check_for_signing(algorithm)?;
    if args.padded && algorithm.padded_len()? > input::MAX_LEN {
        return Err(Failure::new(format!(
            "a padded signature of {algorithm} would be over 16 MiB, too large to verify"
        )));
    }
    limits::note_draft(algorithm);

    let job = Job {
        args,
        base,
        files,
        algorithm,
        identity: Identity::of(&key.public()),
        public: key.public(),
        inputs: Inputs::new(inputs()),
        report: Report { json: args.json, quiet: global.quiet },
    };
    let before = key.remaining();
    let result = sign_all(&job, &mut key, threads, global);
    if let Some(left) = key.remaining().filter(|&left| Some(left) != before)
        && let Some(warning) = limits::running_out(algorithm, left)
    {
        notes::warn(&format!("{}: {warning}", notes::name(&args.key)));
    }
    result
}

fn sign_all(job: &Job, key: &mut Key, threads: usize, global: &Global) -> Result {
    let Job { args, files, algorithm, .. } = job;
    if let Some(list) = &args.manifest {
        return job.sign_manifest(key, list, threads);
    }
    if let (Key::Stateless(key), Some(digest)) = (&*key, &args.options.digest) {
        return job.sign_digest(key, digest);
    }
    // With fewer files, threads would idle that can help inside each signature.
    let are_many = threads > 1 && files.len() > 2 * threads.min(MAX_SIGNERS);
    match &*key {
        Key::Stateless(key) if args.batch => job.sign_batch(key),
        _ if args.batch => Err(Failure::new(format!(
            "{algorithm} has no batch signatures; only Gravity-SPHINCS does"
        ))),
        // A signature that is made ahead of its turn may be thrown away, so a counted one never is.
        Key::Stateless(shared) if are_many && !job.is_counted() => {
            let alone = shared.clone().with_runtime(&global.runtime()?);
            job.sign_across(key, &alone, threads)
        }
        _ => keep_going(files.iter().map(|file| job.sign(key, file, None))),
    }
}
