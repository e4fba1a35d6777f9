//! The keyword arguments that choose an engine, its strength and its limit.

use std::{num::NonZero, path::PathBuf, time::Duration};

use pgnkit::{Book, ELO_RANGE, EngineOptions, Level, Limit, UciOptions};
use pyo3::{prelude::*, types::PyDict};

use crate::{
    errors::{InputError, OptionError},
    settings::{Keywords, refusal},
};

impl Keywords<'_, '_> {
    /// The engine that `hints` or `reuse_evals` asks for.
    pub fn engine(&self) -> PyResult<Option<EngineOptions>> {
        let level = self.one_by("level", |name| Level::named(name).ok_or("it is easy, normal, hard or best"))?;
        let (limit, book) = (self.limit()?, self.get::<PathBuf>("book")?);
        let mut options = EngineOptions::default();
        options.uci = self.outside_engine()?;
        options.elo = self.get("elo")?;
        if options.elo.is_some_and(|elo| !ELO_RANGE.contains(&elo)) {
            return Err(refusal("elo", format!("it is from {} to {}", ELO_RANGE.start(), ELO_RANGE.end())));
        }
        if options.elo.is_some() && level.is_some() {
            return Err(OptionError::new_err("only one of level and elo can be given"));
        }
        if !self.flag("hints")? && !self.flag("reuse_evals")? {
            let is_given =
                limit.is_some() || level.is_some() || book.is_some() || options.elo.is_some() || options.uci.is_some();
            return if is_given { Err(OptionError::new_err("the engine runs only with hints=True")) } else { Ok(None) };
        }
        options.level = level.unwrap_or(options.level);
        options.limit = limit.unwrap_or(options.limit);
        options.seed = self.get("seed")?.unwrap_or(0);
        options.book = book.map(Book::open).transpose().map_err(|cause| InputError::new_err(cause.to_string()))?;
        Ok(Some(options))
    }

    fn limit(&self) -> PyResult<Option<Limit>> {
        let mut limit = Limit::default();
        limit.nodes = self.get("nodes")?.map(NonZero::<u64>::get);
        limit.depth = self.get("depth")?.map(NonZero::<u32>::get);
        limit.time = self.get("movetime")?.map(|it: NonZero<u32>| Duration::from_millis(it.get().into()));
        Ok((limit != Limit::default()).then_some(limit))
    }

    fn outside_engine(&self) -> PyResult<Option<UciOptions>> {
        let own_options = self.get::<Bound<'_, PyDict>>("engine_options")?;
        let timeout = self.get("engine_timeout")?.map(|it: NonZero<u32>| Duration::from_secs(it.get().into()));
        let Some(mut uci) = self.get::<PathBuf>("engine")?.map(UciOptions::new) else {
            return match own_options.is_some() || timeout.is_some() {
                true => Err(OptionError::new_err("engine_options and engine_timeout need an engine")),
                false => Ok(None),
            };
        };
        uci.timeout = timeout;
        for (name, value) in own_options.into_iter().flatten() {
            let (name, value): (String, String) = (name.str()?.extract()?, value.str()?.extract()?);
            // A line break would end the UCI command, and start another.
            if name.contains(char::is_control) || value.contains(char::is_control) {
                return Err(refusal("engine_options", "a name or a value is one line of text"));
            }
            uci.options.push((name, value));
        }
        Ok(Some(uci))
    }
}
