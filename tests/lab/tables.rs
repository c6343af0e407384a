use std::fmt::Write;

use crate::common::*;

#[test]
fn new_rows_are_classified_whatever_the_order_and_case_of_their_columns() {
    let desk = Desk::with_pumps();
    desk.write("new.csv", pumps(90..120));
    let answers = desk.run("classify new.csv --map pumps.vmap").unwrap().out;
    assert_eq!(column(&answers, "predicted"), STATES.repeat(10));
    assert_eq!(column(&answers, "pump")[..2], ["P-90", "P-91"]);
    assert!(numbers(&answers, "p_idle").iter().step_by(3).all(|probability| (0.8..1.0).contains(probability)));

    let reversed = |line: &str| line.split(',').rev().collect::<Vec<_>>().join(",") + ",extra\n";
    desk.write(
        "other.csv",
        pumps(100..101).lines().map(reversed).collect::<String>().replace("flow", "FLOW").replacen("extra", "x", 1),
    );
    let alone = desk.run("classify other.csv --map pumps.vmap").unwrap().out;
    assert_eq!(alone.lines().nth(1), answers.lines().nth(11));
    desk.write("short.csv", "flow,valve\n1,open\n");
    desk.refuses("classify short.csv --map pumps.vmap", "short.csv: the map needs columns called \"heat\", \"noise\"");
}

#[test]
fn gaps_and_an_unseen_category_still_get_an_answer_and_an_empty_row_keeps_its_place() {
    let desk = Desk::with_pumps();
    desk.write("new.csv", "flow,heat,valve,noise\n55,365,stuck,0.5\n,,,\n55,365,?,NA\n15,305,OPEN,0.5\n,,,\n");
    let answers = desk.run("classify new.csv --map pumps.vmap").unwrap().out;
    assert_eq!(column(&answers, "predicted"), ["worn", "", "worn", "idle"]);
    assert_eq!(column(&answers, "verdict"), ["", "", "worn", "idle"]);
    let states = desk.run("monitor new.csv --map pumps.vmap").unwrap().out;
    assert_eq!(column(&states, "blamed"), ["valve", "", "", ""]);
}

#[test]
fn identifiers_are_left_out_and_named_unless_they_are_asked_for() {
    let (desk, mut text) = (Desk::new(), ",Patient ID,ticket,stamp,size,width\n".to_owned());
    for row in 0..60 {
        writeln!(
            text,
            "{row},{},{},{},{},{}",
            row % 7,
            row * 37 % 60 + 500,
            1_700_000_000 + row * row,
            row % 5,
            row * 7 % 11
        )
        .unwrap();
    }
    desk.write("a.csv", text);
    let messages = desk.run("train table a.csv --out a.vmap").unwrap().messages;
    for name in ["column 1", "Patient ID", "ticket", "stamp"] {
        assert!(messages.contains(&format!("\"{name}\" is left out")), "{messages}");
    }
    let header = |line: &str| {
        desk.run(line).unwrap();
        desk.run("inspect a.vmap --codebook units.csv").unwrap();
        desk.read("units.csv").lines().next().unwrap().to_owned()
    };
    assert_eq!(header("train table a.csv --out a.vmap"), "unit,x,y,hits,size,width");
    assert_eq!(header("train table a.csv --use ticket --ignore width --out a.vmap"), "unit,x,y,hits,ticket,size");
    assert!(
        header("train table a.csv --categories size --out a.vmap")
            .ends_with("hits,size=0,size=1,size=2,size=3,size=4,width")
    );
    assert_eq!(desk.run("classify a.csv --map a.vmap").unwrap().out.lines().next(), Some("column 1,unit"));
}

#[test]
fn the_codebook_is_in_the_columns_own_units_and_summarises_the_rows() {
    let desk = Desk::with_pumps();
    desk.run("inspect pumps.vmap --codebook units.csv").unwrap();
    let units = desk.read("units.csv");
    let [hits, flow, heat, open, half, shut] =
        ["hits", "flow", "heat", "valve=open", "valve=half", "valve=shut"].map(|name| numbers(&units, name));
    assert!(hits.len() <= 30 && hits.iter().sum::<f64>() == 90.0);
    for (unit, label) in column(&units, "label").iter().enumerate().filter(|(unit, _)| hits[*unit] > 2.0) {
        let centre =
            [[15.0, 305.0], [55.0, 305.0], [55.0, 365.0]][STATES.iter().position(|state| state == label).unwrap()];
        assert!(
            (flow[unit] - centre[0]).abs() < 8.0 && (heat[unit] - centre[1]).abs() < 10.0,
            "unit {unit} of {units}"
        );
        assert!((open[unit] + half[unit] + shut[unit] - 1.0).abs() < 1e-3);
    }
    let facts = desk.run("inspect pumps.vmap").unwrap().out;
    for fact in [
        "table map",
        "for 90 rows",
        "idle (30), running (30), worn (30)",
        "valve: categories half, open, shut",
        "Accuracy 100.0 %",
    ] {
        assert!(facts.contains(fact), "{facts}");
    }
    assert!(desk.run("inspect five-vowels").unwrap().out.contains("a, e, i, o, u"));
}

#[test]
fn every_method_learns_and_a_seed_gives_one_map_on_any_number_of_threads() {
    let desk = Desk::new();
    desk.write("pumps.csv", pumps(0..45));
    desk.write("new.csv", pumps(90..120));
    desk.write("many.csv", pumps(0..2_400));
    let map = |options: &str| {
        desk.run(&format!("train table {options} --out a.vmap")).unwrap();
        desk.read("a.vmap")
    };
    for (options, fact) in [
        (
            "--algorithm online --topology rectangular --grid 5x4",
            "5x4 rectangular units for 45 rows\nTraining  20 epochs, online, supervised",
        ),
        (
            "--distance city-block --scaling min-max --unsupervised --ignore valve",
            "batch, unsupervised, min-max, city-block",
        ),
        ("--classifier neighbours", "nearest training rows"),
    ] {
        map(&format!("pumps.csv {options}"));
        assert!(desk.run("inspect a.vmap").unwrap().out.contains(fact), "{options}");
        assert!(
            figure(&desk.run("evaluate new.csv --map a.vmap --json").unwrap().out, "accuracy") >= 90.0,
            "{options}"
        );
    }
    for options in ["pumps.csv --algorithm online --seed 7", "many.csv --no-label --epochs 4"] {
        assert!(map(&format!("{options} --jobs 1")) == map(&format!("{options} --jobs 3")), "{options}");
    }
    assert!(
        map("pumps.csv --no-label --algorithm online --seed 7")
            != map("pumps.csv --no-label --algorithm online --seed 8")
    );
}

#[test]
fn labels_that_mean_nothing_score_at_chance_and_training_rows_are_pointed_out() {
    let (desk, mut random) = (Desk::new(), fastrand::Rng::with_seed(4));
    let mut text = (0..60).map(|n| format!("x{n},")).collect::<String>() + "label\n";
    for row in 0..80 {
        writeln!(text, "{}{}", (0..60).map(|_| format!("{:.3},", random.f32())).collect::<String>(), row % 2).unwrap();
    }
    desk.write("noise.csv", text);
    for classifier in ["votes", "neighbours"] {
        let messages =
            desk.run(&format!("train table noise.csv --classifier {classifier} --out a.vmap")).unwrap().messages;
        let accuracy: f32 = messages.split("Accuracy ").nth(1).unwrap()[..4].parse().unwrap();
        assert!(accuracy < 64.0, "{messages}");
    }
    let nested = desk.run("evaluate noise.csv --train table --classifier neighbours --folds 4 --json").unwrap().out;
    assert!(figure(&nested, "accuracy") < 64.0 && figure(&nested, "recordings") == 80.0, "{nested}");
    assert!(desk.run("evaluate noise.csv --map a.vmap").unwrap().messages.contains("was trained on these rows"));
}

#[test]
fn what_cannot_be_trained_on_is_refused_with_its_cause() {
    let desk = Desk::new();
    desk.write("pumps.csv", pumps(0..40));
    desk.write("typo.csv", pumps(0..40) + "P-40,5o.1,300,open,0.1,idle\n");
    desk.write("flat.csv", "a,b\n".to_owned() + &"1,x\n".repeat(9));
    desk.write("bare.csv", "5.1,3.5,1.4,a\n4.9,3.0,1.4,b\n");
    desk.write("few.csv", "a,b\n1,2\n");
    desk.write("empty.csv", "");
    for (options, words) in [
        ("typo.csv", "typo.csv: line 42: \"5o.1\" under \"flow\" is not a number"),
        ("flat.csv", "no column is left whose values differ"),
        ("bare.csv", "line 1: this row holds numbers"),
        ("few.csv", "at least four rows"),
        ("empty.csv", "there is no table in it"),
        ("pumps.csv --label state", "no column called \"state\""),
        ("pumps.csv --label flow", "too many for labels"),
        ("pumps.csv --features texture", "a table's features are its columns"),
    ] {
        desk.refuses(&format!("train table {options} --out a.vmap"), words);
    }
    desk.refuses("train vowel pumps.csv --seed 1 --out a.vmap", "do not apply to a voice map");
    desk.refuses("train table pumps.csv --out pumps.csv", "would be lost");
    assert!(!desk.path("a.vmap").exists() && desk.read("pumps.csv") == pumps(0..40));
}
