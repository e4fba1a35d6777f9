//! Fuzz checks: functions that take any bytes, and panic if pgnkit mishandles them.
//!
//! The fuzzer in `.ci/fuzz/` searches for such inputs. The tests here run the checks on its seed inputs and on every
//! failing input that it has found.

mod expressions;
mod files;
mod packed;
mod positions;

pub use expressions::expression;
pub use files::{epd, pgn, records, sheets};
pub use packed::packed;
pub use positions::{engine_reply, fen, san};

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    fn run(check: fn(&[u8]), folders: &[&str]) {
        for folder in folders {
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("testdata").join(folder);
            for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
                println!("{}", path.display());
                check(&fs::read(path).unwrap());
            }
        }
    }

    #[test]
    fn pgn() {
        run(super::pgn, &["cases", "fuzz/pgn"]);
    }

    #[test]
    fn sheets() {
        run(super::sheets, &["fuzz/sheets"]);
    }

    #[test]
    fn records() {
        run(super::records, &["fuzz/records"]);
    }

    #[test]
    fn epd() {
        run(super::epd, &["fuzz/epd"]);
    }

    #[test]
    fn packed() {
        run(super::packed, &["fuzz/packed"]);
    }

    #[test]
    fn expression() {
        run(super::expression, &["fuzz/expression"]);
    }

    #[test]
    fn san() {
        run(super::san, &["fuzz/san"]);
    }

    #[test]
    fn fen() {
        run(super::fen, &["fuzz/fen"]);
    }

    #[test]
    fn engine_reply() {
        run(super::engine_reply, &["fuzz/engine_reply"]);
    }
}
