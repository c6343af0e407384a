//! The thread that owns the app's sound source. Opening a device can take seconds, so the window never does it.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crossbeam_channel::{Receiver, Sender};

use super::player::Player;
use super::{Direction, Microphone, MicrophoneError, SoundSystem};
use crate::live::{Inlet, Report, Stop, Task, Wake, catch_panic, lock};
use crate::ui::{SourceRequest, SourceState, Sources};

const PLAYER_STEP: Duration = Duration::from_millis(5);
const WATCH_STEP: Duration = Duration::from_millis(100);
/// A sound server that has hung never answers the thread, and the program must still be able to end.
const CLOSING_PATIENCE: Duration = Duration::from_secs(2);
const RETRY: Duration = Duration::from_secs(1);

pub struct Sound {
    requests: Sender<SourceRequest>,
    sources: Arc<Mutex<Sources>>,
    reports: Receiver<Report>,
    task: Task<()>,
}

impl Sound {
    /// Starts with `first`, or with the microphone if that is a recording that cannot be played.
    pub fn start(inlet: Inlet, sources: Sources, first: SourceRequest, wake: Wake) -> Self {
        let (requests, its_requests) = crossbeam_channel::unbounded();
        requests.send(first).ok();
        let (its_reports, reports) = crossbeam_channel::unbounded();
        let shared = Arc::new(Mutex::new(sources.clone()));
        let its_shared = shared.clone();
        let task = Task::start("voicemap-sound", wake.clone(), move |stop| {
            let source = Source::Waiting { retry_at: Instant::now() };
            let mut keeper = Keeper {
                inlet,
                source,
                last_microphone: None,
                sources,
                shared: its_shared,
                reports: its_reports,
                wake,
            };
            while let Err(cause) = catch_panic(|| keeper.run(&its_requests, stop)) {
                keeper.recover(cause);
            }
            Ok(())
        });
        Self { requests, sources: shared, reports, task }
    }

    pub fn request(&self, request: SourceRequest) {
        self.requests.send(request).ok();
    }

    pub fn sources(&self) -> Sources {
        lock(&self.sources).clone()
    }

    pub fn take_report(&self) -> Option<Report> {
        let failure = self.task.outcome().and_then(Result::err);
        failure
            .map(|cause| Report::failure("The sound has stopped. Please restart voicemap", cause))
            .or_else(|| self.reports.try_recv().ok())
    }
}

impl Drop for Sound {
    fn drop(&mut self) {
        self.task.end_within(CLOSING_PATIENCE);
    }
}

enum Source {
    /// For a microphone.
    Waiting {
        retry_at: Instant,
    },
    Microphone(Microphone),
    Player(Box<Player>),
    Finished,
}

struct Keeper {
    inlet: Inlet,
    source: Source,
    /// Its name, since the user last chose. The system's default can become another without a word.
    last_microphone: Option<String>,
    sources: Sources,
    shared: Arc<Mutex<Sources>>,
    reports: Sender<Report>,
    wake: Wake,
}

impl Keeper {
    fn run(&mut self, requests: &Receiver<SourceRequest>, stop: &Stop) {
        while !stop.requested() {
            let step = if matches!(self.source, Source::Player(_)) { PLAYER_STEP } else { WATCH_STEP };
            if let Ok(request) = requests.recv_timeout(step) {
                self.handle(request);
            }
            self.tend();
            if *lock(&self.shared) != self.sources {
                *lock(&self.shared) = self.sources.clone();
                (self.wake)();
            }
        }
    }

    /// After a panic, which a sound driver can cause, goes back to the microphone. One that keeps coming is told once.
    fn recover(&mut self, cause: String) {
        let state = SourceState::NoMicrophone { was_there: true, cause: Some(format!("The cause: {cause}.")) };
        self.source = Source::Waiting { retry_at: Instant::now() + RETRY };
        if std::mem::replace(&mut self.sources.state, state) != self.sources.state {
            self.report(
                "The sound was interrupted",
                format!("voicemap opens the microphone again. The cause: {cause}."),
            );
        }
    }

    fn handle(&mut self, request: SourceRequest) {
        match request {
            SourceRequest::Microphone(id) => {
                (self.sources.input, self.sources.state, self.last_microphone) = (id, SourceState::Opening, None);
                self.source = Source::Waiting { retry_at: Instant::now() };
            }
            SourceRequest::Demo => self.play(Player::of_demo(&self.inlet), SourceState::Demo),
            SourceRequest::Play(path) => match Player::of_file(&path, &self.inlet) {
                Ok(player) => self.play(player, SourceState::Playing(path)),
                Err(error) => self.report("That recording cannot be played", error.to_string()),
            },
            SourceRequest::Output(id) => {
                if let Source::Player(player) = &mut self.source {
                    player.use_output(id.as_deref());
                }
                self.sources.output = id;
            }
            SourceRequest::Rescan => self.rescan(&SoundSystem::connect()),
        }
    }

    fn play(&mut self, mut player: Player, state: SourceState) {
        // The old source lets go of its device first.
        self.source = Source::Finished;
        self.rescan(&SoundSystem::connect());
        player.use_output(self.sources.output.as_deref());
        (self.source, self.sources.state) = (Source::Player(Box::new(player)), state);
    }

    fn rescan(&mut self, system: &SoundSystem) {
        self.sources.inputs = system.list(Direction::Input);
        self.sources.outputs = system.list(Direction::Output);
    }

    fn tend(&mut self) {
        match &mut self.source {
            Source::Waiting { retry_at } if Instant::now() >= *retry_at => self.open_microphone(),
            Source::Microphone(microphone) => {
                if !microphone.is_connected() {
                    self.source = Source::Finished;
                    self.open_microphone();
                }
            }
            Source::Player(player) => match player.advance() {
                Ok(true) => {}
                ended => {
                    if let Some(cause) = ended.err().map(|error| error.to_string()).or_else(|| player.warning()) {
                        self.report("Not all of the recording could be played", cause);
                    }
                    self.source = Source::Finished;
                    if let SourceState::Playing(path) = &self.sources.state {
                        self.sources.state = SourceState::Played(path.clone());
                    }
                }
            },
            Source::Waiting { .. } | Source::Finished => {}
        }
    }

    /// A chosen microphone that is missing is waited for, not replaced: another would change every measure unnoticed.
    fn open_microphone(&mut self) {
        let system = SoundSystem::connect();
        self.rescan(&system);
        match Microphone::open(system, self.sources.input.as_deref(), &self.inlet) {
            Ok(microphone) => {
                if let Some(old) = self.last_microphone.replace(microphone.device.name.clone())
                    && old != microphone.device.name
                {
                    let new = &microphone.device.name;
                    let detail = format!("It was “{old}”, and is now “{new}”. The list at the top chooses another.");
                    self.report("The microphone has changed", detail);
                }
                self.sources.state = SourceState::Microphone(microphone.device.clone());
                self.source = Source::Microphone(microphone);
            }
            Err(error) => {
                let was_there = matches!(
                    self.sources.state,
                    SourceState::Microphone(_) | SourceState::NoMicrophone { was_there: true, .. }
                );
                let cause = match error {
                    MicrophoneError::Missing if self.sources.inputs.is_empty() => None,
                    MicrophoneError::Missing => {
                        Some("The one that you chose is missing. There is another in the list at the top.".to_owned())
                    }
                    MicrophoneError::Unusable { .. } => Some(error.to_string()),
                };
                self.sources.state = SourceState::NoMicrophone { was_there, cause };
                self.source = Source::Waiting { retry_at: Instant::now() + RETRY };
            }
        }
    }

    fn report(&self, title: &str, cause: String) {
        self.reports.send(Report::failure(title, cause)).ok();
        (self.wake)();
    }
}
