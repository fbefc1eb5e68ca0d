//! Whatever the input, the outcome is a valid module or an error that says where and why.

mod file_forms;
mod half_typed;
mod limits;
