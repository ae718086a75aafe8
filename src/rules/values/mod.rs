//! Empty and broken values.

mod archives;
mod written;

family! {
    empty_digest,
    shared_archive_path,
    empty_output,
    empty_argument,
    unrendered_template,
    secret_exposed,
}
