//! Fetches the used part of a checkpoint over HTTP, in a way that can be watched and cancelled.

use std::io::{self, Read};
use std::ops::{ControlFlow, Range};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use ureq::Agent;
use ureq::http::StatusCode;
use ureq::tls::{RootCerts, TlsConfig};

use super::{DOWNLOAD_BYTES, Error, checkpoint};
use crate::formats::Cause;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(50);
/// Short, because connecting is the one wait that cancelling cannot break into.
const CONNECT_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) struct Origin {
    pub url: String,
    pub sha256: &'static str,
    /// How long the server may stay silent.
    pub patience: Duration,
}

/// Bytes that have arrived, and how many of those expected are not wanted.
#[derive(Default)]
struct Tally {
    received: AtomicU64,
    unwanted: AtomicU64,
}

impl Origin {
    /// The checked weights. The transfer has a thread of its own, which has ended when this returns.
    pub fn fetch(&self, progress: &mut dyn FnMut(u64, u64) -> ControlFlow<()>) -> Result<Vec<u8>, Error> {
        let (agent, tally) = (self.agent(), Tally::default());
        let mut report = || {
            let total = DOWNLOAD_BYTES + tally.unwanted.load(Relaxed);
            progress(tally.received.load(Relaxed).min(total), total)
        };
        thread::scope(|scope| {
            let transfer =
                scope.spawn(|| checkpoint::extract(self.sha256, |range, bytes| self.get(&agent, range, bytes, &tally)));
            let cancelled = loop {
                let finished = transfer.is_finished();
                if report().is_break() {
                    agent.clone().shutdown();
                    break true;
                } else if finished {
                    break false;
                }
                thread::sleep(PROGRESS_INTERVAL);
            };
            let weights = transfer.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            if cancelled {
                return Err(Error::Cancelled);
            }
            weights.map_err(|cause| Error::Download { url: self.url.clone(), problem: plain_words(cause) })
        })
    }

    #[allow(deprecated, reason = "ring has no post-quantum key exchange, which a public, pinned file does not need")]
    fn agent(&self) -> Agent {
        // The provider is handed over, not installed, so that nothing global changes inside a plugin host.
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
            .build();
        let config = Agent::config_builder()
            .tls_config(tls)
            .user_agent(concat!("voicemap/", env!("CARGO_PKG_VERSION")))
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_read(Some(self.patience))
            .timeout_per_write(Some(self.patience));
        config.build().into()
    }

    fn get(&self, agent: &Agent, range: Range<u64>, bytes: &mut Vec<u8>, tally: &Tally) -> io::Result<()> {
        let request = agent.get(&self.url).header("Range", format!("bytes={}-{}", range.start, range.end - 1));
        let response = request.call().map_err(ureq::Error::into_io)?;
        // A server that knows no ranges sends the file from its start.
        let unwanted = if response.status() == StatusCode::PARTIAL_CONTENT { 0 } else { range.start };
        tally.unwanted.fetch_add(unwanted, Relaxed);
        let mut body = Counted { reader: response.into_body().into_reader(), count: &tally.received };
        io::copy(&mut body.by_ref().take(unwanted), &mut io::sink())?;
        body.take(range.end - range.start).read_to_end(bytes).map(drop)
    }
}

struct Counted<'a, R> {
    reader: R,
    count: &'a AtomicU64,
}

impl<R: Read> Read for Counted<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let bytes = self.reader.read(buffer)?;
        self.count.fetch_add(bytes as u64, Relaxed);
        Ok(bytes)
    }
}

fn plain_words(cause: Cause) -> String {
    use io::ErrorKind::{ConnectionAborted, ConnectionReset, UnexpectedEof};
    let Cause::Io(error) = cause else { return cause.to_string() };
    match ureq::Error::from(error) {
        ureq::Error::StatusCode(status) => format!("the server answered with error {status}"),
        ureq::Error::Timeout(_) => "the server is not answering; try again later".into(),
        ureq::Error::Io(error) if matches!(error.kind(), UnexpectedEof | ConnectionReset | ConnectionAborted) => {
            "the connection was interrupted; try again".into()
        }
        other => format!("there is no connection to the server ({other}); check the network"),
    }
}
