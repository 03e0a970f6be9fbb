//! The options on which signer and verifier must agree.

use clap::Args;
use sphincs::{Options, Prehash};

#[derive(Args)]
pub struct SignOptions {
    /// Bind the signature to a purpose of up to 255 bytes (SLH-DSA)
    #[arg(long, value_name = "TEXT")]
    context: Option<String>,

    /// The context as hex, for one that is not text
    #[arg(long, value_name = "HEX", conflicts_with = "context", value_parser = |text: &str| hex::decode(text).map(Box::<[u8]>::from))]
    context_hex: Option<Box<[u8]>>,

    /// Sign the file's digest under HASH, such as sha2-512 or shake-256 (SLH-DSA)
    #[arg(long, value_name = "HASH")]
    prehash: Option<Prehash>,
}

impl SignOptions {
    pub fn options(&self) -> Options<'_> {
        let context = self.context.as_deref().map(str::as_bytes).or(self.context_hex.as_deref());
        let options = Options::default().context(context.unwrap_or_default());
        self.prehash.map_or(options, |hash| options.prehash(hash))
    }

    /// The options in words.
    pub fn describe(&self) -> String {
        let context = match (&self.context, &self.context_hex) {
            (Some(text), _) => format!("context {text:?}"),
            (_, Some(bytes)) => format!("context {} (hex)", hex::encode(bytes)),
            _ => "no context".into(),
        };
        format!(
            "{context} and {}",
            self.prehash.map_or("no pre-hash".into(), |hash| format!("pre-hash {hash}"))
        )
    }
}
