//! The programs that only verify.

use std::fs;
use std::path::Path;

use serde_json::json;
use sphincs::hidden::State;
use sphincs::{Algorithm, Options, Runtime, SigningKey};

use crate::board::{Board, flipped, pattern};

/// The bounds of a verifier over one standard hash in software. Flash is the whole image's.
const MAX_FLASH: u64 = 7_000;
const MAX_STACK: u64 = 1_500;

/// Tighter bounds, on flash and stack, for programs in C. Flash is without that of a program that does nothing.
const TARGETS: [(&str, u64, u64); 3] = [
    ("slh-dsa-sha2-128s+c", 3_350, 930),
    ("lms-sha256-n32-h10-w4+c", 3_640, 1_216),
    ("hss-sha256-n32-h10-w4-h10-w4+c", 3_640, 1_216),
];

/// A word that every table of each function's constants has, unless it is written into instructions.
const CONSTANTS: [(&str, u32); 3] =
    [("sha-256", 0x428a_2f98), ("sha-512", 0xd728_ae22), ("keccak", 0x8000_8081)];

struct Signed {
    key: Vec<u8>,
    message: Vec<u8>,
    signature: Vec<u8>,
}

impl Signed {
    fn new(algorithm: Algorithm) -> Self {
        let seed = &pattern(algorithm.seed_len(), 7);
        let message = pattern(1024, 3);
        let runtime = &Runtime::default().threads(0);
        let (key, signature) = if algorithm.is_stateful() {
            let mut state = State::new(algorithm, seed, 0, runtime).unwrap();
            (state.verifying_key(runtime), state.sign(&message, runtime))
        } else {
            let key = SigningKey::from_seed(algorithm, seed, runtime).unwrap();
            (key.verifying_key(), key.sign_with(&message, &Options::default().deterministic()))
        };
        Self { key: key.as_bytes().to_vec(), message, signature: signature.unwrap().into() }
    }
}

struct Report {
    is_valid: bool,
    flash: u64,
    stack: u64,
    instructions: u64,
}

fn run(image: &Path, key: &[u8], message: &[u8], signature: &[u8]) -> Report {
    let mut board = Board::new(image);
    for (address, part) in [(0x2_0000, key), (0x2_1000, message), (0x2_2000, signature)] {
        board.load(address, &[&(part.len() as u32).to_le_bytes(), part].concat());
    }
    board.run();
    let bytes = board.read("report");
    let words: [_; 6] = bytes.as_chunks().0.try_into().unwrap();
    let [verdict, flash, stack, ticks, calibration_ticks, calibration_instructions] =
        words.map(|word| u64::from(u32::from_le_bytes(word)));
    let instructions = ticks * calibration_instructions / calibration_ticks;
    Report { is_valid: verdict == 1, flash, stack, instructions }
}

/// The hash functions whose constants are in `image`.
fn linked_hashes(image: &Path) -> Vec<&'static str> {
    let bytes = fs::read(image).unwrap();
    let has = |word: u32| bytes.windows(4).any(|bytes| bytes == word.to_le_bytes());
    Vec::from_iter(CONSTANTS.iter().filter(|row| has(row.1)).map(|row| row.0))
}

/// Returns whether it keeps to its bounds.
fn check_one(image: &Path, name: &str, flash_of_nothing: u64) -> bool {
    let (algorithm, way) = name.split_once('+').unwrap_or((name, ""));
    let Signed { key, message, signature } = &Signed::new(algorithm.parse().unwrap());
    let Report { is_valid, flash, stack, instructions } = run(image, key, message, signature);
    let own_flash = flash - flash_of_nothing;
    println!(
        "{}",
        json!({ "verifier": name, "flash_bytes": own_flash, "image_bytes": flash, "stack_bytes": stack, "instructions": instructions })
    );
    assert!(is_valid, "{name} refuses a good signature");
    assert!(!run(image, key, &flipped(message), signature).is_valid, "{name}, another message");
    for bad in
        [&flipped(signature), &signature[..signature.len() - 1], &[signature, &[0][..]].concat()]
    {
        assert!(!run(image, key, message, bad).is_valid, "{name} accepts a bad signature");
    }

    let expected: &[_] = match way {
        "fips205" => return true,
        "engine" | "c-engine" => &[],
        _ if name.starts_with("sphincs-256") => &[],
        _ if name.contains("shake") => &["keccak"],
        _ if name.contains("-192s") => &["sha-256", "sha-512"],
        _ => &["sha-256"],
    };
    assert_eq!(linked_hashes(image), expected, "{name}");
    if let Some(&(_, max_flash, max_stack)) = TARGETS.iter().find(|row| row.0 == name) {
        return own_flash <= max_flash && stack <= max_stack;
    }
    expected.len() != 1 || (flash <= MAX_FLASH && stack <= MAX_STACK)
}

/// Returns those that are over their bounds.
pub fn check(images: &Path) -> Vec<String> {
    let flash_of_nothing = run(&images.join("nothing"), &[], &[], &[]).flash;
    let files = fs::read_dir(images).unwrap().map(|entry| entry.unwrap().file_name());
    let mut names = Vec::from_iter(files.map(|name| name.into_string().unwrap()));
    names.retain(|name| name != "nothing");
    names.sort();
    assert!(!names.is_empty(), "there are no verifiers");
    names.retain(|name| !check_one(&images.join(name), name, flash_of_nothing));
    names
}
