//! The `pgnkit` program.

fn main() -> std::process::ExitCode {
    pgnkit::__main()
}
