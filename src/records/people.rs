//! Clients, who also practise emotions, and the speakers of corpora.

use jiff::civil::Date;
use rusqlite::{Connection, Row, Transaction, params};

use super::columns::{Iso, all, stored_as_words};
use super::{Id, Records, Result};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Client,
    Speaker,
    /// From a manifest, for a clinic's reference.
    Reference,
}
stored_as_words!(Role { Client = "client", Speaker = "speaker", Reference = "reference" });

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sex {
    Female,
    Male,
}
stored_as_words!(Sex { Female = "female", Male = "male" });

#[derive(Clone, Debug, PartialEq)]
pub struct Person {
    pub id: Id,
    pub role: Role,
    /// Or a code.
    pub name: String,
    pub born: Option<Date>,
    pub sex: Option<Sex>,
    pub language: String,
    /// None holds a comma.
    pub tags: Vec<String>,
    pub notes: String,
    /// Whether their speech is developing typically, so that it can serve as a reference.
    pub typical: bool,
}

impl Person {
    /// Someone new, with a code for a name, so that no key need be pressed.
    pub fn new(role: Role) -> Self {
        let id = Id::random();
        let name = format!("{}-{}", if role == Role::Client { 'C' } else { 'S' }, id.to_string()[12..].to_uppercase());
        let (language, tags, notes) = (String::new(), Vec::new(), String::new());
        Self { id, role, name, born: None, sex: None, language, tags, notes, typical: false }
    }

    /// In whole months. Absent if the date of birth is not known, or is later than `date`.
    pub fn age_months(&self, date: Date) -> Option<u32> {
        let born = self.born?;
        let months = |date: Date| 12 * i32::from(date.year()) + i32::from(date.month());
        (months(date) - months(born) - i32::from(date.day() < born.day())).try_into().ok()
    }

    pub fn age_years(&self, date: Date) -> Option<u32> {
        Some(self.age_months(date)? / 12)
    }

    pub fn has_tag(&self, tag: &str) -> bool {
        self.tags.iter().any(|own| own.to_lowercase() == tag.to_lowercase())
    }

    pub(super) fn from_row(row: &Row) -> rusqlite::Result<Self> {
        Ok(Self {
            id: row.get("id")?,
            role: row.get("role")?,
            name: row.get("name")?,
            born: row.get::<_, Option<Iso<Date>>>("born")?.map(|date| date.0),
            sex: row.get("sex")?,
            language: row.get("language")?,
            tags: tags(&row.get::<_, String>("tags")?),
            notes: row.get("notes")?,
            typical: row.get("typical")?,
        })
    }
}

/// The tags in a list that is separated by commas.
pub fn tags(text: &str) -> Vec<String> {
    text.split(',').map(str::trim).filter(|tag| !tag.is_empty()).map(String::from).collect()
}

/// In the order of their names.
pub fn list(db: &Connection, role: Role) -> Result<Vec<Person>> {
    let mut people = all(db, "SELECT * FROM people WHERE role = ?", [role], Person::from_row)?;
    people.sort_by_cached_key(|person| person.name.to_lowercase());
    Ok(people)
}

pub fn get(db: &Connection, id: Id) -> Result<Person> {
    Ok(find(db, id)?.ok_or(rusqlite::Error::QueryReturnedNoRows)?)
}

/// Absent for someone who has been deleted.
pub fn find(db: &Connection, id: Id) -> Result<Option<Person>> {
    Ok(all(db, "SELECT * FROM people WHERE id = ?", [id], Person::from_row)?.pop())
}

/// Adds the person, or changes them.
pub fn save(db: &Transaction, person: &Person) -> Result<()> {
    let Person { id, role, name, born, sex, language, tags, notes, typical } = person;
    db.execute(
        "INSERT INTO people VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT DO UPDATE
         SET name = ?3, born = ?4, sex = ?5, language = ?6, tags = ?7, notes = ?8, typical = ?9",
        params![id, role, name, born.map(Iso), sex, language, tags.join(", "), notes, typical],
    )?;
    Ok(())
}

/// Removes the person, all that hangs on them and all their audio, for good. With `their_maps`, also every map
/// that was trained on them.
pub fn delete(records: &Records, id: Id, their_maps: bool) -> Result<()> {
    records.write(|db| {
        if their_maps {
            db.execute("DELETE FROM maps WHERE id IN (SELECT map FROM map_people WHERE person = ?)", [id])?;
        }
        Ok(db.execute("DELETE FROM people WHERE id = ?", [id])?)
    })?;
    records.leave_no_files()
}
