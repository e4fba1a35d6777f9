//! Keeping PGN games apart. One that is written as it was read may lack tags or a result, and run on into another.

use crate::notation::pgn::{Reader, Records};

/// How the text so far ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Seam {
    /// With a result, or with nothing at all.
    #[default]
    Closed,
    /// With a game that has no tags and no result, which a line that starts at move 1 ends.
    Untagged,
    /// With a game that only the next tags end.
    Open,
}

fn first_has_tags(games: &[u8]) -> bool {
    let (text, mut records) = (String::from_utf8_lossy(games), Records::default());
    Reader::new(&text, 0, &mut records).skimming().read_until(text.len().min(1));
    !records.tags.is_empty()
}

impl Seam {
    fn after(game: &[u8]) -> Seam {
        let text = game.trim_ascii_end();
        let has_result = ["1-0", "0-1", "1/2", "*"].iter().any(|result| text.ends_with(result.as_bytes()));
        let last_of = |a, b| memchr::memrchr2(a, b, text).map(|at| text[at]);
        match last_of(b'{', b'}') {
            Some(b'{') => Seam::Open,
            _ if has_result && last_of(b';', b'\n') != Some(b';') => Seam::Closed,
            _ if first_has_tags(game) => Seam::Open,
            _ => Seam::Untagged,
        }
    }

    /// What must come between this end and `games`.
    fn joint(self, games: &[u8]) -> &'static [u8] {
        let starts_anew = || games.starts_with(b"1.") && !games.starts_with(b"1..");
        let stay_apart = self == Seam::Closed || self == Seam::Untagged && starts_anew() || first_has_tags(games);
        if stay_apart { b"" } else { b"[Event \"?\"]\n\n" }
    }

    /// Moves on past `game`, and gives what must be written before it.
    pub fn before_game(&mut self, game: &[u8]) -> &'static [u8] {
        if game.is_empty() { b"" } else { std::mem::replace(self, Seam::after(game)).joint(game) }
    }

    /// The same for several games.
    pub fn before_games(&mut self, games: &Joined) -> &'static [u8] {
        if games.text.is_empty() { b"" } else { std::mem::replace(self, games.seam).joint(&games.text) }
    }
}

/// Some games, one after another.
#[derive(Default)]
pub struct Joined {
    pub text: Vec<u8>,
    seam: Seam,
}

impl Joined {
    /// Adds the game that `write` appends.
    pub fn add(&mut self, write: impl FnOnce(&mut Vec<u8>)) {
        let start = self.text.len();
        write(&mut self.text);
        let joint = self.seam.before_game(&self.text[start..]);
        if !joint.is_empty() {
            self.text.splice(start..start, joint.iter().copied());
        }
    }
}
