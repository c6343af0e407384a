use std::path::Path;

use voicemap::formats::{table_map, vmap};

use crate::common::*;

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/lab/fixtures").join(name)).unwrap()
}

#[test]
fn a_table_gives_one_map_however_it_was_saved() {
    let (desk, clean) = (Desk::new(), String::from_utf8(fixture("pumps.csv")).unwrap());
    let map = |name: &str, contents: &[u8]| {
        desk.write(name, contents);
        desk.run(&format!("train table {name} --no-label --out a.vmap")).unwrap();
        desk.read("a.vmap")
    };
    let expected = map("t.csv", clean.as_bytes());
    let european = format!("Pumps, March\n\n{};;;;;\n", clean.replace(',', ";").replace('.', ","));
    let utf16: Vec<u8> =
        format!("\u{feff}{}", clean.replace(',', "\t")).encode_utf16().flat_map(u16::to_le_bytes).collect();
    let spaced = format!("\u{feff}{}", clean.replace(',', " , ").replace('\n', "\r\n"));
    for (name, contents) in [
        ("t.csv", european.into_bytes()),
        ("t.tsv", utf16),
        ("t.csv", spaced.into_bytes()),
        ("t.xlsx", fixture("pumps.xlsx")),
    ] {
        assert!(map(name, &contents) == expected, "{name}: {}", String::from_utf8_lossy(&contents[..40]));
    }
    desk.write("t.csv", clean + "Total,1200,9800,,14,\n");
    let messages = desk.run("train table t.csv --no-label --out a.vmap").unwrap().messages;
    assert!(messages.contains("The last row is left out") && messages.contains("for 30 rows"), "{messages}");
    desk.refuses("train table t.xlsx --sheet April --out a.vmap", "the sheets are Blank, March");
}

#[test]
fn thousands_are_read_where_they_are_plain_and_refused_where_they_are_not() {
    let desk = Desk::new();
    desk.write("a.csv", "a;b;c\n1.234,5;1 000;5 %\n2.234,5;3 000;15 %\n1.234,5;1 000;5 %\n2.234,5;3 000;15 %\n");
    desk.run("train table a.csv --out a.vmap").unwrap();
    let facts = desk.run("inspect a.vmap").unwrap().out;
    assert!(
        ["a: mean 1734, deviation 500", "b: mean 2000", "c: mean 0.1,"].iter().all(|fact| facts.contains(fact)),
        "{facts}"
    );
    desk.write("b.csv", "a,b\n\"1,234\",2\n");
    desk.refuses("train table b.csv --out a.vmap", "line 2: \"1,234\" under \"a\" is ambiguous");
}

#[test]
fn a_slip_that_turns_a_scale_into_categories_is_pointed_out() {
    let desk = Desk::new();
    desk.write("a.csv", "x,grade\n".to_owned() + &"0.5,1\n0.7,2\n0.2,3\n".repeat(3) + "0.1,2?\n");
    let note = "\"grade\" is read as categories, since \"2?\" is not a number";
    assert!(desk.run("train table a.csv --out a.vmap").unwrap().messages.contains(note));
    assert!(!desk.run("train table a.csv --categories grade --out a.vmap").unwrap().messages.contains(note));
}

#[test]
fn a_map_of_the_wrong_kind_is_named_as_such() {
    let desk = Desk::new();
    desk.write("pumps.vmap", fixture("format-1-table.vmap"));
    desk.write("pumps.csv", pumps(0..3));
    desk.refuses("analyze a.wav --vowel-map pumps.vmap --out .", "pumps.vmap: this is a table map, from the Lab");
    desk.refuses("monitor pumps.csv --map emotion", "this is a voice map");
    desk.refuses("classify pumps.csv --map five-vowels", "\"five-vowels\" is a voice map, for recordings");
    desk.refuses("classify pumps.csv --map pumps.vmap --out pumps.vmap", "would be lost");
    vmap::write(desk.path("voice.vmap"), &voicemap::catalog::map("emotion").unwrap()).unwrap();
    assert!(
        table_map::read(desk.path("voice.vmap")).unwrap_err().to_string().contains("this is a voice map, of emotions")
    );
}

#[test]
fn a_map_in_the_first_format_opens_whole_and_a_damaged_one_is_refused() {
    let (desk, stored) = (Desk::new(), String::from_utf8(fixture("format-1-table.vmap")).unwrap());
    desk.write("old.vmap", &stored);
    desk.write("new.csv", pumps(90..99));
    assert_eq!(column(&desk.run("classify new.csv --map old.vmap").unwrap().out, "predicted"), STATES.repeat(3));
    let map = table_map::read(desk.path("old.vmap")).unwrap();
    table_map::write(desk.path("again.vmap"), &map).unwrap();
    assert!(table_map::read(desk.path("again.vmap")).unwrap() == map);
    for (damaged, words) in [
        (stored.replace("\"version\":1", "\"version\":2"), "needs a newer voicemap"),
        (stored.replace("\"columns\":4", "\"columns\":5"), "its units do not fit its grid"),
        (stored.replace("\"idle\",", ""), "its hits do not fit"),
        (stored.replace("\"half\",", ""), "its columns do not fit"),
        (stored.replace("\"hits\":", "\"hits\":4000000000,\"was\":"), "more hits than can be counted"),
        (stored[..900].to_owned(), "ends too early"),
    ] {
        desk.write("bad.vmap", damaged);
        desk.refuses("inspect bad.vmap", words);
    }
}
