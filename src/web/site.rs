//! The listening socket, and the loop that keeps the game going and answers the page.

use std::net::Ipv4Addr;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use rand::TryRng;
use rand::rngs::SysRng;
use tiny_http::Server;

use super::desk::{Begin, Desk};
use super::http::{Answer, Call, Gate, Query};
use crate::play::session::Session;
use crate::referee::console::{Console, warn};
use crate::referee::error::Error;
use crate::referee::halt::Halt;

/// How often the clocks, the engines and the searches are polled.
const TICK: Duration = Duration::from_millis(10);
/// The longest that a request for the state waits for a change.
const LONGEST_WAIT: Duration = Duration::from_secs(2);
/// After this long with no request, no page is open, and analysis would only waste the CPU.
const ABANDONED_AFTER: Duration = Duration::from_secs(10);

pub struct Site {
    server: Server,
    gate: Arc<Gate>,
    calls: Receiver<Call>,
}

fn fresh_secret() -> Result<String, Error> {
    let mut bytes = [0; 16];
    SysRng.try_fill_bytes(&mut bytes).map_err(Error::input)?;
    Ok(hex::encode(bytes))
}

impl Site {
    /// Listens on `port` of the loopback address; 0 is any free port.
    pub fn bind(port: u16) -> Result<Self, Error> {
        let server = Server::http((Ipv4Addr::LOCALHOST, port)).map_err(|cause| {
            Error::Input(format!("cannot listen on port {port}: {cause}; try another --port"))
        })?;
        let (host, (desk, calls)) = (server.server_addr().to_string(), mpsc::channel());
        let gate =
            Gate { host, secret: fresh_secret()?, ticket: Some(fresh_secret()?).into(), desk };
        Ok(Self { server, gate: Arc::new(gate), calls })
    }

    pub fn open_in_browser(&self) {
        let Ok(Some(ticket)) = self.gate.ticket.lock().map(|it| it.clone()) else { return };
        if let Err(cause) = open::that_detached(format!("http://{}/{ticket}", self.gate.host)) {
            warn(format_args!("cannot start a browser ({cause}); open the address yourself"));
        }
    }

    /// Prints the address, and shows `session` there until `halt` is set. `begin` makes the session
    /// of each new game, and `delay` is the pause between the moves of two engines.
    pub fn serve(
        self,
        session: Session,
        begin: &Begin,
        delay: Duration,
        halt: &Halt,
    ) -> Result<(), Error> {
        let Self { server, gate, calls } = self;
        Console::Stdout.say(format_args!("http://{}/{}/", gate.host, gate.secret));
        Console::Stderr.say("The board is at that address. Press Ctrl-C here to stop.");
        let accept = move || {
            for request in server.incoming_requests() {
                let gate = Arc::clone(&gate);
                // If no thread can be started, the request is dropped, which answers it with 500.
                let _ = thread::Builder::new().spawn(move || gate.serve(request));
            }
        };
        thread::Builder::new().spawn(accept).map_err(Error::System)?;
        let mut desk = Desk::new(session, begin, delay);
        attend(&mut desk, &calls, halt);
        Console::Stdout.say(desk.session.whole_game());
        Ok(())
    }
}

/// A page that waits for the state to change from `version`.
struct Waiter {
    version: Option<u64>,
    since: Instant,
    reply: Sender<Answer>,
}

fn attend(desk: &mut Desk, calls: &Receiver<Call>, halt: &Halt) {
    let (mut waiters, mut last_call) = (Vec::new(), Instant::now());
    while !halt.is_set() {
        if let Ok(Call { query, reply }) = calls.recv_timeout(TICK) {
            last_call = Instant::now();
            let answer = match query {
                Query::State(version) => {
                    waiters.push(Waiter { version, since: last_call, reply: reply.clone() });
                    None
                }
                Query::Command(command) => Some(desk.obey(command)),
                Query::Open(archive) => Some(desk.open(archive)),
                Query::Download(extension) => Some(desk.download(&extension)),
            };
            answer.map(|answer| reply.send(answer));
        }
        desk.tick(last_call.elapsed() < ABANDONED_AFTER);
        let is_due =
            |it: &mut Waiter| it.version != Some(desk.version) || it.since.elapsed() > LONGEST_WAIT;
        for waiter in waiters.extract_if(.., is_due) {
            let _ = waiter.reply.send(Answer::json(&desk.view()));
        }
    }
}
