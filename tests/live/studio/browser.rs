//! A real browser, Chromium, that is clicked through WebDriver.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::{Value, json};

use crate::xvfb::Running;

pub struct Browser {
    agent: ureq::Agent,
    session: String,
    _driver: Running,
}

impl Browser {
    /// What it downloads goes into `downloads`.
    pub fn start(profile: &Path, downloads: &Path) -> Self {
        let mut command = Command::new("chromedriver");
        command.arg("--port=0").env("HOME", profile).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut driver = Running(command.spawn().expect("chromedriver is missing: `cargo xtask test` installs it"));
        let mut lines = BufReader::new(driver.0.stdout.as_mut().unwrap()).lines().map(Result::unwrap);
        let port = lines.find_map(|line| Some(line.split_once("successfully on port ")?.1.replace('.', ""))).unwrap();
        let agent = ureq::Agent::config_builder().proxy(None).http_status_as_error(false).build().into();
        let mut browser = Self { agent, session: format!("http://127.0.0.1:{port}/session"), _driver: driver };

        let flags = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
                     --disable-component-update --disable-sync --window-size=900,700";
        let mut arguments: Vec<String> = flags.split_whitespace().map(String::from).collect();
        arguments.push(format!("--user-data-dir={}", profile.display()));
        // It refuses to start as root otherwise.
        let is_root = Command::new("id").arg("-u").output().unwrap().stdout == b"0\n";
        arguments.extend(is_root.then(|| "--no-sandbox".to_owned()));
        let options = json!({"args": arguments, "prefs": {"download.default_directory": downloads}});
        let started = browser.post("", json!({"capabilities": {"alwaysMatch": {"goog:chromeOptions": options}}}));
        browser.session += &format!("/{}", started["sessionId"].as_str().unwrap());
        browser
    }

    #[track_caller]
    fn post(&self, path: &str, body: Value) -> Value {
        let mut response = self.agent.post(format!("{}{path}", self.session)).send(body.to_string()).unwrap();
        let mut answer: Value = serde_json::from_str(&response.body_mut().read_to_string().unwrap()).unwrap();
        assert!(response.status().is_success(), "{path}: {}", answer["value"]["message"]);
        answer["value"].take()
    }

    pub fn open(&self, file: &Path) {
        self.post("/url", json!({"url": format!("file://{}", file.display())}));
    }

    #[track_caller]
    fn element(&self, selector: &str) -> String {
        let found = self.post("/element", json!({"using": "css selector", "value": selector}));
        format!("/element/{}", found.as_object().unwrap().values().next().unwrap().as_str().unwrap())
    }

    #[track_caller]
    pub fn click(&self, selector: &str) {
        self.post(&format!("{}/click", self.element(selector)), json!({}));
    }

    pub fn type_into(&self, selector: &str, text: &str) {
        self.post(&format!("{}/value", self.element(selector)), json!({"text": text}));
    }

    pub fn value_of(&self, expression: &str) -> Value {
        self.post("/execute/sync", json!({"script": format!("return {expression}"), "args": []}))
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        self.agent.delete(&self.session).call().ok();
    }
}
