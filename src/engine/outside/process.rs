//! An engine's process: lines in, lines out, and an end that leaves nothing running.

use std::{
    io::{self, BufRead, BufReader, Read, Write},
    path::Path,
    process::{Child, Command, Stdio},
    sync::{
        Mutex, MutexGuard, PoisonError,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

/// No line of the protocol comes near this. A program that is no engine may never end its line.
const LONGEST_LINE: u64 = 64 << 10;

/// How long an engine gets to leave of its own accord.
const GRACE: Duration = Duration::from_millis(300);

/// The engines' process groups, which Ctrl-C does not reach.
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

fn running() -> MutexGuard<'static, Vec<u32>> {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg_attr(not(unix), allow(unused_variables))]
fn end_group(leader: u32) {
    #[cfg(unix)]
    if let Some(leader) = rustix::process::Pid::from_raw(leader as i32) {
        let _ = rustix::process::kill_process_group(leader, rustix::process::Signal::KILL);
    }
}

/// Ends every engine, for a program that is itself about to end. Whatever then starts or drops one waits for that.
pub fn end_all_engines() {
    let running = running();
    running.iter().copied().for_each(end_group);
    std::mem::forget(running);
}

pub struct Process {
    child: Child,
    /// Written by a thread of its own, because an engine that has stopped reading would block the writer.
    commands: Sender<String>,
    lines: Receiver<String>,
}

impl Process {
    pub fn start(program: &Path) -> io::Result<Process> {
        let mut command = Command::new(program);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        // In a group of its own, whatever a wrapper script starts can be ended with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = {
            let mut running = running();
            command.spawn().inspect(|child| running.push(child.id()))?
        };
        let pipes = child.stdin.take().zip(child.stdout.take());
        let ((commands, to_write), (read, lines)) = (mpsc::channel::<String>(), mpsc::sync_channel(256));
        let process = Process { child, commands, lines };
        let (mut input, output) = pipes.ok_or(io::ErrorKind::BrokenPipe)?;
        thread::Builder::new()
            .spawn(move || to_write.into_iter().try_for_each(|line| input.write_all(line.as_bytes())))?;
        thread::Builder::new().spawn(move || {
            let (mut output, mut line) = (BufReader::new(output), Vec::new());
            while output.by_ref().take(LONGEST_LINE).read_until(b'\n', &mut line).is_ok_and(|length| length > 0)
                && read.send(String::from_utf8_lossy(&line).trim().to_owned()).is_ok()
            {
                line.clear();
            }
        })?;
        Ok(process)
    }

    /// If the engine has gone, reading says so.
    pub fn send(&self, line: &str) {
        let _ = self.commands.send(format!("{line}\n"));
    }

    pub fn read(&self, deadline: Instant) -> Result<String, RecvTimeoutError> {
        self.lines.recv_timeout(deadline.checked_duration_since(Instant::now()).ok_or(RecvTimeoutError::Timeout)?)
    }

    /// How the process has ended, if it does so soon.
    pub fn exit_status(&mut self) -> Option<std::process::ExitStatus> {
        let deadline = Instant::now() + GRACE;
        while Instant::now() < deadline {
            if let Some(status) = self.child.try_wait().ok()? {
                return Some(status);
            }
            thread::sleep(Duration::from_millis(2));
        }
        None
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.send("stop\nquit");
        self.exit_status();
        end_group(self.child.id());
        running().retain(|&leader| leader != self.child.id());
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
