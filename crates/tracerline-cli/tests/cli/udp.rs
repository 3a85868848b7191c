//! `serve` and `bots` as separate processes on loopback.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command};
use std::time::Duration;

use serde_json::Value;

use crate::folder::{Folder, json};

/// It is killed if its test fails.
struct Server {
    process: Option<Child>,
    address: String,
}

impl Server {
    fn start(folder: &Folder, options: &str) -> Self {
        let mut process = folder.command(&format!("serve --listen 127.0.0.1:0 --json{options}")).spawn().unwrap();
        let first_line = BufReader::new(process.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
        Self { process: Some(process), address: first_line.strip_prefix("listening: ").expect(&first_line).into() }
    }

    fn press_ctrl_c(mut self) -> Value {
        let process = self.process.take().unwrap();
        assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", process.id())]).status().unwrap().success());
        json(process.wait_with_output().unwrap())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(mut process) = self.process.take() {
            _ = process.kill().and_then(|()| process.wait());
        }
    }
}

#[test]
fn the_counts_of_serve_and_bots_agree() {
    let folder = Folder::with(&[]);
    let server = Server::start(&folder, " --record server.tlr");
    let bots = folder.json(&format!("bots --connect {} --players 6 --seconds 3 --record bots.tlr", server.address));
    let served = server.press_ctrl_c();
    assert_eq!((&bots["shots_accepted"], &bots["hits"]), (&served["shots_accepted"], &served["hits"]));
    assert!(
        bots["hits"].as_u64() > Some(0) && bots["agreement"].is_number() && served["players_joined"] == 6,
        "{bots}"
    );
    assert_eq!(folder.json("replay server.tlr")["digest"], served["digest"]);
    let report = folder.json("report server.tlr bots.tlr");
    assert!(report["hits"] == served["hits"] && report["agreement"].is_number(), "{report}");
}

#[test]
fn bots_claim_their_hits_when_the_server_asks_for_that() {
    let folder = Folder::with(&[]);
    let server = Server::start(&folder, " --claims");
    let bots = folder.json(&format!("bots --connect {} --players 6 --seconds 3", server.address));
    let served = server.press_ctrl_c();
    assert!(served["claimed_hits"].as_u64() > Some(0) && served["hits"] == bots["hits"], "{served} {bots}");
}

#[test]
fn a_killed_client_times_out_and_the_match_goes_on() {
    let folder = Folder::with(&[]);
    let server = Server::start(&folder, "");
    let bots = |seconds: u32| format!("bots --connect {} --players 2 --seconds {seconds}", server.address);
    let mut victim = folder.command(&bots(60)).spawn().unwrap();
    // By the time that these have played, the victim's bots have joined too.
    folder.json(&bots(2));
    victim.kill().and_then(|()| victim.wait()).unwrap();
    std::thread::sleep(Duration::from_secs(4));
    assert!(folder.json(&bots(2))["shots_accepted"].as_u64() > Some(0));
    let served = server.press_ctrl_c();
    assert!(served["players_joined"] == 6 && served["players_dropped"] == 2, "{served}");
}

#[test]
fn a_server_with_a_key_admits_only_those_with_its_tokens() {
    let folder = Folder::with(&[]);
    assert_eq!([folder.run("key ours").0, folder.run("key theirs").0], [0, 0]);
    folder.refuses("key ours", &["ours", "exists"]);
    let server = Server::start(&folder, " --key ours");
    let address = &server.address;
    for key in ["ours", "theirs"] {
        assert_eq!(
            folder.run(&format!("token --key {key} --public-address {address} --players 2 -o {key}.tokens")).0,
            0
        );
    }
    let bots =
        |options: &str| folder.command(&format!("bots --connect {address} --players 2 --seconds 1 --json{options}"));
    let [admitted, forged, bare] =
        [" --tokens ours.tokens", " --tokens theirs.tokens", ""].map(|options| bots(options).spawn());
    assert_eq!(json(admitted.unwrap().wait_with_output().unwrap())["players_joined"], 2);
    for refused in [forged, bare] {
        assert_eq!(refused.unwrap().wait_with_output().unwrap().status.code(), Some(2));
    }
    assert_eq!(server.press_ctrl_c()["players_joined"], 2);
}

/// Each is refused before any socket is opened.
#[test]
fn an_address_beyond_loopback_needs_a_key_or_an_explicit_word() {
    let folder = Folder::with(&[("short", "abc")]);
    folder.refuses("serve --listen 0.0.0.0:0 --seconds 0", &["--key", "--public-address", "--insecure"]);
    folder.refuses("serve --listen [::]:0 --seconds 0 --key short", &["--public-address"]);
    folder.refuses("serve --listen 127.0.0.1:0 --seconds 0 --key short", &["short", "64"]);
    folder.refuses("bots --connect 0.0.0.0:1", &["--tokens", "--insecure"]);
}
