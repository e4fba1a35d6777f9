//! One command that is timed as a process of its own.

use std::{
    error::Error,
    fs,
    path::Path,
    process::{Command, Stdio},
    time::Instant,
};

pub struct Contender {
    pub name: &'static str,
    pub command: Vec<String>,
    /// What its time is multiplied by, or `None` if it does not read the whole input.
    pub scale: Option<f64>,
    /// The least wall time and CPU time of its runs.
    pub seconds: f64,
    pub cpu_seconds: Option<f64>,
    pub peak_kib: Option<u64>,
}

impl Contender {
    /// `@` in `arguments` stands for `input`. Spaces divide the arguments, except between single quotes.
    pub fn new(name: &'static str, program: &Path, arguments: &str, input: &Path) -> Contender {
        let parts = arguments.split('\'').enumerate();
        let words = parts.flat_map(|(index, part)| part.split(move |c| c == ' ' && index % 2 == 0));
        let arguments =
            words.filter(|word| !word.is_empty()).map(|argument| argument.replace('@', &input.to_string_lossy()));
        let command = [program.to_string_lossy().into_owned()].into_iter().chain(arguments).collect();
        Contender { name, command, scale: Some(1.0), seconds: f64::INFINITY, cpu_seconds: None, peak_kib: None }
    }

    pub fn run(&mut self, folder: &Path) -> Result<(), Box<dyn Error>> {
        let gnu_time = Path::new("/usr/bin/time");
        let usage_file = folder.join("usage");
        let mut command = Command::new(if gnu_time.exists() { gnu_time } else { Path::new("env") });
        if gnu_time.exists() {
            command.args(["-f", "%M %U %S", "-o"]).arg(&usage_file);
        }
        let scale = self.scale.unwrap_or(1.0);
        let started = Instant::now();
        let status = command.args(&self.command).stdout(Stdio::null()).stderr(Stdio::null()).status()?;
        self.seconds = self.seconds.min(started.elapsed().as_secs_f64() * scale);
        if !matches!(status.code(), Some(0 | 1)) {
            return Err(format!("{} failed: {status}", self.name).into());
        }
        if let [kib, user, system] = numbers_on_last_line(&fs::read_to_string(usage_file).unwrap_or_default())[..] {
            self.peak_kib = self.peak_kib.max(Some(kib as u64));
            self.cpu_seconds = Some(self.cpu_seconds.unwrap_or(f64::INFINITY).min((user + system) * scale));
        }
        Ok(())
    }

    /// The seconds that two runs take side by side. They share nothing, so this shows what the machine allows.
    pub fn time_side_by_side(&self) -> Result<f64, Box<dyn Error>> {
        let start = || {
            Command::new(&self.command[0]).args(&self.command[1..]).stdout(Stdio::null()).stderr(Stdio::null()).spawn()
        };
        let started = Instant::now();
        for mut run in [start()?, start()?] {
            run.wait()?;
        }
        Ok(started.elapsed().as_secs_f64())
    }

    /// The share of pgnkit's CPU time that only the calling thread could have spent, as pgnkit itself measures it.
    pub fn serial_share(&self) -> Result<f64, Box<dyn Error>> {
        let mut command = Command::new(&self.command[0]);
        let run = command.args(&self.command[1..]).env("PGNKIT_CPU_TIMES", "1").stdout(Stdio::null()).output()?;
        match numbers_on_last_line(&String::from_utf8_lossy(&run.stderr))[..] {
            [serial, shared] => Ok(serial / (serial + shared)),
            _ => Err(format!("{} gave no CPU times", self.name).into()),
        }
    }

    pub fn peak_mib(&self) -> String {
        self.peak_kib.map_or("?".to_owned(), |kib| (kib / 1024).to_string())
    }
}

fn numbers_on_last_line(text: &str) -> Vec<f64> {
    text.lines().last().unwrap_or_default().split(' ').filter_map(|word| word.parse().ok()).collect()
}
