//! What a DAW project stores for the plugin.

use std::sync::Mutex;

use nice_plug::prelude::Params;
use serde_json::Value;
use voicemap::live::{Preferences, lock, stored};

/// The plugin has no parameters: it does not change the track's sound, so there is nothing to automate.
#[derive(Params)]
pub struct State {
    /// Kept as the host gave it, so that what this version cannot read goes back into the project unharmed.
    #[persist = "preferences"]
    json: Mutex<Value>,
}

impl Default for State {
    fn default() -> Self {
        Self { json: Mutex::new(stored::to_json(&Preferences::default())) }
    }
}

impl State {
    pub fn preferences(&self) -> Result<Preferences, String> {
        stored::from_json(&lock(&self.json))
    }

    pub fn store(&self, preferences: &Preferences) {
        *lock(&self.json) = stored::to_json(preferences);
    }
}
