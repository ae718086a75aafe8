//! Tests on attributes that rows share.
