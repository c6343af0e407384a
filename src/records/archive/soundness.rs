//! Checks a database from elsewhere before any of it joins the records, where one row that cannot be read would take a
//! whole screen with it.

use rusqlite::Connection;

use crate::features::FeatureSet;
use crate::records::columns::all;
use crate::records::corpora::{self, Corpus};
use crate::records::people::Person;
use crate::records::scores::Score;
use crate::records::takes::Take;
use crate::records::{Error, Result, emotions, exercises, maps, open, prompt_lists, references, visits};

/// The Studio lists every repeat of every prompt, and offers ten.
const MOST_REPEATS: u32 = 1_000;

/// The tables that hold records, as opposed to any that SQLite or a database browser has added.
pub(super) fn tables() -> Result<Vec<String>> {
    let sql = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name <> 'doomed'";
    all(&open(":memory:".as_ref())?, sql, (), |row| row.get(0))
}

pub(super) fn is_intact(db: &Connection) -> Result<bool> {
    Ok(db.query_row("PRAGMA quick_check", (), |row| row.get::<_, String>(0))? == "ok")
}

pub(super) fn check(db: &Connection) -> Result<()> {
    let ours = open(":memory:".as_ref())?;
    for table in tables()? {
        // A view or a computed column in a table's place could take any time to read.
        require(layout(db, &table)? == layout(&ours, &table)?)?;
    }
    require(is_intact(db)? && !db.prepare("PRAGMA foreign_key_check")?.exists(())?)?;
    read_everything(db)
}

fn require(holds: bool) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::damaged()) }
}

fn layout(db: &Connection, table: &str) -> Result<Vec<String>> {
    let sql = "SELECT concat_ws(' ', own.type, own.strict, field.name, field.type, field.\"notnull\", field.hidden)
               FROM pragma_table_list(?1) AS own, pragma_table_xinfo(?1) AS field ORDER BY field.cid";
    all(db, sql, [table], |row| row.get(0))
}

/// As the screens would.
fn read_everything(db: &Connection) -> Result<()> {
    for person in all(db, "SELECT * FROM people", (), Person::from_row)? {
        for (visit, _) in visits::of_person(db, person.id)? {
            visits::items(db, visit.id, "")?;
        }
        exercises::of_person(db, person.id)?;
        emotions::entries(db, person.id, FeatureSet::Acoustic)?;
        emotions::answers(db, person.id)?;
    }
    let is_plain = |take: Take| take.extension.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    require(!all(db, "SELECT * FROM takes", (), |row| Take::from_row(row).map(is_plain))?.contains(&false))?;
    all(db, "SELECT score FROM scores", (), |row| row.get::<_, Score>(0).map(drop))?;
    for plan in corpora::plans(db)? {
        require(plan.repeats <= MOST_REPEATS)?;
        Corpus::load(db, plan.id)?;
    }
    prompt_lists::list(db)?;
    references::list(db)?;
    maps::listed(db).map(drop)
}
