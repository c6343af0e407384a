use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::thread;

use safetensors::tensor::TensorView;
use safetensors::{Dtype, SafeTensors};
use tempfile::TempDir;

use super::*;

/// The published SHA-256 of a million times the letter a, which is what the used tensors below hold.
const TEST_SHA256: &str = "cdc76e5c9914fb9281a1c7e284d73e67f1809a48a497200e046d39ccc7112cd0";
const USED: [&str; 2] = ["model.encoder.conv1.weight", "model.encoder.layers.1.fc1.weight"];

fn checkpoint(letter: u8) -> Vec<u8> {
    let (used, unused) = (vec![letter; 500_000], vec![b'z'; 500_000]);
    let tensors =
        [("model.decoder.weight", &unused), (USED[0], &used), (USED[1], &used), ("model.encoder.layers.2.x", &unused)];
    let views = tensors.map(|(name, data)| (name, TensorView::new(Dtype::F32, vec![125_000], data).unwrap()));
    safetensors::serialize(views, None).unwrap()
}

#[derive(Clone, Copy, PartialEq)]
enum Server {
    Sound,
    WithoutRanges,
    Missing,
    Corrupt,
    HangsUp,
    Stalls,
    Mute,
}

impl Server {
    /// Answers one request, and returns how many bytes of the file it sent.
    fn answer(self, mut stream: &TcpStream) -> io::Result<usize> {
        let request: Vec<_> =
            BufReader::new(stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let Some((first, last)) = request.iter().find_map(|line| line.strip_prefix("range: bytes=")?.split_once('-'))
        else {
            return Ok(0);
        };
        let file = checkpoint(if self == Self::Corrupt { b'b' } else { b'a' });
        let (status, body) = match self {
            // The hub sends its clients on to another address.
            _ if request[0].starts_with("GET /hub") => ("302 Found\r\nLocation: /store", &[][..]),
            Self::Missing => ("404 Not Found", &[][..]),
            Self::WithoutRanges => ("200 OK", &file[..]),
            _ => ("206 Partial Content", &file[first.parse().unwrap()..=last.parse().unwrap()]),
        };
        if self != Self::Mute {
            write!(stream, "HTTP/1.1 {status}\r\nContent-Length: {}\r\nConnection: close\r\n\r\n", body.len())?;
            let breaks_off = matches!(self, Self::HangsUp | Self::Stalls);
            stream.write_all(if breaks_off { &body[..body.len().min(100_000)] } else { body })?;
        }
        if matches!(self, Self::Stalls | Self::Mute) {
            io::copy(&mut stream, &mut io::sink())?;
        }
        Ok(body.len())
    }

    /// Serves on the loopback interface while `client` runs, and gives the bytes sent too.
    fn run<T: Send>(self, patience: Duration, client: impl FnOnce(&fetch::Origin) -> T + Send) -> (T, usize) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = listener.local_addr().unwrap();
        let origin = fetch::Origin { url: format!("http://{address}/hub"), sha256: TEST_SHA256, patience };
        let (done, sent) = (AtomicBool::new(false), AtomicUsize::new(0));
        let result = thread::scope(|scope| {
            scope.spawn(|| {
                for stream in listener.incoming().flatten().take_while(|_| !done.load(SeqCst)) {
                    sent.fetch_add(self.answer(&stream).unwrap_or(0), SeqCst);
                }
            });
            let result = scope.spawn(|| client(&origin)).join();
            done.store(true, SeqCst);
            TcpStream::connect(address).unwrap();
            result.unwrap()
        });
        (result, sent.into_inner())
    }
}

fn cache() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("encoder.safetensors");
    (folder, path)
}

fn go_on(_: u64, _: u64) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn assert_holds_the_used_tensors(weights: &[u8]) {
    let file = SafeTensors::deserialize(weights).unwrap();
    let mut names = file.names();
    names.sort();
    assert_eq!(names, USED);
}

#[test]
fn only_the_used_tensors_are_fetched_and_cached() {
    let (_folder, path) = cache();
    let mut reported = 0;
    let mut progress = |done, total| {
        reported = done;
        go_on(done, total)
    };
    let (weights, sent) = Server::Sound.run(PATIENCE, |origin| fill_cache(origin, &path, &mut progress).unwrap());
    assert_holds_the_used_tensors(&weights);
    assert_eq!((sent, reported), (1_032_768, 1_032_768));
    assert!(read_cache(&path, TEST_SHA256).unwrap() == Some(weights));
}

#[test]
fn a_server_without_ranges_will_do() {
    let (_folder, path) = cache();
    let (weights, _) = Server::WithoutRanges.run(PATIENCE, |origin| fill_cache(origin, &path, &mut go_on));
    assert_holds_the_used_tensors(&weights.unwrap());
}

#[test]
fn a_failed_download_says_why_and_leaves_nothing() {
    let impatient = Duration::from_millis(500);
    for (server, patience, reason) in [
        (Server::Missing, PATIENCE, "error 404"),
        (Server::Corrupt, PATIENCE, "damaged"),
        (Server::HangsUp, PATIENCE, "interrupted"),
        (Server::Stalls, impatient, "not answering"),
        (Server::Mute, impatient, "not answering"),
    ] {
        let (folder, path) = cache();
        let (message, _) =
            server.run(patience, |origin| fill_cache(origin, &path, &mut go_on).unwrap_err().to_string());
        assert!(message.contains(reason) && message.contains("http://127.0.0.1"), "{message}");
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}

/// If cancelling waited for the server, this would take a day.
#[test]
fn cancelling_does_not_wait_for_a_silent_server() {
    for (server, bytes_before_silence) in [(Server::Mute, 0), (Server::Stalls, 132_768)] {
        let (folder, path) = cache();
        let mut silent_reports = 0;
        let mut progress = |done, _| {
            silent_reports += u32::from(done >= bytes_before_silence);
            if silent_reports < 4 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let (result, _) = server.run(Duration::from_secs(86_400), |origin| fill_cache(origin, &path, &mut progress));
        assert!(matches!(result, Err(Error::Cancelled)));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}

#[test]
fn downloads_at_the_same_time_leave_one_good_file() {
    let (folder, path) = cache();
    Server::Sound.run(PATIENCE, |origin| {
        thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| fill_cache(origin, &path, &mut go_on).unwrap());
            }
        });
    });
    assert_holds_the_used_tensors(&read_cache(&path, TEST_SHA256).unwrap().unwrap());
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn a_missing_or_damaged_cache_is_an_empty_one() {
    let (_folder, path) = cache();
    assert!(read_cache(&path, TEST_SHA256).unwrap().is_none());
    let (mut weights, _) = Server::Sound.run(PATIENCE, |origin| fill_cache(origin, &path, &mut go_on).unwrap());
    weights[500_000] ^= 1;
    fs::write(&path, weights).unwrap();
    assert!(read_cache(&path, TEST_SHA256).unwrap().is_none());
}

#[test]
fn a_folder_must_hold_the_pinned_weights() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(FILE_NAME);
    let refusal = || from_folder(folder.path()).unwrap_err().to_string();
    assert!(refusal().ends_with("model.safetensors: there is no such file or folder"));
    fs::write(&path, &checkpoint(b'a')[..700_000]).unwrap();
    assert!(refusal().ends_with("the file ends too early"));
    fs::write(&path, checkpoint(b'a')).unwrap();
    assert!(refusal().ends_with("does not hold the weights of openai/whisper-tiny"));
    assert_holds_the_used_tensors(&read_checkpoint(&path, TEST_SHA256).unwrap());
}
