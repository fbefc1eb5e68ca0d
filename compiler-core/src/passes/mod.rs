//! The passes module.

mod expand;
