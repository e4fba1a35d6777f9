//! Writing games into a folder of files, one file at a time, which all get their names at the end.

use std::{
    collections::HashSet,
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
};

use tempfile::TempDir;

/// In bytes, well within what every file system allows.
const LONGEST_STEM: usize = 100;

pub struct Folder {
    path: PathBuf,
    extension: &'static str,
    staging: TempDir,
    /// In lower case, since some file systems do not tell cases apart.
    taken: HashSet<String>,
    names: Vec<String>,
    current: Option<(String, BufWriter<File>)>,
}

/// A name that is plain text on any system: no path, no option, no hidden file and no device.
fn safe_stem(value: &str) -> String {
    let plain: String = value.chars().map(|c| if c.is_alphanumeric() || c == '-' { c } else { ' ' }).collect();
    let stem = plain.split_whitespace().collect::<Vec<_>>().join("_");
    let stem = stem[..stem.floor_char_boundary(LONGEST_STEM)].trim_matches(['-', '_']);
    match stem.to_ascii_lowercase().trim_end_matches(|c: char| c.is_ascii_digit()) {
        _ if stem.is_empty() => "unknown".to_owned(),
        "con" | "prn" | "aux" | "nul" | "com" | "lpt" => format!("{stem}_"),
        _ => stem.to_owned(),
    }
}

impl Folder {
    pub fn create(path: &Path, extension: &'static str) -> io::Result<Folder> {
        if path.exists() && !path.is_dir() {
            return Err(io::ErrorKind::NotADirectory.into());
        }
        // The folder itself is made only at the end, so the drafts go in the nearest one that is there.
        let path = std::path::absolute(path)?;
        let staging = tempfile::Builder::new()
            .prefix(".pgnkit-")
            .tempdir_in(path.ancestors().find(|folder| folder.is_dir()).unwrap_or(&path))?;
        Ok(Folder { path, extension, staging, taken: HashSet::new(), names: Vec::new(), current: None })
    }

    /// What removes the drafts from another thread, for a program that is about to end.
    pub fn remover(&self) -> impl FnOnce() + Send + 'static {
        let staging = self.staging.path().to_owned();
        // Files may still be appearing in it.
        move || _ = (0..100).any(|_| fs::remove_dir_all(&staging).is_ok() || !staging.exists())
    }

    /// Games with the same `value` must come together.
    pub fn write(&mut self, value: &str, game: &[u8]) -> io::Result<()> {
        if self.current.as_ref().is_none_or(|(current, _)| current != value) {
            self.close()?;
            let mut stem = safe_stem(value);
            // No safe stem has a `~`, and no two files have the same number.
            if !self.taken.insert(stem.to_lowercase()) {
                stem = format!("{stem}~{}", self.names.len() + 1);
            }
            let name = format!("{stem}.{}", self.extension);
            self.current = Some((value.to_owned(), BufWriter::new(File::create_new(self.staging.path().join(&name))?)));
            self.names.push(name);
        }
        self.current.as_mut().map_or(Ok(()), |(_, file)| file.write_all(game))
    }

    fn close(&mut self) -> io::Result<()> {
        self.current.take().map_or(Ok(()), |(_, mut file)| file.flush())
    }

    /// Moves the files into the folder, unless one would replace one of `inputs`. Gives their number.
    pub fn publish(mut self, inputs: &HashSet<PathBuf>) -> io::Result<usize> {
        self.close()?;
        let is_input = |name: &&String| self.path.join(name).canonicalize().is_ok_and(|path| inputs.contains(&path));
        if let Some(name) = self.names.iter().find(is_input) {
            return Err(io::Error::other(format!("{name} in it is one of the inputs; choose another folder")));
        }
        fs::create_dir_all(&self.path)?;
        self.names.iter().try_for_each(|name| fs::rename(self.staging.path().join(name), self.path.join(name)))?;
        Ok(self.names.len())
    }
}
