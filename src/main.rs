//! The `planguard` command.

fn main() -> std::process::ExitCode {
    planguard::cli::run()
}
