//! Times the plugin as a host sees it, in both formats, on a virtual screen: `cargo bench -p voicemap-plugin`.

#[cfg(target_os = "linux")]
#[path = "../tests/host/daw/mod.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod daw;
#[cfg(target_os = "linux")]
#[path = "../../tests/live/xvfb.rs"]
mod xvfb;

#[cfg(not(target_os = "linux"))]
fn main() {
    println!("This benchmark needs X11.");
}

#[cfg(target_os = "linux")]
fn main() {
    use std::time::{Duration, Instant};

    /// By the clock, and the CPU time of all threads.
    type Times = [Duration; 2];
    fn stopwatch() -> impl Fn() -> Times {
        let (cpu, start) = (cpu_time::ProcessTime::now(), Instant::now());
        move || [start.elapsed(), cpu.elapsed()]
    }
    fn timed<T>(work: impl FnOnce() -> T) -> (T, Times) {
        let elapsed = stopwatch();
        (work(), elapsed())
    }
    let show = |name: &str, mut times: Vec<Times>| {
        let [clock, cpu] = [0, 1].map(|kind| {
            times.sort_by_key(|own| own[kind]);
            times[times.len() / 2][kind]
        });
        println!("  {name:<44}{clock:>10.1?}{cpu:>10.1?}");
    };
    let median =
        |name: &str, count, work: &mut dyn FnMut()| show(name, (0..count).map(|_| timed(&mut *work).1).collect());

    // Each format has a process of its own, so that its first load and its first editor are the process's first.
    let Some((format, load)) = daw::FORMATS.into_iter().find(|(format, _)| std::env::args().any(|own| own == *format))
    else {
        let ((_screen, display), home) = (xvfb::start_screen(), tempfile::tempdir().unwrap());
        for (format, _) in daw::FORMATS {
            let mut again = std::process::Command::new(std::env::current_exe().unwrap());
            assert!(
                again
                    .arg(format)
                    .env("DISPLAY", &display)
                    .env("VOICEMAP_HOME", home.path())
                    .status()
                    .unwrap()
                    .success()
            );
        }
        return;
    };
    println!("{format}, medians by the clock and in CPU time");
    let (mut plugin, first_load) = timed(load);
    show("loading the library and a first instance", vec![first_load]);
    median("adding and removing another", 200, &mut || drop(load()));
    median("activating", 200, &mut || plugin.activate(48_000, false));
    let project = plugin.save_project();
    median("saving its state", 200, &mut || drop(plugin.save_project()));
    median("loading its state", 200, &mut || assert!(plugin.load_project(project.as_bytes())));

    let voice = voicemap::signal::synthesis::demo(48_000);
    let process = |plugin: &mut dyn daw::Hosted, editor: &str| {
        for frames in [32, 512, daw::LARGEST_BLOCK] {
            let mut output = vec![vec![0.0; frames]; 2];
            let times = voice.chunks_exact(frames).take(200.min(100_000 / frames)).map(|block| {
                std::thread::sleep(Duration::from_secs_f64(frames as f64 / 48e3));
                let mut input = vec![block.to_vec(); 2];
                timed(|| plugin.process(&mut input, &mut output)).1
            });
            show(&format!("a block of {frames}, editor {editor}"), times.collect());
        }
    };
    process(&mut *plugin, "closed");
    let (screen, mut times) = (daw::screen::Screen::connect(), [(); 3].map(|()| Vec::new()));
    for round in 0..10 {
        let (window, elapsed) = (screen.new_window(), stopwatch());
        assert!(plugin.open_editor(window));
        times[0].push(elapsed());
        while !screen.shows_toolbar() {
            plugin.idle();
            std::thread::sleep(Duration::from_millis(4));
        }
        times[1].push(elapsed());
        if round == 0 {
            show("the first editor, until the host goes on", std::mem::take(&mut times[0]));
            show("the first editor, until it is drawn", std::mem::take(&mut times[1]));
            process(&mut *plugin, "open");
        }
        std::thread::sleep(Duration::from_millis(150 + 11 * round));
        times[2].push(timed(|| plugin.close_editor()).1);
        screen.destroy(window);
    }
    let names = ["a later editor, until the host goes on", "a later editor, until it is drawn", "closing the editor"];
    names.into_iter().zip(times).for_each(|(name, times)| show(name, times));
}
