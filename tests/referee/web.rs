//! `play --web`, as a client without a browser sees it. `.ci/trials/web_trial.py` drives the page.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};

use serde_json::{Value, json};

use crate::support::{Scratch, wait_until};

struct Site {
    child: Child,
    host: String,
    secret: String,
    scratch: Scratch,
}

impl Site {
    fn start(arguments: &str) -> Self {
        let scratch = Scratch::new();
        let mut command = scratch.command(&format!("play --web --no-open {arguments}"));
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let address =
            BufReader::new(child.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
        let ["http:", "", host, secret, ""] = address.split('/').collect::<Vec<_>>()[..] else {
            panic!("{address}")
        };
        Self { child, host: host.to_owned(), secret: secret.to_owned(), scratch }
    }

    /// The status and the body of the answer. `head` is the request line and any headers.
    fn exchange(&self, head: &str, body: &str) -> (u16, String) {
        let (mut stream, mut answer) = (TcpStream::connect(&self.host).unwrap(), String::new());
        let length = body.len();
        write!(stream, "{head}\r\nConnection: close\r\nContent-Length: {length}\r\n\r\n{body}")
            .unwrap();
        stream.read_to_string(&mut answer).unwrap();
        (answer[9..12].parse().unwrap(), answer.split_once("\r\n\r\n").unwrap().1.to_owned())
    }

    fn request(&self, method: &str, path: &str, body: &str) -> (u16, String) {
        let Self { host, secret, .. } = self;
        self.exchange(&format!("{method} /{secret}/{path} HTTP/1.1\r\nHost: {host}"), body)
    }

    fn post(&self, path: &str, body: &str) -> Value {
        serde_json::from_str(&self.request("POST", path, body).1).unwrap()
    }

    fn send(&self, command: Value) -> Value {
        self.post("command", &command.to_string())
    }

    fn state(&self) -> Value {
        serde_json::from_str(&self.request("GET", "state", "").1).unwrap()
    }

    fn play(&self, text: &str) -> Value {
        self.send(json!({"do": "move", "from": self.state()["cursor"], "text": text}))
    }

    fn await_state(&self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        wait_until(|| is_wanted(&self.state()));
        self.state()
    }
}

impl Drop for Site {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}

#[test]
fn only_a_request_with_the_secret_from_our_own_host_and_origin_is_answered() {
    let site = Site::start("--people 2");
    let Site { host, secret, .. } = &site;
    assert!(host.starts_with("127.0.0.1:") && secret.len() == 32);
    assert_ne!(*secret, Site::start("--people 2").secret);
    let ours = format!("\r\nHost: {host}");
    for (path, headers, status) in [
        (format!("/{secret}/"), ours.clone(), 200),
        (format!("/{secret}/state"), format!("{ours}\r\nOrigin: http://{host}"), 200),
        (format!("/{secret}/Cargo.toml"), ours.clone(), 404),
        ("/".to_owned(), ours.clone(), 403),
        ("/state".to_owned(), ours.clone(), 403),
        (format!("/{}/", &secret[..31]), ours.clone(), 403),
        (format!("/{secret}/"), String::new(), 403),
        (format!("/{secret}/"), "\r\nHost: other.example".to_owned(), 403),
        (format!("/{secret}/"), format!("{ours}\r\nOrigin: http://other.example"), 403),
        (format!("/{secret}/"), format!("{ours}\r\nOrigin: null"), 403),
    ] {
        let (found, body) = site.exchange(&format!("GET {path} HTTP/1.1{headers}"), "");
        assert_eq!((found, body.contains(secret)), (status, false), "{path} {headers}");
    }
}

#[test]
fn bad_input_is_explained_and_changes_nothing() {
    let site = Site::start("--game ttt --people 2 --position b2");
    assert_eq!(site.request("POST", "command", "{").0, 400);
    assert_eq!(site.request("POST", "command", &" ".repeat(70_000)).0, 413);
    let new = |game, position| json!({"do": "new", "game": game, "position": position, "engines": [false, false]});
    for (answer, cause) in [
        (site.play("b2"), "illegal"),
        (site.post("open", "PK\x03\x04"), "ZIP"),
        (site.post("open", ""), "no games"),
        (site.send(new("chess", "")), "chess"),
        (site.send(new("ttt", "xxx/xxx/3 o")), "fen"),
        (site.send(json!({"do": "pick", "number": 1})), "No file"),
    ] {
        assert!(answer["error"].as_str().unwrap().contains(cause), "{answer}");
    }
    assert_eq!(site.send(json!({"do": "visit", "node": 99}))["position"], "startpos moves b2");
}

#[test]
fn a_variation_leaves_the_game_as_it_was_until_play_goes_on_from_it() {
    let site = Site::start("--game ttt --people 2 --position 'b2 a1 c3'");
    site.send(json!({"do": "visit", "node": 1}));
    assert_eq!(site.play("b1")["position"], "startpos moves b2 b1");
    assert!(site.request("GET", "download?pgn", "").1.contains("1. b2 a1 2. c3 *"));
    assert_eq!(site.send(json!({"do": "resume"}))["mainLine"], json!([0, 1, 4]));
    assert!(site.request("GET", "download?pgn", "").1.contains("1. b2 b1 *"));
    assert_eq!(site.send(json!({"do": "visit", "node": 3}))["position"], "startpos moves b2 a1 c3");
}

#[test]
fn analysis_goes_on_until_every_move_is_proven() {
    let site = Site::start("--game ttt --people 2 --position a1");
    site.send(json!({"do": "analysis", "on": true}));
    let state = site.await_state(|state| state["analysis"]["isFinished"] == true);
    let moves = state["analysis"]["moves"].as_array().unwrap();
    assert!(moves.len() == 8 && moves.iter().all(|it| it["proof"] == "exact"));
    // Only the centre holds against a corner.
    assert_eq!([&moves[0]["text"], &moves[0]["words"]], ["b2", "a draw"]);
    assert_eq!(moves[1]["expected"], 0.0);
}

#[test]
fn a_review_goes_to_the_move_that_lost_and_can_be_saved() {
    let site = Site::start("--people 2");
    site.post(
        "open",
        "[Game \"ttt\"]\n[White \"Ann\"]\n[Black \"Bob\"]\n1. a1 b2 2. b1 c3 3. c1 1-0",
    );
    site.send(json!({"do": "review"}));
    let state = site.await_state(|state| state["cursor"] == 4);
    assert_eq!(state["review"]["verdict"], "The game turned against O (Bob) at move 4, c3.");
    assert_eq!(state["review"]["moves"][3]["better"][0], "c1");
    site.scratch.write("review.html", site.request("GET", "download?html", "").1);
    assert!(site.scratch.read("review.html").contains("Review of Ann vs Bob"));
}

#[test]
fn an_archive_lists_its_good_games_and_counts_the_bad() {
    let site = Site::start("--game gomoku --people 2");
    let state = site.post("open", "f5d6c3d3c4\nf5a1\nf5f6e6\n");
    assert_eq!([&state["game"], &state["archive"]["count"]], [&json!("othello"), &json!(2)]);
    assert_eq!(state["archive"]["damage"][0], 1);
    assert_eq!(
        site.send(json!({"do": "list", "filter": "3 PLIES"}))["games"],
        json!([[2, "3. 3 plies"]])
    );
    assert_eq!(
        site.send(json!({"do": "pick", "number": 2}))["position"],
        "startpos moves f5 f6 e6"
    );
}
