//! Proposing one name for each player whose name is spelled in several ways.

use std::io::Write;

use super::{Destination, Error, NameGroup, Notice, Renames, Watcher, run::Run};
use crate::{
    Batch, Summary,
    analysis::spellings::Spellings,
    formats::names,
    game::Detail,
    io::Purpose,
    notation::quoted,
    pipeline::{Job, PendingGame},
};

/// Groups the spellings of each player's name, by FIDE id and by how alike they are. The groups are a proposal, for a
/// person to check before [`Convert::names`](super::Convert::names) applies them.
///
/// ```
/// use pgnkit::{Batch, Source, ops::Names};
///
/// let games = r#"[White "CARLSEN,M"][Black "Polgar, J"] 1-0 [White "Polgar, S"][Black "Carlsen, Magnus"] 0-1"#;
/// let proposed = Names::new(Batch::from_sources([Source::bytes("club.pgn", games)])).run(&mut ())?;
/// assert_eq!((proposed.groups.len(), proposed.renames().get("CARLSEN,M")), (1, Some("Carlsen, Magnus")));
/// # Ok::<(), pgnkit::ops::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Names {
    batch: Batch,
}

/// What [`Names`] has found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ProposedNames {
    /// The players with more than one spelling, in the order of their names.
    pub groups: Vec<NameGroup>,
    /// How many different spellings the games have.
    pub spellings: usize,
    /// What was read.
    pub summary: Summary,
}

impl ProposedNames {
    /// How many players those spellings seem to name.
    pub fn players(&self) -> usize {
        self.spellings - self.groups.iter().map(|group| group.spellings.len() - 1).sum::<usize>()
    }

    /// The proposal as it stands, ready to be applied.
    pub fn renames(&self) -> Renames {
        self.groups.iter().flat_map(|group| group.spellings.iter().map(|written| (written, &group.name))).collect()
    }
}

impl Names {
    /// Takes the names in the games of `batch`, broken ones too.
    pub fn new(batch: Batch) -> Names {
        Names { batch }
    }

    /// Gives the groups, and writes nothing.
    pub fn run(self, watcher: &mut dyn Watcher) -> Result<ProposedNames, Error> {
        let mut run = Run::new(self.batch, watcher)?;
        let spellings = collect(&mut run)?;
        let groups = spellings.groups();
        tell_shared(&spellings, run.watcher);
        Ok(ProposedNames { groups, spellings: spellings.len(), summary: run.publish(None, None)? })
    }

    /// Also writes them to `destination`, as a CSV of `written,name`.
    pub fn write<'a>(
        self,
        destination: impl Into<Destination<'a>>,
        watcher: &mut dyn Watcher,
    ) -> Result<ProposedNames, Error> {
        let destination = destination.into();
        if let Some(extension) = destination.extension().filter(|extension| extension != "csv") {
            return Err(Error::UnknownExtension { extension });
        }
        let mut run = Run::new(self.batch, watcher)?;
        let mut output = run.open_main(destination, Purpose::Report)?;
        let spellings = collect(&mut run)?;
        let groups = spellings.groups();
        // The input that is missing might have shown a spelling to fit two players.
        if !run.has_unreadable_input() {
            let csv = names::write(&groups, !run.batch.raw_cells);
            output.write_all(&csv).and_then(|()| output.flush()).map_err(output.failure())?;
            tell_shared(&spellings, run.watcher);
        }
        Ok(ProposedNames { groups, spellings: spellings.len(), summary: run.finish(Some(output), None)? })
    }
}

fn collect(run: &mut Run<'_, '_>) -> Result<Spellings, Error> {
    run.batch.options.suggestions = false;
    let mut all = Spellings::default();
    run.work(&SpellingsJob, |spellings, _| {
        all.add(spellings);
        Ok(())
    })?;
    Ok(all)
}

fn tell_shared(spellings: &Spellings, watcher: &mut dyn Watcher) {
    /// How many of the names with several ids are listed.
    const LISTED: usize = 10;
    let shared = spellings.shared();
    if !shared.is_empty() {
        let list = Vec::from_iter(shared.iter().take(LISTED).map(|name| quoted(name))).join(", ");
        let more = if shared.len() > LISTED { format!(" and {} more", shared.len() - LISTED) } else { String::new() };
        watcher.notice(Notice::Remark(&format!("names with several FIDE ids are left as they are: {list}{more}")));
    }
}

struct SpellingsJob;

impl Job for SpellingsJob {
    type Output = Spellings;

    fn run(&self, pending: &mut PendingGame<'_, '_>, spellings: &mut Spellings) {
        if pending.read(Detail::Tags) {
            spellings.count(pending.game);
        }
    }
}
