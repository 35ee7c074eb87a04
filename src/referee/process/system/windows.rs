//! Runs engines on Windows.
//!
//! Each engine has a job object, which holds all its descendants. These jobs are nested in one that
//! holds the referee, and Windows kills everything in that one when the referee ends.

use std::io;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap, CreationFlags, JobObject};
use win32job::{ExtendedLimitInfo, Job, JobError};
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

use super::relay::{Input, Output, Relay};
use super::status::{Exit, Ready};
use crate::platform::ctrl_c;
use crate::platform::process::suppress_error_dialogs;

/// How long the last output of a process that has exited may take to arrive.
const DRAINING_TIME: Duration = Duration::from_millis(50);
/// How long to wait for the processes of a killed job to disappear.
const KILLING_TIME: Duration = Duration::from_secs(1);

/// The referee's own job. It is never dropped, since closing it would kill the referee too.
static OWN_JOB: LazyLock<Result<Job, JobError>> = LazyLock::new(|| {
    let job = Job::create_with_limit_info(ExtendedLimitInfo::new().limit_kill_on_job_close())?;
    job.assign_current_process().map(|()| job)
});

/// Turns Ctrl-C and Ctrl-Break into a flag. No process that is started after it outlives the
/// referee.
pub struct Supervisor;

impl Supervisor {
    pub fn install(interrupted: &Arc<AtomicBool>) -> io::Result<Self> {
        let interrupted = Arc::clone(interrupted);
        ctrl_c::listen(move || interrupted.store(true, Ordering::SeqCst))?;
        OWN_JOB.as_ref().map_err(io::Error::other)?;
        suppress_error_dialogs();
        Ok(Self)
    }
}

/// A process in a job of its own, on three pipes that never block.
#[derive(Debug)]
pub struct Child {
    pub stdin: Option<Input>,
    pub stdout: Option<Output>,
    pub stderr: Option<Output>,
    relay: Relay,
    job: Box<dyn ChildWrapper>,
}

impl Child {
    pub fn id(&self) -> u32 {
        self.job.id()
    }

    fn relay_pipes(&mut self) -> io::Result<()> {
        self.stdin = self.job.stdin().take().map(|it| self.relay.stdin(it)).transpose()?;
        self.stdout = self.job.stdout().take().map(|it| self.relay.stdout(it)).transpose()?;
        self.stderr = self.job.stderr().take().map(|it| self.relay.stderr(it)).transpose()?;
        Ok(())
    }
}

/// Does nothing, since Windows has no low limit on open files.
pub fn allow_many_files() {}

pub fn host_name() -> String {
    std::env::var("COMPUTERNAME").unwrap_or_default()
}

/// Does nothing, since every descendant of the referee is in its job already.
pub fn mark(command: &mut Command) -> &mut Command {
    command
}

/// Starts `command` in a process group of its own, so that Ctrl-C reaches only the referee.
pub fn spawn(mut command: Command) -> io::Result<Child> {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut command = CommandWrap::from(command);
    let job = command.wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP)).wrap(JobObject).spawn()?;
    let mut child = Child { stdin: None, stdout: None, stderr: None, relay: Relay::default(), job };
    child.relay_pipes().inspect_err(|_| kill_group(&mut child))?;
    Ok(child)
}

/// Sleeps until the child has output, or room for input if `writing`, or `timeout` has passed.
pub fn wait(child: &Child, writing: bool, timeout: Duration) -> io::Result<Ready> {
    Ok(child.relay.wait(writing, timeout))
}

/// Whether the child has closed its end of its standard input. Only a failed write shows that.
pub fn input_is_closed(child: &Child) -> bool {
    child.stdin.as_ref().is_some_and(Input::is_closed)
}

/// How the child exited, if it has. What it wrote before that can then be read.
pub fn exit_of(child: &mut Child) -> Option<Exit> {
    // Ask about the process alone: the job lasts as long as any of its descendants.
    let status = child.job.inner_mut().try_wait().ok()??;
    child.relay.await_end(DRAINING_TIME);
    status.code().map(Exit::Status)
}

/// Kills the child and all its descendants.
pub fn kill_group(child: &mut Child) {
    let _ = child.job.start_kill();
    let deadline = Instant::now() + KILLING_TIME;
    while matches!(child.job.try_wait(), Ok(None)) && Instant::now() < deadline {
        std::thread::sleep(Duration::from_millis(1));
    }
}
