use std::path::{Path, PathBuf};

use crate::input;
use crate::sign_options::SignOptions;
use crate::trust::Trust;

/// Check each FILE against FILE.sig
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sphincs verify -p release.key.pub app.tar notes.txt
  sphincs verify --ca roots.pem -p chain.pem app.tar
  sphincs verify --keyring trusted.pem --manifest SHA256SUMS
  sphincs verify -p release.key.pub --manifest SHA256SUMS -C downloads --ignore-missing
  sphincs verify -p release.key.pub app.tar -s app.b64 --context v2
  sphincs verify -p raw.pub -a gravity-s app.tar --padded")]
pub struct Verify {
    #[command(flatten)]
    pub trust: Trust,

    /// The files to check; FILE.sig is left out if FILE is among them
    #[arg(value_name = "FILE", required_unless_present_any = ["manifest", "digest"])]
    pub files: Vec<PathBuf>,

    /// The signature of a single file, as bytes, base64 or hex
    #[arg(short, long, value_name = "SIG")]
    pub signature: Option<PathBuf>,

    /// Check the signature of the list SUMS, and then all its files, or just each FILE or folder
    #[arg(long, value_name = "SUMS", conflicts_with = "batch")]
    pub manifest: Option<PathBuf>,

    /// The folder from which the list's paths and each FILE start
    #[arg(short = 'C', value_name = "FOLDER", requires = "manifest")]
    pub folder: Option<PathBuf>,

    /// Skip listed files that are absent; at least one file must still be checked
    #[arg(long, requires = "manifest")]
    pub ignore_missing: bool,

    #[command(flatten)]
    pub options: SignOptions,

    /// The signatures were made with `sign --batch` (Gravity-SPHINCS)
    #[arg(long)]
    pub batch: bool,

    /// The signatures have the padded form of Gravity-SPHINCS's authors
    #[arg(long, conflicts_with_all = ["batch", "digest"])]
    pub padded: bool,

    /// Print a JSON object per line, for each file
    #[arg(long)]
    pub json: bool,
}

impl Verify {
    pub fn signature_of(&self, file: &Path) -> PathBuf {
        self.signature.clone().unwrap_or_else(|| input::suffixed(file, ".sig"))
    }
}
