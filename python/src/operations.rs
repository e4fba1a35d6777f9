//! The operations that run to their end. Each gives the JSON that the program would write, which `pgnkit/operations.py`
//! makes into typed results.

use std::{io, path::PathBuf};

use pgnkit::{
    Batch, Summary,
    ops::{
        Annotate, Destination, Error, GroupBy, Repair, RepairFormat, Standings, Stats, StatsFormat, TieBreak, Tree,
        TreeFormat, Validate, Watcher,
    },
};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    errors::OptionError,
    position::Position,
    run::Run,
    settings::{Keywords, Settings, among, refusal},
};

/// Runs `work`, and gives what it has written to the destination that it is given.
fn written(
    settings: &Settings,
    monitor: &Bound<'_, PyAny>,
    work: impl FnOnce(Batch, Destination<'_>, &mut dyn Watcher) -> Result<Summary, Error> + Send + 'static,
) -> PyResult<String> {
    let run = Run::start(settings, monitor, |batch, outlet, watcher| {
        let mut bytes = Vec::new();
        let summary = work(batch, Destination::writer(&mut bytes), watcher)?;
        outlet.send(String::from_utf8_lossy(&bytes).into_owned()).map_err(Error::Stopped)?;
        Ok(summary)
    });
    Ok(run?.collect(monitor.py())?.pop().unwrap_or_default())
}

/// The file that `output` names.
fn output_file(keywords: &Keywords<'_, '_>) -> PyResult<Option<Destination<'static>>> {
    let makes_backups = keywords.get("backup")?.unwrap_or(true);
    Ok(keywords.get::<PathBuf>("output")?.map(|path| Destination::from(path).backups(makes_backups)))
}

#[pyfunction]
pub fn validate(settings: &Settings, monitor: &Bound<'_, PyAny>) -> PyResult<()> {
    written(settings, monitor, |batch, _, watcher| Validate::new(batch).run(watcher)).map(drop)
}

/// Gives each game's JSON and its PGN.
#[pyfunction]
pub fn repair(
    settings: &Settings,
    monitor: &Bound<'_, PyAny>,
    keywords: &Bound<'_, PyDict>,
) -> PyResult<Vec<(String, String)>> {
    let keywords = Keywords(keywords);
    let (pairs, file) = (keywords.flag("pair")?, output_file(&keywords)?);
    let formats = among([("pgn", RepairFormat::Pgn), ("jsonl", RepairFormat::Jsonl), ("txt", RepairFormat::Text)]);
    let format = file.as_ref().and_then(Destination::extension).map(|extension| {
        formats(&extension).map_err(|cause| refusal("output", format!("its extension names the format, and {cause}")))
    });
    let format = format.transpose()?.unwrap_or_default();
    let run = Run::start(settings, monitor, move |batch, outlet, watcher| {
        let mut sink = io::sink();
        let (repair, games) = (Repair::new(batch).format(format).pair(pairs), &mut Vec::new());
        let take = |game: pgnkit::Reconstruction| games.push((game.to_json(), game.to_pgn()));
        let done = match file {
            Some(file) => repair.write_each(file, watcher, take),
            None => repair.write_each(Destination::writer(&mut sink), watcher, take),
        }?;
        outlet.send(std::mem::take(games)).map_err(Error::Stopped)?;
        Ok(done.summary)
    });
    Ok(run?.collect(monitor.py())?.concat())
}

/// Gives the PGN, unless it goes to a file.
#[pyfunction]
pub fn annotate(settings: &Settings, monitor: &Bound<'_, PyAny>, keywords: &Bound<'_, PyDict>) -> PyResult<String> {
    let keywords = Keywords(keywords);
    let (engine, openings, file) = (keywords.engine()?, keywords.get::<PathBuf>("openings")?, output_file(&keywords)?);
    let (reuses, fixes, reclassifies) =
        (keywords.flag("reuse_evals")?, keywords.flag("fix_results")?, keywords.flag("reclassify")?);
    written(settings, monitor, move |batch, memory, watcher| {
        let mut annotate = Annotate::new(batch).reuse_evals(reuses).fix_results(fixes).reclassify(reclassifies);
        if let Some(engine) = engine {
            annotate = annotate.hints(engine);
        }
        if let Some(path) = openings {
            annotate = annotate.openings(path);
        }
        match file {
            Some(file) => annotate.write(file, watcher),
            None => annotate.write(memory, watcher),
        }
    })
}

#[pyfunction]
pub fn stats(settings: &Settings, monitor: &Bound<'_, PyAny>, keywords: &Bound<'_, PyDict>) -> PyResult<String> {
    let keywords = Keywords(keywords);
    let keys: Vec<GroupBy> = keywords.list("by", str::parse)?;
    if keys.len() > 2 {
        return Err(OptionError::new_err("by: it takes one key or two"));
    }
    let (is_match, sprt) = (keywords.flag("match")?, keywords.one("sprt")?);
    written(settings, monitor, move |batch, memory, watcher| {
        let mut stats = Stats::new(batch).engine_match(is_match).format(StatsFormat::Json);
        for (key, add) in keys.into_iter().zip([Stats::by, Stats::then_by]) {
            stats = add(stats, key);
        }
        if let Some(sprt) = sprt {
            stats = stats.sprt(sprt);
        }
        Ok(stats.write(memory, watcher)?.summary().clone())
    })
}

#[pyfunction]
pub fn standings(settings: &Settings, monitor: &Bound<'_, PyAny>, keywords: &Bound<'_, PyDict>) -> PyResult<String> {
    let tie_breaks: Vec<TieBreak> = Keywords(keywords).list("tiebreaks", str::parse)?;
    written(settings, monitor, move |batch, memory, watcher| {
        let standings = Standings::new(batch).format(StatsFormat::Json);
        let standings = if tie_breaks.is_empty() { standings } else { standings.tie_breaks(tie_breaks) };
        Ok(standings.write(memory, watcher)?.summary().clone())
    })
}

#[pyfunction]
pub fn tree(settings: &Settings, monitor: &Bound<'_, PyAny>, keywords: &Bound<'_, PyDict>) -> PyResult<String> {
    let keywords = Keywords(keywords);
    let (moves, chess960) = (keywords.texts("moves")?.join(" "), keywords.flag("chess960")?);
    let root = keywords.one::<String>("fen")?.map(|fen| Position::new(Some(&fen), chess960)).transpose()?;
    let (plies, min_games) = (keywords.get("plies")?, keywords.get("min_games")?.unwrap_or(1));
    let variations = settings.selection.variations;
    written(settings, monitor, move |batch, memory, watcher| {
        let mut tree =
            Tree::new(batch).moves(&moves).min_games(min_games).variations(variations).format(TreeFormat::Json);
        if let Some(Position(position)) = root {
            tree = tree.position(position);
        }
        if let Some(plies) = plies {
            tree = tree.plies(plies);
        }
        Ok(tree.write(memory, watcher)?.summary().clone())
    })
}
