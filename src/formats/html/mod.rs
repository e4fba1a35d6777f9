//! HTML pages that are one file and work offline: the game review, the puzzles, the statistics and the opening tree.
//!
//! A page is a fixed frame with its data embedded as JSON, which its script draws. Users' text reaches a page only in
//! that JSON, and the scripts insert it only as text, so it can never become markup.

mod moves;
pub mod puzzles;
pub mod review;
mod review_notes;
pub mod tree;

use serde::Serialize;

use super::{svg, write::json};

/// The start of a page, up to where its data goes. Its content security policy keeps it from loading or sending
/// anything.
pub(super) fn head(title: &str, style: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n\
         <title>{title}</title>\n<style>\n{}{style}</style>\n{body}",
        include_str!("common.css")
    )
}

/// The page of statistics.
pub fn report(data: &impl Serialize) -> Vec<u8> {
    let body = "<main><h1 id=\"title\"></h1><div id=\"preface\"></div><div id=\"headline\"></div><div id=\"tables\"></div></main>\n";
    let mut page = scripted_head("Statistics", include_str!("report.css"), body).into_bytes();
    push_data(data, &mut page);
    page.extend(foot(&[include_str!("board.js"), include_str!("charts.js"), include_str!("report.js")]).bytes());
    page
}

/// Like [`head`], for a page that a script draws from data. That is all in one element, with a line of JSON for each item,
/// since a browser is slow to read thousands of elements.
fn scripted_head(title: &str, style: &str, body: &str) -> String {
    let pieces = format!(
        r#"<svg width="0" height="0" class="pieces" aria-hidden="true"><defs>{}</defs></svg>"#,
        svg::piece_definitions()
    );
    head(
        title,
        &[include_str!("board.css"), style].concat(),
        &format!(
            "{pieces}\n<noscript>This page needs JavaScript.</noscript>\n{body}<script id=\"data\" type=\"application/x-ndjson\">"
        ),
    )
}

/// The end of a page, with the scripts that draw it. They run as one, so each sees the names of the others.
fn foot(scripts: &[&str]) -> String {
    format!("</script>\n<script>\n{}{}</script>\n</html>\n", include_str!("common.js"), scripts.concat())
}

/// Appends `value` as a line of the page's data. Every `<` is escaped, so that no text can end the element.
fn push_data(value: &impl Serialize, out: &mut Vec<u8>) {
    let start = out.len();
    json::push(value, out);
    if let Some(first) = memchr::memchr(b'<', &out[start..]) {
        for byte in out.split_off(start + first) {
            if byte == b'<' { out.extend_from_slice(b"\\u003c") } else { out.push(byte) }
        }
    }
    out.push(b'\n');
}
