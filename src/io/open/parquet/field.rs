//! Which of Parquet's columns make one cell of the CSV.
//!
//! Parquet has a column for each plain value, however deep it lies. Outside a list each is a *field* of its own, named by
//! its path as in a flattened table. A list is one field, with a column for each member of its items.

use std::ops::Range;

use parquet::{
    basic::{ConvertedType, Repetition},
    schema::types::{SchemaDescriptor, Type},
};
use serde_json::Value;

use super::cells::Cells;

pub struct Field {
    pub name: String,
    /// The indexes of its columns.
    pub columns: Range<usize>,
    form: Form,
}

enum Form {
    Plain,
    /// A list with spaces between the items, as moves are written.
    Words,
    /// A list of plain values, as JSON.
    List,
    /// A list of objects with these members, as JSON.
    Objects(Vec<String>),
}

/// How many parts of `path`, which starts at `root`, name its outermost list.
fn list_depth(root: &Type, path: &[String]) -> Option<usize> {
    let mut node = root;
    for depth in 1..=path.len() {
        let info = node.get_basic_info();
        let is_list = matches!(info.converted_type(), ConvertedType::LIST | ConvertedType::MAP);
        if is_list || info.has_repetition() && info.repetition() == Repetition::REPEATED {
            return Some(depth);
        }
        let next = path.get(depth).filter(|_| node.is_group())?;
        node = node.get_fields().iter().find(|child| child.name() == next)?;
    }
    None
}

/// Whether this part of a path is only one of the layers in which writers wrap a list's items.
fn is_layer(part: &str) -> bool {
    matches!(part, "list" | "element" | "item" | "bag" | "array" | "array_element" | "key_value")
}

fn dotted<'a>(parts: impl IntoIterator<Item = &'a String>) -> String {
    Vec::from_iter(parts.into_iter().map(|part| part.replace(char::is_control, " "))).join(".")
}

/// The fields of a table, in the order of its columns.
pub fn fields(schema: &SchemaDescriptor) -> Vec<Field> {
    let mut fields: Vec<Field> = Vec::new();
    for (index, column) in schema.columns().iter().enumerate() {
        let path = column.path().parts();
        let depth = list_depth(schema.get_column_root(index), path).filter(|_| column.max_rep_level() > 0);
        let (outer, inner) = path.split_at(depth.unwrap_or(path.len()));
        let (name, member) = (dotted(outer), dotted(inner.iter().filter(|part| !is_layer(part))));
        if let Some(Field { columns, form: Form::Objects(members), .. }) =
            fields.last_mut().filter(|last| last.name == name && !member.is_empty())
        {
            members.push(member);
            columns.end += 1;
            continue;
        }
        let form = match column.max_rep_level() {
            0 => Form::Plain,
            _ if !member.is_empty() => Form::Objects(vec![member]),
            1 if matches!(&*name.to_lowercase(), "moves" | "san" | "uci") => Form::Words,
            _ => Form::List,
        };
        fields.push(Field { name, columns: index..index + 1, form });
    }
    fields
}

impl Field {
    /// Appends the next row's cell to `out`. `columns` are its own.
    pub fn write_next(&self, columns: &mut [Cells], out: &mut Vec<u8>) {
        let items = match &self.form {
            Form::Plain => {
                columns[0].take_value(out);
                return;
            }
            Form::Words | Form::List => columns[0].take_list(),
            Form::Objects(members) => objects(members, columns),
        };
        let word = |item: &Value| item.as_str().map_or_else(|| item.to_string(), str::to_owned);
        let text = match self.form {
            _ if items.iter().all(Value::is_null) => return,
            Form::Words => Vec::from_iter(items.iter().filter(|item| !item.is_null()).map(word)).join(" "),
            _ => Value::from(items).to_string(),
        };
        out.extend(text.bytes());
    }
}

/// The next row's list, with each item made from the members that it has.
fn objects(members: &[String], columns: &mut [Cells]) -> Vec<Value> {
    let mut objects = Vec::new();
    for (member, cells) in members.iter().zip(columns) {
        let values = cells.take_list();
        objects.resize(objects.len().max(values.len()), serde_json::Map::new());
        for (object, value) in objects.iter_mut().zip(values).filter(|(_, value)| !value.is_null()) {
            object.insert(member.clone(), value);
        }
    }
    if objects.iter().all(serde_json::Map::is_empty) {
        return Vec::new();
    }
    objects.into_iter().map(Value::Object).collect()
}
