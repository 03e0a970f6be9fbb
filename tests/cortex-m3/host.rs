//! Runs the firmware images of a folder under QEMU, checks their work against this machine's, and
//! prints their figures. `tests/cortex-m3/run` builds them and calls this.

#[path = "../../benches/src/xmss_chacha.rs"]
#[expect(dead_code, reason = "the device generates and signs")]
mod xmss_chacha;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::{Value, json};
use sphincs::stream::{Error, SlhDsa, Sphincs256};
use sphincs::{Algorithm, Options, Runtime, SigningKey};
use tempfile::TempDir;

const RAM_BYTES: u64 = 16 * 1024;

/// Runs an image among `files`, and returns its folder and report.
fn run(images: &Path, algorithm: &str, files: &[(&str, &[u8])]) -> (TempDir, Value) {
    let folder = TempDir::new().unwrap();
    files
        .iter()
        .for_each(|(name, contents)| fs::write(folder.path().join(name), contents).unwrap());
    let mut qemu = Command::new("timeout");
    qemu.args("600 qemu-system-arm -machine lm3s6965evb -cpu cortex-m3 -display none -serial none -monitor none".split(' '));
    qemu.args("-icount shift=0 -semihosting-config enable=on,target=native -kernel".split(' '))
        .arg(images.join(algorithm));
    let output = qemu.current_dir(&folder).stdin(Stdio::null()).output().unwrap();
    assert!(
        output.status.success(),
        "{algorithm} failed: {}",
        String::from_utf8_lossy(&output.stderr)
    );

    let (bytes, mut report) =
        (fs::read(folder.path().join("report")).unwrap(), json!({ "algorithm": algorithm }));
    let mut rest = &bytes[..];
    while let Some((value, text)) = rest.split_first_chunk() {
        let len = text.iter().position(|&byte| byte == b'\n').unwrap();
        report[str::from_utf8(&text[..len]).unwrap()] = json!(u64::from_le_bytes(*value));
        rest = &text[len + 1..];
    }
    println!("{report}");
    assert!(
        report["peak_ram_bytes"].as_u64().unwrap() < RAM_BYTES,
        "the stack ran into the statics"
    );
    (folder, report)
}

fn stateless(
    images: &Path,
    name: &str,
    reassemble: impl Fn(&[u8], &mut [u8]) -> Result<(), Error>,
) -> Value {
    let algorithm: Algorithm = name.parse().unwrap();
    let pattern =
        |len: usize, step: usize| Vec::from_iter((0..len).map(|i| (i * step % 251) as u8));
    // The message is larger than the device's RAM.
    let (seed, message) = (pattern(algorithm.seed_len(), 7), pattern(20_000, 3));
    let key = SigningKey::from_seed(algorithm, &seed, &Runtime::default()).unwrap();
    let signature =
        Vec::from(key.sign_with(&message, &Options::default().deterministic()).unwrap());
    let flipped = |bytes: &[u8]| {
        Vec::from_iter(
            bytes.iter().enumerate().map(|(i, byte)| byte ^ u8::from(i == bytes.len() / 2)),
        )
    };

    let files = [
        ("seed", &seed[..]),
        ("message", &message),
        ("changed-message", &flipped(&message)),
        ("signature", &signature),
        ("cut-signature", &signature[..signature.len() - 1]),
        ("damaged-signature", &flipped(&signature)),
        ("extended-signature", &[&signature[..], &[0]].concat()),
    ];
    let (folder, report) = run(images, name, &files);
    let [public_key, stream, refused] = ["public-key", "stream", "refused-stream"]
        .map(|name| fs::read(folder.path().join(name)).unwrap());
    let mut reassembled = vec![0; signature.len()];
    reassemble(&stream, &mut reassembled).unwrap();
    assert!(
        public_key == key.verifying_key().as_bytes() && reassembled == signature,
        "{name} differs from the host's"
    );
    assert!(refused.is_empty(), "the device sent something for a changed message");
    assert_eq!(reassemble(&stream[..stream.len() - 1], &mut reassembled), Err(Error::MissingPiece));
    report
}

fn stateful(images: &Path) {
    let (folder, _) = run(images, "xmssmt-chacha-20-2", &[]);
    let [root, stream] =
        ["public-key", "stream"].map(|name| fs::read(folder.path().join(name)).unwrap());
    let (root, signatures) =
        (root.try_into().unwrap(), stream.chunks(xmss_chacha::SET.signature_len()));
    assert_eq!(signatures.len(), 1024);
    for (index, signature) in (0u64..).zip(signatures) {
        xmss_chacha::verify(&root, &index.to_le_bytes(), signature, &mut [[0; 32]; 100]).unwrap();
    }
}

fn main() {
    let images = &fs::canonicalize(PathBuf::from(
        std::env::args_os().nth(1).expect("name the images' folder"),
    ))
    .unwrap();
    let report = stateless(images, "sphincs-256-chacha", |stream, signature| {
        Sphincs256::reassemble(stream, signature.try_into().unwrap())
    });
    stateless(images, "slh-dsa-sha2-128f", |stream, signature| {
        SlhDsa::SHA2_128F.reassemble(stream, signature)
    });
    stateful(images);
    // The figures of "ARMed SPHINCS".
    assert!(report["peak_ram_bytes"].as_u64().unwrap() < 7_000, "SPHINCS-256 takes too much RAM");
    assert!(
        report["sign_instructions"].as_u64().unwrap() < 589_000_000,
        "SPHINCS-256 takes too many instructions"
    );
}
