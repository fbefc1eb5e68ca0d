//! The macros behind include-hlsl.
