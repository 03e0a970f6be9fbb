//! An axum service that signs uploads of any size, and checks tokens from many keys.
//!
//! ```sh
//! cargo run -r -p web-service --example web_service -- KEY KEYRING
//! cargo run -r -p web-service --example web_service -- --postgres NAME [--create] KEYRING
//! ```
//!
//! `KEY` is the file of an SLH-DSA key. `NAME` is a stateful key in the database `DATABASE_URL`, under
//! the passphrase `KEY_PASSPHRASE`. With `--create` it is made if it is not there, as in the script `replicas`.
//!
//! | Request | Answer |
//! |---|---|
//! | `GET /key` | The public key |
//! | `POST /sign` | A signature of the body, in base64. SLH-DSA signs with the context `upload` and SHA-512 |
//! | `POST /verify` | For each [`Token`] of a JSON list, whether it is valid |
//!
//! It signs for whoever asks, so it listens only on loopback.

use std::collections::HashMap;
use std::fmt::Display;
use std::process::ExitCode;
use std::sync::Arc;
use std::{env, fs, thread};

use axum::body::Body;
use axum::extract::State;
use axum::http::StatusCode;
use axum::routing::{get, post};
use axum::{Json, Router};
use http_body_util::BodyExt;
use serde::{Deserialize, Serialize};
use sphincs::{Options, Prehash, Signature, Signing, SigningKey, VerifyingKey, Zeroizing};
use tokio::net::TcpListener;
use tokio::runtime::Builder;
use tokio::sync::{Mutex, Semaphore};

use crate::shared_key::{Outcome, SharedKey};

mod shared_key;
#[cfg(test)]
mod tests;

type Answer<T> = Result<T, (StatusCode, String)>;

enum Key {
    Stateless(Box<SigningKey>),
    Shared(Arc<Mutex<SharedKey>>),
}

struct Service {
    key: Key,
    public: VerifyingKey,
    /// By fingerprint.
    trusted: HashMap<String, VerifyingKey>,
    /// Tokio would start hundreds of blocking threads. More than one for each core only adds delay.
    cores: Arc<Semaphore>,
}

#[derive(Deserialize, Serialize)]
struct Token {
    /// The signer's fingerprint, as `sphincs inspect` shows it.
    key: String,
    claims: String,
    signature: Signature,
}

fn upload_options() -> Options<'static> {
    Options::default().context(b"upload").prehash(Prehash::Sha2_512)
}

fn fingerprint(key: &VerifyingKey) -> String {
    format!("sha256:{}", hex::encode(key.fingerprint()))
}

fn failed(error: impl Display) -> (StatusCode, String) {
    (StatusCode::INTERNAL_SERVER_ERROR, error.to_string())
}

impl Key {
    fn stateless(key: SigningKey) -> Self {
        Self::Stateless(key.with_cache(16 << 20).into())
    }

    async fn verifying_key(&self) -> VerifyingKey {
        match self {
            Self::Stateless(key) => key.verifying_key(),
            Self::Shared(key) => key.lock().await.verifying_key(),
        }
    }

    async fn signer(&self) -> Answer<Signing> {
        match self {
            Self::Stateless(key) => key.signer(&upload_options()).map_err(failed),
            // It is locked only while it gives an index, for which it may wait for the database.
            Self::Shared(key) => {
                let mut key = key.clone().lock_owned().await;
                let signing = tokio::task::spawn_blocking(move || key.signer()).await;
                signing.map_err(failed)?.map_err(failed)
            }
        }
    }
}

impl Service {
    /// Runs `work` off the executor, once a core is free.
    async fn compute<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> T + Send + 'static,
    ) -> Answer<T> {
        let permit = self.cores.clone().acquire_owned().await.map_err(failed)?;
        // The work goes on if its client hangs up, so it keeps the permit.
        tokio::task::spawn_blocking(move || (work(), permit).0).await.map_err(failed)
    }

    fn verify(&self, tokens: &[Token]) -> Vec<bool> {
        let signed = tokens.iter().filter_map(|token| {
            Some((self.trusted.get(&token.key)?, token.claims.as_bytes(), &token.signature))
        });
        let mut verdicts =
            sphincs::verify_all(&Vec::from_iter(signed), &Options::default()).into_iter();
        let is_valid = |token: &Token| {
            self.trusted.contains_key(&token.key) && matches!(verdicts.next(), Some(Ok(())))
        };
        tokens.iter().map(is_valid).collect()
    }
}

async fn public_key(State(service): State<Arc<Service>>) -> String {
    service.public.to_pem()
}

/// No thread waits for the upload. Each piece is hashed as it comes, which is about as quick as
/// receiving it; only the signature itself is worth another thread.
async fn sign(State(service): State<Arc<Service>>, mut body: Body) -> Answer<String> {
    let mut signing = service.key.signer().await?;
    while let Some(frame) = body.frame().await {
        let frame = frame.map_err(|error| (StatusCode::BAD_REQUEST, error.to_string()))?;
        if let Some(piece) = frame.data_ref() {
            signing.update(piece);
        }
    }
    let signature = service.compute(|| signing.finish()).await?.map_err(failed)?;
    Ok(signature.to_string())
}

async fn verify(
    State(service): State<Arc<Service>>,
    Json(tokens): Json<Vec<Token>>,
) -> Answer<Json<Vec<bool>>> {
    let shared = service.clone();
    service.compute(move || Json(shared.verify(&tokens))).await
}

async fn router(key: Key, trusted: Vec<VerifyingKey>) -> Router {
    let service = Service {
        public: key.verifying_key().await,
        key,
        trusted: trusted.into_iter().map(|key| (fingerprint(&key), key)).collect(),
        cores: Semaphore::new(thread::available_parallelism().map_or(1, usize::from)).into(),
    };
    Router::new()
        .route("/key", get(public_key))
        .route("/sign", post(sign))
        .route("/verify", post(verify))
        .with_state(Arc::new(service))
}

fn run() -> Outcome<()> {
    let arguments = Vec::from_iter(env::args().skip(1));
    let read = |path: &str| fs::read(path).map_err(|error| format!("{path:?}: {error}"));
    let usage = "give a secret key or `--postgres NAME`, and a file of public keys";
    let (keyring, place) = arguments.split_last().ok_or(usage)?;
    let trusted = VerifyingKey::all_from_pem(read(keyring)?)?;
    let key = match Vec::from_iter(place.iter().map(String::as_str))[..] {
        ["--postgres", name] => Key::Shared(Mutex::new(SharedKey::open(name)?).into()),
        ["--postgres", name, "--create"] => {
            Key::Shared(Mutex::new(SharedKey::open_or_create(name)?).into())
        }
        [file] => {
            let key = SigningKey::from_pem(Zeroizing::new(read(file)?))?;
            upload_options().check(key.algorithm())?;
            Key::stateless(key)
        }
        _ => return Err(usage.into()),
    };

    // The database's client cannot be used on the executor, so the key is opened first.
    let executor = Builder::new_current_thread().enable_all().build()?;
    let listener = executor.block_on(TcpListener::bind("127.0.0.1:0"))?;
    println!("http://{}", listener.local_addr()?);
    Ok(executor.block_on(async { axum::serve(listener, router(key, trusted).await).await })?)
}

fn main() -> ExitCode {
    let Err(error) = run() else { return ExitCode::SUCCESS };
    let cause = error.source().map(|cause| format!(": {cause}"));
    eprintln!("{error}{}", cause.unwrap_or_default());
    ExitCode::FAILURE
}
