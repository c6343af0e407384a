//! Training from start to end for someone who watches its progress and may cancel it.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use super::{Examples, Listener, Recipe, train};
use crate::features::neural::Encoder;
use crate::formats::manifest::Entry;
use crate::maps::{Card, Map, MapKind};

/// Of the whole time, roughly.
const LISTENING_SHARE: f32 = 0.8;

pub struct Trained {
    pub map: Map,
    /// Why each recording that was left out was.
    pub left_out: Vec<String>,
}

/// Runs `work` on a pool whose threads are all joined before this returns, as a guest in a DAW's process must.
pub fn on_own_threads<T: Send>(work: impl FnOnce() -> T + Send) -> Result<T, String> {
    let pool = rayon::ThreadPoolBuilder::new();
    pool.build_scoped(|thread| thread.run(), |pool| pool.install(work)).map_err(|error| error.to_string())
}

/// Listens to `entries` and trains on them. `progress` is told the share that is done, and says whether to go on.
/// An error is a message for the user.
pub fn train_watched(
    entries: &[Entry],
    recipe: &Recipe,
    encoder: Option<Arc<Encoder>>,
    card: Card,
    progress: &(dyn Fn(f32) -> ControlFlow<()> + Sync),
) -> Result<Trained, String> {
    let mut examples = Examples::new(entries, MapKind::of(recipe.features)).map_err(|error| error.to_string())?;
    let listener = Listener::new(recipe.features, encoder).map_err(|error| error.to_string())?;
    let (done, cancelled, left_out) = (AtomicUsize::new(0), AtomicBool::new(false), Mutex::new(Vec::new()));
    let map = on_own_threads(|| {
        examples.listen_while(entries, &listener, recipe, &|| !cancelled.load(Ordering::Relaxed), &|entry, heard| {
            let cause = heard.map_or_else(
                |error| Some(error.to_string()),
                |heard| heard.whole.is_none().then(|| format!("{}: no speech was found", entry.written_path)),
            );
            left_out.lock().iter_mut().for_each(|causes| causes.extend(cause.clone()));
            let share = (done.fetch_add(1, Ordering::Relaxed) + 1) as f32 / entries.len() as f32;
            cancelled.fetch_or(progress(LISTENING_SHARE * share).is_break(), Ordering::Relaxed);
        });
        if cancelled.load(Ordering::Relaxed) {
            return Err("it was cancelled".to_owned());
        }
        train(&examples, recipe, card).map_err(|error| error.to_string())
    })??;
    Ok(Trained { map, left_out: left_out.into_inner().unwrap_or_default() })
}
