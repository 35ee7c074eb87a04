//! Decides which requests are admitted, and what each one asks for.

use std::io::{self, Read, Write};
use std::sync::Mutex;
use std::sync::mpsc::{self, Sender};

use tiny_http::{Header, Method, Request, Response};

use super::archive::Archive;
use super::command::Command;
use crate::page;

const MAX_COMMAND_BYTES: usize = 64 << 10;
const MAX_FILE_BYTES: usize = 32 << 20;

const SCRIPT: &str = concat!(
    include_str!("assets/server.js"),
    include_str!("assets/values.js"),
    include_str!("assets/moving.js"),
    include_str!("assets/setup.js"),
    include_str!("assets/panels.js"),
    include_str!("assets/dialogs.js"),
    include_str!("assets/main.js"),
);

const HEADERS: [(&str, &str); 4] = [
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; \
         img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    ),
    ("Cache-Control", "no-store"),
    ("Referrer-Policy", "same-origin"),
    ("X-Content-Type-Options", "nosniff"),
];

/// A request that needs the game, and so is passed to the `Desk`, which holds the game and its
/// analysis.
pub enum Query {
    /// Asks for the state. If a version is given, the answer waits for the state to change from
    /// that version.
    State(Option<u64>),
    Command(Command),
    Open(Archive),
    /// Asks for the game or its review, as a file with this extension.
    Download(String),
}

pub struct Call {
    pub query: Query,
    pub reply: Sender<Answer>,
}

pub struct Answer {
    status: u16,
    media_type: &'static str,
    header: Option<(&'static str, String)>,
    body: Vec<u8>,
}

impl Answer {
    fn new(media_type: &'static str, body: impl Into<Vec<u8>>) -> Self {
        Self { status: 200, media_type, header: None, body: body.into() }
    }

    pub fn json(value: &serde_json::Value) -> Self {
        Self::new("application/json", value.to_string())
    }

    /// A reply that tells the user why a valid request was not carried out.
    pub fn complaint(cause: &str) -> Self {
        Self::json(&serde_json::json!({ "error": cause }))
    }

    pub fn file(name: &str, body: Vec<u8>) -> Self {
        let header = Some(("Content-Disposition", format!("attachment; filename=\"{name}\"")));
        Self { header, ..Self::new("application/octet-stream", body) }
    }

    pub fn refusal(status: u16, cause: impl ToString) -> Self {
        Self { status, ..Self::new("text/plain; charset=utf-8", cause.to_string()) }
    }
}

pub struct Gate {
    /// The only `Host` that is admitted, such as `127.0.0.1:8080`.
    pub host: String,
    /// The first part of every path.
    pub secret: String,
    /// A one-time path that leads to the secret path. The command that opens the browser holds this
    /// instead of the secret, because other users can read its command line.
    pub ticket: Mutex<Option<String>>,
    pub desk: Sender<Call>,
}

fn header<'a>(request: &'a Request, name: &'static str) -> Option<&'a str> {
    request.headers().iter().find(|it| it.field.equiv(name)).map(|it| it.value.as_str())
}

/// Compares in a time that does not depend on where the texts differ.
fn is_same_secret(given: &str, secret: &str) -> bool {
    let difference = given.bytes().zip(secret.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b));
    given.len() == secret.len() && difference == 0
}

impl Gate {
    /// An error means that the browser has gone.
    pub fn serve(&self, mut request: Request) -> io::Result<()> {
        let (Ok(answer) | Err(answer)) = self.answer(&mut request);
        let Answer { status, media_type, header, body } = answer;
        let mut response =
            Response::from_data(body).with_status_code(status).with_chunked_threshold(usize::MAX);
        let own = header.as_ref().map(|(name, value)| (*name, value.as_str()));
        for (name, value) in HEADERS.into_iter().chain([("Content-Type", media_type)]).chain(own) {
            response.add_header(Header::from_bytes(name, value).expect("our headers are ASCII"));
        }
        // Write the response in one piece, since TCP would hold back a second piece for 40 ms.
        let (mut bytes, is_head) = (Vec::new(), *request.method() == Method::Head);
        response.raw_print(&mut bytes, request.http_version().clone(), &[], is_head, None)?;
        let mut writer = request.into_writer();
        writer.write_all(&bytes)?;
        writer.flush()
    }

    fn answer(&self, request: &mut Request) -> Result<Answer, Answer> {
        let url = request.url().to_owned();
        let resource = self.admit(request, &url)?;
        let query = match (request.method(), resource.split_once('?').unwrap_or((resource, ""))) {
            (Method::Get, ("", _)) => {
                return Ok(Answer::new("text/html", include_str!("assets/index.html")));
            }
            (Method::Get, ("app.js", _)) => {
                return Ok(Answer::new("text/javascript", [page::DRAWING_SCRIPT, SCRIPT].concat()));
            }
            (Method::Get, ("app.css", _)) => {
                let style = [page::STYLE, include_str!("assets/app.css")].concat();
                return Ok(Answer::new("text/css", style));
            }
            (Method::Get, ("state", version)) => Query::State(version.parse().ok()),
            (Method::Get, ("download", extension)) => Query::Download(extension.to_owned()),
            (Method::Post, ("command", _)) => {
                let command = serde_json::from_slice(&body(request, MAX_COMMAND_BYTES)?);
                Query::Command(command.map_err(|cause| Answer::refusal(400, cause))?)
            }
            (Method::Post, ("open", _)) => {
                let bytes = body(request, MAX_FILE_BYTES)?;
                let [name, game, chosen] =
                    ["File-Name", "Shown-Game", "Chosen-Game"].map(|it| header(request, it));
                let archive = Archive::read(name.unwrap_or("text"), bytes, chosen, game);
                Query::Open(archive.map_err(|cause| Answer::complaint(&cause))?)
            }
            _ => return Err(Answer::refusal(404, "There is no such page.")),
        };
        let (reply, answer) = mpsc::channel();
        let answer = self.desk.send(Call { query, reply }).ok().and_then(|()| answer.recv().ok());
        answer.ok_or_else(|| Answer::refusal(503, "The program is stopping."))
    }

    /// The part of `url` after the secret, if the request is from our own page.
    fn admit<'a>(&self, request: &Request, url: &'a str) -> Result<&'a str, Answer> {
        let forbidden = || Answer::refusal(403, "Use the address that plyline-referee printed.");
        let is_ours = |it: &Header| match it.value.as_str() {
            host if it.field.equiv("Host") => host == self.host,
            origin if it.field.equiv("Origin") => {
                origin.strip_prefix("http://") == Some(&self.host)
            }
            _ => true,
        };
        if header(request, "Host").is_none() || !request.headers().iter().all(is_ours) {
            return Err(forbidden());
        }
        let path = url.strip_prefix('/').unwrap_or(url);
        let spend_ticket = || self.ticket.lock().ok()?.take_if(|it| is_same_secret(path, it));
        match path.split_once('/') {
            Some((given, resource)) if is_same_secret(given, &self.secret) => Ok(resource),
            None if is_same_secret(path, &self.secret) || spend_ticket().is_some() => {
                let header = Some(("Location", format!("/{}/", self.secret)));
                Err(Answer { header, ..Answer::refusal(303, "") })
            }
            _ => Err(forbidden()),
        }
    }
}

fn body(request: &mut Request, most: usize) -> Result<Vec<u8>, Answer> {
    let too_large = || {
        let limit = indicatif::BinaryBytes(most as u64);
        Answer::refusal(413, format!("This is larger than the limit of {limit}."))
    };
    if request.body_length() > Some(most) {
        return Err(too_large());
    }
    let mut bytes = Vec::new();
    let read = request.as_reader().take(most as u64 + 1).read_to_end(&mut bytes);
    if read.map_err(|cause| Answer::refusal(400, cause))? > most {
        return Err(too_large());
    }
    Ok(bytes)
}
