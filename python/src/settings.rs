//! The keyword arguments that say what is read, how, and which games are chosen.

use std::{fmt::Display, num::NonZero, str::FromStr};

use pgnkit::{
    Batch, Cancellation, Code, Draws, InputFormat, Language, Options, Selection, Source,
    ops::Error,
    select::{KnownGames, PositionTest},
};
use pyo3::{
    exceptions::PyTypeError,
    prelude::*,
    types::{PyBytes, PyDict, PyInt, PyMapping, PyString},
};

use crate::{
    errors::{self, OptionError},
    sources::Input,
};

const DRAWS: [(&str, Draws); 2] = [("claimed", Draws::Claimed), ("automatic", Draws::Automatic)];

/// Keyword arguments, in which `None` is the same as leaving one out.
pub struct Keywords<'a, 'py>(pub &'a Bound<'py, PyDict>);

pub fn refusal(name: &str, cause: impl Display) -> PyErr {
    OptionError::new_err(format!("{name}: {cause}"))
}

impl<'py> Keywords<'_, 'py> {
    pub fn get<T: FromPyObjectOwned<'py>>(&self, name: &str) -> PyResult<Option<T>> {
        let Some(value) = self.0.get_item(name)?.filter(|value| !value.is_none()) else { return Ok(None) };
        value.extract::<T>().map(Some).map_err(|cause| match cause.into() {
            // PyO3's own words for these are about Rust's types.
            cause if value.is_instance_of::<PyInt>() && !cause.is_instance_of::<PyTypeError>(value.py()) => {
                refusal(name, format!("{value} is out of range"))
            }
            cause => refusal(name, cause.value(value.py())),
        })
    }

    pub fn flag(&self, name: &str) -> PyResult<bool> {
        Ok(self.get(name)?.unwrap_or(false))
    }

    /// The text of a value, of each item of a list, or of each NAME=VALUE of a mapping.
    pub fn texts(&self, name: &str) -> PyResult<Vec<String>> {
        let Some(value) = self.get::<Bound<'py, PyAny>>(name)? else { return Ok(Vec::new()) };
        let text = |item: Bound<'py, PyAny>| item.str()?.extract::<String>();
        if value.is_instance_of::<PyBytes>() {
            return Err(refusal(name, "it takes a str, not bytes"));
        }
        if let Ok(mapping) = value.cast::<PyMapping>() {
            let pair = |item: Bound<'py, PyAny>| Ok(format!("{}={}", item.get_item(0)?, item.get_item(1)?));
            return mapping.items()?.iter().map(pair).collect();
        }
        match value.try_iter().ok().filter(|_| !value.is_instance_of::<PyString>()) {
            Some(items) => items.map(|item| text(item?)).collect(),
            None => Ok(vec![text(value)?]),
        }
    }

    fn each<T, E: Display>(&self, name: &str, parse: impl Fn(&str) -> Result<T, E>) -> PyResult<Vec<T>> {
        self.texts(name)?.iter().map(|text| parse(text).map_err(|cause| refusal(name, cause))).collect()
    }

    /// A list, whose texts may also have commas between the items, as on the command line.
    pub fn list<T, E: Display>(&self, name: &str, parse: impl Fn(&str) -> Result<T, E>) -> PyResult<Vec<T>> {
        let lists =
            self.each(name, |text| text.split(',').map(|item| parse(item.trim())).collect::<Result<Vec<T>, E>>());
        Ok(lists?.into_iter().flatten().collect())
    }

    pub fn one_by<T, E: Display>(&self, name: &str, parse: impl Fn(&str) -> Result<T, E>) -> PyResult<Option<T>> {
        let mut all = self.each(name, parse)?;
        if all.len() > 1 { Err(refusal(name, "it takes one value")) } else { Ok(all.pop()) }
    }

    pub fn one<T: FromStr<Err: Display>>(&self, name: &str) -> PyResult<Option<T>> {
        self.one_by(name, str::parse)
    }

    fn selection(&self) -> PyResult<Selection> {
        // To the library an empty list is no test, so a list that has come out empty would choose every game.
        for name in ["player", "white", "black", "result", "eco", "speed", "ending"] {
            if self.get::<Bound<'py, PyAny>>(name)?.is_some_and(|it| it.is_empty().unwrap_or(false)) {
                return Err(refusal(name, "it is empty; pass None to choose all games"));
            }
        }
        let mut selection = Selection::default();
        selection.game_tests = self.each("where", str::parse)?;
        selection.move_tests = self.each("at", str::parse)?;
        selection.players = self.each("player", str::parse)?;
        selection.white = self.one("white")?;
        selection.black = self.one("black")?;
        selection.results = self.list("result", str::parse)?;
        selection.min_elo = self.get("min_elo")?;
        selection.max_elo = self.get("max_elo")?;
        selection.since = self.one("since")?;
        selection.until = self.one("until")?;
        selection.eco = self.list("eco", str::parse)?;
        selection.speeds = self.list("speed", str::parse)?;
        selection.tags = self.each("tag", str::parse)?;
        selection.min_plies = self.get("min_plies")?;
        selection.max_plies = self.get("max_plies")?;
        selection.endings = self.list("ending", str::parse)?;
        selection.position = self.one("position")?;
        selection.line = self.one_by("line", PositionTest::after)?;
        selection.pieces = self.one("pieces")?;
        selection.has_eval = self.flag("has_eval")?;
        selection.is_valid = self.flag("valid")?;
        selection.variations = self.flag("variations")?;
        selection.either_colour = self.flag("either_colour")?;
        selection.invert = self.flag("invert")?;
        selection.sample = self.get("sample")?;
        selection.sample_seed = self.get("sample_seed")?.unwrap_or(0);
        selection.limit = self.get("limit")?;
        selection.shard = self.one("shard")?;
        selection.byte_shard = self.one("byte_shard")?;
        if selection.sample.is_some_and(|fraction| !(0.0..=1.0).contains(&fraction)) {
            return Err(refusal("sample", "a fraction is from 0 to 1, like 0.01"));
        }
        let shares = [selection.limit.is_some(), selection.shard.is_some(), selection.byte_shard.is_some()];
        if shares.into_iter().filter(|&is_set| is_set).count() > 1 {
            return Err(OptionError::new_err("only one of limit, shard and byte_shard can be given"));
        }
        selection.check().map_err(|cause| OptionError::new_err(cause.to_string()))?;
        Ok(selection)
    }

    pub fn options(&self) -> PyResult<Options> {
        let mut options = Options::default();
        options.draws = self.one_by("draws", among(DRAWS))?.unwrap_or_default();
        options.language = self.one_by("lang", among(Language::ALL.iter().map(|&it| (it.code(), it))))?;
        options.chess960 = self.flag("chess960")?;
        options.strict = self.flag("strict")?;
        options.repair = self.flag("repair")?;
        Ok(options)
    }
}

/// The keywords from which [`Keywords::options`] makes `options` again.
pub fn keywords_of<'py>(py: Python<'py>, options: &Options) -> PyResult<Bound<'py, PyDict>> {
    let keywords = PyDict::new(py);
    keywords.set_item("draws", DRAWS.iter().find(|(_, draws)| *draws == options.draws).map(|(name, _)| name))?;
    keywords.set_item("lang", options.language.map(Language::code))?;
    keywords.set_item("chess960", options.chess960)?;
    Ok(keywords)
}

/// A parser of the names in `choices`.
pub fn among<T: Copy>(choices: impl IntoIterator<Item = (&'static str, T)>) -> impl Fn(&str) -> Result<T, String> {
    let choices = Vec::from_iter(choices);
    move |text| {
        let found = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)).map(|&(_, value)| value);
        found.ok_or_else(|| format!("it is one of {}", Vec::from_iter(choices.iter().map(|it| it.0)).join(", ")))
    }
}

/// What a run reads, once the arguments have been checked.
#[pyclass(frozen, module = "pgnkit._native")]
#[derive(Clone)]
pub struct Settings {
    batch: Batch,
    pub selection: Selection,
    pub options: Options,
    /// The games that the chosen ones must be new to. They are read on the run's thread, where Ctrl-C can stop that.
    known_games: Option<Batch>,
}

#[pymethods]
impl Settings {
    #[new]
    fn new(inputs: Vec<Input>, new_to: Vec<Input>, keywords: &Bound<'_, PyDict>) -> PyResult<Settings> {
        errors::guarded(|| {
            let (py, keywords) = (keywords.py(), Keywords(keywords));
            let (selection, options) = (keywords.selection()?, keywords.options()?);
            let jobs = keywords.get("jobs")?.map_or(0, NonZero::<usize>::get);
            let batch_of = |inputs: Vec<Input>| -> PyResult<Batch> {
                let sources: Vec<Source> = inputs.into_iter().map(Input::source).collect::<PyResult<_>>()?;
                Ok(Batch::from_sources(sources).jobs(jobs).raw_cells(keywords.flag("raw_cells")?))
            };
            let warnings = Code::ALL.iter().filter(|code| code.severity() < pgnkit::Severity::Error);
            let allowed = keywords.list("allow", among(warnings.map(|&code| (code.as_str(), code))))?;
            let mut batch = batch_of(inputs)?.options(options.clone()).allow(allowed);
            if let Some(format) =
                keywords.one_by("format", among(InputFormat::ALL.iter().map(|&it| (it.name(), it))))?
            {
                batch = batch.format(format);
            }
            if let Some(label) = keywords.get::<String>("encoding")? {
                batch = batch.encoding(&label).map_err(|error| errors::of_batch(py, error))?;
            }
            let known_games = (!new_to.is_empty()).then(|| batch_of(new_to)).transpose()?;
            Ok(Settings { batch, selection, options, known_games })
        })
    }
}

impl Settings {
    pub fn batch(mut self, cancellation: &Cancellation) -> Result<Batch, Error> {
        let known_games = self.known_games.map(|batch| KnownGames::read(batch.cancellation(cancellation)));
        self.selection.new_to = known_games.transpose()?;
        Ok(self.batch.select(self.selection).cancellation(cancellation))
    }
}
