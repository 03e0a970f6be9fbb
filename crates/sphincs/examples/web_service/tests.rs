//! The service on loopback, with one thread for its executor and one that may block.

use std::io::{self, Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::sync::mpsc;
use std::time::Duration;

use sphincs::Signer;
use tokio::runtime::Handle;

use super::*;

fn key(name: &str) -> SigningKey {
    SigningKey::generate(name.parse().unwrap()).unwrap()
}

fn start(trusted: Vec<VerifyingKey>) -> (SocketAddr, Handle) {
    let runtime =
        Builder::new_current_thread().max_blocking_threads(1).enable_all().build().unwrap();
    let listener = runtime.block_on(TcpListener::bind("127.0.0.1:0")).unwrap();
    let started = (listener.local_addr().unwrap(), runtime.handle().clone());
    let router = runtime.block_on(router(Key::stateless(key("slh-dsa-sha2-128f")), trusted));
    let serving = axum::serve(listener, router);
    thread::spawn(move || runtime.block_on(serving.into_future()));
    started
}

struct Request(TcpStream);

impl Request {
    fn new(address: SocketAddr, line: &str) -> Self {
        let mut stream = TcpStream::connect(address).unwrap();
        // A service that hangs fails the test, instead of hanging it.
        stream.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
        let headers =
            "Connection: close\r\nContent-Type: application/json\r\nTransfer-Encoding: chunked";
        write!(stream, "{line} HTTP/1.1\r\nHost: localhost\r\n{headers}\r\n\r\n").unwrap();
        Self(stream)
    }

    /// An empty `piece` ends the body.
    fn send(mut self, piece: &[u8]) -> Self {
        let length = format!("{:x}\r\n", piece.len());
        self.0.write_all(&[length.as_bytes(), piece, b"\r\n"].concat()).unwrap();
        self
    }

    fn is_unanswered(&self) -> bool {
        self.0.set_nonblocking(true).unwrap();
        let peeked = self.0.peek(&mut [0]);
        self.0.set_nonblocking(false).unwrap();
        peeked.is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock)
    }

    fn answer(mut self, status: u16) -> String {
        let mut answer = String::new();
        self.0.read_to_string(&mut answer).unwrap();
        assert!(answer.starts_with(&format!("HTTP/1.1 {status}")), "{answer}");
        answer.split_once("\r\n\r\n").unwrap().1.into()
    }
}

fn served_key(address: SocketAddr) -> VerifyingKey {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.write_all(b"GET /key HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n").unwrap();
    Request(stream).answer(200).parse().unwrap()
}

#[test]
fn stalled_uploads_hold_no_thread() {
    let (address, _) = start(Vec::new());
    let message = |number: u8| vec![number; 3 << 20];
    let stalled =
        [0, 1, 2].map(|i| (i, Request::new(address, "POST /sign").send(&message(i)[..999])));
    for (i, upload) in stalled.into_iter().rev() {
        let signature = upload.send(&message(i)[999..]).send(b"").answer(200).parse().unwrap();
        served_key(address).verify_with(&message(i), &signature, &upload_options()).unwrap();
    }
}

#[test]
fn the_executor_neither_signs_nor_verifies() {
    let (address, runtime) = start(Vec::new());
    let (release, wait) = mpsc::channel::<()>();
    runtime.spawn_blocking(move || wait.recv());
    let requests = ["POST /sign", "POST /verify"]
        .map(|line| Request::new(address, line).send(b"[]").send(b""));
    (0..10).for_each(|_| drop(served_key(address)));
    assert!(requests.iter().all(Request::is_unanswered));
    drop(release);
    assert!(requests.into_iter().all(|request| !request.answer(200).is_empty()));
}

#[test]
fn each_token_is_judged_under_its_own_key() {
    let keys = ["slh-dsa-sha2-128f", "slh-dsa-sha2-128f", "hash-slh-dsa-shake-128f"].map(key);
    let stranger = key("slh-dsa-sha2-128f");
    let (address, _) = start(keys.iter().map(SigningKey::verifying_key).collect());
    let token = |named: &SigningKey, signer: &SigningKey| Token {
        key: fingerprint(&named.verifying_key()),
        claims: "may read".into(),
        signature: signer.sign(b"may read"),
    };
    let [a, b, c] = &keys;
    let changed = Token { claims: "may write".into(), ..token(a, a) };
    let tokens =
        [token(a, a), token(&stranger, &stranger), token(a, b), token(c, c), changed, token(b, b)];
    let post = |body: &[u8]| Request::new(address, "POST /verify").send(body).send(b"");
    let verdicts = post(&serde_json::to_vec(&tokens).unwrap()).answer(200);
    assert_eq!(verdicts, "[true,false,false,true,false,true]");
    let refusal = post(br#"[{"key":"","claims":"","signature":"?"}]"#).answer(422);
    assert!(refusal.contains("the signature is not base64"), "{refusal}");
}
