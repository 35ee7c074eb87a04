//! Makes a child's pipes non-blocking where the system cannot poll them. A thread for each pipe
//! does the blocking, and moves the bytes through a queue of bounded size.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::status::Ready;

/// A queue takes no more bytes once it holds this many.
const CAPACITY: usize = 1 << 15;
const CHUNK_BYTES: usize = 8192;

const STDIN: usize = 0;
const STDOUT: usize = 1;
const STDERR: usize = 2;

#[derive(Debug, Default)]
struct Queue {
    bytes: VecDeque<u8>,
    /// Whether the child has closed its end of the pipe.
    is_closed: bool,
    /// Whether we have dropped our end.
    is_dropped: bool,
}

impl Queue {
    fn is_full(&self) -> bool {
        self.bytes.len() >= CAPACITY
    }

    fn is_readable(&self) -> bool {
        !self.is_dropped && (self.is_closed || !self.bytes.is_empty())
    }
}

type Queues = [Queue; 3];

#[derive(Debug, Default)]
struct Shared {
    queues: Mutex<Queues>,
    changed: Condvar,
}

/// The queues of one child's three pipes.
#[derive(Clone, Debug, Default)]
pub struct Relay(Arc<Shared>);

/// The child's standard input. Dropping it closes the pipe, once the queue has been written.
#[derive(Debug)]
pub struct Input(Relay);

/// The child's standard output or error.
#[derive(Debug)]
pub struct Output {
    relay: Relay,
    stream: usize,
}

impl Relay {
    pub fn stdin(&self, pipe: impl Write + Send + 'static) -> io::Result<Input> {
        let relay = self.clone();
        thread::Builder::new().spawn(move || relay.feed(pipe))?;
        Ok(Input(self.clone()))
    }

    pub fn stdout(&self, pipe: impl Read + Send + 'static) -> io::Result<Output> {
        self.output(STDOUT, pipe)
    }

    pub fn stderr(&self, pipe: impl Read + Send + 'static) -> io::Result<Output> {
        self.output(STDERR, pipe)
    }

    /// Sleeps until there is output, or room for input if `writing`, or `timeout` has passed.
    pub fn wait(&self, writing: bool, timeout: Duration) -> Ready {
        let queues = self.lock_within(timeout, |[stdin, stdout, stderr]| {
            let is_writable = writing && (stdin.is_closed || !stdin.is_full());
            is_writable || stdout.is_readable() || stderr.is_readable()
        });
        Ready { stdout: queues[STDOUT].is_readable(), stderr: queues[STDERR].is_readable() }
    }

    /// Sleeps until both outputs have been queued to their ends, or `timeout` has passed.
    pub fn await_end(&self, timeout: Duration) {
        drop(self.lock_within(timeout, |[_, stdout, stderr]| stdout.is_closed && stderr.is_closed));
    }

    fn output(&self, stream: usize, pipe: impl Read + Send + 'static) -> io::Result<Output> {
        let relay = self.clone();
        thread::Builder::new().spawn(move || relay.drain(stream, pipe))?;
        Ok(Output { relay: self.clone(), stream })
    }

    fn feed(&self, mut pipe: impl Write) {
        loop {
            self.sleep_until(STDIN, |queue| queue.is_dropped || !queue.bytes.is_empty());
            let bytes = Vec::from(self.change(STDIN, |queue| std::mem::take(&mut queue.bytes)));
            if bytes.is_empty() || pipe.write_all(&bytes).is_err() {
                return self.change(STDIN, |queue| queue.is_closed = true);
            }
        }
    }

    fn drain(&self, stream: usize, mut pipe: impl Read) {
        let mut chunk = [0; CHUNK_BYTES];
        while let Ok(length @ 1..) = pipe.read(&mut chunk) {
            self.change(stream, |queue| queue.bytes.extend(&chunk[..length]));
            self.sleep_until(stream, |queue| queue.is_dropped || !queue.is_full());
            if self.lock()[stream].is_dropped {
                break;
            }
        }
        self.change(stream, |queue| queue.is_closed = true);
    }

    fn lock(&self) -> MutexGuard<'_, Queues> {
        self.0.queues.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Locks the queues as soon as they are ready, or else when `timeout` has passed.
    fn lock_within(
        &self,
        timeout: Duration,
        is_ready: impl Fn(&Queues) -> bool,
    ) -> MutexGuard<'_, Queues> {
        let waited = self.0.changed.wait_timeout_while(self.lock(), timeout, |it| !is_ready(it));
        waited.unwrap_or_else(PoisonError::into_inner).0
    }

    fn sleep_until(&self, stream: usize, is_ready: impl Fn(&Queue) -> bool) {
        drop(self.0.changed.wait_while(self.lock(), |queues| !is_ready(&queues[stream])));
    }

    fn change<T>(&self, stream: usize, change: impl FnOnce(&mut Queue) -> T) -> T {
        let result = change(&mut self.lock()[stream]);
        self.0.changed.notify_all();
        result
    }
}

impl Input {
    pub fn is_closed(&self) -> bool {
        self.0.lock()[STDIN].is_closed
    }
}

impl Write for Input {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.change(STDIN, |queue| match queue {
            _ if queue.is_closed => Err(ErrorKind::BrokenPipe.into()),
            _ if queue.is_full() => Err(ErrorKind::WouldBlock.into()),
            _ => queue.bytes.write(&bytes[..bytes.len().min(CAPACITY)]),
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Read for Output {
    fn read(&mut self, chunk: &mut [u8]) -> io::Result<usize> {
        self.relay.change(self.stream, |queue| match queue.is_readable() {
            true => queue.bytes.read(chunk),
            false => Err(ErrorKind::WouldBlock.into()),
        })
    }
}

impl Drop for Input {
    fn drop(&mut self) {
        self.0.change(STDIN, |queue| queue.is_dropped = true);
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        self.relay.change(self.stream, |queue| queue.is_dropped = true);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PATIENCE: Duration = Duration::from_secs(60);

    #[test]
    fn bytes_arrive_in_order_and_a_side_that_is_not_read_holds_up_the_other() {
        let (relay, (reader, writer)) = (Relay::default(), io::pipe().unwrap());
        let (mut input, mut output) = (relay.stdin(writer).unwrap(), relay.stdout(reader).unwrap());
        let sent: Vec<u8> = (0..4_000_000_u32).map(|count| (count % 251) as u8).collect();
        let mut unsent = &sent[..];
        while let Ok(length @ 1..) = input.write(unsent) {
            unsent = &unsent[length..];
        }
        assert!(!unsent.is_empty());

        let mut received = Vec::new();
        while !unsent.is_empty() {
            relay.wait(true, PATIENCE);
            unsent = &unsent[input.write(unsent).unwrap_or(0)..];
            let error = output.read_to_end(&mut received).unwrap_err();
            assert_eq!(error.kind(), ErrorKind::WouldBlock);
        }
        drop(input);
        while output.read_to_end(&mut received).is_err() {
            assert!(relay.wait(false, PATIENCE).stdout);
        }
        assert!(received == sent);
    }

    #[test]
    fn the_last_words_of_a_child_can_be_read_and_its_input_is_found_closed() {
        let (relay, (_, unread)) = (Relay::default(), io::pipe().unwrap());
        let mut input = relay.stdin(unread).unwrap();
        let outputs = [relay.stdout(&b"bestmove"[..]), relay.stderr(&b"panic"[..])];
        relay.await_end(PATIENCE);
        assert_eq!(
            outputs.map(|it| io::read_to_string(it.unwrap()).unwrap()),
            ["bestmove", "panic"]
        );
        while !input.is_closed() {
            let _ = input.write(b"go\n");
            relay.wait(true, PATIENCE);
        }
        assert_eq!(input.write(b"go\n").unwrap_err().kind(), ErrorKind::BrokenPipe);
    }
}
