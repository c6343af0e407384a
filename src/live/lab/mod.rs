//! The Lab's bench: the file that is open, how it is to be trained on, and the map that came of it. All that is slow
//! runs as a task.

mod jobs;
mod material;
mod shown;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub use jobs::{Saving, Status};
pub use material::{ColumnUse, Material};
pub use shown::{Placed, Shown};

use super::{Report, Session, Stop, Task, lock};
use crate::features::clip::SoundSet;
use crate::formats::has_extension;
use crate::training::table::{Roles, TableRecipe};

const STARTING: &str = "Starting to train";

/// What a task brings back.
enum Done {
    Opened(Material),
    MapOpened(Shown),
    Trained(Shown),
    Followed(Placed),
    Saved(PathBuf),
}

/// What has just come about, for the view to turn to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum News {
    Opened,
    Trained,
    Followed,
}

#[derive(Default)]
pub struct Lab {
    pub recipe: TableRecipe,
    pub sound_set: SoundSet,
    material: Option<Arc<Material>>,
    shown: Option<Arc<Shown>>,
    /// Other rows, in time order, on the map that is shown.
    followed: Option<Arc<Placed>>,
    /// With the title for its failure.
    task: Option<(Task<Done>, &'static str)>,
    status: Arc<Mutex<Status>>,
}

impl Lab {
    pub fn material(&self) -> Option<&Arc<Material>> {
        self.material.as_ref()
    }

    pub fn shown(&self) -> Option<&Arc<Shown>> {
        self.shown.as_ref()
    }

    pub fn followed(&self) -> Option<&Arc<Placed>> {
        self.followed.as_ref()
    }

    /// Of the task that is under way, with the per cent that is done.
    pub fn status(&self) -> Option<(Status, u8)> {
        self.task.as_ref().map(|(task, _)| (lock(&self.status).clone(), task.percent()))
    }

    pub fn cancel(&self) {
        self.task.iter().for_each(|(task, _)| task.cancel());
    }

    fn start(
        &mut self,
        session: &mut Session,
        [action, failure]: [&'static str; 2],
        work: impl FnOnce(&jobs::Bench) -> Result<Done, String> + Send + 'static,
    ) {
        if self.task.is_some() {
            return session.tell(Report::failure("The Lab is busy", "Wait until it has finished, or cancel it."));
        }
        *lock(&self.status) = Status { action, is_training: action == STARTING, course: None };
        let (status, encoder) = (self.status.clone(), session.encoder());
        let work = move |stop: &Stop| crate::training::on_own_threads(|| work(&jobs::Bench { stop, status, encoder }))?;
        self.task = Some((Task::start("voicemap-lab", session.wake(), work), failure));
    }

    /// Opens a table, a manifest of clips or a map.
    pub fn open(&mut self, session: &mut Session, path: PathBuf) {
        self.start(session, ["Reading", "That file cannot be opened"], move |_| {
            match has_extension(&path, &["vmap"]) {
                true => Shown::of_file(&path).map(Done::MapOpened),
                false => Material::read(path, Roles::default()).map(Done::Opened),
            }
        });
    }

    /// Reads the table again with other roles for its columns.
    pub fn set_roles(&mut self, session: &mut Session, roles: Roles) {
        if let Some(path) = self.material.as_ref().filter(|own| own.roles != roles).map(|own| own.path.clone()) {
            self.start(session, ["Reading", "The columns cannot be used so"], |_| {
                Material::read(path, roles).map(Done::Opened)
            });
        }
    }

    /// Also sets the way of classifying that goes with these features.
    pub fn choose_sound_set(&mut self, set: SoundSet) {
        (self.sound_set, self.recipe.classifying) = (set, TableRecipe::for_sounds(set).classifying);
    }

    pub fn train(&mut self, session: &mut Session) {
        let (Some(material), recipe, set) = (self.material.clone(), self.recipe, self.sound_set) else { return };
        self.start(session, [STARTING, "No map could be trained"], move |bench| {
            bench.train(&material, &recipe, set).map(Done::Trained)
        });
    }

    /// Places another file's rows on the map.
    pub fn follow(&mut self, session: &mut Session, path: PathBuf) {
        let Some(map) = self.shown.as_ref().and_then(|shown| shown.map.clone()) else { return };
        self.start(session, ["Reading", "Those rows cannot be placed"], move |bench| {
            bench.place(&map, &path).map(Done::Followed)
        });
    }

    pub fn save(&mut self, session: &mut Session, saving: Saving, path: PathBuf) {
        let Some(shown) = self.shown.clone() else { return };
        let rows = shown.rows.iter().chain(&self.followed).map(|rows| &rows.path);
        let inputs: Vec<PathBuf> = rows.chain(self.material.iter().map(|own| &own.path)).cloned().collect();
        self.start(session, ["Saving", "It was not saved"], move |_| {
            if path
                .canonicalize()
                .is_ok_and(|own| inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == own)))
            {
                return Err(format!("{} is open in the Lab, and would be lost. Choose another name.", path.display()));
            }
            saving.write(&shown, &path).map(|()| Done::Saved(path))
        });
    }

    /// Takes in what a task has finished.
    pub fn update(&mut self, session: &mut Session) -> Option<News> {
        let outcome = self.task.as_ref()?.0.outcome()?;
        let (task, failure) = self.task.take()?;
        let mut tell_of = |left_out: &[String]| {
            if let [first, others @ ..] = left_out {
                let more = if others.is_empty() { String::new() } else { format!(" (and {} more)", others.len()) };
                session.tell(Report::failure("Some clips could not be read whole", format!("{first}{more}")));
            }
        };
        match outcome {
            Ok(Done::Saved(path)) => session.tell(Report::success("Saved", path.to_string_lossy())),
            _ if task.is_cancelled() => {}
            Err(cause) => session.tell(Report::failure(failure, cause)),
            Ok(Done::Opened(material)) => {
                let is_another = self.material.as_ref().is_none_or(|own| own.path != material.path);
                let set = if material.is_of_sounds() { self.sound_set } else { SoundSet::default() };
                self.material = Some(material.into());
                if is_another {
                    self.choose_sound_set(set);
                    (self.shown, self.followed) = (None, None);
                    return Some(News::Opened);
                }
            }
            Ok(Done::MapOpened(shown)) => {
                (self.material, self.shown, self.followed) = (None, Some(shown.into()), None);
                return Some(News::Opened);
            }
            Ok(Done::Trained(shown)) => {
                shown.rows.iter().for_each(|rows| tell_of(&rows.troubles));
                (self.shown, self.followed) = (Some(shown.into()), None);
                return Some(News::Trained);
            }
            Ok(Done::Followed(rows)) => {
                tell_of(&rows.troubles);
                self.followed = Some(rows.into());
                return Some(News::Followed);
            }
        }
        None
    }
}
