//! Seeded damage to good files, and how long the long tests run.

use fastrand::Rng;

/// `few`, or with VOICEMAP_ENDURANCE set the full count.
pub fn rounds(few: u64, full: u64) -> u64 {
    if std::env::var_os("VOICEMAP_ENDURANCE").is_some() { full } else { few }
}

/// The bytes with one to three flips, cuts, repeats or overwritten stretches.
pub fn damaged(good: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = good.to_vec();
    for _ in 0..random.u8(1..=3) {
        let start = random.usize(..bytes.len().max(1));
        let stretch = start..bytes.len().min(start + random.usize(1..9));
        match random.u8(..8) {
            _ if bytes.is_empty() => {}
            0 => bytes.truncate(start),
            1 => drop(bytes.drain(stretch)),
            2 => drop(bytes.splice(start..start, bytes[stretch].to_vec())),
            3 => bytes[stretch].fill(random.choice([0, 0x7f, 0xff, b'9']).unwrap()),
            _ => bytes[start] ^= 1 << random.u8(..8),
        }
    }
    bytes
}

/// The text damaged, or still good JSON with an odd value somewhere in it.
pub fn damaged_json(good: &str, random: &mut Rng) -> Vec<u8> {
    const ODD: &str = r#"[null, 0, -1, 2, 4294967295, 18446744073709551615, 3e38, -1e300, 1e-40, true, "", "..", "~",
        "\u0000", "emotion", "emotion-neural", "five-vowels", "neural", [], {}, [0, 0], [900, 60], [1e39, 1e39],
        [4294967295, 4294967295], [-5, 1e9]]"#;
    fn spoil(json: &mut serde_json::Value, random: &mut Rng) {
        let mut inner: Vec<_> = match json {
            serde_json::Value::Object(fields) => fields.values_mut().collect(),
            serde_json::Value::Array(items) => items.iter_mut().collect(),
            _ => Vec::new(),
        };
        if !inner.is_empty() && random.u8(..6) > 0 {
            return spoil(inner.swap_remove(random.usize(..inner.len())), random);
        }
        *json = random.choice(serde_json::from_str::<Vec<_>>(ODD).unwrap()).unwrap();
    }
    if random.bool() {
        return damaged(good.as_bytes(), random);
    }
    let mut json = serde_json::from_str(good).unwrap();
    spoil(&mut json, random);
    json.to_string().into()
}
