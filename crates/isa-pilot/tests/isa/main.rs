//! Tests of `isa-pilot`, in one program.

/// These settings, with other values in some fields.
macro_rules! changed {
    ($settings:expr, $($field:ident: $value:expr),+) => {{
        let mut settings = $settings;
        $(settings.$field = $value;)+
        settings
    }};
}

mod awkward;
mod copies;
mod files;
mod geometry;
mod made_up;
mod published;
mod selecting;
mod stages;
