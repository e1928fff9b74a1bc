//! Child processes. A signal to the driver reaches the child, and the driver ends as the child did, but only after
//! its temporary files are gone.

use std::io::Write;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitCode, ExitStatus, Stdio};
use std::{fmt, thread};

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::SIGCHLD;
use signal_hook::iterator::Signals;

use crate::write::interruption::list_termination_signals;

/// A failure about which all has been said.
#[derive(Debug)]
pub enum Ended {
    Status(u8),
    Signal(i32),
}

impl Ended {
    pub fn imitate(&self) -> ExitCode {
        match *self {
            Ended::Status(status) => status.into(),
            Ended::Signal(signal) => {
                _ = signal_hook::low_level::emulate_default_handler(signal);
                (128 + signal as u8).into()
            }
        }
    }

    fn check(status: ExitStatus) -> Result<(), Ended> {
        match (status.signal(), status.code()) {
            (Some(signal), _) => Err(Ended::Signal(signal)),
            (_, Some(0)) => Ok(()),
            (_, code) => Err(Ended::Status(code.unwrap_or(1) as u8)),
        }
    }
}

impl fmt::Display for Ended {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Ended::Status(status) => write!(formatter, "exit status {status}"),
            Ended::Signal(signal) => write!(formatter, "signal {signal}"),
        }
    }
}

impl std::error::Error for Ended {}

/// From its making on, signals no longer end the process on their own.
pub struct Supervisor(Signals);

impl Supervisor {
    pub fn new() -> Result<Supervisor> {
        Ok(Supervisor(Signals::new(list_termination_signals().chain([SIGCHLD]))?))
    }

    pub fn run(&mut self, command: &mut Command) -> Result<()> {
        let mut child = command.spawn().with_context(|| cannot_run(command))?;
        let mut received = None;
        loop {
            for signal in self.0.wait().filter(|&signal| signal != SIGCHLD) {
                received = Some(signal);
                _ = Signal::from_named_raw(signal).map(|signal| kill_process(Pid::from_child(&child), signal));
            }
            if let Some(status) = child.try_wait()? {
                return Ok(received.map_or(Ended::check(status), |signal| Err(Ended::Signal(signal)))?);
            }
        }
    }
}

/// What the command prints for this input.
pub fn filter(command: &mut Command, input: &[u8]) -> Result<Vec<u8>> {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().with_context(|| cannot_run(command))?;
    let pipe = child.stdin.take();
    let output = thread::scope(|scope| {
        // The program need not read it all.
        scope.spawn(move || pipe.map(|mut pipe| pipe.write_all(input)));
        child.wait_with_output()
    })?;
    Ended::check(output.status)?;
    Ok(output.stdout)
}

pub fn cannot_run(command: &Command) -> String {
    format!("cannot run `{}`", command.get_program().display())
}
