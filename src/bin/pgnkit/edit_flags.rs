//! The flags with which `convert` edits games.

use std::path::PathBuf;

use pgnkit::ops::Convert;

#[derive(clap::Args)]
#[command(next_help_heading = "Editing")]
pub struct EditFlags {
    /// Give every game this tag
    #[arg(long, value_name = "NAME=VALUE", value_parser = tag_pair)]
    set_tag: Vec<(String, String)>,
    /// Leave these tags out
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    drop_tags: Vec<String>,
    /// Leave out all tags but these, and FEN, SetUp and Variant
    #[arg(long, value_name = "A,B", value_delimiter = ',')]
    keep_tags: Option<Vec<String>>,
    /// Replace players' names by a CSV of written,name, such as pgnkit names proposes
    #[arg(long, value_name = "FILE")]
    names: Option<PathBuf>,
    /// End each game after N plies. Its result stays
    #[arg(long, value_name = "N")]
    first_plies: Option<u32>,
    /// Write each variation as a game of its own, after its main line
    #[arg(long)]
    split_variations: bool,
}

fn tag_pair(text: &str) -> Result<(String, String), &'static str> {
    let (name, value) = text.split_once('=').ok_or("a tag is NAME=VALUE, like Site=London")?;
    Ok((name.trim().to_owned(), value.to_owned()))
}

impl EditFlags {
    pub fn add_to(self, convert: Convert) -> Convert {
        let trimmed = |names: Vec<String>| names.into_iter().map(|name| name.trim().to_owned());
        let mut convert = convert.drop_tags(trimmed(self.drop_tags)).split_variations(self.split_variations);
        for (name, value) in self.set_tag {
            convert = convert.set_tag(name, value);
        }
        if let Some(names) = self.keep_tags {
            convert = convert.keep_tags(trimmed(names));
        }
        if let Some(path) = self.names {
            convert = convert.names_file(path);
        }
        if let Some(plies) = self.first_plies {
            convert = convert.first_plies(plies);
        }
        convert
    }
}
