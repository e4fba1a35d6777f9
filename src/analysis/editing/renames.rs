//! A table of players' names as they are written, each with the name that takes its place.

use std::{collections::HashMap, sync::Arc};

/// New names for players, which [`Convert::names`](crate::ops::Convert::names) puts into the tags `White` and `Black`.
///
/// A name is replaced if it is written exactly as in the table, apart from spaces around it. The new name is not looked
/// up again, so two names can be swapped.
///
/// ```
/// let renames = pgnkit::ops::Renames::from_iter([("CARLSEN,M", "Carlsen, Magnus")]);
/// assert_eq!((renames.get("CARLSEN,M"), renames.get("Carlsen")), (Some("Carlsen, Magnus"), None));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Renames {
    names: Arc<HashMap<String, String>>,
}

impl Renames {
    /// The new name of the player who is `written` so.
    pub fn get(&self, written: &str) -> Option<&str> {
        self.names.get(written.trim()).map(String::as_str)
    }
}

/// From pairs of the written name and the new one.
impl<W: AsRef<str>, N: Into<String>> FromIterator<(W, N)> for Renames {
    fn from_iter<I: IntoIterator<Item = (W, N)>>(pairs: I) -> Renames {
        let names = pairs.into_iter().map(|(written, name)| (written.as_ref().trim().to_owned(), name.into()));
        Renames { names: Arc::new(names.collect()) }
    }
}
