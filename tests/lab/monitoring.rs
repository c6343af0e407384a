use std::io::{BufRead, BufReader, Write};
use std::process::Stdio;

use crate::common::*;

#[test]
fn a_new_state_is_flagged_with_its_column_even_one_that_the_labels_ignore() {
    let desk = Desk::with_pumps();
    let known = desk.run("monitor pumps.csv --map pumps.vmap").unwrap().out;
    assert_eq!(column(&known, "new_state"), ["0"; 90]);

    desk.write("day.csv", "flow,heat,valve,noise\n15,305,open,0.5\n55,305,open,3.5\n55,560,open,2.2\n55,,open,0.5\n");
    let said = desk.run("monitor day.csv --map pumps.vmap --picture day.svg").unwrap();
    assert_eq!(column(&said.out, "blamed"), ["", "noise", "heat; noise", ""]);
    assert_eq!(said.messages, "Row 2: a new state, by noise.\nRow 4: back in a known state.\n");
    assert!(desk.read("day.svg").contains("New state in 2 of 4 rows"));
}

#[test]
fn one_wild_training_row_does_not_blind_the_monitor() {
    let desk = Desk::new();
    desk.write("pumps.csv", pumps(0..600) + "P-600,55,305,open,9,idle\n");
    desk.run("train table pumps.csv --no-label --grid 5x5 --out a.vmap").unwrap();
    desk.write("day.csv", "flow,heat,valve,noise\n55,305,open,0.5\n55,305,open,4\n");
    assert_eq!(column(&desk.run("monitor day.csv --map a.vmap").unwrap().out, "new_state"), ["0", "1"]);
}

#[test]
fn rows_on_standard_input_are_answered_as_they_come_and_a_bad_one_stops_nothing() {
    let desk = Desk::with_pumps();
    let mut command = desk.command("monitor --map pumps.vmap --picture now.svg");
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let (mut input, mut answers) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut ask = |line: &str| {
        write!(input, "{line}\r\n").unwrap();
        answers.next().unwrap().unwrap()
    };
    assert!(ask("heat;flow;valve;noise").starts_with("predicted,verdict,"));
    assert!(ask("305;15,5;open;0,5").starts_with("idle,idle,"));
    assert_eq!(ask("hot;15;open;0,5"), ",".repeat(10));
    assert!(ask("305;250;open;0,5").ends_with(",1,flow"));
    drop(input);
    let output = child.wait_with_output().unwrap();
    let messages = String::from_utf8(output.stderr).unwrap();
    assert!(
        messages.contains("line 3: \"hot\" under \"heat\" is not a number") && !output.status.success(),
        "{messages}"
    );
    assert!(desk.read("now.svg").contains("New state in 1 of 3 rows, most often by flow"));
}

#[test]
fn a_wild_cell_is_blamed_alone_though_it_draws_the_row_to_a_unit_that_differs_elsewhere() {
    let (desk, mut text) = (Desk::new(), "a,b,c\n".to_owned());
    (0..60).for_each(|row| text += &format!("{0}.{1},{0}.{2},{0}.{3}\n", 10 * (row % 2), row % 7, row % 5, row % 3));
    desk.write("a.csv", text);
    desk.run("train table a.csv --out a.vmap").unwrap();
    desk.write("day.csv", "a,b,c\n0.3,0.2,19.9\n0.3,0.2,900\n");
    assert_eq!(column(&desk.run("monitor day.csv --map a.vmap").unwrap().out, "blamed"), ["c", "c"]);
}
