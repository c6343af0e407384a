//! What a DAW project stores for the plugin.

use std::collections::BTreeMap;
use std::sync::Mutex;

use nice_plug::prelude::{ParamPtr, Params};
use voicemap::live::{Preferences, lock, stored};

const PREFERENCES: &str = "preferences";

/// The fields are kept as the host gave them, so that what this version cannot read is reported, and goes back into
/// the project unharmed. nice-plug's own way of storing them drops such a field without a word.
pub struct State(Mutex<BTreeMap<String, String>>);

impl Default for State {
    fn default() -> Self {
        let state = Self(Mutex::default());
        state.store(&Preferences::default());
        state
    }
}

impl State {
    pub fn preferences(&self) -> Result<Preferences, String> {
        lock(&self.0).get(PREFERENCES).map_or_else(|| Err("they are missing".to_owned()), |text| stored::parse(text))
    }

    pub fn store(&self, preferences: &Preferences) {
        lock(&self.0).insert(PREFERENCES.to_owned(), stored::to_json(preferences).to_string());
    }
}

// SAFETY: the trait asks that the pointers to parameters stay valid, and there are none.
#[expect(unsafe_code, reason = "nice-plug's trait is unsafe")]
unsafe impl Params for State {
    /// The plugin does not change the track's sound, so there is nothing to automate.
    fn param_map(&self) -> Vec<(String, ParamPtr, String)> {
        Vec::new()
    }

    fn serialize_fields(&self) -> BTreeMap<String, String> {
        lock(&self.0).clone()
    }

    fn deserialize_fields(&self, fields: &BTreeMap<String, String>) {
        lock(&self.0).clone_from(fields);
    }
}
