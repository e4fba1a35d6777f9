//! The games of a collection, indexed so that any other game can be checked against them.
//!
//! A game is a duplicate of a known one if it is the same game, and has no move that the known one lacks. Memory holds
//! only the index. The moves and profiles go to a temporary file, and are read only for the few games that may match.

use std::{
    fmt, io,
    path::PathBuf,
    sync::{Arc, Mutex},
};

use super::{
    Profile,
    contents::{Contents, fingerprint},
    identity::{Digest, Identity},
    moves_key, split_payload,
    store::Store,
};
use crate::{analysis::hash::fixed_hash, game::Game, notation::pgn::Record, threads::locked};

/// A known game is listed under the hash of its first so many plies, for each of these that it reaches. A game too short
/// for any is looked up by its players.
const PREFIX_PLIES: [usize; 3] = [24, 48, 96];

/// The games that [`Selection::new_to`](crate::Selection::new_to) leaves out the duplicates of. Cloning it is cheap.
#[derive(Clone)]
pub struct KnownGames(Arc<KnownGamesBuilder>);

/// One game, as it is added or looked up.
pub struct KnownGame {
    /// The starting position and the moves.
    moves: Vec<u8>,
    profile: Profile,
    /// A hash of the moves and tags. It finds exact copies of games that are too short or anonymous to be matched.
    exact: u64,
}

#[derive(Default)]
pub struct KnownGamesBuilder {
    /// For each game, the offset at which its bytes end in the store, and its digest.
    games: Vec<(u64, Digest)>,
    /// Hashes of prefixes and of names, each with the index of its game.
    index: Vec<(u32, u32)>,
    exact: Vec<u64>,
    store: Mutex<Store>,
    paths: Vec<PathBuf>,
    /// Why the store could not be read, for the run to report at its end.
    failure: Mutex<Option<io::Error>>,
}

impl KnownGame {
    pub fn of(game: &Game, record: Record<'_>) -> KnownGame {
        let moves = moves_key(game, record.slice(record.raw.foreign_source.unwrap_or(record.raw.span)).as_bytes());
        let contents = Contents::of_tags(game, Vec::new());
        let exact = fixed_hash(&moves) ^ fingerprint(game, &contents);
        KnownGame { moves, profile: Profile { identity: Identity::of(game), contents }, exact }
    }

    /// The hash of each prefix that it has, the shortest first.
    fn prefix_keys(&self) -> impl DoubleEndedIterator<Item = u32> {
        let prefix = |plies| self.moves.get(..size_of::<u64>() + plies * size_of::<u16>());
        PREFIX_PLIES.into_iter().filter_map(prefix).map(|prefix| fixed_hash(prefix) as u32)
    }
}

impl KnownGamesBuilder {
    pub fn add(&mut self, game: &KnownGame) -> io::Result<()> {
        let number = u32::try_from(self.games.len()).map_err(|_| io::Error::other("it has too many games"))?;
        let mut payload = Vec::from((game.moves.len() as u32).to_le_bytes());
        payload.extend(&game.moves);
        game.profile.write(&mut payload);
        self.games.push((locked(&self.store).append(&payload)?, game.profile.identity.digest()));
        // The key 0 is that of every long game, and the prefixes find those better.
        let name_keys = game.profile.identity.index_keys().of_surnames.into_iter().filter(|&key| key != 0);
        self.index.extend(game.prefix_keys().chain(name_keys).map(|key| (key, number)));
        self.exact.push(game.exact);
        Ok(())
    }

    /// `paths` are the files and folders that the games came from.
    pub fn finish(mut self, paths: Vec<PathBuf>) -> KnownGames {
        self.index.sort_unstable();
        self.exact.sort_unstable();
        KnownGames(Arc::new(KnownGamesBuilder { paths, ..self }))
    }

    fn listed_under(&self, key: u32) -> impl Iterator<Item = usize> {
        let entries = &self.index[self.index.partition_point(|entry| entry.0 < key)..];
        entries.iter().take_while(move |entry| entry.0 == key).map(|entry| entry.1 as usize)
    }

    fn is_copy_of(&self, game: &KnownGame, number: usize) -> io::Result<bool> {
        let start = self.games[..number].last().map_or(0, |&(end, _)| end);
        let payload = locked(&self.store).read(start..self.games[number].0)?.into_owned();
        Ok(split_payload(&payload)?.0.starts_with(&game.moves)
            && Profile::of_payload(&payload)?.is_same_game(&game.profile))
    }
}

impl KnownGames {
    /// Whether `game`, which was read from `record`, is a duplicate of one of them.
    pub(crate) fn has(&self, game: &Game, record: Record<'_>) -> bool {
        let (known, game) = (&*self.0, KnownGame::of(game, record));
        if known.exact.binary_search(&game.exact).is_ok() {
            return true;
        }
        let identity = &game.profile.identity;
        let digest = identity.digest();
        let keys = game.prefix_keys().next_back().map_or_else(|| identity.index_keys().all, |key| vec![key]);
        let mut candidates = keys.into_iter().flat_map(|key| known.listed_under(key));
        candidates.any(|number| {
            known.games[number].1.may_agree(digest)
                && known.is_copy_of(&game, number).unwrap_or_else(|cause| {
                    *locked(&known.failure) = Some(cause);
                    false
                })
        })
    }

    pub(crate) fn paths(&self) -> &[PathBuf] {
        &self.0.paths
    }

    /// Why some game could not be checked, if one could not.
    pub(crate) fn take_failure(&self) -> Option<io::Error> {
        locked(&self.0.failure).take()
    }
}

impl fmt::Debug for KnownGames {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("KnownGames").field("games", &self.0.games.len()).finish_non_exhaustive()
    }
}
